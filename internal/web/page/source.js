// Shows source with line numbers and colours. Prism only cuts it into tokens; it makes no markup.
import { el } from "./dom.js";
import { hrefKeeping } from "./route.js";
import Prism from "./third_party/prism.js";
import { partsOf } from "./words.js";

/** @import {Source, Use} from "./replies.js" */
/** @typedef {{text: string, look: string}} Piece */

/** Longer text is left uncoloured, since Prism would hold up the page. */
const mostColoured = 300_000;

/**
 * @param {import("prismjs").TokenStream} tokens
 * @returns {Piece[]}
 */
function flatten(tokens, look = "") {
  if (typeof tokens === "string") return [{ text: tokens, look }];
  if (Array.isArray(tokens)) return tokens.flatMap((token) => flatten(token, look));
  return flatten(tokens.content, [tokens.type, tokens.alias ?? []].flat().map((name) => `t-${name}`).join(" "));
}

/**
 * @param {string} text
 * @param {string} language
 */
function linesOf(text, language) {
  const grammar = Object.hasOwn(Prism.languages, language) && Prism.languages[language];
  const canColour = typeof grammar === "object" && text.length <= mostColoured;
  /** @type {Piece[][]} */
  const lines = [[]];
  for (const piece of flatten(canColour ? Prism.tokenize(text, grammar) : text)) {
    const [first, ...rest] = piece.text.split("\n");
    lines[lines.length - 1].push({ ...piece, text: first });
    for (const part of rest) lines.push([{ ...piece, text: part }]);
  }
  return lines;
}

/**
 * Shows a file or a symbol.
 * @param {Source} source
 * @param {{language?: string, line?: string}} options `line` is highlighted.
 */
export function sourceBlock({ text, indent, file, start_line: first }, { language, line }) {
  const whole = (indent ?? "") + text.replaceAll("\r\n", "\n").replace(/\n$/, "");
  const lines = linesOf(whole, language ?? file.slice(file.lastIndexOf(".") + 1)).map((pieces, i) => {
    const number = `${first + i}`;
    const gutter = el("a", { class: "number", href: hrefKeeping({ file, line: number }), tabindex: -1, "data-number": number, "aria-label": `Line ${number}` });
    const code = el("code", "", pieces.map(({ text, look }) => (look ? el("span", look, text) : text)));
    return el("div", { class: "line", "aria-current": number === line }, gutter, code);
  });
  return el("div", { class: "source", tabindex: 0, role: "region", "aria-label": "Source" }, lines);
}

/**
 * Returns the token that starts at a column of a line.
 * @param {Element} block
 * @param {Use} use
 */
function tokenAt(block, { line, col }) {
  let column = 1;
  for (const token of block.querySelector(`[data-number="${line}"] + code`)?.childNodes ?? []) {
    if (column === col && token.textContent) return token;
    column += [...(token.textContent ?? "")].length;
  }
  return undefined;
}

/**
 * Turns the names of calls in a block into links. Of several things that one call may run, the first wins.
 * @param {Element} block
 * @param {Use[]} calls
 */
export function linkCalls(block, calls) {
  for (const call of calls) {
    const token = tokenAt(block, call);
    const name = token?.textContent ?? "";
    if (!token || token instanceof HTMLAnchorElement || !partsOf(call.target ?? "").name.split(/[.(@]/).includes(name)) continue;
    const link = el("a", { href: hrefKeeping({ symbol: call.target }), title: `${call.target} (${call.certainty})`, "data-status": call.certainty });
    token.replaceWith(link);
    link.append(token);
  }
}
