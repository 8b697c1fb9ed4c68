// A symbol: its source, who uses it and what it calls.
import { ask, Failure, ifCode } from "../api.js";
import { el } from "../dom.js";
import { diagram } from "../graph/diagram.js";
import { aside, badge, codeHeading, columns, gaps, later, row, rows, section, symbolRow, targetRow, useRow } from "../parts.js";
import { href, hrefKeeping, hrefOfPlace } from "../route.js";
import { linkCalls, sourceBlock } from "../source.js";
import { count, partsOf } from "../words.js";
import { askOutline, askSource, fileView, namesSection, outlineSection, sourceFooter } from "./file.js";
import { askImpact, clearButton, impactButton, impactPanel } from "./impact.js";

/** @import {Implementations, Use, Uses} from "../replies.js" */
/** @import {Route} from "../route.js" */
/** @typedef {{target: string, file: string, name: string, certainty: string, sites: number}} Neighbour */

const certainties = ["certain", "dispatch", "possible"];
const callableKinds = ["function", "method", "constructor", "macro"];
const inheritedKinds = ["class", "struct", "interface", "trait", "method", "property"];
const mostInDiagram = 5;
const firstListed = 8;
/** The tool names at most this many calls that have no target. */
const mostNames = 30;

/** @param {Use[]} uses */
function surestFirst(uses) {
  return uses.toSorted((a, b) => certainties.indexOf(a.certainty ?? "") - certainties.indexOf(b.certainty ?? ""));
}

/**
 * Groups uses by the symbol at one end. Each group has the certainty of its surest use.
 * @param {Use[]} uses
 * @param {"from" | "target"} end
 * @returns {Neighbour[]}
 */
function neighbours(uses, end) {
  return [...Map.groupBy(surestFirst(uses), (use) => use[end] ?? use.file)].map(([target, sites]) => {
    const { file, name } = partsOf(target, end === "from" ? sites[0].file : undefined);
    return { target, file, name, certainty: sites[0].certainty ?? "possible", sites: sites.length };
  });
}

/**
 * Makes the boxes on one side of the diagram: the first few, and one for the rest.
 * @param {Neighbour[]} all
 * @param {string} side
 */
function sideBoxes(all, side) {
  const shown = all.length > mostInDiagram ? all.slice(0, mostInDiagram - 1) : all;
  const boxes = shown.map(({ target, file, name, certainty }) => {
    return { id: `${side} ${target}`, label: name, href: hrefOfPlace(target, file), title: `${target} (${certainty})`, looks: [certainty] };
  });
  const rest = `${(all.length - shown.length).toLocaleString("en")} more`;
  return all.length > shown.length ? [...boxes, { id: side, label: rest, title: rest, looks: ["rest", all[all.length - 1].certainty] }] : boxes;
}

/**
 * @param {string} name
 * @param {Neighbour[]} users
 * @param {Neighbour[]} callees
 */
function neighbourhood(name, users, callees) {
  const [left, right] = [sideBoxes(users, "user"), sideBoxes(callees, "callee")];
  const arrows = [...left.map(({ id, looks }) => ({ from: id, to: "", shaping: true, looks })), ...right.map(({ id, looks }) => ({ from: "", to: id, shaping: true, looks }))];
  if (arrows.length === 0) return null;
  const picture = diagram([...left, { id: "", label: name, title: name, looks: ["origin"] }, ...right], arrows);
  const keys = certainties.map((certainty) => el("span", "key", el("i", `stroke ${certainty}`), certainty));
  return el("div", "neighbourhood", picture, el("p", "legend", keys));
}

/**
 * Counts the entries of each certainty, since a list shows only its surest at first.
 * @param {{certainty?: string}[]} entries
 */
function tally(entries) {
  const counts = [...Map.groupBy(entries, ({ certainty }) => certainty)].map(([certainty, those]) => `${those.length.toLocaleString("en")} ${certainty}`);
  return entries.length === 0 ? aside("None found in this root.") : counts.length > 1 && aside(counts.join(" · "));
}

/**
 * Lists the calls that imported traces saw, which the source may not show.
 * @param {Uses} reply
 */
function observed({ observed: calls = [], observed_total: total }) {
  const list = rows(calls, (call) => targetRow(call.target, call.gone ? badge("gone") : count(call.count, "time")), firstListed);
  return calls.length > 0 && section("Observed in traces", total, list);
}

