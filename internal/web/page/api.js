// Talks to the server.
import { currentRoute, href } from "./route.js";

/** @import {Site} from "./replies.js" */

const tokenKey = "tenon-token";
const defaultBudget = 1 << 20;

/** The largest reply that the server gives. */
export const wholeBudget = 8 << 20;

/**
 * What the server offers; `connect` fills it in.
 * @type {Site}
 */
export const site = { version: "", roots: [], tools: [] };

let token = "";
let view = new AbortController();

/** A call that was refused or failed. */
export class Failure extends Error {
  /** @param {{code: string, message: string, candidates?: string[], near?: string[]}} error */
  constructor(error) {
    super(error.message);
    this.code = error.code;
    this.others = error.candidates ?? error.near ?? [];
  }
}

/**
 * Moves the token from the address to this origin's storage, where other tabs
 * find it. A cookie would be sent to every other port of this machine too.
 */
export function takeToken() {
  const { token: given, ...rest } = currentRoute();
  if (given !== undefined) {
    token = given;
    history.replaceState(null, "", href(rest));
  }
  try {
    if (given) localStorage.setItem(tokenKey, given);
    token = localStorage.getItem(tokenKey) ?? token;
  } catch {
    // Without storage the token lasts as long as this document.
  }
}

/**
 * @param {string} path
 * @param {RequestInit} request
 */
async function send(path, request) {
  const headers = { Authorization: `Bearer ${encodeURIComponent(token)}` };
  const response = await fetch(path, { ...request, headers }).catch(() => {
    request.signal?.throwIfAborted();
    throw new Failure({ code: "unreachable", message: "It may have stopped. Run tenon ui again and open the link that it prints." });
  });
  if (response.status === 401) {
    throw new Failure({ code: "no_token", message: "Open the link that tenon ui printed. Each start of the server makes a new one." });
  }
  const isJSON = response.headers.get("Content-Type")?.startsWith("application/json");
  const reply = isJSON ? await response.json() : { error: { code: "refused", message: await response.text() } };
  if (reply.error) throw new Failure(reply.error);
  return reply;
}

/** Cancels the calls of the view that is being left, and learns what the server offers. */
export async function connect() {
  view.abort();
  view = new AbortController();
  Object.assign(site, await send("api/site", { signal: view.signal }));
}

/** Returns the signal that ends with the current view. */
export function viewSignal() {
  return view.signal;
}

/** Returns the path of the root that is shown. */
export function currentRoot() {
  return currentRoute().root ?? site.roots[0] ?? "";
}

/** Returns the last part of the root's path. */
export function rootName(root = currentRoot()) {
  return root.split(/[/\\]/).findLast(Boolean) ?? root;
}

/**
 * Calls a tool for the current view.
 * @template Reply
 * @param {string} tool
 * @param {Record<string, unknown>} args
 * @returns {Promise<Reply>}
 */
export function ask(tool, args) {
  const body = JSON.stringify({ root: currentRoot(), tool, args: { budget: defaultBudget, ...args } });
  return send("api/call", { method: "POST", body, signal: view.signal });
}

/**
 * Gives nothing for a call that failed because its target is not code, such as a text or a folder of data.
 * @template Reply
 * @param {Promise<Reply>} asked
 */
export function ifCode(asked) {
  return asked.catch((error) => {
    if (error instanceof Failure && error.code === "not_parsed") return undefined;
    throw error;
  });
}
