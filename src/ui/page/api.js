// Requests to the program. The address of the page holds the token, so every relative one does too.

import { element, sentence } from "./dom.js";

/** @typedef {{error: string, hint: string}} Refusal */

export class Failure extends Error {
  /** @param {Refusal} refusal */
  constructor({ error, hint }) {
    super(error);
    this.hint = hint.includes("ROWDIFF_PASSWORD") ? "check the user and the password under Sources" : hint;
  }
}

/**
 * @param {string} path
 * @param {Record<string, string | number | boolean>} parameters
 */
export function address(path, parameters) {
  const pairs = Object.entries(parameters).map(([name, value]) => `${name}=${encodeURIComponent(value)}`);
  return `${path}?${pairs.join("&")}`;
}

/**
 * @param {string} name
 * @param {Record<string, string | number | boolean>} parameters
 * @param {object} body
 * @returns {Promise<any>}
 */
export async function ask(name, parameters = {}, body = {}) {
  const headers = { "Content-Type": "application/json" };
  const request = { method: "POST", headers, body: JSON.stringify(body) };
  const response = await fetch(address(`api/${name}`, parameters), request).catch(() => {
    const hint = "start `rowdiff ui` again, and open the address that it prints";
    throw new Failure({ error: "the program no longer answers", hint });
  });
  if (response.headers.get("Content-Type") !== "application/json") {
    throw new Failure({ error: (await response.text()).trim() || response.statusText, hint: "" });
  }
  const answer = await response.json();
  if (!response.ok) {
    throw new Failure(answer);
  }
  return answer;
}

/** @param {unknown} failure */
export function failureCard(failure) {
  return element(
    "p",
    { className: "card warning failure", role: "alert" },
    element("b", {}, sentence(failure instanceof Error ? failure.message : String(failure))),
    failure instanceof Failure && failure.hint !== "" && element("span", {}, sentence(failure.hint)),
  );
}

/** Returns a function like `ask`. Of its calls that overlap, only the last one ever settles. */
export function latestOnly() {
  let latest = 0;
  /** @type {typeof ask} */
  return (...request) => {
    const own = ++latest;
    return new Promise((resolve, reject) => {
      ask(...request).then(
        (answer) => own === latest && resolve(answer),
        (failure) => own === latest && reject(failure),
      );
    });
  };
}
