// The diagram of a folder: its packages or its files, and what depends on what.
import { ask, rootName, wholeBudget } from "../api.js";
import { el } from "../dom.js";
import { diagram, zoomable } from "../graph/diagram.js";
import { backboneOf, cyclesOf, foldFolders, tiesBetween } from "../graph/fold.js";
import { emptyState, gaps } from "../parts.js";
import { hrefKeeping } from "../route.js";
import { count, folderOf, holds, partsOf } from "../words.js";

/** @import {Box} from "../graph/diagram.js" */
/** @import {Tie} from "../graph/fold.js" */
/** @import {Architecture, Cycle, Edge, Gaps, Impact, Imports} from "../replies.js" */

/**
 * @typedef {object} Structure
 * @property {string} folder
 * @property {boolean} byFile
 * @property {boolean} hasBoth The folder has both files of its own and packages below it.
 * @property {string[]} nodes
 * @property {Edge[]} edges Those from the nodes; some lead out of the folder.
 * @property {Cycle[]} cycles
 * @property {Gaps} reply
 */

const mostGroups = 48;
const mostBoxes = 44;
/** Up to this many ties are all drawn. */
const fewTies = 12;
/** A path is dropped from the labels only if this many share it. */
const fewestShortened = 6;
/** What the header, the side panes and the legend leave of the window, roughly. */
const frameSize = { width: 546, height: 195 };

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
  const nodes = imports.nodes.filter((node) => holds(folder, node));
  const hasPackages = nodes.some((node) => node !== folder);
  const hasBoth = hasPackages && nodes.includes(folder);
  if (hasPackages && level !== "file") return { folder, byFile: false, hasBoth, nodes, edges: imports.edges, cycles: imports.cycles, reply: imports };
  /** @type {Architecture} */
  const reply = await ask("overview", { view: "architecture", path: folder, level: "file", aspects: ["packages", "cycles"], budget: wholeBudget });
  const edges = reply.packages.flatMap(({ path, depends_on }) => depends_on.map((to) => ({ from: path, to })));
  return { folder, byFile: true, hasBoth, nodes: reply.packages.map(({ path }) => path), edges, cycles: reply.cycles, reply };
}

/**
 * Names a path as seen from a folder.
 * @param {string} folder
 * @param {string} path
 */
export function nameWithin(folder, path) {
  if (path === ".") return rootName();
  if (path === folder) return partsOf(path, path).name;
  return folder !== "." && holds(folder, path) ? path.slice(folder.length + 1) : path;
}

/**
 * @param {Structure} structure
 * @param {string} path
 * @param {string[]} members
 * @param {Tie[]} ties
 * @returns {Box}
 */
function boxOf({ folder, byFile }, path, members, ties) {
  const users = ties.filter(({ to }) => to === path).length;
  const isGroup = members.length > 1;
  const facts = [isGroup && count(members.length, "package"), `uses ${ties.filter(({ from }) => from === path).length}`, `used by ${users}`];
  const route = byFile ? { file: path } : { folder: path, level: isGroup ? undefined : "file" };
  const looks = [isGroup && "group", users >= 10 ? "hub" : users >= 4 && "shared"].filter((look) => look !== false);
  const title = `${nameWithin(".", path)}: ${facts.filter(Boolean).join(", ")}`;
  return { id: path, label: nameWithin(folder, path), href: hrefKeeping(route), title, note: isGroup ? `${members.length}` : undefined, looks };
}

/**
 * Drops from the labels the longest path that most of them start with, and returns it.
 * @param {Box[]} boxes
 */
function dropCommonPath(boxes) {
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
 * Keeps the boxes that are highlighted, then those with the most ties.
 * @param {Box[]} boxes
 * @param {Tie[]} ties
 */
function boxesToDraw(boxes, ties) {
  const scored = boxes.map((box) => ({ box, ties: ties.filter(({ from, to }) => from === box.id || to === box.id).length, faded: Number(box.looks.includes("faded")) }));
  const best = scored.filter((entry) => entry.ties > 0).sort((a, b) => a.faded - b.faded || b.ties - a.ties).slice(0, mostBoxes);
  const ids = new Set(best.map(({ box }) => box.id));
  const among = ties.filter(({ from, to }) => ids.has(from) && ids.has(to));
  const tied = new Set(among.flatMap(({ from, to }) => [from, to]));
  return { drawn: boxes.filter(({ id }) => tied.has(id)), among };
}

/**
 * @param {string} label
 * @param {Box[]} boxes
 */
function chips(label, boxes) {
  const links = boxes.map(({ href, title, label, note, looks }) => el("a", { class: ["chip", ...looks].join(" "), href, title }, label, note && el("small", "", note)));
  return boxes.length > 0 && el("div", "chips", el("span", "", label), links);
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
 * Draws the best connected boxes, and lists the others below.
 * @param {Box[]} boxes
 * @param {Tie[]} ties
 * @param {Tie[]} loop The ties to draw as a cycle.
 * @param {boolean} byFile
 */
function drawBoxes(boxes, ties, loop, byFile) {
  const { drawn, among } = boxesToDraw(boxes, ties);
  const rest = Map.groupBy(boxes.filter((box) => !drawn.includes(box)), ({ id }) => ties.some(({ from, to }) => from === id || to === id));
  const lists = [chips("Less connected", rest.get(true) ?? []), chips("Unconnected", rest.get(false) ?? [])];
  if (drawn.length === 0) return { stage: emptyState("Nothing to connect", `No ${byFile ? "file" : "package"} here is known to depend on another.`), notes: lists };
  const backbone = among.length <= fewTies ? new Set(among) : backboneOf(drawn.map(({ id }) => id), among);
  const arrows = among.map((tie) => ({ ...tie, shaping: backbone.has(tie), looks: loop.some(({ from, to }) => from === tie.from && to === tie.to) ? ["cycle"] : [] }));
  const { stage, controls } = zoomable(diagram(drawn, arrows, { width: innerWidth - frameSize.width, height: innerHeight - frameSize.height }));
  const hidden = backbone.size < ties.length && ` ${backbone.size} of ${ties.length} are drawn; point at a box for its own.`;
  return { stage, notes: [...lists, el("div", "caption", el("p", "", `An arrow means “${byFile ? "uses" : "imports"}”; tests are left out.`, hidden), controls)] };
}

/**
 * Draws a folder's structure.
 * @param {Structure} structure
 * @param {{impact?: Impact, cycle?: string}} highlight
 */
export function drawStructure(structure, { impact, cycle }) {
  const { folder, byFile, nodes, edges } = structure;
  const groups = byFile ? new Map(nodes.map((node) => [node, [node]])) : foldFolders(folder, nodes, mostGroups);
  const groupOf = new Map([...groups].flatMap(([path, members]) => members.map((member) => [member, path])));
  const ties = tiesBetween(edges, groupOf);
  const boxes = [...groups].map(([path, members]) => boxOf(structure, path, members, ties)).sort((a, b) => a.id.localeCompare(b.id));
  const common = dropCommonPath(boxes);
  const loop = markCycles(boxes, structure, groupOf, cycle);
  if (impact) markImpact(boxes, impact, (file) => groupOf.get(byFile ? file : folderOf(file)));
  const { stage, notes } = drawBoxes(boxes, ties, loop, byFile);
  const legend = el("div", "legend", keysFor(boxes, impact !== undefined), common && el("span", "", `Names omit ${common}`), gaps(structure.reply));
  return [stage, el("footer", "", notes, legend)];
}
