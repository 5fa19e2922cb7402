// The table of a decision's candidates, with their equities and chances.

/** @import { Candidate, Judgement } from "api/table" */
import { button, element } from "../common/dom.js";
import { capital, signed } from "../common/words.js";
import { isCube } from "./study.js";

/** @param {number[]} chances */
const shares = (chances) => chances.map((chance) => (100 * chance).toFixed(1));

/**
 * A win, a gammon and a backgammon, for the player on roll and for the other.
 * @param {Candidate} candidate
 * @param {string[]} names The player on roll first.
 */
function chanceLines({ chances: [win, gammon, backgammon, ...losses] }, names) {
  return [
    [win, gammon, backgammon],
    [1 - win, ...losses],
  ].map((own, side) => {
    const cells = shares(own).map((share) => element("span", "share", share));
    return element("span", "chances", element("span", "play", names[side]), ...cells);
  });
}

/** @param {Candidate} candidate */
const depthWords = ({ plies }) => (plies === null ? "Rollout or book" : `${plies}-ply`);

/**
 * @param {Judgement} decision
 * @param {string[]} names The player on roll first.
 * @param {Candidate | undefined} shown That play is on the board, and has both sides' chances.
 * @param {(candidate: Candidate) => unknown} choose
 */
export function candidateTable(decision, names, shown, choose) {
  const { candidates = [] } = decision;
  const cube = isCube(decision);
  const rows = candidates.map((candidate) => {
    const { play, equity, loss, chances, played } = candidate;
    const best = loss === 0 && (cube || candidate === candidates[0]);
    const rough = candidate.plies !== candidates[0].plies && candidate.plies !== null;
    const notes = [
      played && element("i", "", "played"),
      rough && element("small", "", `${candidate.plies}-ply`),
    ];
    const line = element(
      "span",
      "line",
      element("span", "play", cube ? capital(play) : play, ...notes),
      element("span", "equity", signed(equity)),
      element("span", "lost", best ? "best" : loss !== null && signed(-loss || 0)),
      ...shares(cube ? [] : chances.slice(0, 3)).map((share) => element("span", "share", share)),
    );
    const more = candidate === shown && chanceLines(candidate, names)[1];
    const made = cube ? element("div", "", line) : button([line, more], () => choose(candidate));
    made.ariaCurrent = String(candidate === shown);
    return element("li", best ? "best" : "", made);
  });
  const heads = ["Win", "Gam", "BG"].map((word) => element("span", "share", word));
  const head = element(
    "li",
    "line heading",
    element("span", "play", candidates[0] && depthWords(candidates[0])),
    !cube && element("span", "equity", "Equity"),
    !cube && element("span", "lost", "Loss"),
    ...heads,
  );
  const chances = cube && candidates[0] ? chanceLines(candidates[0], names) : [];
  const below = chances.length ? [head, element("li", "", ...chances)] : [];
  return element("ol", "candidates", ...(cube ? [...rows, ...below] : [head, ...rows]));
}
