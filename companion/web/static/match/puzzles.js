// A mistake of the library's, set as a puzzle. Only the first attempt at it counts.

/** @import { Cursor } from "./cursor.js" */
import { api } from "../common/api.js";
import { part } from "../common/dom.js";
import { openNextPuzzle } from "../common/puzzles.js";
import { say } from "../common/refusals.js";
import { number } from "./page.js";
import { isCube, study } from "./study.js";
import { tryAgain } from "./trying.js";

/**
 * It is the decision at which the cursor stands.
 * @param {Cursor} cursor
 * @param {string} name Whose puzzle it is.
 */
export function setPuzzle(cursor, name) {
  const decision = study.decisionsAt(cursor.frame).find((one) => isCube(one) === cursor.cube);
  if (!decision) return say("This puzzle's match has been corrected, and is analysed again.");
  const puzzle = {
    match: number,
    game: decision.game,
    step: decision.step,
    cube: isCube(decision),
  };
  /** @type {Promise<unknown> | undefined} */
  let noted;
  const note = (/** @type {boolean} */ solved) => {
    noted ??= api(`library/player/puzzles?name=${encodeURIComponent(name)}`, { puzzle, solved });
    return noted;
  };
  addEventListener("tried", (event) => note(/** @type {CustomEvent} */ (event).detail));
  part("next-puzzle").hidden = false;
  part("next-puzzle").onclick = () => note(false).then(() => openNextPuzzle(name));
  tryAgain(cursor, decision);
}
