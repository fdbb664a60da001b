// The two sources as they are typed, passwords included. Only what `remember` lets through is stored.

import { ask } from "./api.js";
import { badge, box, dialog, element, field } from "./dom.js";
import { save, work } from "./work.js";

/** @typedef {import("./work.js").Form} Form */
/** @typedef {import("./work.js").Pair} Pair */

export const forms = structuredClone(work.forms);
export const passwords = ["", ""];

/** @param {string} value of an ODBC setting */
function braced(value) {
  return /[;{}]/.test(value) ? `{${value.replaceAll("}", "}}")}}` : value;
}

/**
 * As the command line takes it.
 * @param {number} side
 */
export function sourceOf(side) {
  const { engine, ...fields } = forms[side];
  const typed = (/** @type {string} */ name) => (fields[name] ?? "").trim();
  const user = typed("user");
  switch (engine) {
    case "file":
      return typed("path");
    case "sqlite":
      return `sqlite:${typed("path")}`;
    case "address":
      return typed("address");
    case "dsn":
      return `odbc:DSN=${braced(typed("dsn"))}${user && `;UID=${braced(user)}`}`;
  }
  const host = (typed("host") || "localhost").replace(/^[0-9a-f]*:[0-9a-f]*:[0-9a-f:]*$/i, "[$&]");
  const place = `${user && `${encodeURIComponent(user)}@`}${host}${typed("port") && `:${typed("port")}`}`;
  return `${engine}://${place}/${encodeURIComponent(typed("database"))}${typed("more") && `?${typed("more")}`}`;
}

/**
 * The body of a request about the sources as a whole.
 * @param {string[][]} options
 */
export function sourcesRequest(options = [], sources = [sourceOf(0), sourceOf(1)]) {
  return { passwords, checks: [{ name: "", sources, options }] };
}

/**
 * The body of a request about the one source.
 * @param {number} side
 */
export function sideRequest(side) {
  return sourcesRequest([], [sourceOf(side), sourceOf(side)]);
}

/**
 * Stores the side's form. A password can be typed into any field, so the program looks at the source first.
 * @param {number} side
 * @returns {Promise<string>} the source without secrets; empty if it is malformed
 */
export async function remember(side) {
  const { engine } = forms[side];
  const form = { ...forms[side] };
  const { safe, changed } = await ask("source", {}, sideRequest(side)).catch(() => ({ safe: "" }));
  if (safe === "") {
    work.forms[side] = { engine };
  } else {
    work.forms[side] = changed ? { engine: "address", address: safe } : form;
  }
  work.hadPassword[side] =
    passwords[side] !== "" || Boolean(changed) || (work.tested && work.hadPassword[side]);
  save();
  return safe;
}

/** @param {number} side */
export function passwordInput(side) {
  const input = element("input", { type: "password", name: "password", autocomplete: "off" });
  input.value = passwords[side];
  input.addEventListener("input", () => (passwords[side] = input.value));
  return input;
}

/** Whether this page has been told the passwords, in its forms or after a reload. */
let passwordsKnown = false;

export function notePasswordsKnown() {
  passwordsKnown = true;
}

/** Asks for the passwords that a reload has dropped. */
export async function recoverPasswords() {
  const lost = [0, 1].filter((side) => work.hadPassword[side] && passwords[side] === "");
  if (passwordsKnown || lost.length === 0) {
    return;
  }
  const fields = lost.map((side) =>
    box("beside", badge(side), field(work.opened[side].safe, passwordInput(side))),
  );
  const submit = element("button", { className: "button primary", name: "unlock" }, "Continue");
  const shown = dialog(
    lost.length === 1 ? "Type the password again" : "Type the passwords again",
    element("p", { className: "quiet" }, "Your work was kept, but a password is never stored."),
    element("form", { method: "dialog", onsubmit: notePasswordsKnown }, fields, box("actions", submit)),
  );
  await new Promise((resolve) => shown.addEventListener("close", resolve));
}

/** @param {Pair} pair */
function optionsOf({ parts: [a, b], settings }) {
  const options = [];
  for (const name of /** @type {const} */ (["table", "query"])) {
    if (a[name] === b[name]) {
      options.push([name, a[name]]);
    } else {
      options.push([`${name}-a`, a[name]], [`${name}-b`, b[name]]);
    }
  }
  const rest = Object.entries(settings).flatMap(([name, values]) => values.map((value) => [name, value]));
  return [...options.filter(([, value]) => value !== undefined), ...rest];
}

/**
 * The body of a request about these comparisons.
 * @param {Pair[]} pairs
 */
export function pairsRequest(pairs) {
  const checks = pairs.map((pair) => ({
    name: pair.name,
    sources: pair.parts.map((part, side) => part.path ?? sourceOf(side)),
    options: optionsOf(pair),
  }));
  return { passwords, checks };
}
