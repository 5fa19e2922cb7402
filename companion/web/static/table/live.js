// The table as it stands, for the Live tab and the TV.

/** @import { LiveState } from "api/table" */
import { drawBoard } from "../common/board.js";
import { element, part } from "../common/dom.js";
import { drawArrows, drawNumbers } from "../common/markings.js";
import { moveParts, sentence } from "../common/words.js";

/** @param {number} seconds */
const minutes = (seconds) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;

/**
 * @param {LiveState} state
 * @param {number} player
 */
function playerCard({ clock, names, score, light, waiting_for }, player) {
  const running = clock?.running === player;
  const delay = running && clock.delay ? ` +${clock.delay}` : "";
  const time = clock && element("small", "", minutes(clock.reserves[player]) + delay);
  return element(
    "div",
    running || waiting_for === player ? "player active" : "player",
    element("span", player === light ? "chip light" : "chip dark"),
    element("span", "name", names[player], time),
    element("strong", "", score[player]),
  );
}

/** @param {LiveState} state */
function showPlayers(state) {
  const notes = [
    state.length ? `Match to ${state.length}` : "Money play",
    `game ${state.game}`,
    state.has_cube ? state.crawford && "Crawford" : "no cube",
    !state.camera && "no camera",
  ];
  const terms = element("p", "hint", notes.filter(Boolean).join(" · "));
  part("players").replaceChildren(playerCard(state, 0), playerCard(state, 1), terms);
}

/** @param {LiveState} state */
function showBoard({ board, light, player, dice, cube, has_cube, flag }) {
  const options = { light, player, dice, cube: has_cube ? cube : null, marked: flag?.points };
  const svg = drawBoard(part("board"), board, options);
  drawNumbers(svg, player);
  if (board && flag) drawArrows(svg, board[player], player, flag.arrows, "illegal");
}

/**
 * Why the flagged move is illegal, and what it was.
 * @param {LiveState} state
 */
function flagWords({ flag, names, player, dice }) {
  if (!flag) return null;
  const rolled = `${names[player]} rolled ${dice?.join("-")}`;
  const move = flag.play ? `${rolled} and played ${flag.play}.` : `${rolled}.`;
  return { title: `Illegal: ${sentence(flag.reason)}`, text: move };
}

/** @param {LiveState} state */
export function showLive(state) {
  const { names, message, moves } = state;
  const words = (message?.alarm && flagWords(state)) || message;
  showPlayers(state);
  showBoard(state);
  part("message").replaceChildren(
    element("strong", "", words?.title),
    element("span", "", words?.text),
  );
  part("message").classList.toggle("alarm", Boolean(message?.alarm));
  part("moves").replaceChildren(
    ...moves.map((move) => element("li", "", ...moveParts(move, names))).reverse(),
  );
}
