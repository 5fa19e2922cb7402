// The board, the score and the stepper.

/** @import { Cursor } from "./cursor.js" */
import { drawBoard, view } from "../common/board.js";
import { element, find, part } from "../common/dom.js";
import { drawArrows, drawNumbers } from "../common/markings.js";
import { afterSteps } from "../common/movable.js";
import { signed } from "../common/words.js";
import { playWords } from "./frames.js";
import { study } from "./study.js";

const [LUCKY, VERY_LUCKY] = [0.3, 0.6]; // as GNU Backgammon has them
const slider = find("step", HTMLInputElement);

/**
 * The position before the step, with its play or else another.
 * @param {Cursor} cursor
 * @param {{ steps: number[][], best: boolean, playedOut: boolean }} [other]
 */
export function showBoard({ frame }, other) {
  const { board, step, cube, game } = frame;
  const player = step?.player ?? 0;
  const shown = board && other?.playedOut ? afterSteps(board, player, other.steps) : board;
  const options = {
    light: game.light,
    dice: step?.dice,
    player,
    cube: game.crawford ? null : cube,
  };
  const svg = drawBoard(part("board"), shown, { ...options, glide: true });
  drawNumbers(svg, player);
  if (!step?.before || other?.playedOut) return;
  const kind = other?.best ? "best" : "played";
  drawArrows(svg, step.before[player], player, other?.steps ?? step.arrows, kind);
}

/** @param {number[]} checkers */
const pipsOf = (checkers) => checkers.reduce((sum, count, point) => sum + count * point, 0);

/** @param {Cursor} cursor */
function showLuck({ frame }) {
  const luck = study.luckAt(frame);
  const size = Math.abs(luck ?? 0);
  const word =
    size > LUCKY && `${size > VERY_LUCKY ? "very " : ""}${Number(luck) < 0 ? "un" : ""}lucky`;
  part("luck").textContent = luck === undefined ? "" : `${word || "luck"} ${signed(luck)}`;
}

/** @param {Cursor} cursor */
function showPlayers({ frame, match }) {
  const { game, step, score, cube, board } = frame;
  const cards = match.names.map((name, player) =>
    element(
      "div",
      step?.player === player ? "player active" : "player",
      element("span", player === game.light ? "chip light" : "chip dark"),
      element("span", "name", name, board && element("small", "", `${pipsOf(board[player])} pips`)),
      element("strong", "", score[player]),
    ),
  );
  const notes = [
    match.length ? `Match to ${match.length}` : "Money play",
    `game ${frame.number}`,
    step && `turn ${frame.turn}`,
    game.crawford ? "Crawford" : cube.value > 1 && `cube ${cube.value}`,
  ];
  part("players").replaceChildren(
    ...(view.flipped ? cards.reverse() : cards),
    element("p", "hint", notes.filter(Boolean).join(" · ")),
  );
}

/** @param {Cursor} cursor */
function show(cursor) {
  const { step, words } = cursor.frame;
  const doubt = ["unverified", "inferred"].find((standing) => standing === step?.standing);
  const note = step?.reason ? `illegal: ${step.reason}` : doubt;
  const undone = step?.taken_back.map(
    (move) => `${cursor.match.names[move.player]} ${playWords(move)}`,
  );
  slider.max = String(cursor.frames.length - 1);
  slider.valueAsNumber = cursor.place;
  part("caption").textContent = note ? `${words} (${note})` : words;
  part("taken-back").textContent = undone?.length
    ? `Rewound to here. Taken back: ${undone.join("; ")}`
    : "";
  showPlayers(cursor);
  showLuck(cursor);
  showBoard(cursor);
}

/** @param {Cursor} cursor */
export function startReplay(cursor) {
  cursor.addEventListener("step", () => show(cursor));
  study.addEventListener("change", () => showLuck(cursor));
  slider.oninput = () => cursor.go(slider.valueAsNumber);
  part("back").onclick = () => cursor.go(cursor.place - 1);
  part("forward").onclick = () => cursor.go(cursor.place + 1);
}
