// A file: its outline, its source and its imports.
import { ask, Failure, ifCode, wholeBudget } from "../api.js";
import { el } from "../dom.js";
import { aside, codeHeading, columns, emptyState, gaps, kindMark, later, pathRow, row, rows, section } from "../parts.js";
import { href, hrefKeeping } from "../route.js";
import { sourceBlock } from "../source.js";
import { baseOf, folderOf, partsOf } from "../words.js";
import { askImpact, clearButton, impactButton, impactPanel } from "./impact.js";

/** @import {Imports, Listing, Outline, Read, Source} from "../replies.js" */
/** @import {Route} from "../route.js" */

const mostOutlined = 2000;

/**
 * Reads a target. If that is a folder, it goes there instead and returns nothing.
 * @param {string} target
 * @returns {Promise<Read<Source> | undefined>}
 */
export async function askSource(target) {
  /** @type {Read<Source | Listing>} */
  const reply = await ask("read", { view: "source", targets: [target], budget: wholeBudget });
  const [item] = reply.items;
  if ("text" in item) return { ...reply, items: [item] };
  location.replace(href({ folder: item.target }));
  return undefined;
}

/**
 * Asks for a file's outline. A file that is not parsed has none, but a reason.
 * @param {string} file
 * @returns {Promise<Read<Outline> | Failure>}
 */
export function askOutline(file) {
  return ask("read", { view: "outline", targets: [file] }).catch((error) => {
    if (error instanceof Failure) return error;
    throw error;
  });
}

/**
 * Lists a file's symbols.
 * @param {Read<Outline> | Failure} reply
 * @param {string} [current] A symbol's target.
 */
export function outlineSection(reply, current) {
  if (reply instanceof Failure) return section("Outline", undefined, aside(reply.message));
  const [{ file, symbols }] = reply.items;
  const list = rows(symbols, ({ target, kind, depth, signature, name }) => {
    const label = depth > 1 ? name : partsOf(target, file).name;
    const entry = row({ href: hrefKeeping({ symbol: target }), mark: kindMark(kind), name: label, title: signature, current: target === current });
    entry.style.setProperty("--depth", `${Math.min(depth - 1, 5)}`);
    return entry;
  }, mostOutlined);
  return section("Outline", symbols.length, symbols.length > 0 ? list : aside("It declares nothing."), gaps(reply));
}

/**
 * Lists names that lead nowhere in the root.
 * @param {string} title
 * @param {string[]} [names]
 */
export function namesSection(title, names = []) {
  return names.length > 0 && section(title, undefined, el("p", "names", names.map((name) => el("code", "", name))));
}

/**
 * @param {string} file
 * @param {Imports | undefined} reply
 */
function importSections(file, reply) {
  if (!reply) return [];
  const files = (/** @type {string} */ title, /** @type {string[]} */ paths, /** @type {string} */ none) =>
    section(title, undefined, paths.length > 0 ? rows(paths, (path) => pathRow("file", path), 12) : aside(none));
  return [
    files("Imports", reply.edges.filter(({ from }) => from === file).map(({ to }) => to), "No file of this root."),
    files("Imported by", reply.importers ?? [], "No file is known to import it."),
    namesSection("From outside", reply.outside),
    namesSection("Unresolved", reply.unresolved),
    ...gaps(reply),
  ];
}

/**
 * Says what a reply of source lacks or hides.
 * @param {Read<Source>} reply
 */
export function sourceFooter(reply) {
  return el("footer", "", reply.items[0].masked && el("p", "gap", "secrets in this text are masked"), gaps(reply));
}

/**
 * Shows a file.
 * @param {string} target
 * @param {Route} route
 */
export async function fileView(target, route) {
  const [reply, outline] = await Promise.all([askSource(target), askOutline(target)]);
  if (!reply) return [];
  const [source] = reply.items;
  const { file } = source;
  const language = outline instanceof Failure ? undefined : outline.items[0].language;
  const impact = askImpact();
  /** @type {Promise<Imports | undefined>} */
  const imports = language ? ifCode(ask("graph", { relation: "imports", target: file, level: "file" })) : Promise.resolve(undefined);
  return columns({
    left: outlineSection(outline),
    middle: [
      codeHeading(baseOf(file), { folder: folderOf(file) }, impact && clearButton(), impactButton(file, imports)),
      source.text ? sourceBlock(source, { language, line: route.line }) : emptyState("Empty", "This file has no text."),
      sourceFooter(reply),
    ],
    right: impact ? impactPanel(impact) : later("Following imports…", async () => importSections(file, await imports)),
  });
}
