// Under the board: what this step's decision lost, and its candidates.

/** @import { Candidate, Judgement } from "api/table" */
/** @import { Cursor } from "./cursor.js" */
import { button, element, hint, part } from "../common/dom.js";
import { candidateTable } from "./candidates.js";
import { lossMark } from "./marks.js";
import { showBoard } from "./replay.js";
import { isCube, study } from "./study.js";
import { isTrying, tryAgain } from "./trying.js";

/**
 * @param {Cursor} cursor
 * @param {Judgement} decision
 * @param {Candidate} [shown]
 * @param {boolean} [playedOut] A second tap shows the board that the play leaves.
 */
function show(cursor, decision, shown, playedOut = false) {
  const all = study.decisionsAt(cursor.frame);
  const tabs = all.map((one) => {
    const label = [isCube(one) ? "Cube" : "Play", one.loss > 0 && lossMark(one, false)];
    const tab = button(label, () => cursor.go(cursor.place, isCube(one)), "tab");
    tab.ariaPressed = String(one === decision);
    return tab;
  });
  part("decision-tabs").replaceChildren(...tabs);
  const onRoll = decision.area === "taking" ? 1 - decision.player : decision.player;
  const names = [onRoll, 1 - onRoll].map((player) => cursor.match.names[player]);
  const table = candidateTable(decision, names, shown, (candidate) => {
    const out = candidate === shown && !playedOut;
    showBoard(cursor, { steps: candidate.steps, best: !candidate.loss, playedOut: out });
    show(cursor, decision, candidate, out);
  });
  const focused = part("candidates").contains(document.activeElement);
  part("candidates").replaceChildren(table);
  if (focused) table.querySelector("button[aria-current=true]")?.closest("button")?.focus();
  part("try-again").onclick = () => tryAgain(cursor, decision);
}

/** @param {Cursor} cursor */
function showStep(cursor) {
  if (isTrying()) return;
  const all = study.decisionsAt(cursor.frame);
  const graver = all.reduce((one, other) => (one.loss > other.loss ? one : other), all[0]);
  const decision = all.find((one) => isCube(one) === cursor.cube) ?? graver;
  part("decision").hidden = !study.analysis;
  part("try-again").hidden = !decision?.candidates?.length;
  if (decision) return show(cursor, decision);
  part("decision-tabs").replaceChildren();
  part("candidates").replaceChildren(element("div", "", hint("No decision is judged here.")));
}

/** @param {Cursor} cursor */
export function startDecisions(cursor) {
  cursor.addEventListener("step", () => showStep(cursor));
  study.addEventListener("change", () => showStep(cursor));
}
