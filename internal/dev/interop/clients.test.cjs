// Tries the binary in $TENON with the MCP project's own clients and conformance suite. `make interop` runs it.
"use strict";
const assert = require("node:assert/strict");
const { execFile, spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const http = require("node:http");
const os = require("node:os");
const path = require("node:path");
const readline = require("node:readline");
const { test } = require("node:test");
const { promisify } = require("node:util");

const run = promisify(execFile);
const tenon = process.env.TENON;
const source = "package shop\n\nfunc Fee() int { return 1 }\n\n// TODO: add tax\nfunc Total() int { return Fee() }\n";

// One call of every tool, in order, with what its reply must hold.
const calls = [
  ["overview", {}, /func Total/],
  ["find", { query: "Fee" }, /shop\.go#Fee/],
  ["read", { targets: ["Fee"] }, /return 1/],
  ["graph", { relation: "callers", target: "Fee" }, /Total/],
  ["audit", { checks: ["todos"] }, /add tax/],
  ["edit", { edits: [{ op: "rename", target: "Fee", to: "Charge" }], format: "json" }, /"applied":true/],
  ["history", { action: "undo" }, /shop\.go/],
  ["check", { checks: ["lint"], format: "json" }, /"status":"passed"/],
  ["run", { program: "echo", args: ["ran"], format: "json" }, /"stdout":"ran/],
  ["task", { action: "open", goal: "Add tax", format: "json" }, /"progress"/],
  ["memory", { action: "propose", title: "Fees", content: "A fee has no tax.", format: "json" }, /"id"/],
  ["admin", { action: "coverage", format: "json" }, /"files":\d/],
];

function project(t) {
  const home = fs.mkdtempSync(path.join(os.tmpdir(), "tenon-interop"));
  t.after(() => fs.rmSync(home, { recursive: true, maxRetries: 5 }));
  const cwd = path.join(home, "shop");
  fs.mkdirSync(cwd);
  fs.writeFileSync(path.join(cwd, "shop.go"), source);
  fs.writeFileSync(path.join(cwd, ".tenon.toml"), '[[check]]\nkind = "lint"\ncommand = ["grep", "-q", "Fee", "shop.go"]\n');
  return { cwd, env: { PATH: process.env.PATH, HOME: home } };
}

async function serveHTTP(t, place) {
  const server = spawn(tenon, ["serve", "--http", "0"], { ...place, stdio: ["ignore", "pipe", "ignore"] });
  t.after(() => server.kill());
  const [line] = await once(readline.createInterface(server.stdout), "line");
  return JSON.parse(line);
}

async function callEveryTool(place, listed, call) {
  assert.deepEqual(listed.tools.map((tool) => tool.name).sort(), calls.map(([name]) => name).sort());
  for (const [name, args, expected] of calls) {
    const result = await call(name, args);
    assert.ok(!result.isError, `${name}: ${result.content[0].text}`);
    assert.match(result.content[0].text, expected);
    assert.equal(fs.readFileSync(path.join(place.cwd, "shop.go"), "utf8"), name === "edit" ? source.replaceAll("Fee", "Charge") : source);
  }
}

const sdks = {
  "TypeScript SDK 1": {
    ...require("@modelcontextprotocol/sdk/client/index.js"),
    ...require("@modelcontextprotocol/sdk/client/stdio.js"),
    ...require("@modelcontextprotocol/sdk/client/streamableHttp.js"),
  },
  "TypeScript SDK 2": {
    ...require("@modelcontextprotocol/client"),
    ...require("@modelcontextprotocol/client/stdio"),
    options: { versionNegotiation: { mode: { pin: "2026-07-28" } } },
  },
};

for (const transport of ["stdio", "HTTP"]) {
  for (const [name, sdk] of Object.entries(sdks)) {
    test(`${name} calls every tool over ${transport}`, async (t) => {
      const place = project(t);
      const client = new sdk.Client({ name: "interop", version: "1" }, sdk.options);
      if (transport === "stdio") {
        await client.connect(new sdk.StdioClientTransport({ command: tenon, args: ["serve"], stderr: "ignore", ...place }));
      } else {
        const { url, headers } = await serveHTTP(t, place);
        await client.connect(new sdk.StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
      }
      try {
        await callEveryTool(place, await client.listTools(), (name, args) => client.callTool({ name, arguments: args }));
      } finally {
        await client.close();
      }
    });
  }

  test(`the Inspector calls every tool over ${transport}`, async (t) => {
    const place = project(t);
    let target = [tenon, "serve"];
    if (transport === "HTTP") {
      const { url, headers } = await serveHTTP(t, place);
      target = [url, "--header", `Authorization: ${headers.Authorization}`];
    }
    const inspect = async (...args) => JSON.parse((await run("mcp-inspector", ["--cli", ...target, "--method", ...args], place)).stdout);
    await callEveryTool(place, await inspect("tools/list", "--strict"), (name, args) =>
      inspect("tools/call", "--tool-name", name, "--tool-args-json", JSON.stringify(args)));
  });
}

// The suite cannot send a token, so this adds it and leaves every other header as it is.
async function withToken(t, { url, headers }) {
  const relay = http.createServer((request, response) => {
    const onward = http.request(url, { method: request.method, headers: { ...request.headers, ...headers } }, (reply) => {
      reply.pipe(response.writeHead(reply.statusCode, reply.headers));
    });
    request.pipe(onward.on("error", () => response.destroy()));
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  t.after(() => relay.close());
  return `http://127.0.0.1:${relay.address().port}/mcp`;
}

// The other scenarios need the suite's own sample tools and prompts, or a capability that Tenon does not declare.
const scenarios = ["server-initialize", "ping", "tools-list", "prompts-list", "server-sse-multiple-streams", "dns-rebinding-protection"];

test("the conformance scenarios pass", async (t) => {
  const place = project(t);
  const url = await withToken(t, await serveHTTP(t, place));
  for (const scenario of scenarios) {
    await t.test(scenario, async () => {
      const { stdout } = await run("conformance", ["server", "--url", url, "--scenario", scenario], place);
      assert.match(stdout, /Passed: ([1-9]\d*)\/\1, 0 failed, 0 warnings/);
    });
  }
});
