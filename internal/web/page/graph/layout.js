// Places boxes in layers, with dagre, and shapes the arrows between them.
// All of it works from the top down; a turned layout swaps the axes at both ends.
import { graphlib, layout } from "../third_party/dagre.js";

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{width: number, height: number}} Size */
/** @typedef {Point & Size} Frame Its point is its centre. */
/** @typedef {{from: number, to: number, shaping: boolean}} Link Only shaping links move boxes. */
/** @typedef {Size & {frames: Frame[], paths: string[]}} Layout */
/** @typedef {{turned: boolean, gap: number, room?: Size}} Manner `gap` lies between layers. */

const margin = 16;
const boxGap = 10;
const arrowGap = 7;
/** How far an arrow runs straight into a box. */
const stub = 5;
const tightGap = 22;
const turnedGap = 44;
const mostExtraGap = 40;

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
 * @param {Frame[]} passes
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
 * Moves the frames of a layer as little as keeps them apart, in order, and within a width.
 * @param {Frame[]} layer From the left.
 * @param {number} width
 */
function separate(layer, width) {
  // Frames that would overlap form a run, which stands where its members want to on average.
  /** @type {{frames: Frame[], left: number, width: number}[]} */
  const runs = [];
  for (const frame of layer) {
    let run = { frames: [frame], left: frame.x - spaceOf(frame) / 2, width: spaceOf(frame) };
    for (;;) {
      run.left = Math.max(margin, Math.min(run.left, width - margin - run.width));
      const last = runs.at(-1);
      if (!last || last.left + last.width <= run.left) break;
      const frames = [...last.frames, ...run.frames];
      run = { frames, left: (last.left * last.frames.length + (run.left - last.width) * run.frames.length) / frames.length, width: last.width + run.width };
      runs.pop();
    }
    runs.push(run);
  }
  for (const run of runs) {
    for (const frame of run.frames) [frame.x, run.left] = [run.left + spaceOf(frame) / 2, run.left + spaceOf(frame)];
  }
}

/** @param {Frame} frame */
function spaceOf(frame) {
  return frame.width + (frame.width > 0 ? boxGap : arrowGap);
}

/**
 * Narrows a layout, which dagre spreads widely, as far toward a width as its widest layer allows.
 * @param {Frame[]} frames Boxes, and the places where arrows pass a layer.
 * @param {number} width
 * @param {number} wanted
 */
function narrow(frames, width, wanted) {
  const layers = [...Map.groupBy(frames.toSorted((a, b) => a.x - b.x), ({ y }) => y).values()];
  const narrowed = Math.max(wanted, ...layers.map((layer) => layer.reduce((sum, frame) => sum + spaceOf(frame), 2 * margin)));
  if (narrowed >= width) return width;
  for (const frame of frames) frame.x *= narrowed / width;
  for (const layer of layers) separate(layer, narrowed);
  return narrowed;
}

/**
 * Lays boxes out in one manner.
 * @param {Size[]} sizes
 * @param {Link[]} links
 * @param {Manner} manner
 * @returns {Layout}
 */
function place(sizes, links, { turned, gap, room }) {
  const turnPoint = (/** @type {Point} */ { x, y }) => (turned ? { x: y, y: x } : { x, y });
  const turnSize = (/** @type {Size} */ { width, height }) => (turned ? { width: height, height: width } : { width, height });
  const graph = new graphlib.Graph();
  graph.setGraph({ nodesep: boxGap, edgesep: arrowGap, ranksep: gap, marginx: margin, marginy: margin });
  sizes.forEach((size, i) => graph.setNode(`${i}`, turnSize(size)));
  for (const { from, to } of links.filter((link) => link.shaping).reverse()) graph.setEdge(`${from}`, `${to}`, {});
  layout(graph);

  /** @type {Frame[]} */
  const placed = sizes.map((_, i) => graph.node(`${i}`));
  const layerHeights = new Map([...Map.groupBy(placed, ({ y }) => y)].map(([y, layer]) => [y, Math.max(...layer.map(({ height }) => height))]));
  const inLayer = (/** @type {Point & {width?: number}} */ { x, y, width = 0 }) => ({ x, y, width, height: layerHeights.get(y) ?? 0 });
  const frames = placed.map(inLayer);
  const passes = links.map(({ from, to }) => {
    /** @type {Point[]} */
    const points = graph.edge(`${from}`, `${to}`)?.points.slice(1, -1) ?? [];
    return points.filter(({ y }) => layerHeights.has(y)).map(inLayer);
  });
  const [{ width, height }, turnedRoom] = [graph.graph(), turnSize(room ?? { width: Infinity, height: Infinity })];
  const narrowed = narrow([...frames, ...passes.flat()], width, turnedRoom.width * Math.max(1, height / turnedRoom.height));
  const paths = links.map(({ from, to }, i) => course(frames[from], frames[to], passes[i], turnPoint));
  return { ...turnSize({ width: narrowed, height }), frames: frames.map((frame) => ({ ...turnPoint(frame), ...turnSize(frame) })), paths };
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
 * Returns how far something must shrink to fit a room; at most 1.
 * @param {Size} size
 * @param {Size} room
 */
export function scaleToFit({ width, height }, room) {
  return Math.min(1, room.width / width, room.height / height);
}

/**
 * Lays boxes out in the direction that best fits the room, and spreads the layers over what is left of it.
 * @param {Size[]} sizes
 * @param {Link[]} links
 * @param {Size} room
 */
export function placeWithin(sizes, links, room) {
  const [down, across] = [false, true].map((turned) => {
    const manner = { turned, gap: turned ? turnedGap : tightGap, room };
    const tried = place(sizes, links, manner);
    return { manner, ...tried, scale: scaleToFit(tried, room) };
  });
  const { manner, frames, width, height, scale } = across.scale > down.scale ? across : down;
  const layers = new Set(frames.map((frame) => (manner.turned ? frame.x : frame.y))).size;
  const spare = manner.turned ? room.width / scale - width : room.height / scale - height;
  return place(sizes, links, { ...manner, gap: manner.gap + Math.max(0, Math.floor(Math.min(mostExtraGap, spare / layers))) });
}
