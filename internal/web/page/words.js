// Words for counts, times, paths and targets.

/**
 * Writes a number with its noun.
 * @param {number} n
 * @param {string} noun
 */
export function count(n, noun, plural = `${noun}s`) {
  return `${n.toLocaleString("en")} ${n === 1 ? noun : plural}`;
}

/**
 * Writes a moment in the reader's time zone.
 * @param {string} stamp
 */
export function when(stamp) {
  return new Date(stamp).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

/**
 * Returns the last part of a path.
 * @param {string} path
 */
export function baseOf(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

/**
 * Returns the folder that holds a path; the root is ".".
 * @param {string} path
 */
export function folderOf(path) {
  return path.includes("/") ? path.slice(0, path.lastIndexOf("/")) : ".";
}

/**
 * Reports whether a path is the folder or lies in it.
 * @param {string} folder
 * @param {string} path
 */
export function holds(folder, path) {
  return folder === "." || `${path}/`.startsWith(`${folder}/`);
}

/**
 * Splits a target for display. Both parts may hold a "#", so the cut is a guess
 * unless the file is given; links always take the whole target.
 * @param {string} target
 * @param {string} [known] The target's file.
 */
export function partsOf(target, known) {
  const file = known ?? /^(.*?\.\w+)#/s.exec(target)?.[1] ?? /^(.*)#[^/]*$/s.exec(target)?.[1] ?? target;
  return { file, name: target.slice(file.length + 1) || baseOf(file) };
}

/**
 * Cuts the middle out of a long name.
 * @param {string} name
 * @param {number} most
 */
export function shorten(name, most) {
  const letters = [...name];
  const kept = Math.floor((most - 1) / 2);
  return letters.length <= most ? name : `${letters.slice(0, kept).join("")}…${letters.slice(-kept).join("")}`;
}
