// The form for a new match: the players' own on a free table, or the director's at any time.

/** @import { LiveState, UsualSettings } from "api/table" */
import { api } from "../common/api.js";
import { ask } from "../common/dialogs.js";
import { button, find, part } from "../common/dom.js";
import { clearProblems, onSend } from "../common/forms.js";

const form = find("match-form", HTMLFormElement);
/** Each is named after its setting, as `match.length`. */
const settings = [
  .../** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll('[name*="."]')),
];
const scores = ["score-a", "score-b"].map((id) => find(id, HTMLInputElement));
let director = false;
let yours = false;
/** @type {LiveState | null} */
let state = null;

/** @param {string} name */
const setting = (name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));

/**
 * What is not shown is neither checked nor sent.
 * @param {string} id
 * @param {boolean} shown
 */
function offer(id, shown) {
  const group = find(id, HTMLFieldSetElement);
  group.hidden = group.disabled = !shown;
}

function showFields() {
  const length = setting("match.length").valueAsNumber;
  const cube = setting("match.cube").checked;
  const nearlyWon = scores.filter((score) => score.valueAsNumber === length - 1);
  offer("clock-times", setting("clock.enabled").checked);
  offer("begun", length > 1);
  offer("crawford-over", cube && nearlyWon.length === 1);
  offer("rules", director);
  offer("dice-rules", setting("match.dice").value === "real");
  offer("button-rules", setting("match.dice").value !== "real");
  offer("match-rules", cube && length !== 0);
  offer("money-rules", cube && length === 0);
  for (const [player, score] of scores.entries()) {
    score.max = String(length - 1);
    score.dataset.problem = `A score is a whole number from 0 to ${length - 1}.`;
    part(`${score.id}-name`).textContent = setting(`players.${"ab"[player]}`).value || "AB"[player];
  }
}

/** @param {string[]} names */
function offerNames(names) {
  for (const seat of "ab") {
    const field = setting(`players.${seat}`);
    const choose = (/** @type {string} */ name) => {
      field.value = name;
      field.dispatchEvent(new Event("input", { bubbles: true }));
    };
    field.onfocus = () => field.select();
    part(`recent-${seat}`).replaceChildren(
      ...names.map((name) => button(name, () => choose(name))),
    );
  }
}

function showAvailability() {
  const inUse = state !== null && !state.free && !yours;
  part("in-use").hidden = !inUse || director;
  part("will-end").hidden = !inUse || !director;
  form.hidden = inUse && !director;
}

async function start() {
  const loss = ["This ends the match that is at the table."];
  if (director && !state?.free && !(await ask("Start a new match?", loss, "End it"))) return;
  /** @type {Record<string, Record<string, string | number | boolean>>} */
  const sections = { players: {}, match: {}, clock: {} };
  for (const field of settings.filter((one) => one.matches(":enabled"))) {
    const [section, key] = field.name.split(".");
    const typed = field.type === "number" ? field.valueAsNumber : field.value;
    sections[section][key] = field.type === "checkbox" ? field.checked : typed;
  }
  await api(director ? "match" : "own-match", {
    ...sections,
    score: scores.map((score) => (score.matches(":enabled") && score.valueAsNumber) || 0),
    after_crawford: part("after-crawford").matches(":enabled:checked"),
  });
  location.hash = "tab=live";
}

form.addEventListener("input", showFields);
onSend(form, start);

/** @param {boolean} unlocked */
export async function openNewMatch(unlocked) {
  director = unlocked;
  showAvailability();
  form.inert = true;
  const own = await api("own-match");
  yours = own.yours && !director;
  showAvailability();
  /** @type {UsualSettings} */
  const usual = director ? await api("settings") : own;
  form.reset();
  clearProblems(form);
  for (const field of settings) {
    const [section, key] = field.name.split(".");
    const value = usual[/** @type {keyof UsualSettings} */ (section)][key];
    if (field.type === "checkbox") field.checked = Boolean(value);
    else field.value = String(value ?? "");
  }
  offerNames(own.recent_names);
  showFields();
  form.inert = false;
}

/** @param {LiveState} now */
export function followNewMatch(now) {
  yours &&= !now.moves.length && now.match === (state ?? now).match;
  state = now;
  showAvailability();
}
