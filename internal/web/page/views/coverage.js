// What the index knows, and what it does not.
import { ask, currentRoot, site } from "../api.js";
import { el } from "../dom.js";
import { aside, columns, gaps, kindMark, later, row, rows, section, viewTitle } from "../parts.js";
import { href } from "../route.js";

/** @import {Coverage, Gap, IndexStatus, Status} from "../replies.js" */

/** @param {IndexStatus} index */
function figures(index) {
  const shown = { files: index.files, symbols: index.symbols, "partly parsed": index.partial, "not parsed": index.unparsed, "paths skipped": index.skipped };
  return el("dl", "figures", Object.entries(shown).map(([label, n]) => el("div", "", el("dt", "", label), el("dd", "", n.toLocaleString("en")))));
}

/** @param {[string, number][]} shares */
function bars(shares) {
  const total = shares.reduce((sum, [, n]) => sum + n, 0);
  const cells = shares.filter(([, n]) => n > 0).flatMap(([label, n]) => {
    const bar = el("i", "");
    bar.style.width = `${(100 * n) / total}%`;
    return [el("span", "", label), el("span", "bar", bar), el("span", "end", n.toLocaleString("en"))];
  });
  return total > 0 ? el("div", "bars", cells) : aside("There are no files.");
}

/**
 * @param {string} title
 * @param {Gap[]} list
 * @param {boolean} linked
 */
function gapSection(title, list, linked) {
  const entry = (/** @type {Gap} */ { file, detail, folder }) => row({ href: linked ? href({ file }) : undefined, mark: kindMark(folder ? "folder" : "file"), name: file, end: detail });
  return section(title, list.length, list.length > 0 ? rows(list, entry, 15) : aside("None."));
}

async function coverageSections() {
  /** @type {Coverage} */
  const reply = await ask("admin", { action: "coverage" });
  const languages = Object.entries(reply.languages).sort((a, b) => b[1] - a[1]);
  return [
    section("Files by language", undefined, bars(languages.map(([name, n]) => [name === "none" ? "plain text" : name, n]))),
    gapSection("Partly parsed", reply.partial, true),
    gapSection("Skipped or not parsed", reply.skipped, false),
    ...gaps(reply),
  ];
}

/** Shows the index's coverage. */
export async function coverageView() {
  /** @type {Status} */
  const status = await ask("admin", { action: "status" });
  const facts = [el("code", "", currentRoot()), el("span", "", `Tenon ${site.version}`), el("span", "", status.masking ? "secrets are masked" : "secrets are shown")];
  const content = [viewTitle("Index"), el("p", "facts", facts), status.index && figures(status.index), ...gaps(status), later("Waiting for the index…", coverageSections)];
  return columns({ middle: el("article", "", content) });
}
