// The goals that agents keep, and the evidence for each.
import { ask } from "../api.js";
import { el } from "../dom.js";
import { badge, columns, emptyState, gaps, pathRow, row, rows, section, targetRow, viewTitle } from "../parts.js";
import { href } from "../route.js";

/** @import {Gaps, Task, TaskEntry} from "../replies.js" */
/** @import {Route} from "../route.js" */

/**
 * @template Item
 * @param {string} title
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} render
 */
function part(title, items, render) {
  return items.length > 0 && section(title, items.length, rows(items, render, 20));
}

/** @param {Task["problems"][number]} problem */
function problemRow({ file, line, message, severity }) {
  const link = file ? href({ file, line: `${line}` }) : undefined;
  return row({ href: link, name: message, below: line ? `${file}:${line}` : file, end: severity && badge(severity) });
}

/** @param {Task["evidence"][number]} evidence */
function evidenceRow({ kind, status, scope, stale, note }) {
  return row({ name: `${kind} on ${scope}`, below: [stale, note].filter(Boolean).join(" · "), end: [stale && badge("stale"), badge(status)] });
}

/** @param {Task["operations"][number]} operation */
function operationRow({ kind, change, status, summary }) {
  return row({ href: change ? href({ changes: change }) : undefined, name: summary, below: kind, end: status && badge(status) });
}

/** @param {Task} task */
function detail(task) {
  return el(
    "article",
    "",
    viewTitle(task.goal),
    el("p", "facts", badge(task.progress), el("span", "", task.reason), el("code", "", task.task)),
    part("Problems", task.problems, problemRow),
    part("Steps", task.steps, ({ step, title, status }) => row({ name: `${step}. ${title}`, end: badge(status) })),
    part("Evidence", task.evidence, evidenceRow),
    part("Places to start", task.places, ({ target, risk }) => targetRow(target, badge(`${risk}_risk`))),
    part("Changed since it was opened", task.changed, (file) => pathRow("file", file)),
    part("Operations, latest first", task.operations, operationRow),
    gaps(task),
  );
}

/**
 * Shows the tasks, and the one that the address names or else the first.
 * @param {Route} route
 */
export async function tasksView(route) {
  /** @type {Gaps & {total: number, tasks: TaskEntry[]}} */
  const reply = await ask("task", { action: "list" });
  const chosen = route.tasks || reply.tasks[0]?.task;
  if (!chosen) return emptyState("No tasks", "When an agent opens a task, its goal, steps and evidence appear here.");
  const list = rows(reply.tasks, ({ task, goal, progress, route }) => {
    return row({ href: href({ tasks: task }), name: goal, below: route, end: badge(progress), current: task === chosen });
  });
  return columns({
    left: el("div", "wide", section("Tasks", reply.total, list, gaps(reply))),
    middle: detail(await ask("task", { action: "status", task: chosen })),
  });
}
