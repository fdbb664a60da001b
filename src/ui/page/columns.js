// Step 3: how the columns pair, the key and the rules. The program makes the plan; the page changes options.

import { Failure, ask, failureCard, latestOnly } from "./api.js";
import { box, button, checkbox, counted, element, field, fill } from "./dom.js";
import { heading, lazyMenu, menu, notice, sideTitle, waiting } from "./dom.js";
import { columnRules, optionGroups } from "./option_forms.js";
import { pairsRequest, recoverPasswords } from "./sides.js";
import { amend, go, save, set, work } from "./work.js";

/** @typedef {import("./work.js").Pair} Pair */
/** @typedef {{name: string, type: string}} Column */
/**
 * @typedef {object} Plan
 * @property {{columns: Column[]}[]} sides
 * @property {number[][]} partners the places of two columns
 * @property {string[]} [key]
 * @property {string[][]} [ignored] by side
 * @property {import("./api.js").Refusal} [refusal]
 * @property {string[]} notices
 */
/** @typedef {{values: (string | null)[][][], likelyKey?: string}} Samples by side, column and row */

/**
 * Where the sources have no key, takes the one that their first rows suggest. It does so once.
 * @param {Pair} pair
 * @param {Plan} plan
 * @param {Samples} samples
 */
function adoptKey(pair, plan, samples) {
  if (pair.guessedKey !== undefined || plan.key?.length !== 0) {
    return false;
  }
  pair.guessedKey = samples.likelyKey ?? "";
  set(pair.settings, "key", samples.likelyKey ? [samples.likelyKey] : []);
  return pair.guessedKey !== "";
}

/**
 * Finds a key for two files whose columns were never looked at. Whatever fails here, the run will tell.
 * @param {Pair} pair
 */
export async function findKey(pair) {
  if (pair.guessedKey === undefined && work.opened.every((side) => side.kind !== "database")) {
    const request = pairsRequest([pair]);
    await Promise.all([ask("columns", {}, request), ask("samples", {}, request)]).then(
      ([plan, samples]) => adoptKey(pair, plan, samples),
      () => false,
    );
  }
}

class ColumnEditor {
  /** @param {Pair} pair */
  constructor(pair) {
    this.pair = pair;
    this.settings = pair.settings;
    this.ask = latestOnly();
    /** @type {Samples | null} */
    this.samples = null;
    /** The sides and columns that the samples are of. */
    this.sampled = "";
    this.sampleNote = "";
    this.messages = box("messages", waiting("Reading the columns…"));
    this.table = box("");
    this.options = box("card options");
  }

  async refresh() {
    save();
    this.table.ariaBusy = "true";
    try {
      /** @type {Plan} */
      const plan = await this.ask("columns", {}, pairsRequest([this.pair]));
      const stale = this.sampled !== JSON.stringify(plan.sides);
      this.samples = stale ? null : this.samples;
      this.draw(plan);
      if (stale) {
        await this.sample(plan);
      }
    } catch (failure) {
      fill(this.messages, failureCard(failure));
      fill(this.table);
      this.drawOptions();
    }
    this.table.ariaBusy = "false";
  }

  /** @param {Plan} plan */
  async sample(plan) {
    try {
      /** @type {Samples} */
      const samples = await this.ask("samples", {}, pairsRequest([this.pair]));
      Object.assign(this, { samples, sampleNote: "", sampled: JSON.stringify(plan.sides) });
      if (adoptKey(this.pair, plan, samples)) {
        await this.refresh();
        return;
      }
    } catch (failure) {
      const sampleNote = `there are no sample rows: ${failure instanceof Error ? failure.message : failure}`;
      Object.assign(this, { samples: null, sampleNote, sampled: JSON.stringify(plan.sides) });
    }
    this.draw(plan);
  }

  drawOptions() {
    // It may be typed in while an answer comes.
    if (!this.options.querySelector(".typed :focus")) {
      fill(
        this.options,
        optionGroups(this.settings, () => this.refresh()),
      );
    }
  }

  /** @param {Plan} plan */
  keyInWords({ key }) {
    if (!key) {
      return null;
    }
    if (key.length === 0) {
      return notice(
        "no key is known, so whole rows are compared. Tick the columns that identify a row as Key to see which cells changed",
      );
    }
    const guessed = key.length === 1 && key[0] === this.pair.guessedKey;
    const reason = guessed ? ", a guess from the first rows. Change it if it does not identify a row." : ".";
    return element(
      "p",
      { className: "key" },
      "Rows are paired by ",
      element("b", {}, key.join(", ")),
      reason,
    );
  }

  /** @param {Plan} plan */
  draw(plan) {
    fill(
      this.messages,
      plan.refusal && failureCard(new Failure(plan.refusal)),
      this.keyInWords(plan),
      [...plan.notices.filter((text) => !text.includes("--key")), this.sampleNote]
        .filter(Boolean)
        .map(notice),
    );
    const partners = new Map(plan.partners.map(([a, b]) => [a, b]));
    const taken = new Set(partners.values());
    const rows = [
      ...plan.sides[0].columns.map((_, a) => this.row(plan, a, partners.get(a))),
      ...plan.sides[1].columns.flatMap((_, b) => (taken.has(b) ? [] : [this.row(plan, undefined, b)])),
    ];
    const sides = this.pair.parts.map(({ table, query, path }, side) => {
      const { safe } = work.opened[side];
      return table || query ? sideTitle(side, table ?? "Query", safe) : sideTitle(side, path ?? safe);
    });
    const titles = ["Compare", "Key", ...sides, "Rules"];
    const head = element(
      "tr",
      {},
      titles.map((title) => element("th", { scope: "col" }, title)),
    );
    const table = element("table", { className: "card grid pairing" }, element("thead", {}, head));
    table.append(element("tbody", {}, rows));
    fill(this.table, table);
    this.drawOptions();
  }