/**
 * @param {string} title
 * @param {Uses | undefined} reply Nothing for a name in a document or in data.
 * @param {string} name
 */
function userSection(title, reply, name) {
  if (!reply) return section(title, undefined, aside("Names are not followed in this kind of file. ", el("a", { href: href({ search: name.split(".").at(-1) }) }, "Search for it as text"), "."));
  const uses = surestFirst(reply.callers ?? reply.references ?? []);
  return section(title, reply.total, tally(uses), rows(uses, useRow, firstListed), observed(reply), gaps(reply));
}

/** @param {string[]} [names] */
function openEnded(names = []) {
  return names.length < mostNames ? names : [...names, "…"];
}

/** @param {Uses} reply */
function calleeSections(reply) {
  const callees = neighbours(reply.callees ?? [], "target");
  const list = rows(callees, ({ target, file, name, certainty, sites }) => {
    return row({ href: hrefKeeping({ symbol: target }), name, end: badge(certainty), below: sites > 1 ? `${file} · ${count(sites, "call")}` : file, title: target });
  }, firstListed);
  return [
    section("Callees", callees.length, tally(callees), list, observed(reply), gaps(reply)),
    namesSection("Calls outside the root", openEnded(reply.outside)),
    namesSection("Calls that could not be followed", openEnded(reply.unresolved)),
  ];
}

/** @param {string} target */
async function inheritanceSections(target) {
  /** @type {Implementations} */
  const reply = await ask("graph", { relation: "implementations", target });
  const { total, implementations, implements: bases = [] } = reply;
  return [
    bases.length > 0 && section("Implements", bases.length, rows(bases, (base) => targetRow(base), firstListed)),
    implementations.length > 0 && section("Implementations", total, rows(implementations, (symbol) => symbolRow(symbol), firstListed), gaps(reply)),
  ];
}

/**
 * Asks for a symbol's users and callees, and makes the parts that show them.
 * @param {string} target
 * @param {string} name
 * @param {string} kind
 */
function relationsOf(target, name, kind) {
  const isCallable = callableKinds.includes(kind);
  /** @type {Promise<Uses | undefined>} */
  const users = ifCode(ask("graph", { relation: isCallable ? "callers" : "references", target }));
  /** @type {Promise<Uses | undefined>} */
  const callees = ifCode(ask("graph", { relation: "callees", target }));
  // The lists report a failure; the diagram and the links in the source are then left out.
  const both = Promise.all([users, callees]).catch(() => undefined);
  const picture = later("Finding callers…", async () => {
    const [inward, outward] = (await both) ?? [];
    return neighbourhood(name, neighbours(inward?.callers ?? inward?.references ?? [], "from"), neighbours(outward?.callees ?? [], "target"));
  });
  const lists = () => [
    later("Finding users…", async () => userSection(isCallable ? "Callers" : "References", await users, name)),
    later("Finding callees…", () => callees.then((reply) => reply && (isCallable || reply.total > 0) && calleeSections(reply))),
    inheritedKinds.includes(kind) && later("Finding implementations…", () => inheritanceSections(target)),
  ];
  return { picture, lists, users, calls: callees.then((reply) => surestFirst(reply?.callees ?? [])).catch(() => []) };
}

/**
 * Shows a symbol, or the file or folder that the target turns out to be.
 * @param {string} written
 * @param {Route} route
 */
export async function symbolView(written, route) {
  const reply = await askSource(written);
  if (!reply) return [];
  const [source] = reply.items;
  const { target, file } = source;
  if (!target.startsWith(`${file}#`)) return fileView(file, { ...route, line: route.line ?? (written === file ? undefined : `${source.start_line}`) });
  const outline = await askOutline(file);
  const { language, symbols } = outline instanceof Failure ? { language: undefined, symbols: [] } : outline.items[0];
  const kind = symbols.find((symbol) => symbol.target === target)?.kind ?? "";
  const { name } = partsOf(target, file);
  const { picture, lists, users, calls } = relationsOf(target, name, kind);
  const impact = askImpact();
  const block = sourceBlock(source, { language, line: route.line });
  if (!source.masked) calls.then((found) => linkCalls(block, found)); // a mask shifts the columns after it
  return columns({
    left: outlineSection(outline, target),
    middle: [codeHeading(name, { file }, kind && badge(kind), impact && clearButton(), impactButton(target, users)), picture, block, sourceFooter(reply)],
    right: impact ? impactPanel(impact) : lists(),
  });
}
