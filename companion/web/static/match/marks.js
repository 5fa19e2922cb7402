// Small things by which the lists tell a decision.

/** @import { Judgement } from "api/table" */
/** @import { Cursor } from "./cursor.js" */
import { element } from "../common/dom.js";
import { capital, signed } from "../common/words.js";

/** @param {Judgement} mistake */
export const mistakeWords = ({ kind, dice, played }) =>
  kind === "play" ? `${[...dice].join("-")}: ${played}` : capital(kind.replace("-", " "));

/** @param {Judgement} mistake */
export const lossMark = ({ mark, loss }, named = true) =>
  element("span", `mark ${mark ?? ""}`, named && mark && `${mark} `, signed(-loss));

/**
 * The colour of a player's checkers in a game, which is from 1.
 * @param {Cursor} cursor
 * @param {number} game
 * @param {number} player
 */
export function chip({ match }, game, player) {
  const made = element("span", player === match.games[game - 1].light ? "chip light" : "chip");
  made.setAttribute("role", "img");
  made.title = match.names[player];
  return made;
}
