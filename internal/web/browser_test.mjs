// Uses the page as a person would, on testdata/markup.txtar. browser_unix_test.go runs it.
import assert from "node:assert/strict";
import { createRequire } from "node:module";

const { LINK, CHROMIUM, PLAYWRIGHT } = process.env;
const { chromium } = createRequire(`${PLAYWRIGHT}/`)(PLAYWRIGHT);
const [home, token] = LINK.split("#token=");
const rootTitle = /^\d+$/; // Go numbers its temporary folders
const cart = "<b onmouseover=alert(1)>cart";
const checkOutFile = "<img src=x onerror=alert(2)>.js";
const priceFile = 'prices/"&amp;#%20.js';

const browser = await chromium.launch({
  executablePath: CHROMIUM,
  chromiumSandbox: process.getuid() !== 0,
  args: ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
});
const context = await browser.newContext({ viewport: { width: 1400, height: 900 } });
context.setDefaultTimeout(60_000); // only turns a hang into a failure
const faults = [];
context.on("dialog", (dialog) => faults.push(`dialog ${dialog.message()}`) && dialog.dismiss());
context.on("weberror", (error) => faults.push(error.error().stack));
context.on("console", (message) => message.text().includes("401") || faults.push(message.text()));
context.on("request", (request) => {
  const isClean = request.url().startsWith(home) && !request.url().split("#")[0].includes(token) && !request.headers().referer;
  if (!isClean) faults.push(`request to ${request.url()}`);
});
const page = await context.newPage();

const texts = (selector) => page.locator(selector).allTextContents();
const pane = (name) => `section[aria-label="${name}"]`;
const box = (label) => page.locator(".box").filter({ has: page.locator("text", { hasText: label }) });
const focused = () => page.evaluate(() => document.activeElement.lastElementChild?.textContent);

/** Does something that leads to a new view, waits until that is whole, and checks that no text became markup. */
async function go(action, title) {
  const old = await page.evaluateHandle(() => document.querySelector("main")?.firstElementChild);
  await action();
  await page.locator("main :is(h1, .state > h2)").filter({ hasText: title }).first().waitFor();
  await old.evaluate(async (element) => {
    while (element?.isConnected) await new Promise(requestAnimationFrame);
  }).catch(() => "a new document has no old view");
  await page.locator("[aria-busy]").first().waitFor({ state: "detached" });
  assert.equal(await page.locator("main :is(b, img, script, iframe, marquee, blink, u, em, [onload], [onerror], [onmouseover])").count(), 0);
  assert.deepEqual(faults, []);
}

