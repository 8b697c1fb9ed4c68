// The results of a search: symbols, then files, then lines of text.
import { ask } from "../api.js";
import { el } from "../dom.js";
import { aside, columns, emptyState, gaps, kindMark, later, pathRow, row, rows, section, useRow, viewTitle } from "../parts.js";
import { href } from "../route.js";
import { partsOf } from "../words.js";

/** @import {Declared, FoundFiles, FoundSymbols, FoundText, Gaps} from "../replies.js" */

const budget = 60_000;
/** A shorter query would match nearly every line. */
const shortestText = 3;

/** @param {Declared} symbol */
function foundRow({ target, file, line, kind, signature, doc, role }) {
  const below = [signature && el("code", "", signature), doc && el("span", "", doc)];
  return row({ href: href({ symbol: target }), mark: kindMark(kind), name: partsOf(target, file).name, end: `${role ? `${role} · ` : ""}${file}:${line}`, below, title: target });
}

/**
 * @template Item
 * @param {string} title
 * @param {Gaps & {total: number}} reply
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} render
 */
function results(title, reply, items, render, first = 6) {
  return section(title, reply.total, items.length > 0 ? rows(items, render, first) : aside("No match."), gaps(reply));
}

/** @param {string} query */
async function textSection(query) {
  /** @type {FoundText} */
  const reply = await ask("find", { kind: "text", query, ignore_case: true, budget });
  return results("Text", reply, reply.matches, useRow, 20);
}

/**
 * Shows what matches a query.
 * @param {string} written
 */
export async function searchView(written) {
  const query = written.trim();
  if (!query) return emptyState("Search", "Type a symbol such as Client.Close, a few words about it, part of a path, or any text.");
  /** @type {[FoundSymbols, FoundFiles]} */
  const [symbols, files] = await Promise.all([ask("find", { kind: "symbol", query, budget }), ask("find", { kind: "file", query, budget })]);
  const near = (symbols.near ?? []).flatMap((name, i) => [i > 0 ? ", " : "Did you mean ", el("a", { href: href({ search: name }) }, name)]);
  const found = [
    near.length > 0 && aside(near, "?"),
    results("Symbols", symbols, symbols.symbols, foundRow, 10),
    results("Files", files, files.files, ({ file, kind }) => pathRow(kind === "folder" ? kind : "file", file)),
    query.length >= shortestText && later("Searching the text…", () => textSection(query)),
  ];
  return columns({ middle: el("article", "results", viewTitle(`Results for “${query}”`), found) });
}
