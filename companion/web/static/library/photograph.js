// A photograph's position, once it is told who is on roll.

/** @import { Corner, PositionView } from "api/table" */
import { api } from "../common/api.js";
import { drawBoard } from "../common/board.js";
import { find, part } from "../common/dom.js";
import { onSend } from "../common/forms.js";
import { drawNumbers } from "../common/markings.js";
import { scoreOf } from "./words.js";

const form = find("told", HTMLFormElement);
const [onRoll, home, cube] = ["on-roll", "their-home", "cube"].map((id) =>
  find(id, HTMLSelectElement),
);
const [dice, length, score, xgid, gnubgId] = [
  "their-dice",
  "their-length",
  "their-score",
  "xgid",
  "gnubg-id",
].map((id) => find(id, HTMLInputElement));

for (const value of [2, 4, 8, 16]) {
  for (const [owner, name] of ["Light", "Dark"].entries()) {
    cube.add(new Option(`${name} has it at ${value}`, `${value} ${owner}`));
  }
}
for (const field of [xgid, gnubgId]) field.onfocus = () => field.select();

/** @param {PositionView} found */
function bestWords({ dice, best_play: best }) {
  if (!dice) return "No roll was seen. Give the dice for the best play.";
  return `${dice.join("-")}: ${best ?? "the best play needs GNU Backgammon"}`;
}

const told = () => {
  const [value, owner = null] = cube.value.split(" ").map(Number);
  return {
    on_roll: Number(onRoll.value),
    length: length.valueAsNumber,
    score: scoreOf(score.value),
    home: /** @type {Corner} */ (home.value) || null,
    dice: dice.value,
    cube: value ? [value, owner] : null,
  };
};

/** @param {`library/photographs/${string}`} path */
async function ask(path) {
  part("answer").hidden = true;
  part("position").replaceChildren();
  if (!onRoll.value) return;
  const question = told();
  const found = await api(`${path}/position`, question);
  if (JSON.stringify(question) !== JSON.stringify(told())) return ask(path);
  const player = question.on_roll;
  drawNumbers(
    drawBoard(part("position"), found.board, { player, dice: found.dice, cube: found.cube }),
    player,
  );
  part("best").textContent = bestWords(found);
  const doubt = found.doubtful ? " Some checkers were not plainly seen: check the position." : "";
  part("assumed").textContent =
    `The player on roll bears off at the photograph's ${found.home.replace("-", " ")}.${doubt}`;
  [xgid.value, gnubgId.value] = [found.xgid, found.gnubg_id];
  part("answer").hidden = false;
}

/** @param {File} file */
export async function openPhotograph(file) {
  const { id } = await api(`library/photographs?name=${encodeURIComponent(file.name)}`, file);
  const path = /** @type {const} */ (`library/photographs/${id}`);
  find("seen", HTMLImageElement).src = `api/${path}/seen.jpg`;
  form.reset();
  onSend(form, () => ask(path));
  form.onchange = () => form.requestSubmit();
  await ask(path);
  part("photograph").hidden = false;
  part("photograph").scrollIntoView({ block: "nearest" });
}

part("close-photograph").onclick = () => {
  part("photograph").hidden = true;
};
