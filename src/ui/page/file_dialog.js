// A browser tells a page no paths, so the program lists the folders.

import { failureCard, latestOnly } from "./api.js";
import { box, button, dialog, element, fill, grouped } from "./dom.js";

/** @typedef {{name: string, path: string, file: boolean}} Entry */

/**
 * @param {string} start a path, or empty for the folder in which rowdiff runs
 * @param {boolean} orFolder whether a folder can be chosen too
 * @param {(path: string) => void} chosen
 */
export function chooseFile(start, orFolder, chosen) {
  const ask = latestOnly();
  let folder = start;
  const place = element("p", { className: "place" });
  const list = box("entries");
  const search = element("input", {
    type: "search",
    placeholder: "Search this folder",
    oninput: () => show(folder),
  });
  search.ariaLabel = search.placeholder;

  /** @param {string} path */
  function choose(path) {
    shown.close();
    chosen(path);
  }

  /** @param {string} path */
  function enter(path) {
    search.value = "";
    show(path);
  }

  /** @param {Entry} entry */
  function line({ name, path, file }) {
    return button(
      name,
      file ? name : `${name}/`,
      () => (file ? choose(path) : enter(path)),
      file ? "" : "folder",
    );
  }

  /** @param {string} path */
  async function show(path) {
    try {
      /** @type {{path: string, parent: string, entries: Entry[], more: number}} */
      const listing = await ask("folder", { path, search: search.value });
      place.textContent = folder = listing.path;
      fill(
        list,
        listing.parent !== folder && button("up", "↑ Up one folder", () => enter(listing.parent), "folder"),
        listing.entries.map(line),
        listing.entries.length === 0 && element("p", { className: "quiet" }, "Nothing here."),
        listing.more > 0 &&
          element("p", { className: "quiet" }, `${grouped(listing.more)} more; search for one.`),
      );
    } catch (failure) {
      list.prepend(failureCard(failure));
    }
  }

  const shown = dialog(
    "Choose a file",
    place,
    search,
    list,
    box(
      "actions",
      orFolder && button("whole-folder", "Use this whole folder", () => choose(folder)),
      button("close", "Cancel", () => shown.close()),
    ),
  );
  show(start);
}
