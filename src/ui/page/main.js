// The steps, and which of them is shown.

import { failureCard } from "./api.js";
import { showColumns } from "./columns.js";
import { box, element, fill } from "./dom.js";
import { showKeep } from "./keep.js";
import { showReport } from "./report.js";
import { showRun, startRun } from "./run.js";
import { showSources } from "./sources.js";
import { showTables } from "./tables.js";
import { work } from "./work.js";

const hasPairs = () => work.tested && work.pairs.length > 0;

/** @type {{title: string, ready: () => boolean, show: (view: HTMLElement, start: () => unknown) => unknown}[]} */
const STEPS = [
  { title: "Sources", ready: () => true, show: showSources },
  { title: "Tables", ready: () => work.tested, show: showTables },
  { title: "Columns", ready: hasPairs, show: showColumns },
  { title: "Run", ready: () => hasPairs() || work.running !== null, show: showRun },
  { title: "Report", ready: () => work.tested && work.ran !== null && !work.running, show: showReport },
  { title: "Repeat", ready: hasPairs, show: showKeep },
];

const nav = /** @type {HTMLElement} */ (document.querySelector("nav"));
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
let current = STEPS[0];

const links = STEPS.map(({ title }, i) =>
  element("a", {}, element("i", {}, `${i + 1}`), element("span", {}, title)),
);
fill(nav, links);

function markSteps() {
  STEPS.forEach((step, i) => {
    links[i].ariaCurrent = step === current ? "step" : null;
    if (step.ready()) {
      links[i].href = `#${step.title.toLowerCase()}`;
    } else {
      links[i].removeAttribute("href");
    }
  });
}

async function showStep() {
  current =
    STEPS.find((step) => location.hash === `#${step.title.toLowerCase()}` && step.ready()) ?? STEPS[0];
  document.title = `${current.title} · rowdiff`;
  markSteps();
  // Each showing has its own element, so a late answer cannot draw over a later step.
  const view = box("step");
  Object.assign(view, { id: `step-${current.title.toLowerCase()}`, tabIndex: -1 });
  fill(main, view);
  scrollTo(0, 0);
  view.focus({ preventScroll: true });
  const complain = (/** @type {unknown} */ failure) => {
    view.prepend(failureCard(failure));
    scrollTo(0, 0);
  };
  try {
    await current.show(view, () => startRun().catch(complain));
  } catch (failure) {
    complain(failure);
  }
}

addEventListener("saved", markSteps);
addEventListener("hashchange", showStep);
showStep();
