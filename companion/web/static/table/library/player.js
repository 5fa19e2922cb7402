// A player's PR over time.

/** @import { PlayerRecord } from "api/table" */
import { api, element } from "../common.js";
import { button, part } from "../dom.js";
import { drawPerformance } from "../graph.js";
import { dateWords, matchPage, plural } from "./words.js";

const ASK_EVERY = 1500;
let asked = 0;

export function hidePlayer() {
  asked++;
  part("player").hidden = true;
}

/**
 * Once asked to, it has the matches analysed a few at a time until none is left.
 * @param {string} name
 * @param {() => unknown} analysed
 */
export async function showPlayer(name, analysed, analysing = false) {
  const [mine, path] = [++asked, `library/player?name=${encodeURIComponent(name)}`];
  /** @type {PlayerRecord} */
  const { available, pr, matches, waiting, unanalysed } = await api(path);
  if (mine !== asked) return;
  const analyse = () => api(path, {}).then(() => showPlayer(name, analysed, true));
  const days = matches.flatMap(({ played }) => (played ? [dateWords(played)] : []));
  const span = [...new Set([days[0], days.at(-1)])].filter(Boolean).join(" to ");
  const hint = (/** @type {string} */ text) => element("p", "hint", text);
  const lines = [
    element("h2", "", pr === null ? name : `${name}: PR ${pr.toFixed(1)}`),
    pr !== null && drawPerformance(matches.map(({ id, pr }) => ({ pr, page: matchPage(id) }))),
    pr !== null &&
      hint(`${plural(matches.length, "match", "matches")}${span && `, ${span}`}. Lower is better.`),
    waiting > 0 && hint(`Analysing: ${waiting + unanalysed} to go.`),
    !waiting &&
      unanalysed > 0 &&
      available &&
      button(analyse, `Analyse ${plural(unanalysed, "match", "matches")}`),
    unanalysed > 0 && !available && hint("A PR needs GNU Backgammon, from gnu.org/software/gnubg."),
  ];
  part("player").replaceChildren(...lines.filter((line) => line !== false));
  part("player").hidden = false;
  if (waiting) setTimeout(() => mine === asked && showPlayer(name, analysed, true), ASK_EVERY);
  else if (analysing) await (unanalysed ? analyse() : analysed());
}
