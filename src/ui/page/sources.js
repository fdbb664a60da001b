// Step 1: where the two sides are.

import { ask, failureCard } from "./api.js";
import { badge, box, button, element, field, fill, heading, menu, sentence, waiting } from "./dom.js";
import { chooseFile } from "./file_dialog.js";
import { setup } from "./option_forms.js";
import { forms, notePasswordsKnown, passwordInput, passwords, remember, sideRequest } from "./sides.js";
import { go, save, startOver, work } from "./work.js";

/** @typedef {import("./work.js").Opened} Opened */

/** @type {Record<string, {title: string, port?: string, more?: string}>} */
const ENGINES = {
  postgresql: { title: "PostgreSQL", port: "5432", more: "sslmode=require" },
  mariadb: { title: "MariaDB or MySQL", port: "3306", more: "sslmode=require" },
  mssql: { title: "SQL Server", port: "1433", more: "Encrypt=yes" },
  oracle: { title: "Oracle", port: "1521" },
  db2: { title: "Db2", port: "50000" },
  sqlite: { title: "SQLite file" },
  file: { title: "CSV file, dump or folder" },
  dsn: { title: "Installed ODBC data source (DSN)" },
  address: { title: "URL or ODBC connection string" },
};

const SERVER_FIELDS = ["host", "port", "database", "user", "more"];

class SideForm {
  /** @param {number} side */
  constructor(side) {
    this.side = side;
    this.fields = box("fields");
    this.outcome = element("div", { className: "outcome", role: "status" });
    this.tester = button("test", "", () => this.test());
    const engines = Object.entries(ENGINES).map(([engine, { title }]) => [engine, title]);
    const engine = menu("engine", engines, forms[side].engine, (chosen) => this.switchTo(chosen));
    this.form = element(
      "form",
      { className: "card source", id: `side-${"ab"[side]}`, autocomplete: "off" },
      element("h2", {}, badge(side), side === 0 ? " The original" : " The copy"),
      field("Kind of source", engine),
      this.fields,
      this.tester,
      this.outcome,
    );
    this.form.oninput = () => this.edited();
    this.form.onchange = () => remember(side);
    this.form.onsubmit = (event) => event.preventDefault();
    this.form.onkeydown = ({ key, target }) =>
      void (key === "Enter" && target instanceof HTMLInputElement && this.test());
    this.draw();
  }

  edited() {
    fill(this.outcome);
    work.tested = false;
    save();
  }

  /**
   * Fields that go out of sight are dropped, since nothing would look for a password in them.
   * @param {string} engine
   */
  switchTo(engine) {
    const alike = ENGINES[engine].port && ENGINES[forms[this.side].engine].port;
    const kept = Object.entries(forms[this.side]).filter(([name]) => alike && SERVER_FIELDS.includes(name));
    forms[this.side] = { ...Object.fromEntries(kept), engine };
    passwords[this.side] = alike ? passwords[this.side] : "";
    this.draw();
  }

  /**
   * @param {string} name
   * @param {Partial<HTMLInputElement>} properties
   */
  input(name, properties = {}) {
    const input = element("input", {
      name,
      value: forms[this.side][name] ?? "",
      spellcheck: false,
      ...properties,
    });
    input.oninput = () => (forms[this.side][name] = input.value);
    return input;
  }

  draw() {
    const { engine } = forms[this.side];
    const local = engine === "file" || engine === "sqlite";
    this.tester.textContent = local ? "Test the file" : "Test connection";
    fill(this.fields, local ? this.fileFields(engine === "file") : this.databaseFields(engine));
  }

  /** @param {boolean} text */
  fileFields(text) {
    const path = this.input("path", { required: true, placeholder: text ? "orders.csv" : "shop.db" });
    const browse = () =>
      chooseFile(path.value, text, (chosen) => {
        forms[this.side].path = path.value = chosen;
        this.edited();
        this.test();
      });
    const help = "Separated by commas, semicolons, tabs or bars, and perhaps compressed; or an .rdump file.";
    return [
      box("beside wide", field("Path", path), button("browse", "Browse…", browse)),
      text && element("small", { className: "wide" }, help),
    ];
  }

