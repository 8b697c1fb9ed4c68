// The diagram of a folder: its packages or its files, and what depends on what.
import { ask, rootName, wholeBudget } from "../api.js";
import { el } from "../dom.js";
import { cyclesOf, foldFolders, tiesBetween } from "../graph/fold.js";
import { drawBoxes } from "../graph/summary.js";
import { gaps } from "../parts.js";
import { hrefKeeping } from "../route.js";
import { baseOf, count, folderOf, holds, partsOf } from "../words.js";

/** @import {Box} from "../graph/diagram.js" */
/** @import {Tie} from "../graph/fold.js" */
/** @import {Architecture, Cycle, Edge, Gaps, Impact, Imports} from "../replies.js" */

/**
 * @typedef {object} Structure
 * @property {string} folder
 * @property {boolean} byFile
 * @property {boolean} hasBoth The folder has both files of its own and packages below it.
 * @property {string[]} nodes
 * @property {Map<string, number>} [sizes] The symbols in each file.
 * @property {Edge[]} edges Those from the nodes; some lead out of the folder.
 * @property {Cycle[]} cycles
 * @property {Gaps} reply
 */

/** Packages are folded into fewer groups, in these steps, until their diagram fits. */
const groupCounts = [48, 24, 16, 12];
/** A path is dropped from the labels only if this many share it. */
const fewestShortened = 6;

/**
 * Asks for the packages under a folder, which takes only the import graph, or for
 * the folder's own files if `level` says so or there is nothing else.
 * @param {string} folder
 * @param {string | undefined} level
 * @returns {Promise<Structure>}
 */
export async function askStructure(folder, level) {
  /** @type {Imports} */
  const imports = await ask("graph", { relation: "imports", target: folder, level: "package", budget: wholeBudget });
  // A reply that is cut short lacks its last list, the nodes.
  const nodes = [...new Set([...imports.nodes, ...imports.edges.flatMap(({ from, to }) => [from, to])])].filter((node) => holds(folder, node));
  const hasPackages = nodes.some((node) => node !== folder);
  const hasBoth = hasPackages && nodes.includes(folder);
  if (hasPackages && level !== "file") return { folder, byFile: false, hasBoth, nodes, edges: imports.edges, cycles: imports.cycles, reply: imports };
  /** @type {Architecture} */
  const reply = await ask("overview", { view: "architecture", path: folder, level: "file", aspects: ["packages", "cycles"], budget: wholeBudget });
  const edges = reply.packages.flatMap(({ path, depends_on }) => depends_on.map((to) => ({ from: path, to })));
  const sizes = new Map(reply.packages.map(({ path, symbols }) => [path, symbols]));
  return { folder, byFile: true, hasBoth, nodes: [...sizes.keys()], sizes, edges, cycles: reply.cycles, reply };
}

/**
 * Names a path as seen from a folder.
 * @param {string} folder
 * @param {string} path
 */
export function nameWithin(folder, path) {
  if (path === ".") return rootName();
  if (path === folder) return baseOf(path);
  return folder !== "." && holds(folder, path) ? path.slice(folder.length + 1) : path;
}

/**
 * Makes a box for each group, the best connected first. A file counts by its size too.
 * @param {Structure} structure
 * @param {Map<string, string[]>} groups
 * @param {Tie[]} ties
 * @returns {Box[]}
 */
function boxesOf({ folder, byFile, sizes }, groups, ties) {
  const [outward, inward] = [Map.groupBy(ties, ({ from }) => from), Map.groupBy(ties, ({ to }) => to)];
  const mostUsers = Math.max(10, ...[...inward.values()].map((those) => those.length));
  const boxes = [...groups].map(([path, members]) => {
    const [uses, users, isGroup] = [outward.get(path)?.length ?? 0, inward.get(path)?.length ?? 0, members.length > 1];
    const facts = [isGroup && count(members.length, "package"), `uses ${uses}`, `used by ${users}`].filter(Boolean);
    const looks = [isGroup && "group", users >= mostUsers * 0.6 ? "hub" : users >= mostUsers * 0.3 && "shared"].filter((look) => look !== false);
    const href = hrefKeeping(byFile ? { file: path } : { folder: path, level: isGroup ? undefined : "file" });
    const worth = sizes ? (uses + 1) * (users + 1) * (sizes.get(path) ?? 0) : uses + users;
    const note = isGroup ? `${members.length}` : undefined;
    return { id: path, label: nameWithin(folder, path), href, title: `${nameWithin(".", path)}: ${facts.join(", ")}`, note, looks, worth };
  });
  return boxes.sort((a, b) => b.worth - a.worth || a.id.localeCompare(b.id));
}

/**
 * Drops from the labels the longest path that most of them start with, and returns it.
 * @param {Box[]} all
 * @param {string} folder Its own box keeps its name.
 */