const steps = {
  async "shows nothing without the token"() {
    await go(() => page.goto(home), "This page needs its token");
    assert.deepEqual(await texts("#sections a"), []);
  },

  async "starts from packages, and hides the token"() {
    await go(() => page.goto(LINK), rootTitle);
    assert.ok(!page.url().includes(token));
    assert.deepEqual((await texts(".box text")).sort(), [cart, "app", "constructor", "prices"]);
    assert.deepEqual(await texts("a.chip"), ["alone"]);
    assert.deepEqual((await texts(".box.cycle text")).sort(), [cart, "prices"]);
  },

  async "highlights a cycle"() {
    await go(() => page.getByText("Among 2 packages").click(), rootTitle);
    assert.equal(await page.locator(".arrow.cycle").count(), 2);
    assert.deepEqual((await texts(".box.faded text")).sort(), ["app", "constructor"]);
    await go(() => page.keyboard.press("x"), rootTitle);
    assert.deepEqual(await texts(".box.faded"), []);
  },

  async "drills down to a file and a symbol"() {
    await go(() => box(cart).click(), cart);
    assert.deepEqual(await texts(".box text"), [checkOutFile, "log.js"]);
    await go(() => box(checkOutFile).click(), checkOutFile);
    assert.deepEqual(await texts(`${pane("Imported by")} .name`), ["app/main.js"]);
    await go(() => page.locator(pane("Outline")).getByText("checkOut").click(), "checkOut");
    assert.equal((await texts(".line code"))[0], "/** </script><script>alert(3)</script><img src=x onerror=alert(4)> adds up a cart. */");
    assert.deepEqual(await texts(".line code .t-keyword"), ["export", "function", "return"]);
    assert.deepEqual(await texts(`${pane("Callers")} :is(.name, .badge)`), ["main", "certain"]);
    assert.deepEqual(await texts(`${pane("Callees")} .name`), ["log", "priceOf"]);
  },

  async "follows a call in the source, to a view that another tab can open"() {
    await go(() => page.locator(".line code a", { hasText: "priceOf" }).click(), "priceOf");
    const tab = await context.newPage();
    await tab.goto(page.url());
    await tab.locator("h1").waitFor();
    assert.deepEqual((await tab.locator(".trail > *").allTextContents()).slice(1), [...priceFile.split("/"), "priceOf"]);
    await tab.close();
    await go(() => page.goBack(), "checkOut");
  },

  async "highlights an impact"() {
    await go(() => page.keyboard.press("i"), rootTitle);
    assert.deepEqual(await texts(".box.origin text"), [cart]);
    assert.deepEqual(await texts(".box.direct text"), ["app1"]);
    assert.deepEqual(await texts(".box.indirect text"), ["constructor1"]);
    assert.deepEqual(await texts(".box.faded text"), ["prices"]);
  },

  async "searches, and shows a doubtful caller as such"() {
    await page.keyboard.press("/");
    await go(() => page.keyboard.insertText("<img src"), "Results for “<img src”");
    assert.deepEqual(await texts(`${pane("Files")} .name`), [`${cart}/${checkOutFile}`]);
    assert.equal(await page.locator(`${pane("Text")} .row`).count(), 2);
    await page.locator("#search").fill("printLine");
    await go(() => page.keyboard.press("Enter"), "Printer.printLine");
    assert.deepEqual(await texts(`${pane("Callers")} :is(.name, .badge)`), ["receipt", "possible", "main"]);
    assert.deepEqual(await texts(`${pane("Observed in traces")} .end`), ["3 times"]);
    assert.notEqual(await page.locator(".arrow").evaluate((arrow) => getComputedStyle(arrow).strokeDasharray), "none");
  },

  async "works by keyboard alone"() {
    await go(() => page.keyboard.press("u"), "log.js");
    await go(() => page.keyboard.press("1"), rootTitle);
    await page.keyboard.press("ArrowDown");
    assert.equal(await focused(), "constructor");
    await page.keyboard.press("ArrowDown");
    assert.equal(await focused(), "app");
    await go(() => page.keyboard.press("Enter"), "app");
  },

  async "shows changes, tasks, pending memories and coverage"() {
    await go(() => page.keyboard.press("2"), `patch ${priceFile}`);
    assert.deepEqual(await texts(".diff :is(.removed, .added)"), ["-  return 10", "+  return 12 // <blink>more</blink>"]);
    assert.equal(await page.locator(".added .number").last().getAttribute("data-number"), "5");
    await go(() => page.getByText("Its task").click(), "Raise <marquee>prices</marquee>");
    assert.deepEqual(await texts(`${pane("Steps")} .name`), ["1. <u>edit</u>"]);
    await go(() => page.keyboard.press("4"), "<em>Prices</em> are cents");
    assert.deepEqual(await texts(".prose"), ["<script>alert(7)</script>"]);
    assert.equal(await page.locator(`${pane("Awaiting review")} .row`).count(), 1);
    await go(() => page.keyboard.press("5"), "Index");
    assert.deepEqual(await texts(`${pane("Partly parsed")} .name`), ["alone/<i>broken.py"]);
  },

  async "masks, blocks and explains"() {
    await go(() => page.goto(`${home}#file=alone/key.txt`), "key.txt");
    assert.match((await texts(".line code"))[0], /^key «masked:[^»]+» <U\+202E>end$/);
    await go(() => page.goto(`${home}#file=.env`), "This path is off limits");
    await go(() => page.goto(`${home}#symbol=checkOot`), "Not found");
    await go(() => page.locator(".state a").first().click(), "checkOut");
    await go(() => page.goto(`${home}#symbol=prices`), "prices");
    assert.equal(page.url(), `${home}#folder=prices`);
  },

  async "shows a document without pretending to follow its names"() {
    await go(() => page.goto(`${home}#file=alone/guide.md`), "guide.md");
    assert.deepEqual(await texts("[role=alert], .button"), []);
    await go(() => page.locator(pane("Outline")).getByText("Paying").click(), "Paying");
    assert.deepEqual(await texts(`[role=alert], .button, ${pane("References")} a`), ["Search for it as text"]);
  },

  async "follows light and dark"() {
    const colours = [];
    for (const colorScheme of ["light", "dark"]) {
      await page.emulateMedia({ colorScheme });
      colours.push(await page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]) > 128));
    }
    assert.deepEqual(colours, [true, false]);
  },

  async "loses no package by folding, and no path by thinning"() {
    assert.deepEqual(await page.evaluate(tryRandomGraphs), []);
  },

  async "folds packages further rather than draw past the window"() {
    const groups = [];
    for (const height of [2000, 700]) {
      await page.setViewportSize({ width: 1400, height });
      groups.push(await page.evaluate(countGroupsOfChain));
    }
    assert.ok(groups[0] === 0 && groups[1] > 0, `${groups} groups`);
  },

  async "keeps boxes apart when it narrows a diagram"() {
    assert.deepEqual(await page.evaluate(tryRandomLayouts), []);
  },
};

