// A folder: its entries, its diagram, its cycles and its central symbols.
import { ask, ifCode } from "../api.js";
import { append, button, el } from "../dom.js";
import { aside, codeHeading, columns, emptyState, gaps, kindMark, later, pathRow, row, rows, section, symbolRow } from "../parts.js";
import { href, hrefKeeping } from "../route.js";
import { baseOf, count, folderOf, holds } from "../words.js";
import { askImpact, clearButton, impactButton, impactPanel } from "./impact.js";
import { askStructure, drawStructure, nameWithin } from "./structure.js";

/** @import {Listing, RankedMap, Read} from "../replies.js" */
/** @import {Route} from "../route.js" */
/** @import {Structure} from "./structure.js" */

/** Ranking links the whole root, so above this many packages it waits to be asked for. */
const mostPackagesRanked = 200;
const centralSymbols = 20;

/** @param {string} folder */
async function contents(folder) {
  /** @type {Read<Listing>} */
  const reply = await ask("read", { view: "source", targets: [folder] });
  const entries = (reply.items[0].entries ?? []).toSorted((a, b) => Number(b.kind === "folder") - Number(a.kind === "folder"));
  const list = rows(entries, ({ target, kind, files, skipped }) => {
    const route = kind === "folder" ? { folder: target } : { file: target };
    const title = skipped ? `Not indexed: ${skipped}` : baseOf(target) + (files ? `: ${count(files, "file")}` : "");
    const link = skipped && kind === "folder" ? undefined : hrefKeeping(route);
    return row({ href: link, mark: kindMark(kind === "folder" ? kind : "file"), name: baseOf(target), end: skipped ? "skipped" : files, title });
  }, 500);
  return section("Contents", entries.length, list, gaps(reply));
}

/**
 * @param {Structure} structure
 * @param {Route} route
 */
function cycleSection({ folder, cycles, byFile }, route) {
  const list = rows(cycles, ({ loop, size, members }) => {
    const below = el("span", "wrapped", loop.map((node) => nameWithin(folder, node)).join(" → "));
    const link = href({ folder, level: route.level, cycle: loop[0] });
    return row({ href: link, name: `Among ${count(size, byFile ? "file" : "package")}`, below, current: [...members, ...loop].includes(route.cycle ?? "") });
  }, 5);
  return section("Cycles", cycles.length, cycles.length > 0 ? list : aside(`None among the ${byFile ? "files" : "packages"} here.`));
}

/** @param {Structure} structure */
function elsewhereSection({ folder, edges, byFile }) {
  const needed = Map.groupBy(edges.map(({ to }) => (byFile ? folderOf(to) : to)), (path) => path);
  const isElsewhere = (/** @type {string} */ path) => (byFile ? path !== folder : !holds(folder, path));
  const paths = [...needed].filter(([path]) => isElsewhere(path)).sort((a, b) => b[1].length - a[1].length).map(([path]) => path);
  return paths.length > 0 && section("Depends on", paths.length, rows(paths, (path) => pathRow("folder", path), 6));
}

/** @param {Structure} structure */
function mostImportedSection({ folder, edges }) {
  const importers = [...Map.groupBy(edges, ({ to }) => to)].filter(([path]) => holds(folder, path)).sort((a, b) => b[1].length - a[1].length);
  const list = rows(importers.slice(0, centralSymbols), ([path, those]) => {
    return row({ href: hrefKeeping({ folder: path }), mark: kindMark("folder"), name: nameWithin(folder, path), end: `by ${those.length}` });
  });
  return importers.length > 0 && section("Most imported", undefined, list);
}

/** @param {Structure} structure */
function centralSections(structure) {
  const { folder, nodes, byFile } = structure;
  const ranked = () =>
    later("Ranking…", async () => {
      /** @type {RankedMap} */
      const { symbols } = await ask("overview", { view: "map", path: folder, budget: 40_000 });
      return symbols.length > 0 ? rows(symbols.slice(0, centralSymbols), (symbol) => symbolRow(symbol)) : aside("None are declared here.");
    });
  if (byFile || nodes.length <= mostPackagesRanked) return [section("Central symbols", undefined, ranked())];
  const request = button("more", "Rank them", () => request.replaceWith(ranked()));
  return [section("Central symbols", undefined, request), mostImportedSection(structure)];
}

/** @param {Structure} structure */
function levelSwitch({ folder, byFile }) {
  return el(
    "span",
    "switch",
    el("a", { href: hrefKeeping({ folder }), "aria-current": !byFile && "page" }, "Packages"),
    el("a", { href: hrefKeeping({ folder, level: "file" }), "aria-current": byFile && "page" }, "Own files"),
  );
}

/**
 * Shows a folder.
 * @param {string} folder
 * @param {Route} route
 */
export function folderView(folder, route) {
  const structure = ifCode(askStructure(folder, route.level));
  const impact = askImpact();
  const levels = el("span", "");
  const actions = [levels, Boolean(route.impact ?? route.cycle) && clearButton(), folder !== "." && impactButton(folder, structure)];
  const picture = later("Following imports…", async () => {
    const known = await structure;
    if (!known) return emptyState("No code here", "This folder holds no code that Tenon follows. Its files can still be read and searched.");
    append(levels, known.hasBoth && levelSwitch(known));
    return drawStructure(known, { impact: await impact?.catch(() => undefined), cycle: route.cycle }); // the panel reports the failure
  });
  const facts = async () => {
    const known = await structure.catch(() => undefined); // the picture reports the failure
    return known && [cycleSection(known, route), elsewhereSection(known), ...centralSections(known)];
  };
  return columns({
    left: later("Listing…", () => contents(folder)),
    middle: [codeHeading(nameWithin(folder, folder), { folder: folder === "." ? undefined : folderOf(folder) }, actions), picture],
    right: impact ? impactPanel(impact) : later("Looking for cycles…", facts),
  });
}
