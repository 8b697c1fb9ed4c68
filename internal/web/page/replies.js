// The parts of the tools' JSON replies that the page reads. This file holds only types.

/** @typedef {{version: string, roots: string[], tools: string[]}} Site */
/** @typedef {{limits?: string[], shown?: string}} Gaps */

/** @typedef {{target: string, name?: string, kind: string, file: string, line: number, signature?: string, doc?: string, role?: string}} Declared */
/** @typedef {{file: string, line: number, col: number, from?: string, target?: string, kind?: string, certainty?: string, text: string}} Use */
/** @typedef {Declared & {certainty: string, depth: number}} Reached */

/** @typedef {Gaps & {total: number, symbols: Declared[], near?: string[]}} FoundSymbols */
/** @typedef {Gaps & {total: number, files: {file: string, kind: string, files?: number}[]}} FoundFiles */
/** @typedef {Gaps & {total: number, matches: Use[]}} FoundText */

/** @typedef {{target: string, file: string, start_line: number, end_line: number, text: string, indent?: string, masked?: boolean}} Source */
/** @typedef {{target: string, entries: {target: string, kind: string, files?: number, skipped?: string}[]}} Listing */
/** @typedef {{target: string, name: string, kind: string, line: number, end_line: number, signature: string, depth: number}} OutlineEntry */
/** @typedef {{file: string, language: string, symbols: OutlineEntry[]}} Outline */
/**
 * @template Item
 * @typedef {Gaps & {items: [Item]}} Read
 */

/** @typedef {{from: string, to: string}} Edge */
/** @typedef {{members: string[], size: number, loop: string[]}} Cycle */
/** @typedef {Gaps & {nodes: string[], edges: Edge[], cycles: Cycle[], importers?: string[], outside?: string[], unresolved?: string[]}} Imports */
/** @typedef {Gaps & {packages: {path: string, symbols: number, depends_on: string[]}[], cycles: Cycle[]}} Architecture */
/** @typedef {Gaps & {symbols: Declared[]}} RankedMap */
/** @typedef {{observed?: {target: string, count: number, gone?: boolean}[], observed_total?: number}} Traces */
/** @typedef {Gaps & Traces & {total: number, callers?: Use[], callees?: Use[], references?: Use[], outside?: string[], unresolved?: string[]}} Uses */
/** @typedef {Gaps & {total: number, implementations: Declared[], implements?: string[]}} Implementations */
/** @typedef {Gaps & {target: string, risk: string, reason: string, affected_total: number, tests_total: number, affected: Reached[], tests: Reached[]}} Impact */

/** @typedef {{change: string, kind: string, status: string, time: string, summary: string, paths: number, problem?: string, task?: string}} ChangeEntry */
/** @typedef {{file: string, action: string, from?: string, added?: number, removed?: number}} FileChange */
/** @typedef {Gaps & ChangeEntry & {files?: FileChange[], diff?: string, other_diff?: string, symbols?: {target: string, change: string}[]}} Change */

/** @typedef {{task: string, progress: string, route: string, goal: string}} TaskEntry */
/**
 * @typedef {Gaps & TaskEntry & {
 *   reason: string,
 *   problems: {file: string, line: number, message: string, severity?: string}[],
 *   steps: {step: number, title: string, status: string}[],
 *   places: {target: string, risk: string}[],
 *   evidence: {kind: string, status: string, scope: string, stale?: string, note?: string}[],
 *   changed: string[],
 *   operations: {kind: string, change?: string, status?: string, summary: string}[],
 * }} Task
 */

/**
 * @typedef {Gaps & {
 *   id: string, title?: string, status: string, scope: string, kind?: string, operation?: string, record?: string, summary?: string,
 *   content?: string, tags?: string[], stale?: boolean, anchors?: {target: string, state: string}[], proposed?: string, approved?: string,
 * }} Note
 */

/** @typedef {{files: number, parsed: number, partial: number, unparsed: number, text: number, pending: number, skipped: number, symbols: number}} IndexStatus */
/** @typedef {Gaps & {masking: boolean, index?: IndexStatus}} Status */
/** @typedef {{file: string, reason: string, detail: string, folder?: boolean}} Gap */
/** @typedef {Gaps & {languages: Record<string, number>, partial: Gap[], skipped: Gap[]}} Coverage */

export {};
