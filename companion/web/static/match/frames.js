// A match as one list of things to show: each game's steps, and then its end.

/** @import { GameReplay, Move, Replay, ReplayStep } from "api/table" */
import { START } from "../common/board.js";

/**
 * @typedef {object} Frame
 * @property {number} number The game's, from 1.
 * @property {number} index The step's, from 0.
 * @property {number} turn The number of this turn, or of the one that it comes before.
 * @property {GameReplay} game
 * @property {ReplayStep} [step] The end of a game has none.
 * @property {number[][] | null} board
 * @property {ReplayStep["cube"]} cube
 * @property {number[]} score
 * @property {string} words
 */

/** @param {Move} move */
export const playWords = (move) => `${move.dice?.join("-")}: ${move.text}`;

/** @param {ReplayStep} step */
export function stepWords(step) {
  const { offer, value } = step.cube;
  return {
    turn: playWords(step),
    position: "is to move from a position that was set",
    double: `doubles to ${offer}`,
    beaver: `beavers to ${offer}`,
    raccoon: `raccoons to ${offer}`,
    take: `takes the cube at ${value}`,
    pass: "passes",
  }[step.kind];
}

/**
 * @param {GameReplay} game
 * @param {string[]} names
 */
function endWords({ result }, names) {
  if (!result) return "The game has no result";
  const loser = names[1 - result.winner];
  const how = {
    resigned: `${loser} resigns. `,
    time: `${loser} is out of time. `,
    passed: "",
    "borne-off": "",
  }[result.ending];
  const points = `${result.points} point${result.points === 1 ? "" : "s"}`;
  return `${how}${names[result.winner]} wins ${points}${result.inferred ? " (inferred)" : ""}`;
}

/**
 * @param {Replay} match
 * @returns {Frame[]}
 */
export function framesOf({ games, names }) {
  return games.flatMap((game, place) => {
    const { steps, result } = game;
    const number = place + 1;
    /** @param {number} index */
    const at = (index) => ({
      number,
      index,
      game,
      turn: steps.slice(0, index).filter((step) => step.kind === "turn").length + 1,
    });
    const played = steps.map((step, index) => ({
      ...at(index),
      step,
      board: step.before ?? step.board,
      cube: step.cube,
      score: game.score,
      words: `${names[step.player]} ${stepWords(step)}`,
    }));
    const last = steps.slice(-1).pop();
    const end = {
      ...at(steps.length),
      board: last ? last.board : START,
      cube: last?.cube ?? { value: game.stake, owner: null, offer: null },
      score: game.score.map((had, player) => had + (player === result?.winner ? result.points : 0)),
      words: endWords(game, names),
    };
    return [...played, end];
  });
}
