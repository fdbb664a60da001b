// Step 4: the work in the background, and its progress.

import { Failure, ask, failureCard } from "./api.js";
import { findKey } from "./columns.js";
import { box, button, counted, element, fill, heading, notice, waiting } from "./dom.js";
import { pairsRequest, recoverPasswords } from "./sides.js";
import { go, save, work } from "./work.js";

/**
 * @typedef {object} Status
 * @property {number} run
 * @property {"none" | "running" | "done" | "cancelled" | "failed"} state
 * @property {import("./api.js").Refusal | null} failure
 * @property {string[]} notices
 * @property {string} check
 * @property {number} checksDone
 * @property {number} checks
 * @property {string} stage
 * @property {number} rows
 * @property {number | null} fraction
 * @property {number} seconds
 */

/** Compares all chosen pairs. */
export async function startRun() {
  await recoverPasswords();
  for (const pair of work.pairs) {
    await findKey(pair);
  }
  const { run } = await ask("run", {}, pairsRequest(work.pairs));
  work.running = { number: run, pairs: structuredClone(work.pairs) };
  work.ran = work.repairing = null;
  work.shown = work.pairs.length === 1 ? 0 : null;
  go("run");
}

/** @param {number} seconds */
function clock(seconds) {
  const whole = Math.floor(seconds);
  return whole < 60 ? `${whole} s` : `${Math.floor(whole / 60)} min ${whole % 60} s`;
}

/**
 * Shows the task's progress and a button that cancels it.
 * @param {HTMLElement} panel
 * @param {number} run
 * @returns {Promise<Status | null>} how it ended; null if the panel left the page first
 */
export async function follow(panel, run) {
  const subject = element("b");
  const bar = element("progress", { ariaLabel: "Progress of this stage" });
  const figures = element("p", { className: "quiet figures" });
  const cancel = button("cancel", "Cancel", () => {
    Object.assign(cancel, { disabled: true, textContent: "Stopping…" });
    ask("cancel").catch((failure) => panel.append(failureCard(failure)));
  });
  fill(panel, box("card progress", box("", subject, bar, figures), cancel));
  while (panel.isConnected) {
    /** @type {Status} */
    const status = await ask("status");
    if (status.run !== run) {
      throw new Failure({ error: "a run in another tab has taken the place of this one", hint: "" });
    }
    if (status.state === "failed" && status.failure) {
      throw new Failure(status.failure);
    }
    if (status.state !== "running") {
      return status;
    }
    const place = status.checks > 1 ? ` (table ${status.checksDone + 1} of ${status.checks})` : "";
    subject.textContent = status.check + place;
    if (status.fraction === null) {
      bar.removeAttribute("value");
    } else {
      bar.value = status.fraction;
    }
    const stage = status.stage.replace(/^./, (first) => first.toUpperCase());
    const parts = [stage, status.rows > 0 && `${counted(status.rows, "row")} read`, clock(status.seconds)];
    figures.textContent = parts.filter(Boolean).join(" · ");
  }
  return null;
}

/**
 * @param {HTMLElement} view
 * @param {() => unknown} start
 */
export async function showRun(view, start) {
  /** @param {HTMLElement[]} outcome */
  const offer = (...outcome) => {
    const subject = work.pairs.length === 1 ? work.pairs[0].name : counted(work.pairs.length, "table");
    const actions = box("actions footer", button("next", "Compare", start, "primary"));
    fill(
      view,
      heading("Ready to compare", `Every row of ${subject} will be read on both sides.`),
      outcome,
      actions,
    );
  };
  const { running } = work;
  if (!running) {
    offer();
    return;
  }
  const panel = box("", waiting("Starting…"));
  fill(view, heading("Comparing", "You can reload this page. The comparison goes on."), panel);
  try {
    const status = await follow(panel, running.number);
    if (status?.state === "done" && panel.isConnected) {
      Object.assign(work, { ran: running, running: null });
      save();
      location.replace("#report");
    } else if (status?.state === "cancelled") {
      work.running = null;
      offer(notice("the comparison was cancelled, and nothing is left running on the databases"));
    }
  } catch (failure) {
    work.running = null;
    offer(failureCard(failure));
  }
  save();
}
