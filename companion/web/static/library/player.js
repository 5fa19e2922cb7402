// A player's PR over time, where they lose it, and their puzzles.

import { api } from "../common/api.js";
import { button, element, hint, part, row } from "../common/dom.js";
import { drawPerformance } from "../common/graph.js";
import { duePuzzles, openNextPuzzle } from "../common/puzzles.js";
/** @import { AreaShare } from "api/table" */
import { matchPage } from "../common/router.js";
import { capital, plural } from "../common/words.js";
import { dateWords } from "./words.js";

const ASK_EVERY = 1500;
let asked = 0;

export function hidePlayer() {
  asked++;
  part("player").hidden = true;
}

/** @param {AreaShare[]} areas The costliest first. */
function losses(areas) {
  const bars = areas.flatMap(({ area, pr }) => [
    element("span", "", capital(area)),
    Object.assign(element("progress", ""), { max: areas[0].pr || 1, value: pr }),
    element("span", "", pr.toFixed(1)),
  ]);
  return [element("h3", "", "Where the PR is lost"), element("div", "areas", ...bars)];
}

/**
 * Once asked to, it has the matches analysed a few at a time until none is left.
 * @param {string} name
 * @param {() => unknown} analysed
 */
export async function showPlayer(name, analysed, analysing = false) {
  const path = /** @type {const} */ (`library/player?name=${encodeURIComponent(name)}`);
  const mine = ++asked;
  const { available, pr, grade, provisional, areas, matches, waiting, unanalysed } =
    await api(path);
  const { count } = await duePuzzles(name);
  if (mine !== asked) return;
  const analyse = () => api(path, {}).then(() => showPlayer(name, analysed, true));
  const days = matches.flatMap(({ played }) => (played ? [dateWords(played)] : []));
  const span = [...new Set([days[0], days[days.length - 1]])].filter(Boolean).join(" to ");
  const rated =
    pr === null
      ? []
      : [
          drawPerformance(matches.map(({ id, pr }) => ({ pr, page: matchPage(id) }))),
          hint(
            `${plural(matches.length, "match", "matches")}${span && `, ${span}`}. Lower is better.`,
          ),
          ...losses(areas),
        ];
  const word = provisional ? "provisional" : grade;
  const card = element(
    "div",
    "",
    element("h2", "", pr === null ? name : `${name}: PR ${pr.toFixed(1)}, ${word}`),
    ...rated,
    waiting > 0 && hint(`Analysing: ${waiting + unanalysed} to go.`),
    row(
      count > 0 &&
        button(`Practise ${plural(count, "mistake")}`, () => openNextPuzzle(name), "primary"),
      !waiting &&
        unanalysed > 0 &&
        available &&
        button(`Analyse ${plural(unanalysed, "match", "matches")}`, analyse),
    ),
    unanalysed > 0 && !available && hint("A PR needs GNU Backgammon, from gnu.org/software/gnubg."),
  );
  part("player").replaceChildren(card);
  part("player").hidden = false;
  if (waiting) setTimeout(() => mine === asked && showPlayer(name, analysed, true), ASK_EVERY);
  else if (analysing) await (unanalysed ? analyse() : analysed());
}
