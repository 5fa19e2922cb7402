// The board, the score and the stepper.

/** @import { Cursor } from "./cursor.js" */
import { drawBoard } from "../board.js";
import { element } from "../common.js";
import { find, part } from "../dom.js";
import { drawArrows, drawNumbers } from "../markings.js";
import { playWords } from "./frames.js";

const slider = find("step", HTMLInputElement);

/**
 * The position before the step, with its play or else the best one.
 * @param {Cursor} cursor
 * @param {number[][]} [best]
 */
export function showBoard({ frame }, best) {
  const { board, step, cube, game } = frame;
  const player = step?.player ?? 0;
  const options = {
    light: game.light,
    dice: step?.dice,
    player,
    cube: game.crawford ? null : cube,
  };
  const svg = drawBoard(part("board"), board, options);
  drawNumbers(svg, player);
  if (step?.before)
    drawArrows(svg, step.before[player], player, best ?? step.arrows, best ? "best" : "played");
}

/** @param {Cursor} cursor */
function showPlayers({ frame, match }) {
  const { game, step, score, cube } = frame;
  const cards = match.names.map((name, player) =>
    element(
      "div",
      step?.player === player ? "player active" : "player",
      element("span", player === game.light ? "chip light" : "chip dark"),
      element("span", "name", name),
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
    ...cards,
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
  showBoard(cursor);
}

/** @param {Cursor} cursor */
export function startReplay(cursor) {
  cursor.addEventListener("step", () => show(cursor));
  slider.oninput = () => cursor.go(slider.valueAsNumber);
  part("back").onclick = () => cursor.go(cursor.place - 1);
  part("forward").onclick = () => cursor.go(cursor.place + 1);
}
