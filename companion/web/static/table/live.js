// The table as it stands, for the Live tab, the TV and a stream.

/** @import { LiveState } from "api/table" */
import { drawBoard, drawDice } from "../common/board.js";
import { element, part } from "../common/dom.js";
import { drawArrows, drawBothNumbers, drawLastMove } from "../common/markings.js";
import { moveParts, sentence } from "../common/words.js";

let drawn = "";

/** @param {number} seconds */
const minutes = (seconds) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;

/** @param {number[]} checkers */
const pips = (checkers) => checkers.reduce((sum, count, point) => sum + count * point, 0);

/**
 * @param {LiveState} state
 * @param {number} player
 * @param {boolean} forSpectators Players may not be given the pip counts.
 */
export function playerCard(
  { clock, names, score, light, waiting_for, board },
  player,
  forSpectators,
) {
  const running = clock?.running === player;
  const delay = running && clock.delay ? ` +${clock.delay}` : "";
  const time = clock && element("span", "time", minutes(clock.reserves[player]) + delay);
  const count = forSpectators && board && element("span", "pips", `${pips(board[player])} pips`);
  return element(
    "div",
    running || waiting_for === player ? "player active" : "player",
    element("span", player === light ? "chip light" : "chip dark"),
    element("span", "name", names[player], (time || count) && element("small", "", time, count)),
    element("strong", "", score[player]),
  );
}

/** @param {LiveState} state */
export function termsWords({ length, game, has_cube, crawford }) {
  const cube = has_cube ? crawford && "Crawford" : "no cube";
  return [length ? `Match to ${length}` : "Money play", `game ${game}`, cube].filter(Boolean);
}

/**
 * @param {LiveState} state
 * @param {boolean} forSpectators
 */
export function showPlayers(state, forSpectators) {
  const terms = element(
    "p",
    "hint",
    [...termsWords(state), ...(state.camera ? [] : ["no camera"])].join(" · "),
  );
  const cards = [0, 1].map((player) => playerCard(state, player, forSpectators));
  part("players").replaceChildren(...cards, terms);
}

/**
 * It is left alone while only a clock ticks, so that checkers finish gliding.
 * @param {LiveState} state
 */
export function showBoard({
  board,
  light,
  player,
  dice,
  cube,
  has_cube,
  flag,
  last_move,
  opening,
}) {
  const options = { light, player, dice, cube: has_cube ? cube : null, marked: flag?.points };
  const wanted = JSON.stringify([board, options, flag?.arrows, last_move, opening]);
  if (wanted === drawn) return;
  drawn = wanted;
  const svg = drawBoard(part("board"), board, { ...options, glide: true });
  drawBothNumbers(svg, player);
  for (const [side, face] of (opening ?? []).entries())
    if (face) drawDice(svg, [face], side, light);
  if (board && flag) drawArrows(svg, board[player], player, flag.arrows, "illegal");
  else if (board && last_move) drawLastMove(svg, board, last_move.player, last_move);
}

/**
 * A headline, what follows it, and the kind of news that it is.
 * @param {LiveState} state
 */
export function news({ flag, names, player, dice, message, result, next, match }) {
  if (flag && message?.alarm) {
    const played = flag.play === "no move" ? "did not move" : `played ${flag.play}`;
    const move = `${names[player]} rolled ${dice?.join("-")}${flag.play ? ` and ${played}` : ""}.`;
    return [`Illegal: ${sentence(flag.reason)}`, `${move} ${next.text}`, "alarm"];
  }
  if (message && (message.alarm || !match)) return [message.title, message.text, "alarm"];
  return result ? [result, next.text, "result"] : [next.text, "", ""];
}

/** @param {LiveState} state */
export function showNews(state) {
  const [headline, rest, kind] = news(state);
  const message = part("message");
  if (message.textContent === `${headline} ${rest}`) return; // or it would be read out every second
  message.replaceChildren(element("strong", "", `${headline} `), element("span", "", rest));
  message.className = `message ${kind}`;
}

/**
 * @param {LiveState} state
 * @param {boolean} forSpectators
 */
export function showLive(state, forSpectators) {
  showPlayers(state, forSpectators);
  showBoard(state);
  showNews(state);
  part("moves").replaceChildren(
    ...state.moves.map((move) => element("li", "", ...moveParts(move, state.names))).reverse(),
  );
}
