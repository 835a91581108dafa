// Building elements. Users' text reaches the page as text nodes only, never as markup.

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} Made
 * @param {Made} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @template {Element} Found
 * @param {string} id
 * @param {new () => Found} kind
 */
export function typed(id, kind) {
  const element = document.getElementById(id);
  if (element instanceof kind) return element;
  throw new Error(`The page has no ${kind.name} called ${id}.`);
}

/** @param {string} id */
export const byId = (id) => typed(id, HTMLElement);

/**
 * @param {string} label
 * @param {() => void} act
 * @param {Attributes} attributes
 */
export function button(label, act, attributes = {}) {
  const made = html("button", { type: "button", ...attributes }, label);
  made.onclick = act;
  return made;
}

/**
 * Hand the reader a file.
 * @param {Blob} contents
 * @param {string} name
 */
export function save(contents, name) {
  html("a", { href: URL.createObjectURL(contents), download: name }).click();
}
