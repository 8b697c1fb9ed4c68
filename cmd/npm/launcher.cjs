#!/usr/bin/env node
// Runs the Tenon binary that npm installed for this platform, as if it had been started directly.
"use strict";
const { spawn } = require("node:child_process");
const { createHash } = require("node:crypto");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

/**
 * One entry of binaries.json, which `make dist` writes beside this file.
 * @typedef {{package: string, version: string, file: string, sha256: string}} Binary
 */

/** @type {NodeJS.Signals[]} */
const STOP_SIGNALS = process.platform === "win32" ? ["SIGINT", "SIGBREAK", "SIGHUP"] : ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];
const PARENT_CHECK_MS = 1000;

/** @returns {Binary} */
function binaryForThisPlatform() {
  /** @type {Record<string, Binary | undefined>} */
  const binaries = JSON.parse(fs.readFileSync(path.join(__dirname, "binaries.json"), "utf8"));
  const platform = `${process.platform}-${process.arch}`;
  const binary = binaries[platform];
  if (!binary) {
    throw new Error(`there is no binary for ${platform}; this release has ${Object.keys(binaries).join(", ")}`);
  }
  return binary;
}

/**
 * @param {Binary} binary
 * @returns {string} its path
 */
function locate(binary) {
  try {
    return require.resolve(`${binary.package}/${binary.file}`);
  } catch {
    throw new Error(`${binary.package}@${binary.version} is not installed; it is an optional dependency, which --omit=optional leaves out`);
  }
}

/**
 * Reads in pieces, since the launcher keeps its memory for as long as the server runs.
 * @param {string} file
 * @returns {string}
 */
function sha256(file) {
  const hash = createHash("sha256");
  const piece = Buffer.allocUnsafe(1 << 20);
  const descriptor = fs.openSync(file, "r");
  for (let size; (size = fs.readSync(descriptor, piece)) > 0; ) {
    hash.update(piece.subarray(0, size));
  }
  fs.closeSync(descriptor);
  return hash.digest("hex");
}

/** @returns {string} the path of a binary that is the one this launcher was released with */
function verifiedBinary() {
  const binary = binaryForThisPlatform();
  const file = locate(binary);
  const found = sha256(file);
  if (found !== binary.sha256) {
    throw new Error(`${file} has the SHA-256 ${found}, not ${binary.sha256}; install ${binary.package}@${binary.version} again`);
  }
  return file;
}

/**
 * The server stops when its parent dies, and its parent is the launcher. So the launcher
 * leaves with its own parent, and other commands run on as they would without it.
 * @param {number} parent
 */
function leaveWith(parent) {
  setInterval(() => process.ppid !== parent && process.exit(1), PARENT_CHECK_MS).unref();
}

/**
 * Ends this process the way the binary ended.
 * @param {number | null} status
 * @param {NodeJS.Signals | null} signal
 */
function endLike(status, signal) {
  process.exitCode = signal ? 128 + os.constants.signals[signal] : (status ?? 1);
  // Node.js gives some of the other signals a meaning of its own.
  if (signal && (signal === "SIGKILL" || STOP_SIGNALS.includes(signal))) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
}

/** @param {unknown} error */
function fail(error) {
  console.error(`tenon: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
}

function main() {
  leaveWith(process.ppid);
  const file = verifiedBinary();
  for (const signal of STOP_SIGNALS) {
    // A Windows console tells the binary itself, and kill would end it in the middle of a write.
    process.on(signal, () => process.platform === "win32" || child.kill(signal));
  }
  const child = spawn(file, process.argv.slice(2), { stdio: "inherit" });
  child.on("error", fail).on("exit", endLike);
}

try {
  main();
} catch (error) {
  fail(error);
}
