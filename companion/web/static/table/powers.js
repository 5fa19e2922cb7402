// What the director can set directly: the position, a roll of real dice, and a clock.

/** @import { LiveState } from "api/table" */
/** @import { Sides } from "../common/board.js" */
import { api } from "../common/api.js";
import { START } from "../common/board.js";
import { find, part } from "../common/dom.js";
import { onSend } from "../common/forms.js";
import { drawNumbers } from "../common/markings.js";
import { drawMovable } from "../common/movable.js";
import { Refusal, say } from "../common/refusals.js";

const reserve = find("reserve", HTMLInputElement);
const faces = ["first-die", "second-die"].map((id) => find(id, HTMLInputElement));
/** @type {LiveState | null} */
let state = null;
let [position, edited] = [START, false];

/**
 * @param {Sides} board
 * @param {boolean} byHand
 */
function edit(board, byHand, note = "") {
  [position, edited] = [board, byHand];
  const options = { light: state?.light, player: state?.player };
  const svg = drawMovable(part("editor"), board, options, (moved) => edit(moved, true));
  drawNumbers(svg, state?.player ?? 0);
  part("editor-note").textContent = note;
}

/** @param {string} [note] */
const startAgain = (note) => edit(state?.board ?? START, false, note);

/**
 * @param {string} what
 * @param {() => Promise<unknown>} send
 */
function sets(what, send) {
  onSend(find(`${what}-form`, HTMLFormElement), async () => {
    await send();
    say(`The ${what} is set.`);
    dispatchEvent(new Event("directed"));
  });
}

sets("position", () => {
  edited = false; // the change that follows is this one, and no news
  return api("position", { board: position });
});
sets("roll", () => api("roll", { dice: faces.map((face) => face.valueAsNumber) }));
sets("clock", () => {
  const [minutes, seconds = 0] = reserve.value.split(":").map(Number);
  const player = find("whose-clock", HTMLSelectElement).selectedIndex;
  return api("clock", { player, reserve: minutes * 60 + seconds });
});
part("position").ontoggle = () => startAgain();
part("from-record").onclick = () => startAgain();
part("from-camera").onclick = async () => {
  const { board } = await api("camera");
  if (!board) throw new Refusal("the camera cannot read the board just now");
  edit(board, true);
};

/**
 * The editor follows the table, so that a position is never set from an old one.
 * @param {LiveState} now
 */
export function showPowers(now, opening = false) {
  const moved = `${now.board}${now.light}` !== `${state?.board}${state?.light}`;
  state = now;
  part("roll").hidden = !now.real_dice;
  part("clock").hidden = !now.clock;
  part("editor-turn").textContent = now.names[now.player];
  if (opening) startAgain();
  else if (moved) startAgain(edited ? "Play has gone on, so this starts again from there." : "");
}
