// Building blocks of the page. Text only ever becomes text nodes.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @param {(Child | Child[])[]} children
 * @returns {(Node | string)[]}
 */
function present(children) {
  return children.flat().flatMap((child) => (child ? [child] : []));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Child | Child[])[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  made.append(...present(children));
  Object.assign(made, properties);
  return made;
}

/**
 * @param {string} className
 * @param {(Child | Child[])[]} children
 */
export function box(className, ...children) {
  return element("div", { className }, ...children);
}

/**
 * Replaces the children. The control that had the focus gets it back, if one of that name is there again.
 * @param {Element} parent
 * @param {(Child | Child[])[]} children
 */
export function fill(parent, ...children) {
  const name = parent.contains(document.activeElement) && document.activeElement?.getAttribute("name");
  parent.replaceChildren(...present(children));
  const again = name && parent.querySelector(`[name="${CSS.escape(name)}"]`);
  if (again instanceof HTMLElement) {
    again.focus({ preventScroll: true });
  }
}

/**
 * @param {string} name
 * @param {string} text
 * @param {() => unknown} onclick
 */
export function button(name, text, onclick, className = "") {
  return element("button", { type: "button", name, className: `button ${className}`, onclick }, text);
}

/**
 * @param {string} name
 * @param {string[][]} choices each one's value and text
 * @param {string} value
 * @param {(value: string) => unknown} change
 */
export function menu(name, choices, value, change, ariaLabel = "") {
  const options = choices.map(([each, text]) => new Option(text, each));
  const select = element("select", { name, value, ariaLabel: ariaLabel || null }, options);
  select.onchange = () => change(select.value);
  return select;
}

/**
 * A menu for each of many rows. It gets the rest of its choices when it is first used.
 * @param {string} name
 * @param {string[]} current
 * @param {() => string[][]} choices
 * @param {(value: string) => unknown} change
 * @param {string} ariaLabel
 */
export function lazyMenu(name, current, choices, change, ariaLabel) {
  const select = menu(name, [current], current[0], change, ariaLabel);
  const complete = () => {
    if (select.length === 1) {
      select.replaceChildren(...choices().map(([value, text]) => new Option(text, value)));
      select.value = current[0];
    }
  };
  select.onfocus = select.onpointerdown = complete;
  return select;
}

/**
 * @param {string} name
 * @param {boolean} checked
 * @param {(checked: boolean) => unknown} change
 */
export function checkbox(name, checked, change, ariaLabel = "") {
  const input = element("input", { type: "checkbox", name, checked, ariaLabel: ariaLabel || null });
  input.onchange = () => change(input.checked);
  return input;
}

/**
 * @param {string} label
 * @param {(Child | Child[])[]} controls
 */
export function field(label, ...controls) {
  return element("label", { className: "field" }, element("span", {}, label), ...controls);
}

/**
 * @param {string} title
 * @param {string} lead
 */
export function heading(title, lead) {
  return box("heading", element("h1", {}, title), element("p", {}, lead));
}

/** @param {number} side */
export function badge(side) {
  return element("b", { className: `side only_${"ab"[side]}` }, "AB"[side]);
}

/**
 * For the head of a table.
 * @param {number} side
 * @param {string} name
 */
export function sideTitle(side, name, aside = "") {
  return box("beside", badge(side), box("", name, aside && element("small", {}, aside)));
}

/** @param {number} count */
export function grouped(count) {
  return count.toLocaleString("en");
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string} text one of the program's messages */
export function sentence(text) {
  return text.replace(/^[a-z]+ /, (word) => word[0].toUpperCase() + word.slice(1)).replace(/(?<![.?])$/, ".");
}

/** @param {string} text */
export function notice(text) {
  return element("p", { className: "card notice" }, sentence(text));
}

/** @param {string} text */
export function waiting(text) {
  return element("p", { className: "waiting", role: "status" }, text);
}

/**
 * Markup that the program rendered for a report, in which it escaped all text.
 * @param {string} markup
 */
export function rendered(markup) {
  return new DOMParser().parseFromString(`<!doctype html><body>${markup}`, "text/html").body;
}

/**
 * Shows a modal dialog, which is gone once it closes.
 * @param {string} title
 * @param {(Child | Child[])[]} children
 */
export function dialog(title, ...children) {
  const made = element(
    "dialog",
    { className: "card", ariaLabel: title },
    element("h2", {}, title),
    ...children,
  );
  made.addEventListener("close", () => made.remove());
  document.body.append(made);
  made.showModal();
  return made;
}
