// Draws as much of a graph as stays readable, and says what that leaves out.
import { el } from "../dom.js";
import { emptyState } from "../parts.js";
import { diagram, smallestFit, zoomable } from "./diagram.js";
import { backboneOf } from "./fold.js";
import { scaleToFit } from "./layout.js";

/** @import {Box} from "./diagram.js" */
/** @import {Tie} from "./fold.js" */

/** As many boxes are drawn as stay readable, in these steps. */
const boxCounts = [48, 40, 32, 24, 18];
const mostChips = 12;
/** Up to this many ties are all drawn. */
const fewTies = 12;
/** What the header, the side panes and the legend leave of the window, roughly. */
const frameSize = { width: 546, height: 215 };
/** In a smaller window, a diagram scrolls rather than lose more boxes. */
const smallestRoom = { width: 720, height: 600 };

/**
 * Draws some boxes, less those that have no tie to another of them.
 * @param {Box[]} boxes
 * @param {Tie[]} ties
 * @param {Tie[]} loop The ties to draw as a cycle.
 */
function drawAmong(boxes, ties, loop) {
  const ids = new Set(boxes.map(({ id }) => id));
  const among = ties.filter(({ from, to }) => ids.has(from) && ids.has(to));
  if (among.length === 0) return undefined;
  const drawn = boxes.filter(({ id }) => among.some(({ from, to }) => from === id || to === id));
  const backbone = among.length <= fewTies ? new Set(among) : backboneOf(drawn.map(({ id }) => id), among);
  const arrows = among.map((tie) => ({ ...tie, shaping: backbone.has(tie), looks: loop.some(({ from, to }) => from === tie.from && to === tie.to) ? ["cycle"] : [] }));
  const room = { width: Math.max(innerWidth - frameSize.width, smallestRoom.width), height: Math.max(innerHeight - frameSize.height, smallestRoom.height) };
  const picture = diagram(drawn, arrows, room);
  return { picture, drawn, arrows: backbone.size, fits: scaleToFit(picture.viewBox.baseVal, room) >= smallestFit };
}

/**
 * Draws as many boxes as stay readable: those of the loop, those that are highlighted, then the first.
 * @param {Box[]} boxes
 * @param {Tie[]} ties
 * @param {Tie[]} loop
 */
function drawReadably(boxes, ties, loop) {
  const rank = (/** @type {Box} */ { id, looks }) => (looks.includes("origin") || loop.some(({ from }) => from === id) ? 0 : looks.includes("faded") ? 2 : 1);
  const ranked = boxes.toSorted((a, b) => rank(a) - rank(b));
  let best;
  for (const most of new Set(boxCounts.map((n) => Math.min(n, boxes.length)))) {
    best = drawAmong(ranked.slice(0, most), ties, loop) ?? best;
    if (best?.fits) break;
  }
  // The first may have no ties among themselves; the ends of the first ties do.
  const ends = new Set(ties.slice(0, fewTies).flatMap(({ from, to }) => [from, to]));
  return best ?? drawAmong(boxes.filter(({ id }) => ends.has(id)), ties, loop);
}

/**
 * @param {string} label
 * @param {Box[]} boxes
 */
function chips(label, boxes) {
  const links = boxes.map(({ href, title, label, note, looks }) => el("a", { class: ["chip", ...looks].join(" "), href, title }, label, note && el("small", "", note)));
  if (boxes.length <= mostChips) return boxes.length > 0 && el("div", "chips", el("span", "", label), links);
  return el("details", "", el("summary", "", `${label}: ${boxes.length}`), el("div", "chips", links));
}

/**
 * Makes the diagram, and the notes that list what it leaves out.
 * @param {Box[]} boxes The most important first.
 * @param {Tie[]} ties
 * @param {Tie[]} loop
 * @param {boolean} byFile
 */
export function drawBoxes(boxes, ties, loop, byFile) {
  const tied = new Set(ties.flatMap(({ from, to }) => [from, to]));
  const { picture, drawn = [], arrows = 0, fits = true } = drawReadably(boxes.filter(({ id }) => tied.has(id)), ties, loop) ?? {};
  const rest = Map.groupBy(boxes.filter((box) => !drawn.includes(box)), ({ id }) => tied.has(id));
  const lists = el("div", "left-out", chips("Not drawn", rest.get(true) ?? []), chips("Unconnected", rest.get(false) ?? []));
  if (!picture) return { stage: emptyState("Nothing to connect", `No ${byFile ? "file" : "package"} here is known to depend on another.`), notes: [lists], fits };
  const { stage, controls } = zoomable(picture);
  const hidden = arrows < ties.length && ` ${arrows} of ${ties.length.toLocaleString("en")} are drawn; point at a box for more.`;
  return { stage, notes: [lists, el("div", "caption", el("p", "", `An arrow means “${byFile ? "uses" : "imports"}”; tests are left out.`, hidden), controls)], fits };
}
