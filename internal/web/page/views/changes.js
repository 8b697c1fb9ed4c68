// The changes that were made through Tenon, as diffs.
import { ask, wholeBudget } from "../api.js";
import { diffBlocks } from "../diff.js";
import { el } from "../dom.js";
import { badge, columns, emptyState, gaps, row, rows, section, targetRow, viewTitle } from "../parts.js";
import { href } from "../route.js";
import { count, partsOf, when } from "../words.js";

/** @import {Change, ChangeEntry, FileChange, Gaps} from "../replies.js" */
/** @import {Route} from "../route.js" */

/** @param {FileChange} change */
function fileRow({ file, action, from, added, removed }) {
  const end = [added ? el("span", "plus", `+${added}`) : null, removed ? el("span", "minus", `−${removed}`) : null, badge(action)];
  return row({ href: action === "deleted" ? undefined : href({ file }), name: file, below: from && `from ${from}`, end });
}

/** @param {{target: string, change: string}} symbol */
function changedSymbolRow({ target, change }) {
  const { file, name } = partsOf(target);
  return change === "removed" ? row({ name, below: file, end: badge(change) }) : targetRow(target, badge(change));
}

/** @param {Change} change */
function detail(change) {
  const { files = [], symbols = [], task, other_diff: since } = change;
  const facts = [badge(change.status), el("span", "", when(change.time)), el("code", "", change.change), task && el("a", { href: href({ tasks: task }) }, "Its task")];
  return el(
    "article",
    "",
    viewTitle(change.summary),
    el("p", "facts", facts),
    change.problem && el("p", "gap", change.problem),
    section("Files", files.length, rows(files, fileRow, 10)),
    section("Diff", undefined, diffBlocks(change.diff ?? "")),
    since && section("Changed since, by something else", undefined, diffBlocks(since)),
    symbols.length > 0 && section("Symbols", symbols.length, rows(symbols, changedSymbolRow, 10)),
    gaps(change),
  );
}

/**
 * Shows the history, and the change that the address names or else the latest.
 * @param {Route} route
 */
export async function changesView(route) {
  /** @type {Gaps & {total: number, changes: ChangeEntry[]}} */
  const reply = await ask("history", { action: "list" });
  const chosen = route.changes || reply.changes[0]?.change;
  if (!chosen) return emptyState("No changes yet", "What an agent edits through Tenon appears here as a diff.");
  const list = rows(reply.changes, ({ change, summary, status, time, paths }) => {
    const end = status !== "applied" && badge(status);
    return row({ href: href({ changes: change }), name: summary, below: `${when(time)} · ${count(paths, "path")}`, end, current: change === chosen });
  });
  return columns({
    left: el("div", "wide", section("Changes", reply.total, list, gaps(reply))),
    middle: detail(await ask("history", { action: "show", change: chosen, budget: wholeBudget })),
  });
}
