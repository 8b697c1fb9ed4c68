// Draws boxes and arrows as SVG. Each box is a link.
import { button, el, svg } from "../dom.js";
import { shorten } from "../words.js";
import { placeAcross, placeWithin } from "./layout.js";

/** @import {Frame, Size} from "./layout.js" */
/** @typedef {{id: string, label: string, href?: string, title: string, note?: string, looks: string[]}} Box */
/** @typedef {{from: string, to: string, shaping: boolean, looks: string[]}} Arrow One that is not shaping shows only when lit. */

const boxHeight = 28;
const boxPadding = 11;
const noteGap = 7;
const longestLabel = 34;
const largestFit = 1.1;
const zoomStep = 1.25;

/** Labels stay readable: a diagram that would need to be smaller scrolls instead. */
export const smallestFit = 0.72;

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));

/** @param {Box} box */
function sizeOf({ label, note }) {
  ruler.font = `500 13px ${getComputedStyle(document.body).fontFamily}`;
  const noteWidth = note ? ruler.measureText(note).width * 0.85 + noteGap : 0;
  return { width: Math.ceil(ruler.measureText(shorten(label, longestLabel)).width + noteWidth) + 2 * boxPadding, height: boxHeight };
}

/**
 * @param {Box} box
 * @param {Frame} frame
 */
function drawBox({ label, href, title, note, looks }, { x, y, width, height }) {
  const outline = { x: -width / 2, y: -height / 2, width, height, rx: 7 };
  return svg(
    "a",
    { class: ["box", ...looks].join(" "), href, transform: `translate(${x} ${y})`, "aria-label": title },
    svg("title", "", title),
    looks.includes("group") && svg("rect", { ...outline, transform: "translate(3 3)" }),
    svg("rect", outline),
    svg("text", "", shorten(label, longestLabel), note && svg("tspan", { dx: noteGap }, note)),
  );
}

/** One for each colour of arrow, since not every browser lets a marker inherit it. */
function arrowheads() {
  const shape = { viewBox: "0 0 8 8", refX: 7, refY: 4, markerWidth: 7, markerHeight: 7, markerUnits: "userSpaceOnUse", orient: "auto" };
  return svg("defs", "", ["plain", "out", "in", "cycle"].map((look) => svg("marker", { id: `head-${look}`, ...shape }, svg("path", { d: "M0 .5 8 4 0 7.5z" }))));
}

/**
 * Lights a box's own arrows and neighbours while it is pointed at or focused.
 * @param {SVGElement} picture
 * @param {Map<string, SVGElement>} boxes
 * @param {(Arrow & {path: SVGElement})[]} arrows
 */
function lightOnAttention(picture, boxes, arrows) {
  const light = (/** @type {string | undefined} */ id) => {
    const near = new Set(arrows.filter(({ from, to }) => from === id || to === id).flatMap(({ from, to }) => [from, to]));
    picture.classList.toggle("attentive", id !== undefined);
    for (const [other, box] of boxes) box.classList.toggle("lit", other === id || near.has(other));
    for (const { from, to, path } of arrows) {
      path.classList.toggle("out", from === id);
      path.classList.toggle("in", to === id);
    }
  };
  for (const [id, box] of boxes) {
    for (const event of ["pointerenter", "focus"]) box.addEventListener(event, () => light(id));
    for (const event of ["pointerleave", "blur"]) box.addEventListener(event, () => light(undefined));
  }
}

/**
 * Draws a diagram at its natural size.
 * @param {Box[]} boxes
 * @param {Arrow[]} arrows
 * @param {Size} [room] What it should fit; without that, it runs from left to right.
 */
export function diagram(boxes, arrows, room) {
  const numbers = new Map(boxes.map((box, i) => [box.id, i]));
  const links = arrows.map(({ from, to, shaping }) => ({ from: numbers.get(from) ?? 0, to: numbers.get(to) ?? 0, shaping }));
  const sizes = boxes.map(sizeOf);
  const { width, height, frames, paths } = room ? placeWithin(sizes, links, room) : placeAcross(sizes, links);

  const drawn = arrows.map((arrow, i) => {
    const looks = ["arrow", ...(arrow.shaping ? [] : ["implied"]), ...arrow.looks];
    return { ...arrow, path: svg("path", { class: looks.join(" "), d: paths[i] }) };
  });
  const inReadingOrder = boxes.map((box, i) => ({ box, frame: frames[i] })).sort((a, b) => a.frame.y - b.frame.y || a.frame.x - b.frame.x);
  const drawnBoxes = new Map(inReadingOrder.map(({ box, frame }) => [box.id, drawBox(box, frame)]));
  const picture = svg("svg", { class: "diagram", viewBox: `0 0 ${width} ${height}`, width, height }, arrowheads(), drawn.map(({ path }) => path), [...drawnBoxes.values()]);
  lightOnAttention(picture, drawnBoxes, drawn);
  return picture;
}

/**
 * Puts a diagram on a stage that fits it and scrolls, and makes the controls that zoom it.
 * @param {SVGSVGElement} picture
 */
export function zoomable(picture) {
  const { width, height } = picture.viewBox.baseVal;
  const pane = el("div", "scroller", picture);
  const stage = el("div", "stage", pane);
  const fitted = () => Math.min(largestFit, (stage.clientWidth - 4) / width, (stage.clientHeight - 4) / height);
  let scale = 1;
  const zoom = (/** @type {number} */ to) => {
    scale = Math.min(3, Math.max(0.1, to));
    picture.setAttribute("width", `${width * scale}`);
    picture.setAttribute("height", `${height * scale}`);
    pane.scrollLeft = (pane.scrollWidth - pane.clientWidth) / 2;
  };
  new ResizeObserver(() => zoom(Math.max(smallestFit, fitted()))).observe(stage);
  const controls = el(
    "div",
    "zoom",
    button({ "data-key": "-", "aria-label": "Zoom out" }, "−", () => zoom(scale / zoomStep)),
    button({ "data-key": "0" }, "Fit", () => zoom(fitted())),
    button({ "data-key": "+", "aria-label": "Zoom in" }, "+", () => zoom(scale * zoomStep)),
  );
  return { stage, controls };
}
