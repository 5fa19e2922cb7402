// The guided first start: one thing to check at a time, and at the end the one thing to change.

/** @import { Finding, FirstStartView, TrialBody } from "api/table" */
import { api } from "../common/api.js";
import { button, element, find, hint, part } from "../common/dom.js";
import { Refusal } from "../common/refusals.js";
import { sentence } from "../common/words.js";

/**
 * A step with `answers` is judged by the person, and the first of them passes it.
 * @typedef {object} Step
 * @property {string} title
 * @property {string} task
 * @property {(view: FirstStartView) => Finding} finding
 * @property {boolean} [picture]
 * @property {TrialBody["signal"]} [signal]
 * @property {[string, string]} [answers]
 * @property {(view: FirstStartView) => string} [cure] If the answer is no.
 * @property {(view: FirstStartView) => unknown[]} [extras]
 * @property {string} [optional] The words of a button that leaves it out.
 */

const EVERY = 700; // milliseconds
const THROWS = 3;
const BUTTONS = {
  play_a: "PLAY A",
  cube_a: "CUBE A",
  pause: "PAUSE",
  play_b: "PLAY B",
  cube_b: "CUBE B",
};
const picture = find("guide-picture", HTMLImageElement);
/** @type {FirstStartView | null} */
let view = null;
/** What is to be changed, by each step's title. @type {Map<string, string>} */
const problems = new Map();
let [at, timer, drawn] = [0, 0, ""];
let checkingAgain = false;
let throwsFrom = 0; // the number of the last throw before those that count

/** @param {FirstStartView} now */
const newThrows = (now) => now.throws.filter(({ number }) => number > throwsFrom);

/** @param {FirstStartView} now */
function buttonsFinding({ pressed, pins }) {
  const missing = Object.entries(BUTTONS).find(([name]) => !pressed.includes(name));
  if (!missing) return { good: true, text: "all five buttons work" };
  const [name, label] = missing;
  return {
    good: null,
    text: `${label} has not been heard. It goes between GPIO ${pins?.[name]} and ground`,
  };
}

/** @param {FirstStartView} now */
function throwsFinding(now) {
  const thrown = newThrows(now);
  const read = thrown.slice(-THROWS).filter(({ faces, flat }) => flat && faces.every(Boolean));
  if (read.length === THROWS) return { good: true, text: "if those were the rolls, go on" };
  const cure = "the dice were not read: give them more light, or use larger ones with plain pips";
  const failed = read.length < thrown.slice(-THROWS).length;
  return {
    good: failed ? false : null,
    text: failed ? cure : `${THROWS} throws have not been seen yet`,
  };
}

/**
 * @param {string} title
 * @param {NonNullable<TrialBody["signal"]>} signal
 * @param {string} task
 * @param {string} wiring
 * @returns {Step}
 */
const signalStep = (title, signal, task, wiring) => ({
  title,
  signal,
  task,
  answers: ["Yes", "No"],
  finding: () => ({ good: null, text: "" }),
  cure: ({ pins }) => `${title}: ${wiring} GPIO ${pins?.[signal]}`,
  optional: "I have none",
});

/** @type {Step[]} */
const CAMERA_STEPS = [
  {
    title: "The board",
    task: "Set up the start position under the camera, and take your hands away.",
    picture: true,
    finding: ({ board }) => board,
  },
  {
    title: "Sharpness",
    task: "Real dice must be large and sharp enough in the picture.",
    picture: true,
    finding: ({ dice }) => dice,
    extras: () => [button("Focus again", () => api("focus", {}))],
    optional: "We use button dice",
  },
  {
    title: "The light",
    task: "Light the room as it will be for play.",
    picture: true,
    finding: ({ light }) => light,
  },
];
/** @type {Step[]} */
const WIRING_STEPS = [
  {
    title: "The buttons",
    task: "Press each of the box's five buttons. The display names each one too.",
    finding: buttonsFinding,
    extras: ({ pressed }) =>
      Object.entries(BUTTONS).map(([name, label]) =>
        element("span", pressed.includes(name) ? "tag heard" : "tag", label),
      ),
  },
  signalStep(
    "Light A",
    "light_a",
    "Is A's light on, and only that one?",
    "its long leg goes through the resistor to",
  ),
  signalStep(
    "Light B",
    "light_b",
    "Is B's light on, and only that one?",
    "its long leg goes through the resistor to",
  ),
  signalStep(
    "The buzzer",
    "buzzer",
    "Did it sound three times?",
    "it must be an active one, switched by",
  ),
];
/** @type {Step} */
const THROWS_STEP = {
  title: "A few throws",
  task: `Throw two dice onto the board ${THROWS} times, and pick them up after each is shown.`,
  picture: true,
  finding: throwsFinding,
  extras: (now) => [
    ...newThrows(now)
      .slice(-THROWS)
      .map(({ faces, flat }) =>
        element("span", "tag heard", flat ? faces.map((face) => face || "?").join("-") : "cocked"),
      ),
    newThrows(now).length > 0 && button("One was misread", () => leave(MISREAD)),
  ],
  optional: "We use button dice",
};
const MISREAD =
  "a die was misread: move the lamp so that it does not shine in the dice, or use plainer ones";

