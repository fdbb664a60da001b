// Step 2: which tables, or which queries.

import { failureCard, latestOnly } from "./api.js";
import { badge, box, button, checkbox, counted, element, field, fill, grouped } from "./dom.js";
import { heading, lazyMenu, menu, sideTitle, waiting } from "./dom.js";
import { recoverPasswords, sourcesRequest } from "./sides.js";
import { go, save, work } from "./work.js";

/** @typedef {import("./work.js").Pair} Pair */
/** @typedef {import("./work.js").Part} Part */
/** @typedef {{name: string, path?: string, rows?: number, view: boolean}} Member */
/** @typedef {(Member | null)[]} Line by side */

const MOST_LINES = 200;

const askLatest = latestOnly();

/** The settings of pairs that were unticked, in case they are ticked again. @type {Map<string, Pair>} */
const unticked = new Map();

/**
 * @param {Member} member
 * @param {number} side
 * @returns {Part}
 */
function partOf(member, side) {
  return { database: { table: member.name }, folder: { path: member.path }, file: {} }[
    work.opened[side].kind
  ];
}

/** @param {Part[]} parts */
function identity(parts) {
  return JSON.stringify(parts);
}

/** @param {Member | null} member */
function about(member) {
  const facts = [
    member?.view && "view",
    member?.rows !== undefined && `about ${counted(member.rows, "row")}`,
  ];
  return element("small", {}, facts.filter(Boolean).join(", "));
}

class TableList {
  /**
   * @param {Line[]} lines
   * @param {() => void} changed
   */
  constructor(lines, changed) {
    this.changed = changed;
    /** The side that gives each line its name. The other is chosen. */
    this.lead = work.opened[0].kind === "file" ? 1 : 0;
    this.other = 1 - this.lead;
    this.candidates = lines.flatMap((line) => line[this.other] ?? []);
    this.lines = lines.filter((line) => line[this.lead]);
    this.restore();
    this.body = element("tbody");
    this.rest = element("p", { className: "quiet rest" });
    this.search = element("input", { type: "search", name: "search", placeholder: "Search the tables" });
    this.search.ariaLabel = this.search.placeholder;
    this.search.oninput = () => this.draw();
    this.draw();
  }

  /** Gives the lines the partners that were chosen for them, and drops the pairs that are not listed. */
  restore() {
    const key = (/** @type {Member | null} */ member, /** @type {number} */ side) =>
      member && identity([partOf(member, side)]);
    const lines = new Map(this.lines.map((line) => [key(line[this.lead], this.lead), line]));
    const partners = new Map(this.candidates.map((member) => [key(member, this.other), member]));
    work.pairs = work.pairs.filter(({ parts }) => {
      const line = lines.get(identity([parts[this.lead]]));
      const partner = partners.get(identity([parts[this.other]]));
      if (line && partner) {
        line[this.other] = partner;
      }
      return line && partner;
    });
  }

  /** @param {Line} line */
  identify([a, b]) {
    return a && b ? identity([partOf(a, 0), partOf(b, 1)]) : "";
  }

  /**
   * @param {Line[]} lines
   * @param {boolean} wanted
   */
  tick(lines, wanted) {
    const chosen = new Map(work.pairs.map((pair) => [identity(pair.parts), pair]));
    for (const line of lines) {
      const id = this.identify(line);
      const pair = chosen.get(id);
      if (wanted && id !== "" && !pair) {
        const name = line[this.lead]?.name ?? "";
        chosen.set(id, unticked.get(id) ?? { name, parts: JSON.parse(id), settings: {} });
      } else if (!wanted && pair) {
        unticked.set(id, pair);
        chosen.delete(id);
      }
    }
    work.pairs = [...chosen.values()];
    this.changed();
    this.draw();
  }

  matching() {
    const wanted = this.search.value.trim().toLowerCase();
    return this.lines.filter((line) => line.some((member) => member?.name.toLowerCase().includes(wanted)));
  }

  /**
   * @param {Line} line
   * @param {boolean} ticked
   */
  row(line, ticked) {
    const name = line[this.lead]?.name ?? "";
    const partner = line[this.other];
    const none = ["", `Not in ${"AB"[this.other]}; choose…`];
    const choices = () => [
      ...(partner ? [] : [none]),
      ...this.candidates.map((each, i) => [`${i}`, each.name]),
    ];
    const pairWith = (/** @type {string} */ value) => {
      this.tick([line], false);
      line[this.other] = this.candidates[Number(value)];
      this.tick([line], true);
    };
    const current = partner ? [`${this.candidates.indexOf(partner)}`, partner.name] : none;
    const tick = checkbox(`table:${name}`, ticked, (wanted) => this.tick([line], wanted));
    tick.disabled = !partner;
    return element(
      "tr",
      { className: partner ? "" : "unpaired" },
      element("th", { scope: "row" }, element("label", {}, tick, element("span", {}, name))),
      element("td", {}, about(line[this.lead])),
      element("td", {}, lazyMenu(`partner:${name}`, current, choices, pairWith, `Partner of ${name}`)),
      element("td", {}, about(partner)),
    );
  }

