// Step 5: the report as the program renders it, with what only a live page can add.

import { address, ask, failureCard } from "./api.js";
import { box, button, element, fill, heading, notice, rendered, waiting } from "./dom.js";
import { addOption } from "./option_forms.js";
import { Pager } from "./paging.js";
import { follow } from "./run.js";
import { pairsRequest, recoverPasswords } from "./sides.js";
import { go, save, work } from "./work.js";

/** @typedef {import("./work.js").Run} Run */
/**
 * @typedef {object} Result
 * @property {string} markup
 * @property {number} differences
 * @property {{name: string, changed: number, remedy: string[][]}[]} columns
 * @property {string[][]} keyRemedy
 * @property {string[]} notices
 */

/** @param {number | null} check */
function open(check) {
  work.shown = check;
  go("report");
}

/**
 * Where a pair that was compared stands among those chosen now; -1 if it no longer is.
 * @param {import("./work.js").Pair} compared
 */
function placeOf(compared) {
  return work.pairs.findIndex((pair) => JSON.stringify(pair.parts) === JSON.stringify(compared.parts));
}

function editColumns() {
  const compared = work.ran?.pairs[work.shown ?? 0];
  work.edited = Math.max(compared ? placeOf(compared) : 0, 0);
  go("columns");
}

class Report {
  /**
   * @param {Run} ran
   * @param {number} check
   */
  constructor(ran, check) {
    this.ran = ran;
    this.pair = ran.pairs[check];
    this.result = { run: ran.number, check };
    this.panel = box("messages");
  }

  /**
   * @param {string} format
   * @param {string} text
   */
  download(format, text) {
    const href = address("download", { ...this.result, format });
    const download = `${this.pair.name}-${{ html: "report", csv: "differences", sql: "repair" }[format]}.${format}`;
    return element("a", { className: "button", id: `download-${format}`, href, download }, text);
  }

  /** @param {() => Promise<void>} action */
  async attempt(action) {
    try {
      await action();
    } catch (failure) {
      fill(this.panel, failureCard(failure));
      this.panel.scrollIntoView({ block: "center" });
    }
  }

  async repair() {
    await recoverPasswords();
    await ask("repair", this.result, pairsRequest([this.pair]));
    work.repairing = this.result.check;
    save();
    await this.followRepair();
  }

  async followRepair() {
    const status = await follow(this.panel, this.ran.number);
    const words = "The script makes B's rows equal to A's. rowdiff never runs it. Read it before you do.";
    const ready = box("card progress", element("p", {}, words), this.download("sql", "Download the script"));
    fill(this.panel, status?.state === "done" && [ready, ...status.notices.map(notice)]);
  }

  /** @param {string[][]} remedy */
  async apply(remedy) {
    await recoverPasswords();
    const pairs = structuredClone(this.ran.pairs);
    const changed = pairs[this.result.check];
    remedy.forEach((option) => addOption(changed.settings, option));
    await ask("again", this.result, pairsRequest([changed]));
    const chosen = work.pairs[placeOf(changed)];
    remedy.forEach((option) => chosen && addOption(chosen.settings, option));
    work.running = { number: this.ran.number, pairs };
    work.repairing = null;
    go("run");
  }

  /**
   * @param {Element | null | undefined} place
   * @param {string[][]} remedy
   */
  offer(place, remedy) {
    if (remedy.length > 0) {
      place?.append(
        " ",
        button("apply", "Apply and run again", () => this.attempt(() => this.apply(remedy)), "small"),
      );
    }
  }

  /**
   * @param {HTMLElement} body
   * @param {Result} result
   */
  enliven(body, { differences, columns, keyRemedy }) {
    const section = body.querySelector(".rows");
    const pager = section && differences > 0 ? new Pager(section, this.result, differences, columns) : null;
    this.offer(body.querySelector(".warning:has(> b)"), keyRemedy);
    for (const cell of body.querySelectorAll(".columns [data-c]")) {
      const place = Number(cell.getAttribute("data-c"));
      this.offer(cell.parentElement?.lastElementChild, columns[place].remedy);
      if (pager && columns[place].changed > 0) {
        fill(
          cell,
          element("button", { className: "link", onclick: () => pager.showColumn(place) }, cell.textContent),
        );
      }
    }
    for (const bar of body.querySelectorAll(".strip a")) {
      bar.addEventListener("click", (event) => {
        event.preventDefault();
        pager?.showRow(Number(bar.getAttribute("href")?.slice("#r".length)));
      });
    }
    pager?.show(0);
  }

  async elements() {
    /** @type {Result} */
    const result = await ask("result", this.result);
    const body = rendered(result.markup);
    this.enliven(body, result);
    const repair = button("repair", "Repair SQL", () => this.attempt(() => this.repair()));
    repair.title = "Reads both sides again, and writes a script that makes B equal to A";
    const tools = box(
      "toolbar downloads",
      this.download("html", "Download report"),
      this.download("csv", "Download CSV"),
      result.differences > 0 && work.opened[1].kind === "database" && repair,
      button("edit", "Change columns and rules", editColumns),
      button("next", "Repeat this later", () => go("repeat")),
    );
    body.querySelector("header")?.after(tools, this.panel);
    body.querySelector(".overview")?.after(...result.notices.map(notice));
    return [...body.children];
  }
}

/** @param {Run} ran */
async function overview(ran) {
  const body = rendered((await ask("overview", { run: ran.number })).markup);
  for (const link of body.querySelectorAll("a")) {
    const check = parseInt(link.getAttribute("href") ?? "");
    link.replaceWith(element("button", { className: "link", onclick: () => open(check) }, link.textContent));
  }
  const help = element(
    "p",
    { className: "quiet rest" },
    "Choose a table's name for its report and downloads.",
  );
  return [
    ...body.children,
    help,
    box(
      "actions footer",
      button("next", "Repeat this later", () => go("repeat")),
    ),
  ];
}

/** @param {HTMLElement} view */
export async function showReport(view) {
  const ran = /** @type {Run} */ (work.ran);
  const above = [
    ran.pairs.length > 1 &&
      work.shown !== null &&
      box(
        "toolbar",
        button("back", "‹ All tables", () => open(null)),
      ),
    JSON.stringify(ran.pairs) !== JSON.stringify(work.pairs) &&
      notice("the settings have changed since this report was made. Compare again to see their effect"),
  ];
  fill(view, waiting("Loading the report…"));
  try {
    const report = work.shown === null ? null : new Report(ran, work.shown);
    fill(view, above, box("report", await (report?.elements() ?? overview(ran))));
    if (work.shown === work.repairing) {
      report?.attempt(() => report.followRepair());
    }
  } catch (failure) {
    const back = button("next", "Back to the columns", editColumns, "primary");
    const title = heading(
      "There is no report",
      "The comparison did not finish, so nothing is known about the rows.",
    );
    fill(view, above, title, failureCard(failure), box("actions footer", back));
  }
}
