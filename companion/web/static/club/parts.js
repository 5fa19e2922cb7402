// Small things that the club's pages are made of.

import { api } from "../common/api.js";
import { ask } from "../common/dialogs.js";
import { element } from "../common/dom.js";

export const card = (title, ...children) => element("section", "card", title && element("h2", "", title), ...children);

export function grid(headings, rows) {
  const cells = (tag, values) => element("tr", "", ...values.map((value) => element(tag, "", value)));
  return element("table", "grid", element("thead", "", cells("th", headings)),
    element("tbody", "", ...rows.map((values) => cells("td", values))));
}

export function field(label, name, value, attributes = {}) {
  const input = Object.assign(element("input", ""), attributes, { name, value: value ?? "" });
  return element("label", "", label, input);
}

export function choice(label, name, value, options) {
  const select = Object.assign(element("select", "", ...options.map(([key, text]) => new Option(text, key))), { name });
  select.value = value ?? "";
  return element("label", "", label, select);
}

export function tick(label, name, checked, type = "checkbox") {
  return element("label", "check", Object.assign(element("input", ""), { type, name, checked }), label);
}

export function filePicker(label, accept, action) {
  const input = Object.assign(element("input", "unseen"), { type: "file", accept });
  input.onchange = async () => {
    const [file] = input.files;
    try { if (file) await action(file); } finally { input.value = ""; }
  };
  return element("label", "button", label, input);
}

// The club says what an act would change, and does it once exactly that is confirmed.
export async function propose(path, body) {
  let answer = await api(path, body);
  while (!answer.done) {
    const lines = answer.more.length ? [...answer.changes.slice(0, -1), ...answer.more] : answer.changes;
    if (!await ask("This will change", lines)) return false;
    answer = await api(path, { ...body, confirmed: answer.changes });
  }
  return true;
}
