// Going to the next of a player's puzzles, which is set on its match's page.

import { api } from "./api.js";
import { Refusal } from "./refusals.js";
import { hashOf, matchPage } from "./router.js";

/** @param {string} name */
export const duePuzzles = (name) => api(`library/player/puzzles?name=${encodeURIComponent(name)}`);

/** @param {string} name */
export async function openNextPuzzle(name) {
  const { next } = await duePuzzles(name);
  if (!next) throw new Refusal("no puzzle is due now. Those that were missed come back soonest");
  const { match, game, step, cube } = next;
  const place = hashOf({ tab: "moves", at: `${game}.${step}`, on: cube ? "cube" : "play" });
  // In the query, so that the page is loaded anew even for the same match.
  const query = new URLSearchParams({ puzzle: name, of: `${game}.${step}.${cube}` });
  location.assign(`${matchPage(match)}&${query}${place}`);
}