  /**
   * A column's type and sample values.
   * @param {Plan} plan
   * @param {number} side
   * @param {number} place
   */
  about(plan, side, place) {
    const values = this.samples?.values[side][place] ?? [];
    const shown = values.map((value) =>
      value
        ? element("span", {}, value)
        : element("i", { className: "none" }, value === null ? "NULL" : "empty"),
    );
    return [
      element("small", { className: "type" }, plan.sides[side].columns[place].type),
      box("samples", shown),
    ];
  }

  /**
   * @param {Plan} plan
   * @param {string} name of a column of A
   * @param {string | undefined} partner
   */
  partnerMenu(plan, name, partner) {
    const none = ["", partner === undefined ? "Not in B; choose…" : "Whichever has this name"];
    const choices = () => [none, ...plan.sides[1].columns.map((column) => [column.name, column.name])];
    const choose = (/** @type {string} */ chosen) => {
      const clashes = (/** @type {string} */ entry) =>
        entry.startsWith(`${name}=`) || entry.endsWith(`=${chosen}`);
      amend(this.settings, "map", clashes, ...(chosen ? [`${name}=${chosen}`] : []));
      this.refresh();
    };
    return lazyMenu(
      `partner:${name}`,
      partner === undefined ? none : [partner, partner],
      choices,
      choose,
      `Partner of ${name}`,
    );
  }

  /**
   * @param {Plan} plan
   * @param {number | undefined} a
   * @param {number | undefined} b
   */
  row(plan, a, b) {
    const names = [a, b].map((place, side) =>
      place === undefined ? undefined : plan.sides[side].columns[place].name,
    );
    const name = names[0] ?? names[1] ?? "";
    const paired = a !== undefined && b !== undefined;
    const key = plan.key ?? this.settings.key ?? [];
    const inKey = paired && key.includes(name);
    const ignored = (plan.ignored?.[a === undefined ? 1 : 0] ?? this.settings.ignore ?? []).includes(name);
    const setCompared = (/** @type {boolean} */ wanted) => {
      amend(this.settings, "ignore", (entry) => names.includes(entry), ...(wanted ? [] : [name]));
      this.refresh();
    };
    const setKey = (/** @type {boolean} */ wanted) => {
      this.pair.guessedKey = "";
      set(this.settings, "key", wanted ? [...key, name] : key.filter((other) => other !== name));
      this.refresh();
    };
    const compared = checkbox(`compare:${name}`, !ignored, setCompared, `Compare ${name}`);
    compared.disabled = inKey;
    const tickCell = (/** @type {Node | false} */ tick, /** @type {string} */ text) =>
      element("td", { className: "tick" }, tick && element("label", {}, tick, element("span", {}, text)));
    const alone = element(
      "small",
      { className: "alone" },
      `Only in ${a === undefined ? "B" : "A"}, which is a difference. Pair it or untick it.`,
    );
    const nameOf = (/** @type {string} */ text) => element("b", {}, text);
    return element(
      "tr",
      { className: ignored ? "ignored" : "" },
      tickCell(compared, "Compare"),
      tickCell(
        paired && !ignored && checkbox(`key:${name}`, inKey, setKey, `${name} is part of the key`),
        "Key",
      ),
      element("td", { className: "only_a" }, a !== undefined && [nameOf(name), ...this.about(plan, 0, a)]),
      element(
        "td",
        { className: "only_b" },
        a === undefined ? nameOf(name) : this.partnerMenu(plan, name, names[1]),
        b !== undefined && this.about(plan, 1, b),
      ),
      element(
        "td",
        { className: "rules" },
        !ignored && (paired ? columnRules(this.settings, name, () => this.refresh()) : alone),
      ),
    );
  }
}

/**
 * @param {HTMLElement} view
 * @param {() => unknown} start
 */
export async function showColumns(view, start) {
  const { pairs } = work;
  work.edited = Math.min(work.edited, pairs.length - 1);
  const editor = new ColumnEditor(pairs[work.edited]);
  const choose = (/** @type {string} */ place) => {
    work.edited = Number(place);
    go("columns");
  };
  const tables = menu(
    "pair",
    pairs.map((pair, i) => [`${i}`, pair.name]),
    `${work.edited}`,
    choose,
  );
  fill(
    view,
    heading(
      "How do the columns pair?",
      "Values are compared exactly unless you add a rule. If in doubt, run first: the report suggests rules.",
    ),
    pairs.length > 1 &&
      box("toolbar", field(`Each of the ${pairs.length} tables has its own settings`, tables)),
    editor.messages,
    editor.table,
    element("h2", {}, "More options"),
    editor.options,
    box(
      "actions footer",
      button(
        "next",
        pairs.length > 1 ? `Compare ${counted(pairs.length, "table")}` : "Compare",
        start,
        "primary",
      ),
    ),
  );
  await recoverPasswords();
  await editor.refresh();
}
