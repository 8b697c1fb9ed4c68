// The pieces that views are made of.
import { Failure, rootName, viewSignal } from "./api.js";
import { append, button, el } from "./dom.js";
import { href, hrefKeeping, hrefOfPlace } from "./route.js";
import { baseOf, folderOf, partsOf } from "./words.js";

/** @import {Children} from "./dom.js" */
/** @import {Declared, Gaps, Use} from "./replies.js" */

const failureTitles = new Map([
  ["no_token", "This page needs its token"],
  ["unreachable", "Tenon does not answer"],
  ["not_found", "Not found"],
  ["ambiguous", "Which one?"],
  ["not_parsed", "No code is known here"],
  ["path_blocked", "This path is off limits"],
  ["outside_root", "This lies outside the root"],
  ["unavailable", "Not available"],
  ["timeout", "This took too long"],
]);

const certaintyMeanings = new Map([
  ["certain", "Scopes, imports and types bind this use to that very declaration"],
  ["dispatch", "Through an interface or a base method"],
  ["possible", "The name fits, but the receiver's type is not known"],
]);

/**
 * Fills a view or a pane that has nothing else to show.
 * @param {string} title
 * @param {Children[]} explanation
 */
export function emptyState(title, ...explanation) {
  return el("div", "state", el("h2", "", title), el("p", "", ...explanation));
}

/**
 * Says what went wrong, with the names that may have been meant.
 * @param {unknown} error
 */
export function failureState(error) {
  const known = error instanceof Failure ? error : undefined;
  if (!known) console.error(error);
  const state = emptyState(failureTitles.get(known?.code ?? "") ?? "That did not work", known?.message ?? String(error));
  state.setAttribute("role", "alert");
  append(state, known && rows(known.others, (other) => targetRow(other)));
  return state;
}

/**
 * Scrolls to the current line, and each side pane to its current entry.
 * @param {Element} content
 */
export function revealCurrent(content) {
  for (const current of content.querySelectorAll("[aria-current=true]")) {
    const pane = current.closest("aside");
    // scrollIntoView would move the whole page too, where the panes are stacked.
    if (pane) pane.scrollTop += current.getBoundingClientRect().top - pane.getBoundingClientRect().top - pane.clientHeight / 2;
    else current.scrollIntoView({ block: "center", inline: "start" });
  }
}

/**
 * Holds the place of content that needs the server.
 * @param {string} waiting
 * @param {() => Promise<Children>} load
 */
export function later(waiting, load) {
  const slot = el("div", { class: "slot", "aria-busy": true }, el("p", "waiting", waiting));
  const signal = viewSignal();
  load()
    .catch((error) => (signal.aborted ? [] : failureState(error)))
    .then((content) => {
      slot.replaceChildren();
      slot.removeAttribute("aria-busy");
      append(slot, content);
      revealCurrent(slot);
    });
  return slot;
}

/**
 * Shows what replies say that they lack.
 * @param {Gaps[]} replies
 */
