// The keyboard. An element's data-key attribute names the key that clicks it.

/** @type {Record<string, [number, number] | undefined>} */
const directions = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** Moving sideways of an arrow's direction counts this many times as far. */
const sidewaysCost = 2;

/** @param {Element} element */
function centreOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

/**
 * @param {Element} from
 * @param {Element[]} others
 * @param {[number, number]} direction
 */
function nearest(from, others, [right, down]) {
  const [x, y] = centreOf(from);
  const ahead = others.flatMap((element) => {
    const [toX, toY] = centreOf(element);
    const forward = (toX - x) * right + (toY - y) * down;
    const sideways = Math.abs((toX - x) * down + (toY - y) * right);
    return forward > 1 ? [{ element, distance: forward + sideways * sidewaysCost }] : [];
  });
  return ahead.sort((a, b) => a.distance - b.distance)[0]?.element;
}

/**
 * Returns where an arrow leads: among a diagram's boxes, along a pane's lists, or from the title into the view.
 * @param {Element} from
 * @param {[number, number]} direction
 */
function neighbour(from, direction) {
  const diagram = from.closest(".diagram");
  if (diagram) return nearest(from, [...diagram.querySelectorAll(".box")], direction);
  if (from.matches("h1")) return document.querySelector(".middle :is(.box, a.row, .source)") ?? document.querySelector("a.row");
  if (!from.matches(".row, .more") || direction[1] === 0) return undefined;
  const entries = [...(from.closest("aside, .middle, .state")?.querySelectorAll("a.row, .more") ?? [])];
  return entries[entries.indexOf(from) + direction[1]];
}

/**
 * @param {KeyboardEvent} event
 * @param {Record<string, (() => void) | undefined>} commands
 * @returns {(() => void) | undefined}
 */
function actionFor({ key, target }, commands) {
  const direction = directions[key];
  if (direction && target instanceof Element) {
    const next = neighbour(target, direction);
    return next instanceof HTMLElement || next instanceof SVGElement ? () => next.focus() : undefined;
  }
  const control = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  return control instanceof HTMLElement ? () => control.click() : commands[key];
}

/**
 * Handles keys that are not typed into a field.
 * @param {Record<string, () => void>} commands
 */
export function listenToKeys(commands) {
  addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof Element && event.target.matches("input, select");
    const action = isTyping || event.ctrlKey || event.metaKey || event.altKey ? undefined : actionFor(event, commands);
    if (action) event.preventDefault();
    action?.();
  });
}
