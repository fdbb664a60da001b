// Filters for the rows of a report. The page reads without them.

/**
 * @typedef {object} Row
 * @property {HTMLTableSectionElement} element
 * @property {Set<string>} columns the numbers of its changed columns
 * @property {string} [text] its key and values in lower case, made on the first search
 */

/**
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
function find(parent, selector, type) {
  const element = parent.querySelector(selector);
  if (!(element instanceof type)) {
    throw new TypeError(`the page lacks ${selector}`);
  }
  return element;
}

/**
 * @param {Element} element
 * @param {string} selector
 */
function searchableText(element, selector) {
  return Array.from(element.querySelectorAll(selector), (part) => part.textContent).join("\n").toLowerCase();
}

class Filters {
  /** @param {Element} section */
  constructor(section) {
    this.section = section;
    this.form = find(section, "form", HTMLFormElement);
    this.kind = find(this.form, "[name=kind]", HTMLSelectElement);
    this.column = find(this.form, "[name=column]", HTMLSelectElement);
    this.search = find(this.form, "[name=search]", HTMLInputElement);
    this.status = find(this.form, "output", HTMLOutputElement);
    /** @type {Map<string, string>} */
    this.names = new Map();
    this.rows = Array.from(section.querySelectorAll("tbody"), (element) => this.readRow(element));

    const names = [...this.names].sort(([one], [other]) => Number(one) - Number(other));
    this.column.append(...names.map(([number, name]) => new Option(name, number)));
    this.kind.hidden = this.search.hidden = false;
    this.column.hidden = names.length === 0;
    this.form.addEventListener("change", () => this.apply());
    this.search.addEventListener("input", () => this.apply());
    this.form.addEventListener("submit", (event) => event.preventDefault());
  }

  /**
   * @param {HTMLTableSectionElement} element
   * @returns {Row}
   */
  readRow(element) {
    const columns = new Set();
    for (const line of element.querySelectorAll("[data-c]")) {
      const number = line.getAttribute("data-c") ?? "";
      columns.add(number);
      this.names.set(number, line.firstElementChild?.textContent ?? "");
    }
    return { element, columns };
  }

  /** @param {string} column empty for every row */
  showOnly(column) {
    this.kind.value = this.search.value = "";
    this.column.value = column;
    this.apply();
  }

  apply() {
    const kind = this.kind.value;
    const column = this.column.value;
    const wanted = this.search.value.toLowerCase();
    let matches = 0;
    for (const row of this.rows) {
      const match =
        (!kind || row.element.classList.contains(kind)) &&
        (!column || row.columns.has(column)) &&
        (!wanted || (row.text ??= searchableText(row.element, ".row span, td:not(.aside)")).includes(wanted));
      row.element.hidden = !match;
      // A match in a folded column has to be seen.
      const inFold = match && wanted !== "" && searchableText(row.element, ".same td").includes(wanted);
      row.element.classList.toggle("unfolded", inFold);
      matches += Number(match);
    }
    const [some, all] = [matches, this.rows.length].map((count) => count.toLocaleString("en"));
    this.status.value = kind || column || wanted ? `${some} of ${all} listed rows match` : "";
  }
}

/**
 * Makes each column's name in the summary lead to its rows.
 * @param {Filters} filters
 */
function linkColumns(filters) {
  for (const cell of document.querySelectorAll(".columns [data-c]")) {
    const number = cell.getAttribute("data-c") ?? "";
    if (filters.names.has(number)) {
      const button = document.createElement("button");
      button.className = "link";
      button.append(...cell.childNodes);
      button.addEventListener("click", () => {
        filters.showOnly(number);
        filters.section.scrollIntoView();
        filters.column.focus({ preventScroll: true });
      });
      cell.append(button);
    }
  }
}

const section = document.querySelector(".rows");
if (section) {
  const filters = new Filters(section);
  linkColumns(filters);
  // A bar of the strip links to a row, which a filter may be hiding.
  document.querySelector(".strip")?.addEventListener("click", () => filters.showOnly(""));
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && event.target !== filters.search) {
      event.preventDefault();
      filters.search.focus();
    } else if (event.key === "Escape") {
      filters.showOnly("");
    }
  });
}
