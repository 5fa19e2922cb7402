// Forms that say what is wrong in a sentence beside its field, which is the field's data-problem.

import { api } from "./api.js";
import { element, find } from "./dom.js";
import { Refusal } from "./refusals.js";

/**
 * @param {Element} beside
 * @param {string} text
 */
function note(beside, text) {
  const problem = element("p", "form-problem", text);
  problem.setAttribute("role", "alert");
  beside.after(problem);
  problem.closest("details")?.setAttribute("open", "");
  return problem;
}

/** @param {Element} holder */
export function clearProblems(holder) {
  for (const problem of holder.querySelectorAll(".form-problem")) problem.remove();
  for (const field of holder.querySelectorAll("[aria-invalid]")) field.ariaInvalid = null;
}

/**
 * @param {HTMLInputElement} field
 * @param {string} [text]
 */
function blame(field, text = field.dataset.problem) {
  field.ariaInvalid = "true";
  note(field, text ?? field.validationMessage);
}

/** @param {HTMLInputElement} field */
function goTo(field) {
  field.focus({ preventScroll: true });
  field.scrollIntoView({ block: "center" });
}

/**
 * Sends once at a time. A refusal goes beside the setting that it names, or in the form's own
 * `.said`, or else under the buttons.
 * @param {HTMLFormElement} form
 * @param {() => unknown} send
 */
export function onSend(form, send) {
  let sending = false;
  form.noValidate = true;
  clearProblems(form);
  form.oninput = ({ target }) => {
    const label = target instanceof Element && target.closest("label");
    if (label) clearProblems(label);
  };
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (sending) return;
    clearProblems(form);
    const own = form.querySelector(".said");
    own?.replaceChildren();
    const fields = [...form.querySelectorAll("input")];
    const wrong = fields.filter((field) => !field.checkValidity());
    // One sentence serves a group of radio buttons.
    for (const field of new Map(wrong.map((one) => [one.name || one, one])).values()) blame(field);
    if (wrong.length) return goTo(wrong[0]);
    sending = true;
    try {
      await send();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const { message, words } = error;
      const named = fields.find(({ name }) => words.startsWith(`setting ${name} `));
      const field = named ?? (fields.length === 1 && !own ? fields[0] : null);
      if (field) {
        blame(field, named ? undefined : message);
        goTo(field);
      } else if (own) {
        own.textContent = message;
        own.scrollIntoView({ block: "nearest" });
      } else {
        note(form.lastElementChild ?? form, message).scrollIntoView({ block: "nearest" });
      }
    } finally {
      sending = false;
    }
  };
}

/** @param {() => unknown} unlocked */
export function onLogin(unlocked) {
  const field = find("pin", HTMLInputElement);
  onSend(find("login", HTMLFormElement), async () => {
    const pin = field.value;
    field.value = "";
    await api("login", { pin });
    await unlocked();
  });
}
