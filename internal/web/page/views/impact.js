// What a change to a symbol, file or folder would reach.
import { ask, wholeBudget } from "../api.js";
import { el } from "../dom.js";
import { aside, badge, gaps, later, rows, section, symbolRow } from "../parts.js";
import { currentRoute, href } from "../route.js";
import { partsOf } from "../words.js";

/** @import {Impact, Reached} from "../replies.js" */

/**
 * Links to the root's diagram with a target's impact highlighted.
 * @param {string} target
 * @param {Promise<unknown>} code If this gives nothing, the target is not code and the link goes away.
 */
export function impactButton(target, code) {
  const link = el("a", { class: "button", href: href({ folder: ".", impact: target }), "data-key": "i" }, "Show impact");
  code.then((found) => found ?? link.remove()).catch(() => link.remove());
  return link;
}

/** Links to the same view without its highlight. */
export function clearButton() {
  return el("a", { class: "button", href: href({ ...currentRoute(), impact: undefined, cycle: undefined }), "data-key": "x" }, "Clear highlight");
}

/**
 * Asks for the impact that the address names, if it names one.
 * @returns {Promise<Impact> | undefined}
 */
export function askImpact() {
  const target = currentRoute().impact;
  return target ? ask("graph", { relation: "impact", target, budget: wholeBudget }) : undefined;
}

/**
 * @param {string} title
 * @param {Reached[]} reached
 */
function reachedSection(title, reached, total = reached.length) {
  const list = reached.length > 0 ? rows(reached, (symbol) => symbolRow(symbol, badge(symbol.certainty)), 12) : aside("None found.");
  return section(title, total, list);
}

/**
 * Lists an impact.
 * @param {Promise<Impact>} asked
 */
export function impactPanel(asked) {
  return later("Following users…", async () => {
    const impact = await asked;
    const subject = el("a", { href: href({ symbol: impact.target }), title: impact.target }, partsOf(impact.target).name);
    return [
      section("Impact", undefined, el("p", "lead", subject, " ", badge(`${impact.risk}_risk`)), aside(impact.reason), gaps(impact)),
      reachedSection("Direct users", impact.affected.filter(({ depth }) => depth <= 1)),
      reachedSection("Indirect users", impact.affected.filter(({ depth }) => depth > 1)),
      reachedSection("Tests", impact.tests, impact.tests_total),
    ];
  });
}
