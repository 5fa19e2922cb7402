// Small things that the club's pages are made of.

import { button, element, inputOf } from "../common/dom.js";
import { Refusal } from "../common/refusals.js";

/**
 * @param {string} title
 * @param {...unknown} children
 */
export const card = (title, ...children) =>
  element("section", "card", title && element("h2", "", title), ...children);

/** @param {...unknown} children */
export const pair = (...children) => element("div", "pair", ...children);

/**
 * A row of buttons, which is not printed.
 * @param {...unknown} children
 */
export const tools = (...children) => element("div", "row spaced screen", ...children);

/**
 * @param {string} title
 * @param {...unknown} children
 */
export const more = (title, ...children) =>
  element("details", "", element("summary", "", title), ...children);

/** @type {Map<string, boolean>} */
const opened = new Map();

/**
 * A card that folds, and stays as it was left when the page is drawn again.
 * @param {string} name
 * @param {string} title
 * @param {...unknown} children
 */
export function folder(name, title, ...children) {
  const node = Object.assign(more(title, ...children), { className: "card" });
  node.open = opened.get(name) ?? false;
  node.children[0].addEventListener("click", () => opened.set(name, !node.open));
  return node;
}

/**
 * @param {string[]} headings
 * @param {unknown[][]} rows
 */
export function grid(headings, rows) {
  /**
   * @param {"th" | "td"} tag
   * @param {unknown[]} values
   */
  const cells = (tag, values) => element("tr", "", ...values.map((v) => element(tag, "", v)));
  const body = element("tbody", "", ...rows.map((values) => cells("td", values)));
  return element("table", "grid", element("thead", "", cells("th", headings)), body);
}

/**
 * @param {string} label
 * @param {string} name
 * @param {unknown} value
 * @param {object} [attributes]
 */
export function field(label, name, value, attributes = {}) {
  const input = Object.assign(element("input", ""), attributes, { name, value: value ?? "" });
  return element("label", "", label, input);
}

/**
 * @param {string} label
 * @param {number | null | undefined} value
 * @param {object} [attributes]
 */
export const numberField = (label, value, attributes = {}) =>
  field(label, "", value, { type: "number", min: 0, ...attributes });

/**
 * @param {string} label
 * @param {string} name
 * @param {unknown} value
 * @param {unknown[][]} options Each is a value and its words.
 */
export function choice(label, name, value, options) {
  const select = element(
    "select",
    "",
    ...options.map(([key, text]) => new Option(`${text}`, `${key}`)),
  );
  return element("label", "", label, Object.assign(select, { name, value: value ?? "" }));
}

/**
 * @param {unknown} label
 * @param {string} name
 * @param {boolean | undefined} checked
 */
export function tick(label, name, checked, type = "checkbox") {
  const input = Object.assign(element("input", ""), { type, name, checked: Boolean(checked) });
  return element("label", "check", input, label);
}

/** @param {HTMLLabelElement} label */
export const textOf = (label) => inputOf(label).value;

/** @param {HTMLLabelElement} label An empty one gives 0. */
export const numberOf = (label) => Number(textOf(label));

/** @param {HTMLLabelElement} label */
export const isTicked = (label) => inputOf(label).checked;

/**
 * As "50, 30, 20". A comma with no space after it could be a decimal one, so it is refused there.
 * @param {HTMLLabelElement} label
 */
export function numbersOf(label) {
  const words = textOf(label)
    .split(/,?[\s;]+|,$/)
    .filter(Boolean);
  const wrong = words.find((word) => !/^\d+(\.\d+)?%?$/.test(word));
  if (wrong) throw new Refusal(`“${wrong}” is no number: write them as 50, 37.5, 12.5`);
  return words.map(Number.parseFloat);
}

/**
 * Groups of fields, which can be added to and removed.
 * @template Value
 * @param {Value[]} values
 * @param {(value: Value) => { parts: unknown[], read: () => Value }} fieldsOf
 * @param {() => Value} fresh
 * @param {[string, string]} labels Of the buttons that add one, and remove it.
 */
export function repeated(values, fieldsOf, fresh, [adding, removing]) {
  const holder = element("div", "");
  /** @type {Map<Element, () => Value>} */
  const readers = new Map();
  /** @param {Value} value */
  function add(value) {
    const { parts, read } = fieldsOf(value);
    const node = element("div", "variation", ...parts);
    const remove = () => readers.delete(node) && node.remove();
    node.append(button(removing, remove, "link"));
    readers.set(holder.appendChild(node), read);
    return node;
  }
  values.forEach(add);
  const another = () => inputOf(add(fresh()).getElementsByTagName("label")[0]).focus();
  return {
    node: element("div", "", holder, element("p", "hint", button(adding, another, "link"))),
    read: () => [...readers.values()].map((read) => read()),
  };
}

/**
 * @param {string} label
 * @param {string} accept
 * @param {(file: File) => unknown} action
 */
export function filePicker(label, accept, action) {
  const input = Object.assign(element("input", "unseen"), { type: "file", accept });
  input.onchange = async () => {
    try {
      if (input.files?.length) await action(input.files[0]);
    } finally {
      input.value = "";
    }
  };
  return element("label", "button", label, input);
}
