// The players' figures, and the graph of their chances.

/** @import { Analysis, Performance } from "api/table" */
/** @import { Cursor } from "./cursor.js" */
import { button, element, part } from "../common/dom.js";
import { drawGraph } from "../common/graph.js";
import { capital, signed } from "../common/words.js";
import { REFINED } from "./analysis.js";
import { showMistake } from "./mistakes.js";
import { study } from "./study.js";

const OWN_ENGINE = "GNU Backgammon";

/**
 * @param {Cursor} cursor
 * @param {Analysis} analysis
 */
function showRatings(cursor, { players, plies, engine }) {
  const provisional = engine === OWN_ENGINE && plies < REFINED;
  const cards = players.map(({ pr, grade, decisions }, player) => {
    const worst = study.marked.find((mistake) => mistake.player === player);
    return element(
      "div",
      "rating",
      element("h3", "", cursor.match.names[player]),
      element("strong", "", decisions ? `PR ${pr.toFixed(1)}` : "No PR"),
      element("span", "", provisional ? "Provisional" : capital(grade ?? "")),
      worst && button(`Worst: ${signed(-worst.loss)}`, () => showMistake(cursor, worst, player)),
    );
  });
  part("ratings").replaceChildren(...cards);
}

/**
 * @param {Cursor} cursor
 * @param {Analysis} analysis
 */
function showFigures({ match }, { players, plies, engine, left_out: leftOut }) {
  const { marked } = study;
  /** @param {string} wanted */
  const count = (wanted) => (/** @type {Performance} */ found) =>
    marked.filter(({ player, mark }) => players[player] === found && mark === wanted).length;
  /** @type {[string, (found: Performance) => string | number][]} */
  const rows = [
    ["Checker play", (found) => `${found.checker_pr.toFixed(1)} in ${found.checker_decisions}`],
    ["Cube", (found) => `${found.cube_pr.toFixed(1)} in ${found.cube_decisions}`],
    ["Blunders", count("blunder")],
    ["Errors", count("error")],
    ["Doubtful", count("doubtful")],
    ["Luck", (found) => signed(found.luck)],
    match.length
      ? ["Luck, in chances", (found) => `${signed(100 * found.luck_worth, 1)}%`]
      : ["Luck, in points", (found) => signed(found.luck_worth, 2)],
  ];
  part("performance").replaceChildren(
    element("tr", "", ...["", ...match.names].map((name) => element("th", "", name))),
    ...rows.map(([label, value]) => {
      const cells = players.map((found) => element("td", "", value(found)));
      return element("tr", "", element("th", "", label), ...cells);
    }),
  );
  const own = engine === OWN_ENGINE;
  const why = own ? "they rest on a guess that review can settle" : "they were not analysed";
  part("method").textContent = [
    leftOut ? `Turns left out, since ${why}: ${leftOut}.` : "",
    `By ${engine} at ${plies} plies${own ? "" : ", as stored in the file"}.`,
    "PR is 500 times the equity lost for each decision, so lower is better.",
    own ? "It differs a little from eXtreme Gammon's, which has other networks." : "",
  ].join(" ");
}

/**
 * @param {Cursor} cursor
 * @param {Analysis} analysis
 */
function showChances(cursor, { chances }) {
  const { names, length } = cursor.match;
  const title = length
    ? `${names[0]}'s chance of winning the match`
    : `${names[0]}'s expected lead in points`;
  const points = chances.map((chance) => ({ x: cursor.placeOf(chance), y: chance.value }));
  const dots = study.marked
    .filter(({ mark }) => mark === "blunder")
    .map((blunder) => ({ x: cursor.placeOf(blunder), kind: "blunder" }));
  const most = Math.ceil(points.reduce((most, { y }) => Math.max(most, Math.abs(y)), 1));
  const levels = length
    ? [0, 0.5, 1].map((y) => ({ y, text: `${100 * y}%` }))
    : [-most, 0, most].map((y) => ({ y, text: signed(y, 0) }));
  const uprights = cursor.frames.flatMap((frame, x) => (frame.index ? [] : [{ x, kind: "rule" }]));
  uprights.push({ x: cursor.place, kind: "cursor" });
  const width = cursor.frames.length - 1;
  part("graph-title").textContent = title;
  part("graph").replaceChildren(
    drawGraph({ title, points, dots, width, levels, uprights, onPick: (x) => cursor.go(x) }),
  );
}

/** @param {Cursor} cursor */
export function startSummary(cursor) {
  cursor.addEventListener("step", () => study.analysis && showChances(cursor, study.analysis));
  study.addEventListener("change", () => {
    const { analysis } = study;
    part("ratings").hidden = part("findings").hidden = !analysis;
    if (!analysis) return;
    showRatings(cursor, analysis);
    showFigures(cursor, analysis);
    showChances(cursor, analysis);
  });
}
