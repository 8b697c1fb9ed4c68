// A shell script stands for the binary here. .ci/release runs the launcher with the real one.
"use strict";
const assert = require("node:assert/strict");
const { spawn, spawnSync } = require("node:child_process");
const { createHash } = require("node:crypto");
const { once } = require("node:events");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { text } = require("node:stream/consumers");
const { test } = require("node:test");

const platform = `${process.platform}-${process.arch}`;
// The limit only turns a hang into a failure.
const options = { skip: process.platform === "win32", timeout: 60_000 };
const waiting = "echo ready; while :; do sleep 0.05; done";

function install(t, script, { listedAs = platform } = {}) {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), "tenon launcher "));
  t.after(() => fs.rmSync(root, { recursive: true }));
  const launcher = path.join(root, "node_modules/@scope/tenon/launcher.cjs");
  const binary = path.join(root, "node_modules/@scope/native/tenon");
  for (const file of [launcher, binary]) fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.copyFileSync(path.join(__dirname, "launcher.cjs"), launcher);
  fs.writeFileSync(binary, `#!/bin/sh\n${script}\n#${"-".repeat(1 << 20)}\n`, { mode: 0o755 });
  const sha256 = createHash("sha256").update(fs.readFileSync(binary)).digest("hex");
  const listed = { [listedAs]: { package: "@scope/native", version: "1.2.3", file: "tenon", sha256 } };
  fs.writeFileSync(path.join(path.dirname(launcher), "binaries.json"), JSON.stringify(listed));
  return { launcher, binary };
}

function run(launcher, args = [], input = "") {
  const { status, signal, stdout, stderr } = spawnSync(process.execPath, [launcher, ...args], { input, encoding: "latin1" });
  return { status, signal, stdout, stderr };
}

function assertRefused(launcher, message) {
  const { status, stdout, stderr } = run(launcher);
  assert.deepEqual({ status, stdout }, { status: 1, stdout: "" });
  assert.match(stderr, message);
  assert.match(stderr, /^tenon: .*\n$/);
}

test("arguments, input, output and the exit status pass unchanged", options, (t) => {
  const { launcher } = install(t, `printf '<%s>' "$@" >&2; cat; exit 7`);
  const bytes = Buffer.from([0, 255, 13, 10, 200]);
  assert.deepEqual(run(launcher, ["--version", "a b", "", "$HOME;*"], bytes), {
    status: 7, signal: null, stdout: bytes.toString("latin1"), stderr: "<--version><a b><><$HOME;*>",
  });
});

test("a changed binary is not run", options, (t) => {
  const { launcher, binary } = install(t, "echo ran");
  fs.appendFileSync(binary, "\n");
  assertRefused(launcher, /has the SHA-256 \w{64}, not \w{64}; install @scope\/native@1\.2\.3 again/);
});

test("an unsupported platform is named", options, (t) => {
  assertRefused(install(t, "echo ran", { listedAs: "plan9-mips" }).launcher, new RegExp(`no binary for ${platform}; this release has plan9-mips`));
});

test("a missing package is named", options, (t) => {
  const { launcher, binary } = install(t, "echo ran");
  fs.rmSync(path.dirname(binary), { recursive: true });
  assertRefused(launcher, /@scope\/native@1\.2\.3 is not installed/);
});

test("a binary that cannot be started is an error", options, (t) => {
  const { launcher, binary } = install(t, "echo ran");
  fs.chmodSync(binary, 0o644);
  assertRefused(launcher, /EACCES/);
});

for (const name of ["INT", "TERM", "HUP", "QUIT"]) {
  test(`SIG${name} reaches the binary, which is waited for`, options, async (t) => {
    const { launcher } = install(t, `trap 'sleep 0.05; exit 42' ${name}; ${waiting}`);
    const child = spawn(process.execPath, [launcher]);
    await once(child.stdout, "data");
    child.kill(`SIG${name}`);
    assert.deepEqual(await once(child, "exit"), [42, null]);
  });
}

test("death by a signal is passed on", options, (t) => {
  for (const [name, ending] of Object.entries({ TERM: [null, "SIGTERM"], KILL: [null, "SIGKILL"], USR1: [128 + os.constants.signals.SIGUSR1, null] })) {
    const { status, signal, stderr } = run(install(t, `kill -${name} $$`).launcher);
    assert.deepEqual([status, signal, stderr], [...ending, ""]);
  }
});

test("the binary loses its parent when the launcher does", options, async (t) => {
  const { launcher } = install(t, `echo ready; while [ "$(ps -o ppid= -p $$)" -eq $PPID ]; do sleep 0.05; done; echo orphaned >&2`);
  const parent = spawn("sh", ["-c", '"$@"; exit', "sh", process.execPath, launcher]);
  const said = text(parent.stderr);
  await once(parent.stdout, "data");
  parent.kill("SIGKILL");
  assert.equal(await said, "orphaned\n");
});