  draw() {
    const chosen = new Set(work.pairs.map((pair) => identity(pair.parts)));
    const lines = this.matching();
    fill(
      this.body,
      lines.slice(0, MOST_LINES).map((line) => this.row(line, chosen.has(this.identify(line)))),
    );
    const taken = new Set(this.lines.map((line) => line[this.other]));
    const wanted = this.search.value.trim().toLowerCase();
    const alone = this.candidates.filter(
      (each) => !taken.has(each) && each.name.toLowerCase().includes(wanted),
    );
    const names = alone.slice(0, MOST_LINES).map((member) => member.name);
    fill(
      this.rest,
      lines.length === 0 && "No table matches. ",
      lines.length > MOST_LINES &&
        `${grouped(lines.length - MOST_LINES)} more are not shown; search for them. `,
      names.length > 0 && `Without a partner in ${"AB"[this.lead]}: ${names.join(", ")}.`,
    );
  }

  /** @param {HTMLElement[]} schemaMenus */
  elements(schemaMenus) {
    const title = (/** @type {number} */ side) =>
      element("th", { colSpan: 2, scope: "colgroup" }, sideTitle(side, work.opened[side].safe));
    const head = element("thead", {}, element("tr", {}, title(this.lead), title(this.other)));
    return [
      box(
        "toolbar",
        this.search,
        schemaMenus,
        button("all", "Tick all", () => this.tick(this.matching(), true)),
        button("none", "Tick none", () => this.tick(this.lines, false)),
      ),
      element("table", { className: "card grid tables" }, head, this.body),
      this.rest,
    ];
  }
}

function schemaMenus() {
  return work.opened.flatMap(({ schemas }, side) => {
    const choices = [
      ["", `All schemas of ${"AB"[side]}`],
      ...schemas.map((name) => [name, `${"AB"[side]}: ${name}`]),
    ];
    const choose = (/** @type {string} */ schema) => {
      work.schemas[side] = schema;
      go("tables");
    };
    const label = `Schema of ${"AB"[side]}`;
    return schemas.length > 1
      ? [menu(`schema-${"ab"[side]}`, choices, work.schemas[side], choose, label)]
      : [];
  });
}

/**
 * @param {HTMLElement} panel
 * @param {() => void} changed
 */
async function showList(panel, changed) {
  fill(panel, waiting("Reading the lists of tables…"));
  try {
    await recoverPasswords();
    const options = work.schemas.flatMap((schema, side) =>
      schema ? [[`schema-${"ab"[side]}`, schema]] : [],
    );
    const lines = await askLatest("tables", {}, sourcesRequest(options));
    if (panel.isConnected) {
      fill(panel, new TableList(lines, changed).elements(schemaMenus()));
      changed();
    }
  } catch (failure) {
    fill(panel, box("toolbar", schemaMenus()), failureCard(failure));
  }
}

/**
 * @param {HTMLElement} panel
 * @param {() => void} changed
 */
function showQueries(panel, changed) {
  let settings = work.pairs[0]?.settings ?? {};
  const update = () => {
    const parts = work.opened.map(({ kind }, side) =>
      kind === "database" ? { query: work.queries[side] } : {},
    );
    settings = work.pairs[0]?.settings ?? settings;
    work.pairs = parts.some((part) => part.query?.trim() === "") ? [] : [{ name: "query", parts, settings }];
    changed();
  };
  const editors = work.opened.map(({ kind, safe }, side) => {
    const text = element("textarea", { name: `query-${"ab"[side]}`, rows: 8, spellcheck: false });
    text.value = work.queries[side];
    text.placeholder = "select id, total from orders";
    text.oninput = () => {
      work.queries[side] = text.value;
      update();
    };
    return box("beside", badge(side), field(safe, kind === "database" ? text : "The whole file is read."));
  });
  fill(panel, box("two", editors));
  update();
}

/** @param {HTMLElement} view */
export function showTables(view) {
  const kinds = work.opened.map((side) => side.kind);
  const next = button("next", "Continue", () => go("columns"), "primary");
  if (kinds.every((kind) => kind === "file")) {
    fill(
      view,
      heading("Which tables?", "Each side is one file, so there is nothing to choose."),
      box("actions footer", next),
    );
    return;
  }
  const count = element("output");
  const changed = () => {
    next.disabled = work.pairs.length === 0;
    const wish = work.byQuery ? "Type a query for each database" : "Tick at least one table";
    count.value = next.disabled ? wish : work.byQuery ? "" : `${counted(work.pairs.length, "table")} chosen`;
    save();
  };
  const mode = (/** @type {boolean} */ byQuery) => {
    const choose = () => {
      work.pairs = byQuery === work.byQuery ? work.pairs : [];
      work.byQuery = byQuery;
      go("tables");
    };
    const tab = button(byQuery ? "queries" : "tables", byQuery ? "Type a query" : "Choose tables", choose);
    tab.ariaPressed = `${byQuery === work.byQuery}`;
    return tab;
  };
  const panel = box("panel");
  fill(
    view,
    work.byQuery
      ? heading("Which rows?", "Type one query for each database. Their columns are paired in the next step.")
      : heading("Which tables?", "Tables of the same name are paired. Tick one pair or many."),
    !kinds.includes("folder") && box("tabs", mode(false), mode(true)),
    panel,
    box("actions footer", count, next),
  );
  changed();
  (work.byQuery ? showQueries : showList)(panel, changed);
}
