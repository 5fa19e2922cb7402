// Forms that say what is wrong in a sentence beside its field, which is the field's data-problem.

import { api, element, Refusal, sentence, toast } from "./common.js";
import { find } from "./dom.js";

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
  note(field, text ?? "This cannot be used.");
}

/** @param {HTMLInputElement} field */
function goTo(field) {
  field.focus({ preventScroll: true });
  field.scrollIntoView({ block: "center" });
}

/**
 * Sends once at a time. A refusal goes beside the setting that it names, or else under the buttons.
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
    const fields = [...form.querySelectorAll("input")];
    const wrong = fields.filter((field) => !field.checkValidity());
    for (const field of wrong) blame(field);
    if (wrong.length) return goTo(wrong[0]);
    sending = true;
    try {
      await send();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const { message } = error;
      const named = fields.find(({ name }) => message.startsWith(`setting ${name} `));
      const field = named ?? (fields.length === 1 ? fields[0] : null);
      if (field) {
        blame(field, named ? undefined : sentence(message));
        goTo(field);
      } else {
        note(form.lastElementChild ?? form, sentence(message)).scrollIntoView({ block: "nearest" });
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

/** An address may end in a PIN, which then leaves it. Returns what else it ended in. */
export async function logInFromAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const pin = asked.get("pin");
  history.replaceState(null, "", location.pathname + location.search);
  if (pin) await api("login", { pin }).catch((error) => toast(sentence(error.message)));
  return asked;
}