/** Runs in the page, and draws 18 packages that each import the next. */
async function countGroupsOfChain() {
  const { drawStructure } = await import("/views/structure.js");
  const nodes = ["a", "b", "c"].flatMap((top) => [1, 2, 3, 4, 5, 6].map((n) => `${top}/${n}`));
  const edges = nodes.slice(1).map((to, i) => ({ from: nodes[i], to }));
  const [stage] = drawStructure({ folder: ".", byFile: false, nodes, edges, cycles: [], reply: {} }, {});
  return stage.querySelectorAll(".box.group").length;
}

/** Runs in the page, and returns the seeds that break a rule. */
async function tryRandomGraphs() {
  const { backboneOf, foldFolders } = await import("/graph/fold.js");
  const reaches = (ties, from, to) => ties.some((tie) => tie.from === from && (tie.to === to || reaches(ties, tie.to, to)));
  return Array.from({ length: 200 }, (_, i) => i + 1).filter((seed) => {
    const below = (n) => (seed = (seed * 48271) % 2147483647) % n;
    const nodes = [...new Set(Array.from({ length: 14 }, () => Array.from({ length: 1 + below(4) }, () => ["a", "ab", "c"][below(3)]).join("/")))];
    const groups = [...foldFolders(".", nodes, 6)];
    const placed = groups.flatMap(([path, members]) => members.filter((member) => `${member}/`.startsWith(`${path}/`)));
    const ties = nodes.flatMap((from, i) => nodes.slice(i + 1).filter(() => below(3) === 0).map((to) => ({ from, to, weight: 1 + below(5) })));
    const kept = [...backboneOf(nodes.toSorted(), ties)];
    const isMinimal = kept.every((tie) => !reaches(kept.filter((other) => other !== tie), tie.from, tie.to));
    return !(groups.length <= 6 && `${placed.sort()}` === `${nodes.sort()}` && isMinimal && ties.every(({ from, to }) => reaches(kept, from, to)));
  });
}

/** Runs in the page, and returns the seeds whose boxes overlap or stick out. */
async function tryRandomLayouts() {
  const { placeWithin } = await import("/graph/layout.js");
  return Array.from({ length: 10 }, (_, i) => i + 1).filter((seed) => {
    const below = (n) => (seed = (seed * 48271) % 2147483647) % n;
    const sizes = Array.from({ length: 14 }, () => ({ width: 40 + below(120), height: 28 }));
    const links = sizes.slice(1).flatMap((_, i) => [...new Set([below(i + 1), below(i + 1)])].map((from) => ({ from, to: i + 1, shaping: true })));
    const { frames, width, height, paths } = placeWithin(sizes, links, seed % 2 ? { width: 300, height: 600 } : { width: 1200, height: 100 });
    const overlap = (a, b) => a !== b && Math.abs(a.x - b.x) < (a.width + b.width) / 2 && Math.abs(a.y - b.y) < (a.height + b.height) / 2;
    const isInside = (f) => Math.abs(f.x - width / 2) <= (width - f.width) / 2 && Math.abs(f.y - height / 2) <= (height - f.height) / 2;
    return paths.join().includes("NaN") || frames.some((a) => !isInside(a) || frames.some((b) => overlap(a, b)));
  });
}

try {
  for (const [name, step] of Object.entries(steps)) {
    console.log(name);
    await step();
  }
  console.log("all steps passed");
} catch (error) {
  console.log(page.url(), faults, await page.locator("body").innerText());
  throw error;
} finally {
  await browser.close();
}
