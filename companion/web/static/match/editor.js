// The form for a correction that is not among the alternatives.

/** @import { CorrectionBody } from "api/table" */
/** @import { Cursor } from "./cursor.js" */
/** @import { Frame } from "./frames.js" */
import { START } from "../common/board.js";
import { find, part } from "../common/dom.js";
import { onSend } from "../common/forms.js";
import { drawNumbers } from "../common/markings.js";
import { drawMovable, withHits } from "../common/movable.js";

const form = find("editor", HTMLFormElement);
const [action, player, answer] = ["action", "player", "answer"].map((id) =>
  find(id, HTMLSelectElement),
);
const [dice, play, points] = ["dice", "play", "points"].map((id) => find(id, HTMLInputElement));
const ACTIONS = {
  turn: "Change turn",
  double: "Change double",
  result: "Change result",
  "insert-turn": "Insert a turn",
  "insert-double": "Insert a double",
  remove: "Take this out",
  split: "Begin a new game here",
  join: "Join this game and the next",
  "add-game-before": "Add a game before this one",
  "add-game-after": "Add a game after this one",
};
const OF_A_STEP = ["turn", "double", "result"];

/**
 * The board after the play, once a checker has been moved.
 * @type {number[][] | null}
 */
let moved = null;

/** @param {Frame} frame */
function showBoard(frame) {
  const { game, index, step } = frame;
  const earlier = index ? game.steps[index - 1].board : START;
  const board = moved ?? earlier ?? step?.before ?? step?.board ?? START;
  const svg = drawMovable(part("edit-board"), board, { light: game.light }, (after) => {
    moved = withHits(after, player.selectedIndex);
    play.value = "";
    play.placeholder = "as on the board";
    showBoard(frame);
  });
  drawNumbers(svg, player.selectedIndex);
}

/** @param {Frame} frame */
function startAgain(frame) {
  const { step } = frame;
  const known = action.value === "turn" && step?.arrows.length;
  moved = null;
  play.value = play.defaultValue = known ? step.text : "";
  play.placeholder = "no move";
  showBoard(frame);
}

/**
 * Who doubled, and the answer, in the run of cube actions that this step is part of.
 * @param {Frame} frame
 */
function doubleAt({ game, index }) {
  const start = game.steps.map(({ kind }) => kind).lastIndexOf("double", index);
  const reply = game.steps[start + 1]?.kind;
  return {
    player: game.steps[start]?.player,
    answer: reply === "pass" || reply === "beaver" || reply === "take" ? reply : undefined,
  };
}

/** @param {Frame} frame */
function showFields(frame) {
  const { step, game, index } = frame;
  const kind = action.value.replace("insert-", "");
  const previous = game.steps
    .slice(0, index)
    .filter((earlier) => earlier.kind === "turn")
    .pop();
  const due = previous ? 1 - previous.player : 1 - (step?.player ?? 1);
  const own = action.value === "turn" ? step : undefined;
  const double = action.value === "double" ? doubleAt(frame) : undefined;
  const acting = own?.player ?? double?.player ?? due;
  player.selectedIndex = kind === "result" ? (game.result?.winner ?? 0) : acting;
  answer.value = double?.answer ?? "take";
  dice.value = own?.dice?.join("") ?? "";
  points.valueAsNumber = game.result?.points ?? frame.cube.value;
  part("player-field").hidden = !OF_A_STEP.includes(kind);
  part("turn-fields").hidden = dice.disabled = kind !== "turn";
  part("answer-field").hidden = kind !== "double";
  part("points-field").hidden = points.disabled = kind !== "result";
  startAgain(frame);
}

/**
 * @param {Frame} frame
 * @returns {CorrectionBody["correction"]}
 */
function entered(frame) {
  const where = { game: frame.number, step: frame.index };
  const who = player.selectedIndex ? 1 : 0;
  const chosen = /** @type {keyof typeof ACTIONS} */ (action.value);
  if (chosen === "result")
    return { ...where, action: chosen, winner: who, points: points.valueAsNumber };
  if (chosen === "double" || chosen === "insert-double") {
    const reply = /** @type {"take" | "pass" | "beaver"} */ (answer.value);
    return { ...where, action: chosen, player: who, answer: reply };
  }
  if (chosen !== "turn" && chosen !== "insert-turn") return { ...where, action: chosen };
  const [first, second] = dice.value.replace(/\D/, "");
  // Notation cannot tell every illegal play, so one that was not touched is left as it is.
  const same = chosen === "turn" && who === frame.step?.player && play.value === play.defaultValue;
  const how = moved
    ? { board: /** @type {[number[], number[]]} */ (moved) }
    : same
      ? {}
      : { play: play.value };
  return { ...where, action: chosen, player: who, dice: [Number(first), Number(second)], ...how };
}

export function closeEditor() {
  form.hidden = true;
}

/**
 * @param {Cursor} cursor
 * @param {boolean} missing Whether a turn seems to be missing before this step.
 * @param {(correction: CorrectionBody["correction"]) => unknown} save
 */
export function openEditor({ frame, match }, missing, save) {
  const kind = frame.step?.kind ?? "result";
  const own = kind === "position" ? null : kind === "turn" || kind === "result" ? kind : "double";
  const lastGame = frame.number === match.games.length;
  const useless = [...OF_A_STEP, !(frame.step && frame.index) && "split", lastGame && "join"];
  const offered = Object.entries(ACTIONS).filter(([key]) => key === own || !useless.includes(key));
  action.replaceChildren(...offered.map(([key, text]) => new Option(text, key)));
  if (missing) action.value = "insert-turn";
  player.replaceChildren(...match.names.map((name) => new Option(name)));
  action.onchange = () => showFields(frame);
  player.onchange = () => showBoard(frame);
  play.oninput = () => {
    moved = null;
    showBoard(frame);
  };
  part("start-again").onclick = () => startAgain(frame);
  part("cancel").onclick = closeEditor;
  onSend(form, () => {
    // The form cannot tell a raccoon, so a double that was not touched is left as it is.
    const was = action.value === "double" && doubleAt(frame);
    const same = was && was.player === player.selectedIndex && was.answer === answer.value;
    return same ? closeEditor() : save(entered(frame));
  });
  showFields(frame);
  form.hidden = false;
}

/** @param {boolean} missing */
export function goToEditor(missing) {
  form.scrollIntoView();
  (missing ? dice : action).focus({ preventScroll: true });
}
