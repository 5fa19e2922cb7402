// Forms and questions that open over the page.

import { button, element, row } from "./dom.js";
import { onSend } from "./forms.js";

/**
 * It closes when `action` ends well, unless that gives false. `extras` go among the buttons.
 * @param {string} title
 * @param {unknown[]} children
 * @param {string} label
 * @param {(fields: HTMLFormControlsCollection) => unknown} action
 * @param {...unknown} extras
 */
export function sheet(title, children, label, action, ...extras) {
  const said = element("p", "reason said");
  said.setAttribute("role", "alert");
  const cancel = button("Cancel", () => dialog.close());
  const buttons = row(element("button", "primary", label), ...extras, cancel);
  const form = element("form", "", element("h2", "", title), ...children, said, buttons);
  const dialog = document.body.appendChild(element("dialog", "", form));
  onSend(form, async () => (await action(form.elements)) !== false && dialog.close());
  dialog.addEventListener("close", () => dialog.remove());
  dialog.showModal();
  return dialog;
}

/**
 * @param {string} title
 * @param {string[]} lines
 * @returns {Promise<boolean>}
 */
export function ask(title, lines, label = "Confirm") {
  return new Promise((resolve) => {
    const list = element("ul", "changes", ...lines.map((line) => element("li", "", line)));
    const dialog = sheet(title, [list], label, () => resolve(true));
    dialog.addEventListener("close", () => resolve(false));
  });
}
