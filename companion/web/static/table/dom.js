// Typed access to the document.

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
 * @param {() => unknown} action
 * @param {...(Node | string | null | undefined | false)} children
 */
export function button(action, ...children) {
  const made = document.createElement("button");
  made.type = "button";
  made.append(...children.filter((child) => child instanceof Node || typeof child === "string"));
  made.onclick = action;
  return made;
}

/** @param {HTMLLabelElement} label */
export const inputOf = (label) => /** @type {HTMLInputElement} */ (label.control);
