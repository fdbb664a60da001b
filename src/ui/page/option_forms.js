// Controls for options. They are made from the program's table of options, so a new one needs nothing here.

import { ask } from "./api.js";
import { box, button, checkbox, element, menu } from "./dom.js";
import { amend, set } from "./work.js";

/** @typedef {import("./work.js").Settings} Settings */
/** @typedef {{name: string, value: string, help: string, list: boolean, sided: boolean}} Spec */

/** @type {{groups: {title: string, options: Spec[]}[], dsns: string[]}} */
export const setup = await ask("setup");

const SPECS = setup.groups.flatMap((group) => group.options);

/** The steps have their own controls for these. */
const CHOSEN_ELSEWHERE = ["table", "query", "schema"];

/** What the rules for one column are called, and the value that each starts with. */
const COLUMN_RULES = [
  { name: "trim", title: "Ignore outer spaces" },
  { name: "ignore-case", title: "Ignore letter case" },
  { name: "tolerance", title: "Numbers within", start: "0.01" },
  { name: "time-tolerance", title: "Times within", start: "1s" },
  { name: "type", title: "Read as", start: "number" },
];

/** The titles of the groups that are unfolded. @type {Set<string>} */
const unfolded = new Set();

/**
 * Adds an option as the program spelled it. An entry for a column replaces the earlier one.
 * @param {Settings} settings
 * @param {string[]} option its name and value
 */
export function addOption(settings, [name, value]) {
  const spec = SPECS.find((each) => each.name === name || (each.sided && each.name === name.slice(0, -2)));
  const subject = (/** @type {string} */ entry) => entry.replace(/=[^=]*$/, "=");
  amend(settings, name, (entry) => !spec?.list || subject(entry) === subject(value), value);
}

/**
 * @param {Settings} settings
 * @param {string} column
 * @param {() => void} changed
 */
export function columnRules(settings, column, changed) {
  const chips = [];
  const unused = [["", "Add a rule…"]];
  for (const { name, title, start } of COLUMN_RULES) {
    const isOwn = (/** @type {string} */ entry) =>
      start ? entry.startsWith(`${column}=`) : entry === column;
    const entry = settings[name]?.find(isOwn);
    if (entry === undefined) {
      unused.push([name, start ? `${title}…` : title]);
      continue;
    }
    const replace = (/** @type {string[]} */ ...entries) => {
      amend(settings, name, isOwn, ...entries);
      changed();
    };
    const value = element("input", { name: `${name}:${column}`, value: entry.slice(column.length + 1) });
    value.ariaLabel = `${title}, for ${column}`;
    value.onchange = () => replace(`${column}=${value.value.trim()}`);
    const remove = button(`drop-${name}:${column}`, "×", () => replace());
    remove.ariaLabel = `Remove the rule: ${title}`;
    chips.push(element("span", { className: "chip" }, title, start && value, remove));
  }
  const add = (/** @type {string} */ name) => {
    const start = COLUMN_RULES.find((rule) => rule.name === name)?.start;
    addOption(settings, [name, start ? `${column}=${start}` : column]);
    changed();
  };
  return [...chips, menu(`rule:${column}`, unused, "", add, `Add a rule for ${column}`)];
}

/**
 * @param {Settings} settings
 * @param {Spec} spec
 * @param {string} suffix
 * @param {() => void} changed
 */
function control(settings, spec, suffix, changed) {
  const name = spec.name + suffix;
  const store = (/** @type {string[]} */ values) => {
    set(settings, name, values);
    changed();
  };
  const side = spec.sided && element("small", {}, suffix ? `${suffix[1].toUpperCase()} only` : "Both");
  if (spec.value === "") {
    return element(
      "label",
      {},
      checkbox(name, name in settings, (on) => store(on ? [""] : []), name),
      side,
    );
  }
  const input = element("input", { name, ariaLabel: name, placeholder: spec.value, spellcheck: false });
  input.value = (settings[name] ?? [])
    .map((item) => (spec.list ? item.replaceAll(",", "\\,") : item))
    .join(", ");
  input.onchange = () => {
    const items = input.value.split(/(?<!\\),/).map((item) => item.replaceAll("\\,", ",").trim());
    store((spec.list ? items : [input.value]).filter((item) => item !== ""));
  };
  return element("label", { className: "typed" }, side, input);
}

/**
 * Every option that the page may set, in folded groups.
 * @param {Settings} settings
 * @param {() => void} changed
 */
export function optionGroups(settings, changed) {
  return setup.groups.flatMap(({ title, options }) => {
    const specs = options.filter((spec) => !CHOSEN_ELSEWHERE.includes(spec.name));
    const suffixes = (/** @type {Spec} */ spec) => (spec.sided ? ["", "-a", "-b"] : [""]);
    const inUse = specs.filter((spec) => suffixes(spec).some((suffix) => spec.name + suffix in settings));
    const lines = specs.map((spec) =>
      box(
        "option",
        box("", element("code", {}, `--${spec.name}`), element("small", {}, spec.help)),
        box(
          "controls",
          suffixes(spec).map((suffix) => control(settings, spec, suffix, changed)),
        ),
      ),
    );
    const summary = element(
      "summary",
      {},
      title,
      element("small", {}, inUse.map((spec) => spec.name).join(", ")),
    );
    const group = element("details", { open: unfolded.has(title) }, summary, lines);
    group.ontoggle = () => (group.open ? unfolded.add(title) : unfolded.delete(title));
    return specs.length > 0 ? [group] : [];
  });
}