const steps = () => [...CAMERA_STEPS, ...(view?.pins ? WIRING_STEPS : []), THROWS_STEP];

/** @param {number} index */
function goTo(index) {
  at = index;
  throwsFrom = view?.throws.slice(-1).pop()?.number ?? 0;
  draw();
  return watch();
}

/** @param {string | null} problem */
function leave(problem) {
  const { title } = steps()[at];
  if (problem) problems.set(title, problem);
  else problems.delete(title);
  return goTo(checkingAgain ? steps().length : at + 1);
}

/**
 * @param {Step} step
 * @param {FirstStartView} now
 */
function ways(step, now) {
  const { good, text } = step.finding(now);
  const onward = step.answers
    ? [
        button(step.answers[0], () => leave(null), "primary"),
        button(step.answers[1], () => leave(step.cure?.(now) ?? text)),
      ]
    : [
        button(
          good ? "Next" : "Leave it for now",
          () => leave(good ? null : text),
          good ? "primary" : "",
        ),
      ];
  const without = step.optional && !good && button(step.optional, () => leave(null));
  return [...onward, without, at > 0 && button("Back", () => goTo(at - 1), "quiet")];
}

/** @param {FirstStartView} now */
function ending(now) {
  const first = steps().findIndex(({ title }) => problems.has(title));
  const play = button("Play", () => location.assign("#tab=new-match"), first < 0 ? "primary" : "");
  if (first < 0) {
    const task = now.throws.length ? "Pick the dice up, and play." : "";
    return {
      title: "Ready",
      task,
      said: { good: true, text: "the box is ready" },
      buttons: [play],
    };
  }
  const said = { good: false, text: problems.get(steps()[first].title) ?? "" };
  const checkAgain = () => {
    checkingAgain = true;
    return goTo(first);
  };
  const again = button("Check it again", checkAgain, "primary");
  return { title: "One thing to change", task: "", said, buttons: [again, play] };
}

function draw() {
  if (!view) return;
  const step = steps()[at];
  const { title, task, said, buttons } = step
    ? { ...step, said: step.finding(view), buttons: ways(step, view) }
    : ending(view);
  const extras = element("div", "row", ...(step?.extras?.(view) ?? []));
  const wanted = JSON.stringify([at, said, extras.innerHTML]);
  picture.hidden = !step?.picture || !picture.naturalWidth;
  if (wanted === drawn) return; // or a button would be taken from under a finger
  drawn = wanted;
  part("guide-place").textContent = step
    ? `First start: step ${at + 1} of ${steps().length}`
    : "First start";
  part("guide-title").textContent = title;
  part("guide-task").replaceChildren(task && hint(task));
  const finding = part("guide-finding");
  finding.textContent = said.text && sentence(said.text);
  finding.dataset.good = String(said.good);
  part("guide-extras").replaceChildren(extras);
  part("guide-ways").replaceChildren(...element("div", "", ...buttons).childNodes);
}

/** The table waits for as long as this goes on asking. */
async function watch() {
  clearTimeout(timer);
  if (part("first-start").hidden || document.hidden) return;
  if (view && at === steps().length) return letGo();
  try {
    view = await api("first-start", { signal: steps()[at]?.signal ?? null });
    if (steps()[at]?.picture && picture.complete) picture.src = `api/camera.jpg?at=${Date.now()}`;
    draw();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    Object.assign(part("guide-finding"), { textContent: error.message }).dataset.good = "false";
    drawn = "";
  }
  clearTimeout(timer);
  timer = setTimeout(watch, EVERY);
}

function letGo() {
  api("first-start/end", {}).catch(() => {}); // it ends by itself too
}

picture.onload = draw;
document.addEventListener("visibilitychange", watch);

export function openFirstStart() {
  problems.clear();
  checkingAgain = false;
  return goTo(0);
}

export function closeFirstStart() {
  if (!view) return;
  view = null;
  letGo();
}
