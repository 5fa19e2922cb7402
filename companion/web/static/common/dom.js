// Finding and making elements. Players' text only ever goes into a page as text nodes.

/**
 * @template {Element} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 * @returns {Kind}
 */
export function find(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${kind.name} #${id}`);
  return found;
}

/** @param {string} id */
export const part = (id) => find(id, HTMLElement);

/** @param {string} selector */
export const parts = (selector) => [
  .../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(selector)),
];

/**
 * Children that are empty or false are left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...unknown} children
 */
export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  const shown = children.filter((child) => child || child === 0);
  node.append(...shown.map((child) => (child instanceof Node ? child : String(child))));
  return node;
}

/**
 * @param {unknown} label A child, or a list of them.
 * @param {() => unknown} action
 */
export function button(label, action, className = "") {
  const made = element("button", className, ...[label].flat());
  made.type = "button";
  made.onclick = action;
  return made;
}

/**
 * @param {unknown} label
 * @param {string} href
 */
export const link = (label, href, className = "") =>
  Object.assign(element("a", className, label), { href });

/** @param {...unknown} children */
export const hint = (...children) => element("p", "hint", ...children);

/** @param {...unknown} children */
export const row = (...children) => element("div", "row", ...children);

/** @param {HTMLLabelElement} label */
export const inputOf = (label) => /** @type {HTMLInputElement} */ (label.control);
