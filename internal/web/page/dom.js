// Builds elements. A string is only ever a text node or an attribute's value.

/** @typedef {Node | string | number | boolean | null | undefined} Child */
/** @typedef {Child | Child[]} Children */
/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

const reordering = /[\u202a-\u202e\u2066-\u2069]/g;

/**
 * Spells out the controls that would make text read otherwise than it is stored.
 * @param {string} text
 */
function visible(text) {
  return text.replace(reordering, (control) => `<U+${control.charCodeAt(0).toString(16).toUpperCase()}>`);
}

/**
 * Appends children, less those that are booleans or absent.
 * @param {Element} parent
 * @param {Children[]} children
 */
export function append(parent, ...children) {
  for (const child of children.flat()) {
    if (child instanceof Node) parent.append(child);
    else if (typeof child === "string" || typeof child === "number") parent.append(visible(String(child)));
  }
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes | string} attributes A string is the class.
 * @param {Children[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(typeof attributes === "string" ? { class: attributes } : attributes)) {
    if (value !== undefined && value !== false && value !== "") element.setAttribute(name, String(value));
  }
  append(element, ...children);
  return element;
}

/**
 * Makes an HTML element.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes | string} attributes
 * @param {Children[]} children
 */
export function el(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * Makes an SVG element.
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes | string} attributes
 * @param {Children[]} children
 */
export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Returns an element of index.html.
 * @param {string} id
 */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Makes a button.
 * @param {Attributes | string} attributes
 * @param {string} label
 * @param {() => void} action
 */
export function button(attributes, label, action) {
  const made = el("button", attributes, label);
  made.addEventListener("click", action);
  return made;
}