export function gaps(...replies) {
  const notes = replies.flatMap((reply) => [...(reply.limits ?? []), ...(reply.shown ? [`cut short at ${reply.shown}`] : [])]);
  return [...new Set(notes)].map((note) => {
    const [fact, hint] = note.split(/; (admin's coverage|skipped=true) lists .*/);
    return el("p", "gap", fact, hint && [" · ", el("a", { href: href({ index: "" }) }, "see which")]);
  });
}

/**
 * Marks a status, which also picks the colour.
 * @param {string} status
 */
export function badge(status) {
  return el("span", { class: "badge", "data-status": status, title: certaintyMeanings.get(status) }, status.replaceAll("_", " "));
}

/**
 * Marks a kind of symbol, or a file or folder.
 * @param {string} kind
 */
export function kindMark(kind) {
  const letter = kind === "file" || kind === "folder" ? "" : kind[0];
  return el("span", { class: "kind", "data-kind": kind, "data-letter": letter, role: "img", "aria-label": kind, title: kind });
}

/**
 * Puts a heading, with a count if there is one, over some content.
 * @param {string} title
 * @param {number | undefined} total
 * @param {Children[]} content
 */
export function section(title, total, ...content) {
  const heading = el("h2", "", title, total !== undefined && el("span", "total", total.toLocaleString("en")));
  return el("section", { "aria-label": title }, heading, ...content);
}

/**
 * Says in passing that a list is empty, or how to read it.
 * @param {Children[]} words
 */
export function aside(...words) {
  return el("p", "remark", ...words);
}

/**
 * Lists items, the first few at once and the rest on request.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => Children} render
 */
export function rows(items, render, first = 100) {
  const entry = (/** @type {Item} */ item) => el("li", "", render(item));
  const list = el("ul", "rows", items.slice(0, first).map(entry));
  const showRest = () => {
    list.lastElementChild?.remove();
    append(list, items.slice(first).map(entry));
    list.children[first]?.querySelector("a")?.focus();
  };
  if (items.length > first) append(list, el("li", "", button("more", `Show ${(items.length - first).toLocaleString("en")} more`, showRest)));
  return list;
}

/**
 * Makes one entry of a list: a link, unless it has no address.
 * @param {{href?: string, mark?: Children, name: string, end?: Children, below?: Children, title?: string, current?: boolean}} entry
 */
export function row({ href, mark, name, end, below, title, current }) {
  const attributes = { class: "row", href, title: title ?? name, "aria-current": current };
  return el(href ? "a" : "div", attributes, mark, el("span", "name", name), el("span", "end", end), below ? el("span", "below", below) : []);
}

/**
 * Makes the entry of a target about which nothing else is known.
 * @param {string} target
 * @param {Children} [end]
 */
export function targetRow(target, end) {
  const { file, name } = partsOf(target);
  return row({ href: href({ symbol: target }), name, below: file === target ? folderOf(file) : file, end, title: target });
}

/**
 * Makes the entry of a file or folder.
 * @param {"file" | "folder"} kind
 * @param {string} path
 */
export function pathRow(kind, path) {
  return row({ href: hrefKeeping({ [kind]: path }), mark: kindMark(kind), name: path === "." ? rootName() : path });
}

/**
 * Makes the entry of a declaration.
 * @param {Declared} symbol
 * @param {Children} [end]
 */
export function symbolRow({ target, file, kind, signature }, end) {
  return row({ href: hrefOfPlace(target, file), mark: kindMark(kind), name: partsOf(target, file).name, below: file, end, title: signature ?? target });
}

/**
 * Makes the entry of a line that uses something.
 * @param {Use} use
 */
export function useRow({ from, file, line, certainty, text }) {
  const below = [el("span", "", `${file}:${line}`), el("code", "", text.trim())];
  return row({ href: hrefOfPlace(from ?? file, file, line), name: partsOf(from ?? file, file).name, end: certainty && badge(certainty), below, title: text.trim() });
}

/**
 * Heads a view of code with the folders above it. The nearest has the key that goes up.
 * @param {string} title
 * @param {{folder?: string, file?: string}} parent Neither, for the root.
 * @param {Children[]} actions
 */
export function codeHeading(title, { folder, file }, ...actions) {
  const trail = file ? [el("a", { href: hrefKeeping({ file }) }, baseOf(file))] : [];
  for (let at = file ? folderOf(file) : folder; at; at = at === "." ? undefined : folderOf(at)) {
    trail.unshift(el("a", { href: hrefKeeping({ folder: at }) }, at === "." ? rootName() : baseOf(at)));
  }
  trail.at(-1)?.setAttribute("data-key", "u");
  return el("div", "heading", el("nav", { class: "trail", "aria-label": "Path" }, trail, viewTitle(title)), el("div", "actions", ...actions));
}

/**
 * Makes the view's one top heading.
 * @param {string} title
 */
export function viewTitle(title) {
  document.title = `${title} · Tenon`;
  return el("h1", { tabindex: -1 }, title);
}

/**
 * Lays out a view. The middle comes first for the keyboard.
 * @param {{left?: Children, middle: Children, right?: Children}} panes
 */
export function columns({ left, middle, right }) {
  return [el("div", "middle", middle), left ? el("aside", "left", left) : null, right ? el("aside", "right", right) : null];
}
