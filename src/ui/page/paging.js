// Pages through all differences of a report. The program filters them and renders the rows.

import { failureCard, latestOnly } from "./api.js";
import { box, button, element, fill, grouped, rendered } from "./dom.js";

const PAGE_SIZE = 100;

export class Pager {
  /**
   * @param {Element} section the report's rows, without any
   * @param {{run: number, check: number}} result
   * @param {number} differences
   * @param {{name: string, changed: number}[]} columns
   */
  constructor(section, result, differences, columns) {
    this.section = section;
    this.result = result;
    this.differences = this.matches = differences;
    this.ask = latestOnly();
    const form = /** @type {HTMLFormElement} */ (section.querySelector("form"));
    this.table = /** @type {HTMLTableElement} */ (section.querySelector("table"));
    this.kind = /** @type {HTMLSelectElement} */ (form.elements.namedItem("kind"));
    this.column = /** @type {HTMLSelectElement} */ (form.elements.namedItem("column"));
    this.search = /** @type {HTMLInputElement} */ (form.elements.namedItem("search"));
    this.bars = [box("pager"), box("pager")];

    this.column.append(
      ...columns.flatMap(({ name, changed }, i) => (changed > 0 ? [new Option(name, `${i}`)] : [])),
    );
    this.kind.hidden = this.search.hidden = false;
    this.column.hidden = this.column.length === 1;
    this.search.placeholder = "Search all differences";
    this.kind.onchange = this.column.onchange = () => this.show(0, true);
    let typing = 0;
    this.search.oninput = () => {
      clearTimeout(typing);
      typing = setTimeout(() => this.show(0, true), 250);
    };
    form.onsubmit = (event) => event.preventDefault();
    form.querySelector("output")?.replaceWith(this.bars[0]);
    section.querySelector(".note")?.remove();
    section.append(this.bars[1]);
  }

  /**
   * @param {number} page from 0
   * @param {boolean} refilter whether the filters have changed
   */
  async show(page, refilter = false) {
    const filters = { kind: this.kind.value, column: this.column.value, search: this.search.value };
    const filtered = Object.values(filters).some(Boolean);
    const count = refilter && filtered;
    this.table.ariaBusy = "true";
    try {
      const stretch = { first: page * PAGE_SIZE, size: PAGE_SIZE, count };
      const { markup, matches } = await this.ask("rows", { ...this.result, ...filters, ...stretch });
      this.matches = count ? matches : filtered ? this.matches : this.differences;
      const rows = [...rendered(`<table>${markup}</table>`).querySelectorAll("tbody")];
      // A match in a folded column has to be seen.
      rows.forEach((row) => row.classList.toggle("unfolded", filters.search !== ""));
      fill(this.table, this.table.tHead, rows);
      this.bars.forEach((bar) => this.drawBar(bar, page));
    } catch (failure) {
      fill(this.bars[1], failureCard(failure));
    }
    this.table.ariaBusy = "false";
  }

  /**
   * @param {HTMLElement} bar
   * @param {number} page
   */
  drawBar(bar, page) {
    const last = Math.ceil(this.matches / PAGE_SIZE) - 1;
    const turn = async (/** @type {number} */ to) => {
      await this.show(Math.max(0, Math.min(to, last)));
      this.section.scrollIntoView();
    };
    const step = (/** @type {string} */ name, /** @type {string} */ sign, /** @type {number} */ to) => {
      const made = button(`${name.toLowerCase()}-page`, sign, () => turn(to));
      return Object.assign(made, { ariaLabel: `${name} page`, title: `${name} page`, disabled: to === page });
    };
    const number = element("input", {
      type: "number",
      name: "page",
      ariaLabel: "Page",
      min: "1",
      max: `${last + 1}`,
    });
    number.valueAsNumber = page + 1;
    number.onchange = () => turn(Math.floor(number.valueAsNumber || 1) - 1);
    const range = `${grouped(page * PAGE_SIZE + 1)}–${grouped(Math.min((page + 1) * PAGE_SIZE, this.matches))}`;
    fill(
      bar,
      element(
        "span",
        { role: "status" },
        last < 0 ? "No difference matches" : `${range} of ${grouped(this.matches)}`,
      ),
      last > 0 && [step("First", "«", 0), step("Previous", "‹", Math.max(page - 1, 0)), number],
      last > 0 && [step("Next", "›", Math.min(page + 1, last)), step("Last", "»", last)],
    );
  }

  /** @param {string} column its place among the compared ones; empty for every row */
  filterBy(column) {
    this.kind.value = this.search.value = "";
    this.column.value = column;
  }

  /** @param {number} column */
  async showColumn(column) {
    this.filterBy(`${column}`);
    await this.show(0, true);
    this.section.scrollIntoView();
  }

  /** @param {number} number a difference's place among all */
  async showRow(number) {
    this.filterBy("");
    await this.show(Math.floor(number / PAGE_SIZE), true);
    document.getElementById(`r${number}`)?.scrollIntoView();
  }
}
