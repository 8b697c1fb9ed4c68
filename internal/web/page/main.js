// Starts the page and shows the view that the address names.
import { ask, connect, currentRoot, rootName, site, takeToken, viewSignal } from "./api.js";
import { append, byId, el } from "./dom.js";
import { listenToKeys } from "./keys.js";
import { emptyState, failureState, revealCurrent } from "./parts.js";
import { currentRoute, href } from "./route.js";
import { changesView } from "./views/changes.js";
import { coverageView } from "./views/coverage.js";
import { fileView } from "./views/file.js";
import { folderView } from "./views/folder.js";
import { memoryView } from "./views/memory.js";
import { searchView } from "./views/search.js";
import { symbolView } from "./views/symbol.js";
import { tasksView } from "./views/tasks.js";
import { count } from "./words.js";

/** @import {Children} from "./dom.js" */
/** @import {Status} from "./replies.js" */
/** @import {Route} from "./route.js" */

/**
 * The first is the default. Each needs its tool, which a profile may hide.
 * @type {{label: string, key: keyof Route, tool: string, view: (route: Route) => Children | Promise<Children>}[]}
 */
const sections = [
  { label: "Code", key: "folder", tool: "read", view: codeView },
  { label: "Changes", key: "changes", tool: "history", view: changesView },
  { label: "Tasks", key: "tasks", tool: "task", view: tasksView },
  { label: "Memory", key: "memory", tool: "memory", view: memoryView },
  { label: "Index", key: "index", tool: "admin", view: coverageView },
];

const typingPause = 150;
const progressPause = 1000;
const search = /** @type {HTMLInputElement} */ (byId("search"));

/** @param {Route} route */
function codeView(route) {
  if (route.search !== undefined) return searchView(route.search);
  if (route.symbol) return symbolView(route.symbol, route);
  if (route.file) return fileView(route.file, route);
  return folderView(route.folder || ".", route);
}

/** @param {Route} route */
function chosenSection(route) {
  const offered = sections.find((s) => site.tools.includes(s.tool));
  return sections.find((s) => route[s.key] !== undefined) ?? offered ?? sections[0];
}

/** @param {Route} route */
function showHeader(route) {
  const links = sections.map((s, i) => {
    const attributes = { href: href({ [s.key]: "" }), "data-key": i + 1, "aria-current": s === chosenSection(route) && "page" };
    return site.tools.includes(s.tool) ? [el("a", attributes, s.label)] : [];
  });
  byId("sections").replaceChildren(...links.flat());
  const roots = el("select", { "aria-label": "Root" }, site.roots.map((root) => el("option", { value: root, selected: root === currentRoot() }, rootName(root))));
  roots.addEventListener("change", () => location.assign(href({ root: roots.value })));
  byId("roots").replaceChildren(...(site.roots.length > 1 ? [roots] : []));
  search.disabled = !site.tools.includes("find");
  if (document.activeElement !== search) search.value = route.search ?? "";
}

/** @param {Route} route */
async function contentOf(route) {
  await connect();
  showHeader(route);
  if (site.roots.length === 0) return emptyState("No project yet", "This server was started outside a project. Press r once an agent has named one.");
  if (site.tools.includes("admin")) watchIndexing(viewSignal());
  return chosenSection(route).view(route);
}

/** Shows the current route. The old view stays, dimmed, until the new one has its frame. */
async function show() {
  takeToken();
  const main = byId("view");
  main.setAttribute("aria-busy", "true");
  const loading = contentOf(currentRoute());
  const signal = viewSignal();
  const content = await loading.catch((error) => (signal.aborted ? [] : failureState(error)));
  if (signal.aborted) return;
  main.replaceChildren();
  main.removeAttribute("aria-busy");
  append(main, content);
  revealCurrent(main);
  if (document.activeElement !== search) main.querySelector("h1")?.focus({ preventScroll: true });
}

/**
 * Shows how far indexing has got. When it ends, a view that said it was incomplete is asked for again.
 * @param {AbortSignal} signal
 */
async function watchIndexing(signal, wasIndexing = false) {
  /** @type {Status | undefined} */
  const status = await ask("admin", { action: "status" }).catch(() => undefined); // the view reports any failure
  if (signal.aborted) return;
  const { files = 0, pending = 0 } = status?.index ?? {};
  byId("progress").textContent = pending ? `Indexing: ${(files - pending).toLocaleString("en")} of ${count(files, "file")}` : "";
  if (pending) setTimeout(() => signal.aborted || watchIndexing(signal, true), progressPause);
  else if (wasIndexing && [...document.querySelectorAll(".gap")].some((gap) => gap.textContent?.startsWith("indexing"))) show();
}

/** Makes the box's text the view. One search is one entry in the browser's history. */
function showSearch() {
  const address = href({ search: search.value });
  if (currentRoute().search === undefined) history.pushState(null, "", address);
  else history.replaceState(null, "", address);
  return show();
}

function focusSearch() {
  search.focus();
  search.select();
}

function listenToSearch() {
  let timer = 0;
  let shown = Promise.resolve();
  const flush = () => {
    clearTimeout(timer);
    if (search.value !== (currentRoute().search ?? "")) shown = showSearch();
    return shown;
  };
  search.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(flush, typingPause);
  });
  search.addEventListener("keydown", async ({ key, isComposing }) => {
    if (key === "Escape") search.blur();
    if (isComposing || (key !== "Enter" && key !== "ArrowDown")) return;
    await flush();
    const first = byId("view").querySelector(".results a.row");
    if (!(first instanceof HTMLElement)) return;
    first.focus();
    if (key === "Enter") first.click();
  });
}

addEventListener("hashchange", show);
listenToSearch();
listenToKeys({ "/": focusSearch, r: show });
show();
