// The address's fragment says what is shown, so every view can be linked.

/**
 * @typedef {object} Route
 * @property {string} [root]
 * @property {string} [folder]
 * @property {string} [level] "file" draws a folder's own files.
 * @property {string} [file]
 * @property {string} [symbol]
 * @property {string} [line]
 * @property {string} [impact] A target whose users are highlighted.
 * @property {string} [cycle] A member of the cycle that is highlighted.
 * @property {string} [search]
 * @property {string} [changes]
 * @property {string} [tasks]
 * @property {string} [memory]
 * @property {string} [index]
 * @property {string} [token] Only in the printed link.
 */

/**
 * Reads the address.
 * @returns {Route}
 */
export function currentRoute() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/**
 * Writes a link, by default in the current root. It always starts with "#", so
 * no name can make it lead off the page.
 * @param {Route} route
 */
export function href(route) {
  const given = Object.entries({ root: currentRoute().root, ...route }).filter(([, value]) => value !== undefined);
  return `#${given.map(([key, value]) => (value ? `${key}=${encode(value)}` : key)).join("&")}`;
}

/** @param {string} value */
function encode(value) {
  return new URLSearchParams({ v: value }).toString().slice(2).replaceAll("%2F", "/");
}

/**
 * Writes a link that keeps the current highlight.
 * @param {Route} route
 */
export function hrefKeeping(route) {
  const { impact, cycle } = currentRoute();
  return href({ ...route, impact, cycle });
}

/**
 * Links to a line, inside its symbol if the target is one.
 * @param {string} target
 * @param {string} file
 * @param {number} [line]
 */
export function hrefOfPlace(target, file, line) {
  return hrefKeeping({ ...(target === file ? { file } : { symbol: target }), line: line?.toString() });
}
