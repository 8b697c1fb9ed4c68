// Aggregates a large graph until a person can read it.
import { graphlib } from "../third_party/dagre.js";
import { holds } from "../words.js";

/** @import {Edge} from "../replies.js" */
/** @typedef {Edge & {weight: number}} Tie */

/**
 * Returns the next folder on the way from a folder down to a path in it.
 * @param {string} folder
 * @param {string} path
 */
function stepToward(folder, path) {
  const end = path.indexOf("/", folder === "." ? 0 : folder.length + 1);
  return path === folder || end < 0 ? path : path.slice(0, end);
}

/**
 * Groups the packages under a folder by the folders that hold them, and opens the
 * largest group for as long as there are at most `most` groups, or too few to tell anything.
 * @param {string} folder
 * @param {string[]} packages
 * @param {number} most
 * @returns {Map<string, string[]>} Each group's folder, and its packages.
 */
export function foldFolders(folder, packages, most) {
  const open = (/** @type {string} */ path, /** @type {string[]} */ members) => Map.groupBy(members, (member) => stepToward(path, member));
  const groups = open(folder, packages.filter((path) => holds(folder, path)));
  for (;;) {
    const closed = [...groups].filter(([path, members]) => members.some((member) => member !== path));
    const choices = closed.map(([path, members]) => ({ path, size: members.length, parts: open(path, members) })).sort((a, b) => b.size - a.size);
    // A folder with one way down, such as src/main/java, opens for free.
    const choice = choices.find(({ parts }) => parts.size === 1) ?? choices[0];
    const hasRoom = choice && groups.size + choice.parts.size - 1 <= Math.max(most, groups.size);
    if (!choice || (!hasRoom && groups.size > most / 4)) return groups;
    groups.delete(choice.path);
    for (const [path, members] of choice.parts) groups.set(path, members);
  }
}

/**
 * Merges edges into ties between groups. Edges inside a group, or to no group, are dropped.
 * @param {Edge[]} edges
 * @param {Map<string, string>} groupOf
 * @returns {Tie[]}
 */
export function tiesBetween(edges, groupOf) {
  const ties = new Map();
  for (const edge of edges) {
    const [from, to] = [groupOf.get(edge.from), groupOf.get(edge.to)];
    const key = `${from}\0${to}`;
    if (from && to && from !== to) ties.set(key, { from, to, weight: (ties.get(key)?.weight ?? 0) + 1 });
  }
  return [...ties.values()];
}

/**
 * Returns the sets of nodes that reach each other. It is given real edges, since
 * ties between groups go round where no package does.
 * @param {Edge[]} edges
 * @returns {string[][]}
 */
export function cyclesOf(edges) {
  // graphlib keeps nodes as an object's keys, so names are marked off from "constructor" and the like.
  const graph = new graphlib.Graph();
  for (const { from, to } of edges) graph.setEdge(`/${from}`, `/${to}`);
  return graphlib.alg.findCycles(graph).map((members) => members.map((name) => name.slice(1)));
}

/**
 * Orders nodes so that little weight points backwards (Eades, Lin and Smyth); without cycles, none does.
 * @param {string[]} nodes
 * @param {Tie[]} ties
 */
function flowOrder(nodes, ties) {
  const left = new Set(nodes);
  /** @type {[string[], string[]]} */
  const [front, back] = [[], []];
  while (left.size > 0) {
    const live = ties.filter(({ from, to }) => left.has(from) && left.has(to));
    const weigh = (/** @type {"from" | "to"} */ end, /** @type {string} */ node) => live.reduce((sum, tie) => sum + (tie[end] === node ? tie.weight : 0), 0);
    const flows = [...left].map((node) => ({ node, out: weigh("from", node), in: weigh("to", node) }));
    const sink = flows.find((flow) => flow.out === 0);
    const { node } = sink ?? flows.reduce((best, flow) => (flow.in / flow.out < best.in / best.out ? flow : best));
    if (sink) back.unshift(node);
    else front.push(node);
    left.delete(node);
  }
  return [...front, ...back];
}

/**
 * Picks the ties that give a graph its shape: those that follow the main flow
 * and that no longer path implies.
 * @param {string[]} nodes
 * @param {Tie[]} ties Between those nodes.
 */
export function backboneOf(nodes, ties) {
  const order = flowOrder(nodes, ties);
  /** @type {Map<string, Set<string>>} */
  const reach = new Map();
  /** @type {Set<Tie>} */
  const kept = new Set();
  for (const node of order.toReversed()) {
    const forward = ties.filter(({ from, to }) => from === node && reach.has(to));
    const implied = new Set(forward.flatMap(({ to }) => [...(reach.get(to) ?? [])]));
    for (const tie of forward.filter(({ to }) => !implied.has(to))) kept.add(tie);
    reach.set(node, new Set([...implied, ...forward.map(({ to }) => to)]));
  }
  return kept;
}
