// Small things that the club's pages are made of.

import { api } from "./client.js";
import { element } from "./common.js";

export const card = (title, ...children) => element("section", "card", title && element("h2", "", title), ...children);
export const hint = (...children) => element("p", "hint", ...children);
export const row = (...children) => element("div", "row", ...children);
export const plural = (count, word) => `${count} ${word}${count === 1 ? "" : "s"}`;

export function button(label, action, className = "") {
  return Object.assign(element("button", className, label), { type: "button", onclick: action });
}

export function link(label, href, className = "") {
  return Object.assign(element("a", className, label), { href });
}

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

// A form over the page. It closes when `action` ends well, unless that returns false.
export function sheet(title, children, label, action, ...extras) {
  const form = element("form", "", element("h2", "", title), ...children);
  const dialog = document.body.appendChild(element("dialog", "", form));
  const submit = element("button", "primary", label);
  form.append(row(submit, ...extras, button("Cancel", () => dialog.close())));
  const refusal = form.insertBefore(Object.assign(element("p", "reason"), { role: "alert" }), form.lastChild);
  form.onsubmit = async (event) => {
    event.preventDefault();
    submit.disabled = true;
    refusal.textContent = "";
    try {
      if (await action(form.elements) !== false) dialog.close();
    } finally {
      submit.disabled = false;
    }
  };
  dialog.addEventListener("close", () => dialog.remove());
  dialog.showModal();
  return dialog;
}

export function ask(title, lines, label = "Confirm") {
  return new Promise((resolve) => {
    const list = element("ul", "changes", ...lines.map((line) => element("li", "", line)));
    sheet(title, [list], label, () => resolve(true)).addEventListener("close", () => resolve(false));
  });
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
