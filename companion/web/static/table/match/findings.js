// An analysis on the page: the players' figures, the graph, and the mistakes on the board.

/** @import { Analysis, Mistake, Performance } from "api/table" */
/** @import { Cursor } from "./cursor.js" */
import { element } from "../common.js";
import { button, part } from "../dom.js";
import { drawGraph } from "../graph.js";
import { showBoard } from "./replay.js";

/**
 * @param {number} value
 * @param {number} digits
 */
const signed = (value, digits) => `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(digits)}`;

/** @param {Mistake} mistake */
function what({ kind, dice, played }) {
  const cube = kind.replace("-", " ");
  return kind === "play"
    ? `${[...dice].join("-")}: ${played}`
    : cube[0].toUpperCase() + cube.slice(1);
}

/** @param {Mistake} mistake */
const lossMark = ({ mark, loss }) =>
  element("span", `mark ${mark ?? ""}`, `${mark ?? ""} ${signed(-loss, 3)}`);

/**
 * @param {Cursor} cursor
 * @param {Analysis} analysis
 */
export function showSummary(cursor, { players, mistakes, plies, engine, left_out: leftOut }) {
  const { names, length } = cursor.match;
  const marked = mistakes.filter((mistake) => mistake.mark);
  /**
   * @param {number} player
   * @param {(mistake: Mistake) => boolean} wanted
   */
  const count = (player, wanted) => marked.filter((m) => m.player === player && wanted(m)).length;
  /** @type {[string, (found: Performance, player: number) => string | number][]} */
  const rows = [
    ["PR", (found) => found.pr.toFixed(1)],
    ["Checker play", (found) => `${found.checker_pr.toFixed(1)} in ${found.checker_decisions}`],
    ["Cube", (found) => `${found.cube_pr.toFixed(1)} in ${found.cube_decisions}`],
    ["Luck", (found) => signed(found.luck, 3)],
    length
      ? ["Luck, in chances", (found) => `${signed(100 * found.luck_worth, 1)}%`]
      : ["Luck, in points", (found) => signed(found.luck_worth, 2)],
    ["Blunders", (_, player) => count(player, (m) => m.mark === "blunder")],
    ["Errors", (_, player) => count(player, (m) => m.mark === "error")],
    ["Doubtful", (_, player) => count(player, (m) => m.mark === "doubtful")],
  ];
  part("performance").replaceChildren(
    element("tr", "", ...["", ...names].map((name) => element("th", "", name))),
    ...rows.map(([label, value]) =>
      element(
        "tr",
        "",
        element("th", "", label),
        ...players.map((found, player) => element("td", "", value(found, player))),
      ),
    ),
  );
  const own = engine === "GNU Backgammon";
  const why = own ? "they rest on a guess that review can settle" : "they were not analysed";
  part("method").textContent = [
    leftOut ? `Turns left out, since ${why}: ${leftOut}.` : "",
    `By ${engine} at ${plies} plies${own ? "" : ", as stored in the file"}${plies ? "" : ", which is quick and rough"}.`,
    "PR is 500 times the equity lost for each decision, so lower is better.",
    own ? "It differs a little from eXtreme Gammon's, which counts decisions in its own way." : "",
  ].join(" ");
  part("mistakes").replaceChildren(
    ...marked.map((mistake) => {
      const row = button(
        () => {
          cursor.go(cursor.placeOf(mistake));
          scrollTo(0, 0);
        },
        element("span", "number", `${mistake.game}.${mistake.turn}`),
        element("span", "who short", names[mistake.player]),
        element("span", "play", what(mistake)),
        lossMark(mistake),
      );
      return element("li", "", row);
    }),
  );
}

/**
 * @param {Cursor} cursor
 * @param {Analysis} analysis
 */
export function showChances(cursor, { chances, mistakes }) {
  const { names, length } = cursor.match;
  const title = length
    ? `${names[0]}'s chance of winning the match`
    : `${names[0]}'s expected lead in points`;
  const blunders = new Set(
    mistakes.filter((m) => m.mark === "blunder").map((m) => cursor.placeOf(m)),
  );
  const points = chances.map((chance) => {
    const x = cursor.placeOf(chance);
    return { x, y: chance.value, dot: blunders.has(x) ? "blunder" : null };
  });
  const most = Math.ceil(Math.max(1, ...points.map(({ y }) => Math.abs(y))));
  const levels = length
    ? [0, 0.5, 1].map((y) => ({ y, text: `${100 * y}%` }))
    : [-most, 0, most].map((y) => ({ y, text: signed(y, 0) }));
  const uprights = cursor.frames.flatMap((frame, x) => (frame.index ? [] : [{ x, kind: "rule" }]));
  uprights.push({ x: cursor.place, kind: "cursor" });
  const width = cursor.frames.length - 1;
  part("graph-title").textContent = title;
  part("graph").replaceChildren(
    drawGraph({ title, points, width, levels, uprights, onPick: (x) => cursor.go(x) }),
  );
}

/**
 * Under the board, what this step lost and what was best.
 * @param {Cursor} cursor
 * @param {Mistake[]} mistakes
 */
export function showVerdicts(cursor, mistakes) {
  const lines = mistakes
    .filter((mistake) => cursor.isAt(mistake))
    .map((mistake) => {
      const toggle = button(() => {
        const best = toggle.ariaPressed !== "true";
        toggle.ariaPressed = String(best);
        showBoard(cursor, best ? mistake.best_steps : undefined);
      }, "Show best");
      toggle.ariaPressed = "false";
      const isPlay = mistake.kind === "play";
      const words = `${isPlay ? "" : `${what(mistake)}. `}Best: ${mistake.best}`;
      return element(
        "p",
        "verdict",
        lossMark(mistake),
        element("span", "play", words),
        isPlay && toggle,
      );
    });
  part("verdicts").replaceChildren(...lines);
}
