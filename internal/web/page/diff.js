// Shows a unified diff in git's form.
import { el } from "./dom.js";

const hunkHead = /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@/;

/**
 * @param {string} look
 * @param {string} text
 * @param {(number | undefined)[]} numbers The old and the new.
 */
function drawLine(look, text, numbers = [undefined, undefined]) {
  return el("div", `line ${look}`, numbers.map((number) => el("span", { class: "number", "data-number": number })), el("code", "", text));
}

/** @param {string[]} lines From a hunk's head on. */
function drawHunks(lines) {
  let [before, after] = [0, 0];
  return lines.map((line) => {
    const head = hunkHead.exec(line);
    if (head) [before, after] = [Number(head[1]), Number(head[2])];
    if (line[0] === "+") return drawLine("added", line, [undefined, after++]);
    if (line[0] === "-") return drawLine("removed", line, [before++, undefined]);
    return line[0] === " " ? drawLine("", line, [before++, after++]) : drawLine("hunk", line);
  });
}

/**
 * Names a file's part of a diff by its new path, or if it was deleted, its old one.
 * @param {string[]} header
 */
function titleOf(header) {
  const after = (/** @type {RegExp} */ prefix) => header.find((line) => prefix.test(line))?.replace(prefix, "$1").trimEnd();
  return after(/^\+\+\+ ("?)b\//) ?? after(/^--- ("?)a\//) ?? after(/^(?:rename|copy) to ()/) ?? after(/^diff --git ()/) ?? "";
}

/** @param {string[]} lines */
function drawFile(lines) {
  const firstHunk = lines.findIndex((line) => hunkHead.test(line));
  const header = firstHunk < 0 ? lines : lines.slice(0, firstHunk);
  const remarks = header.filter((line) => !/^(diff --git|---|\+\+\+) /.test(line)).map((line) => drawLine("hunk", line));
  const body = el("div", { class: "source", tabindex: 0 }, remarks, drawHunks(lines.slice(header.length)));
  return el("div", "diff", el("h3", "", titleOf(header)), body);
}

/**
 * Draws a card for each file of a diff.
 * @param {string} diff
 */
export function diffBlocks(diff) {
  /** @type {string[][]} */
  const files = [];
  // Only "\n" ends a line here: a regular expression's ^ would also match inside one, after "\r".
  for (const line of diff ? diff.replace(/\n$/, "").split("\n") : []) {
    if (line.startsWith("diff --git ") || files.length === 0) files.push([]);
    files[files.length - 1].push(line.replace(/\r$/, ""));
  }
  return files.map(drawFile);
}
