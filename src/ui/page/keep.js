// Step 6: the same comparison as a command and as a job file.

import { ask } from "./api.js";
import { box, button, element, fill, heading } from "./dom.js";
import { pairsRequest } from "./sides.js";
import { work } from "./work.js";

/**
 * @param {string} name
 * @param {HTMLElement} text
 */
function copier(name, text) {
  const copy = button(name, "Copy", async () => {
    getSelection()?.selectAllChildren(text);
    const copied = navigator.clipboard.writeText(text.textContent ?? "");
    copy.textContent = await copied.then(
      () => "Copied",
      () => "Press Ctrl+C",
    );
  });
  return copy;
}

/**
 * @param {string} title
 * @param {HTMLElement[]} buttons
 */
function titled(title, ...buttons) {
  return box("titled", element("h2", {}, title), buttons);
}

/** @param {HTMLElement} view */
export async function showKeep(view) {
  const { commands, job } = await ask("equivalent", {}, pairsRequest(work.pairs));
  const code = (/** @type {string} */ text) => element("code", {}, text);
  const commandText = element("pre", { className: "card", id: "command" }, commands);
  const jobText = element("pre", { className: "card", id: "job" }, job);
  const href = `data:application/toml,${encodeURIComponent(job)}`;
  const saver = element(
    "a",
    { className: "button primary", id: "save-job", href, download: "job.toml" },
    "Save job.toml",
  );
  const variables = ["A", "B"]
    .filter((_, side) => work.hadPassword[side])
    .map((side) => `ROWDIFF_PASSWORD_${side}`);
  fill(
    view,
    heading("Repeat it without this page", "Both do what you have set up here. Neither holds a password."),
    variables.length > 0 &&
      element(
        "p",
        { className: "card notice" },
        "Before you run either, put each password in the environment, as ",
        variables.flatMap((name, i) => [i > 0 && " and ", code(name)]),
      ),
    titled(work.pairs.length > 1 ? "The commands" : "The command", copier("copy-command", commandText)),
    commandText,
    titled("A job file, for the nightly run", copier("copy-job", jobText), saver),
    jobText,
    element(
      "p",
      { className: "quiet rest" },
      "Run it with ",
      code("rowdiff run job.toml -o reports"),
      ". The exit status is 0 for equal, 1 for different and 2 for trouble.",
    ),
  );
}
