// Places boxes in layers, with dagre, and shapes the arrows between them.
// All of it works from the top down; a turned layout swaps the axes at both ends.
import { graphlib, layout } from "../third_party/dagre.js";

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{width: number, height: number}} Size */
/** @typedef {Point & Size} Frame Its point is its centre. */
/** @typedef {{from: number, to: number, shaping: boolean}} Link Only shaping links move boxes. */
/** @typedef {Size & {frames: Frame[], paths: string[]}} Layout */
/** @typedef {{turned: boolean, gap: number, align?: "UL" | "UR" | "DL" | "DR"}} Manner `gap` lies between layers. */

const margin = 16;
/** How far an arrow runs straight into a box. */
const stub = 5;
const tightGap = 22;
const turnedGap = 44;
const mostExtraGap = 40;

/** @type {Manner["align"][]} */
const alignments = [undefined, "UL", "UR", "DL", "DR"];

/**
 * Returns where an arrow meets a box's top or bottom, leaning toward a point.
 * @param {Frame} frame
 * @param {Point} toward
 * @param {number} side 1 for the bottom, -1 for the top.
 */
function port(frame, toward, side) {
  const lean = Math.tanh((toward.x - frame.x) / (frame.width * 2)) * frame.width * 0.35;
  return { x: frame.x + lean, y: frame.y + (side * frame.height) / 2 };
}

/**
 * Writes an arrow that runs straight through each layer on its way, and so behind no box.
 * @param {Frame} from
 * @param {Frame} to
 * @param {(Point & {height: number})[]} passes
 * @param {(point: Point) => Point} turn
 */
function course(from, to, passes, turn) {
  const write = (/** @type {number} */ x, /** @type {number} */ y) => Object.values(turn({ x, y })).map((n) => n.toFixed(1)).join(" ");
  const side = to.y >= from.y ? 1 : -1;
  const [start, end] = [port(from, passes[0] ?? to, side), port(to, passes.at(-1) ?? from, to.y === from.y ? 1 : -side)];
  if (to.y === from.y) return `M${write(start.x, start.y)}C${write(start.x, start.y + tightGap)} ${write(end.x, end.y + tightGap)} ${write(end.x, end.y)}`;
  const straights = passes.map(({ x, y, height }) => ({ x, enter: y - (side * height) / 2, leave: y + (side * height) / 2 }));
  let at = start;
  const legs = [...straights, { x: end.x, enter: end.y - side * stub, leave: end.y }].map(({ x, enter, leave }) => {
    const middle = (at.y + enter) / 2;
    const leg = `C${write(at.x, middle)} ${write(x, middle)} ${write(x, enter)}L${write(x, leave)}`;
    at = { x, y: leave };
    return leg;
  });
  return `M${write(start.x, start.y)}${legs.join("")}`;
}

/**
 * Lays boxes out in one manner.
 * @param {Size[]} sizes
 * @param {Link[]} links
 * @param {Manner} manner
 * @returns {Layout}
 */
function place(sizes, links, { turned, gap, align }) {
  const turnPoint = (/** @type {Point} */ { x, y }) => (turned ? { x: y, y: x } : { x, y });
  const turnSize = (/** @type {Size} */ { width, height }) => (turned ? { width: height, height: width } : { width, height });
  const graph = new graphlib.Graph();
  graph.setGraph({ nodesep: turned ? 8 : 12, edgesep: 6, ranksep: gap, align, marginx: margin, marginy: margin });
  sizes.forEach((size, i) => graph.setNode(`${i}`, turnSize(size)));
  for (const { from, to } of links.filter((link) => link.shaping).reverse()) graph.setEdge(`${from}`, `${to}`, {});
  layout(graph);

  /** @type {Frame[]} */
  const placed = sizes.map((_, i) => graph.node(`${i}`));
  const layerHeights = new Map([...Map.groupBy(placed, ({ y }) => y)].map(([y, layer]) => [y, Math.max(...layer.map(({ height }) => height))]));
  const frames = placed.map((frame) => ({ ...frame, height: layerHeights.get(frame.y) ?? frame.height }));
  const paths = links.map(({ from, to }) => {
    /** @type {Point[]} */
    const points = graph.edge(`${from}`, `${to}`)?.points.slice(1, -1) ?? [];
    const passes = points.filter(({ y }) => layerHeights.has(y)).map((point) => ({ ...point, height: layerHeights.get(point.y) ?? 0 }));
    return course(frames[from], frames[to], passes, turnPoint);
  });
  return { ...turnSize(graph.graph()), frames: frames.map((frame) => ({ ...turnPoint(frame), ...turnSize(frame) })), paths };
}

/**
 * Lays boxes out from left to right.
 * @param {Size[]} sizes
 * @param {Link[]} links
 */
export function placeAcross(sizes, links) {
  return place(sizes, links, { turned: true, gap: turnedGap + mostExtraGap });
}

/**
 * Lays boxes out in the manner that best fits the room, and spreads the layers over what is left of it.
 * @param {Size[]} sizes
 * @param {Link[]} links
 * @param {Size} room
 */
export function placeWithin(sizes, links, room) {
  /** @type {Manner[]} */
  const manners = [...alignments.map((align) => ({ turned: false, gap: tightGap, align })), { turned: true, gap: turnedGap }];
  const trials = manners.map((manner) => {
    const tried = place(sizes, links, manner);
    return { manner, ...tried, scale: Math.min(1, room.width / tried.width, room.height / tried.height) };
  });
  // The first is balanced and looks best, so another must fit clearly better.
  const { manner, frames, width, height, scale } = trials.reduce((best, trial) => (trial.scale > best.scale * 1.05 ? trial : best));
  const layers = new Set(frames.map((frame) => (manner.turned ? frame.x : frame.y))).size;
  const spare = manner.turned ? room.width / scale - width : room.height / scale - height;
  return place(sizes, links, { ...manner, gap: manner.gap + Math.floor(Math.min(mostExtraGap, spare / layers)) });
}
