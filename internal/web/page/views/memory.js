// The notes that await review, and those that were approved.
import { ask } from "../api.js";
import { el } from "../dom.js";
import { aside, badge, columns, emptyState, gaps, row, rows, section, targetRow, viewTitle } from "../parts.js";
import { href } from "../route.js";
import { when } from "../words.js";

/** @import {Gaps, Note} from "../replies.js" */
/** @import {Route} from "../route.js" */

/** @param {Note} note */
function proposalRemark({ operation, record }) {
  const old = operation !== "create" && [`It would ${operation} `, el("a", { href: href({ memory: record }) }, "an approved note"), ". "];
  return el("p", "callout", old, "This page changes nothing. To approve or reject, run ", el("code", "", "tenon memory review"), ".");
}

/** @param {Note} note */
function detail(note) {
  const { anchors = [], tags = [] } = note;
  const stamp = note.approved ?? note.proposed;
  const words = [note.kind, `${note.scope} scope`, stamp && when(stamp), ...tags.map((tag) => `#${tag}`)];
  return el(
    "article",
    "",
    viewTitle(note.title ?? note.id),
    el("p", "facts", badge(note.status), note.stale && badge("stale"), words.filter(Boolean).map((word) => el("span", "", word)), el("code", "", note.id)),
    note.summary && el("p", "prose", note.summary),
    el("p", "prose", note.content),
    anchors.length > 0 && section("About", undefined, rows(anchors, ({ target, state }) => targetRow(target, badge(state)))),
    note.status === "pending" && proposalRemark(note),
    gaps(note),
  );
}

/**
 * Shows the memory, and the note that the address names or else the first.
 * @param {Route} route
 */
export async function memoryView(route) {
  /** @type {[Gaps & {total: number, proposals: Note[]}, Gaps & {total: number, records: Note[]}]} */
  const [pending, approved] = await Promise.all([ask("memory", { action: "pending" }), ask("memory", { action: "search", ancestors: true })]);
  const chosen = route.memory || (pending.proposals[0] ?? approved.records[0])?.id;
  if (!chosen) return emptyState("Nothing remembered yet", "The notes that agents propose appear here while they await review, and once they are approved.");
  const entry = (/** @type {Note} */ { id, title, kind, scope, operation, stale }) => {
    const end = [stale && badge("stale"), operation && operation !== "create" && badge(operation)];
    return row({ href: href({ memory: id }), name: title ?? id, below: [kind, scope].filter(Boolean).join(" · "), end, current: id === chosen });
  };
  const list = (/** @type {Note[]} */ notes) => (notes.length > 0 ? rows(notes, entry) : aside("None."));
  return columns({
    left: el(
      "div",
      "wide",
      section("Awaiting review", pending.total, list(pending.proposals), gaps(pending)),
      section("Approved", approved.total, list(approved.records), approved.total > 0 && gaps(approved)),
    ),
    middle: detail(await ask("memory", { action: "get", id: chosen })),
  });
}