  /** @param {string} engine */
  databaseFields(engine) {
    const wide = (/** @type {Node} */ inner) => box("wide", inner);
    const password = field("Password", passwordInput(this.side));
    const user = field("User", this.input("user"));
    if (engine === "address") {
      const placeholder = "postgresql://me@host/shop or odbc:Driver=…;Server=…";
      return [wide(field("Address", this.input("address", { required: true, placeholder }))), password];
    }
    if (engine === "dsn") {
      const form = forms[this.side];
      form.dsn ??= setup.dsns[0] ?? "";
      const names = menu(
        "dsn",
        setup.dsns.map((name) => [name, name]),
        form.dsn,
        (name) => (form.dsn = name),
      );
      names.required = true;
      const none = "No data source is installed. They are defined in ~/.odbc.ini and /etc/odbc.ini.";
      const help = setup.dsns.length === 0 && element("small", { className: "wide" }, none);
      return [wide(field("Data source", names)), help, user, password];
    }
    const { port, more } = ENGINES[engine];
    return [
      field(
        "Host",
        this.input("host", {
          placeholder: "localhost",
          pattern: "[^@\\/;=]*",
          title: "A name or IP address",
        }),
      ),
      field("Port", this.input("port", { placeholder: port, pattern: " *[0-9]* *", inputMode: "numeric" })),
      wide(field(engine === "oracle" ? "Service name" : "Database", this.input("database"))),
      user,
      password,
      wide(
        field("More settings (optional)", this.input("more", { placeholder: more ? `such as ${more}` : "" })),
      ),
    ];
  }

  /** @returns {Promise<Opened | null>} */
  async test() {
    if (!this.form.reportValidity()) {
      return null;
    }
    const pending = waiting("Trying…");
    fill(this.outcome, pending);
    try {
      const safe = await remember(this.side);
      const {
        kind,
        schemas = [],
        words,
        detail,
        hint,
      } = await ask("test", { side: this.side }, sideRequest(this.side));
      // An edit or a later test has taken its place.
      if (!pending.isConnected) {
        return null;
      }
      fill(
        this.outcome,
        element("p", { className: kind ? "good" : "bad" }, words),
        hint && element("p", {}, sentence(hint)),
        detail && element("small", {}, detail),
      );
      return kind ? { safe, kind, schemas } : null;
    } catch (failure) {
      pending.replaceWith(failureCard(failure));
      return null;
    }
  }
}

/** @param {HTMLElement} view */
export function showSources(view) {
  const sides = [new SideForm(0), new SideForm(1)];

  async function proceed() {
    const [a, b] = await Promise.all(sides.map((side) => side.test()));
    if (!a || !b) {
      sides[a ? 1 : 0].outcome.scrollIntoView({ block: "center" });
      return;
    }
    if (a.safe !== work.opened[0]?.safe || b.safe !== work.opened[1]?.safe) {
      startOver();
    }
    Object.assign(work, { opened: [a, b], tested: true });
    notePasswordsKnown();
    const twoFiles = a.kind === "file" && b.kind === "file";
    if (twoFiles && work.pairs.length === 0) {
      work.pairs = [
        { name: a.safe.replace(/.*\//, "").replace(/(?<=.)\..*/, ""), parts: [{}, {}], settings: {} },
      ];
    }
    go(twoFiles ? "columns" : "tables");
  }

  fill(
    view,
    heading(
      "Where is the data?",
      "Name the two sides to compare. rowdiff only reads them, and stores no password.",
    ),
    box(
      "two",
      sides.map((side) => side.form),
    ),
    box("actions footer", button("next", "Continue", proceed, "primary")),
  );
}
