// What the user has chosen so far. It lasts as long as the tab, and never holds a password.

/** @typedef {Record<string, string>} Form a side's engine and fields */
/** @typedef {Record<string, string[]>} Settings the values of options, by name; "" for a flag */
/** @typedef {{table?: string, query?: string, path?: string}} Part what is read of a source */
/**
 * @typedef {object} Pair
 * @property {string} name
 * @property {Part[]} parts by side
 * @property {Settings} settings
 * @property {string} [guessedKey] "" if the first rows suggested none
 */
/** @typedef {{safe: string, kind: "database" | "folder" | "file", schemas: string[]}} Opened */
/** @typedef {{number: number, pairs: Pair[]}} Run */

function fresh() {
  return {
    /** @type {Form[]} */
    forms: [{ engine: "postgresql" }, { engine: "postgresql" }],
    hadPassword: [false, false],
    /** Whether `opened` is what the forms lead to. */
    tested: false,
    /** @type {Opened[]} */
    opened: [],
    schemas: ["", ""],
    byQuery: false,
    queries: ["", ""],
    /** @type {Pair[]} */
    pairs: [],
    /** The pair whose columns are shown. */
    edited: 0,
    /** @type {Run | null} the one that is under way */
    running: null,
    /** @type {Run | null} the one that has results */
    ran: null,
    /** @type {number | null} the pair whose report is shown */
    shown: null,
    /** @type {number | null} the pair whose repair script was last asked for */
    repairing: null,
  };
}

/** @type {ReturnType<typeof fresh>} */
export const work = { ...fresh(), ...JSON.parse(sessionStorage.getItem("work") ?? "{}") };

export function save() {
  sessionStorage.setItem("work", JSON.stringify(work));
  dispatchEvent(new Event("saved"));
}

/** Forgets all that was chosen in the earlier sources. */
export function startOver() {
  Object.assign(work, { ...fresh(), forms: work.forms, hadPassword: work.hadPassword });
}

/** @param {string} step */
export function go(step) {
  save();
  if (location.hash === `#${step}`) {
    dispatchEvent(new Event("hashchange"));
  } else {
    location.hash = step;
  }
}

/**
 * @param {Settings} settings
 * @param {string} name
 * @param {string[]} values none to leave the option out
 */
export function set(settings, name, values) {
  if (values.length > 0) {
    settings[name] = values;
  } else {
    delete settings[name];
  }
}

/**
 * @param {Settings} settings
 * @param {string} name
 * @param {(value: string) => boolean} unwanted
 * @param {string[]} added
 */
export function amend(settings, name, unwanted, ...added) {
  set(settings, name, [...(settings[name] ?? []).filter((value) => !unwanted(value)), ...added]);
}
