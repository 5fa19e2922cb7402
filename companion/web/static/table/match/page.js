// What the parts of the match page share: which match it is, and typed access to the document.

const query = new URLSearchParams(location.search);
const ticket = query.get("record");

/** A club's record, a table's match, or the one match of a file. */
export const source = ticket ? "club" : query.has("file") ? "file" : "table";
export const number = Number(query.get("match") ?? 1);
export const path = ticket ? `records/${encodeURIComponent(ticket)}` : `matches/${number}`;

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