function dropCommonPath(all, folder) {
  const boxes = all.filter(({ id }) => id !== folder);
  const starts = boxes.flatMap(({ label }) => [...label.matchAll(/\//g)].map(({ index }) => label.slice(0, index + 1)));
  const shared = [...Map.groupBy(starts, (start) => start)].filter(([, those]) => those.length >= Math.max(fewestShortened, boxes.length * 0.7));
  const common = shared.map(([start]) => start).sort((a, b) => b.length - a.length)[0];
  for (const box of common ? boxes : []) box.label = box.label.startsWith(common) ? box.label.slice(common.length) : `./${box.label}`;
  return common;
}

/**
 * Colours the boxes that an impact reaches, each with its number of symbols and tests.
 * @param {Box[]} boxes
 * @param {Impact} impact
 * @param {(file: string) => string | undefined} boxOfFile
 */
function markImpact(boxes, impact, boxOfFile) {
  const reached = Map.groupBy([...impact.affected, ...impact.tests], ({ file }) => boxOfFile(file));
  const origin = partsOf(impact.target).file;
  for (const box of boxes) {
    const here = reached.get(box.id) ?? [];
    const isOrigin = holds(origin, box.id) || box.id === boxOfFile(origin);
    const strength = here.some(({ depth }) => depth <= 1) ? "direct" : "indirect";
    box.looks.push(isOrigin ? "origin" : here.length > 0 ? strength : "faded");
    if (here.length > 0 && here.every(({ certainty }) => certainty === "possible")) box.looks.push("possible");
    box.note = here.length > 0 ? `${here.length}` : undefined;
    box.title += `; ${count(here.length, "symbol")} reached`;
  }
}

/**
 * Marks the boxes that hold a member of a cycle. With a chosen cycle, fades the others and returns its loop.
 * @param {Box[]} boxes
 * @param {Structure} structure
 * @param {Map<string, string>} groupOf
 * @param {string | undefined} member
 */
function markCycles(boxes, { edges, cycles, byFile }, groupOf, member) {
  const all = cyclesOf(edges);
  const chosen = all.find((members) => members.includes(member ?? ""));
  // Files of one package commonly use each other, so their cycles show only on request.
  const marked = new Set((chosen ?? (byFile ? [] : all.flat())).map((node) => groupOf.get(node)));
  for (const box of boxes) {
    if (marked.has(box.id)) box.looks.push("cycle");
    else if (chosen) box.looks.push("faded");
  }
  const loop = cycles.find((cycle) => chosen?.includes(cycle.loop[0]))?.loop ?? [];
  return tiesBetween(loop.slice(1).map((to, i) => ({ from: loop[i], to })), groupOf);
}

/**
 * Explains the colours that are in use.
 * @param {Box[]} boxes
 * @param {boolean} isImpact
 */
function keysFor(boxes, isImpact) {
  const meanings = isImpact
    ? { origin: "if this changes", direct: "direct users", indirect: "indirect users" }
    : { cycle: "in a cycle", group: "several packages", hub: "much used" };
  const used = Object.entries(meanings).filter(([look]) => boxes.some(({ looks }) => looks.includes(look)));
  return [...used.map(([look, meaning]) => el("span", "key", el("i", `chip ${look}`), meaning)), isImpact && el("span", "", "Numbers count symbols and tests")];
}

/**
 * @param {Structure} structure
 * @param {{impact?: Impact, cycle?: string}} highlight
 * @param {number} mostGroups
 */
function drawFolded(structure, { impact, cycle }, mostGroups) {
  const { folder, byFile, nodes, edges } = structure;
  const groups = byFile ? new Map(nodes.map((node) => [node, [node]])) : foldFolders(folder, nodes, mostGroups);
  const groupOf = new Map([...groups].flatMap(([path, members]) => members.map((member) => [member, path])));
  const ties = tiesBetween(edges, groupOf);
  const boxes = boxesOf(structure, groups, ties);
  const common = dropCommonPath(boxes, folder);
  const loop = markCycles(boxes, structure, groupOf, cycle);
  if (impact) markImpact(boxes, impact, (file) => groupOf.get(byFile ? file : folderOf(file)));
  const { stage, notes, fits } = drawBoxes(boxes, ties, loop, byFile);
  const legend = el("div", "legend", keysFor(boxes, impact !== undefined), common && el("span", "", `Names omit ${common}`), gaps(structure.reply));
  return { parts: [stage, el("footer", "", notes, legend)], fits, isTied: ties.length > 0 };
}

/**
 * Draws a folder's structure. If no folding makes it fit, the least folded one scrolls.
 * @param {Structure} structure
 * @param {{impact?: Impact, cycle?: string}} highlight
 */
export function drawStructure(structure, highlight) {
  const [most, ...fewer] = groupCounts;
  const first = drawFolded(structure, highlight, most);
  // Folding would hide the very cycle that was picked.
  for (const count of first.fits || structure.byFile || highlight.cycle ? [] : fewer) {
    const folded = drawFolded(structure, highlight, count);
    if (folded.fits && folded.isTied) return folded.parts;
  }
  return first.parts;
}
