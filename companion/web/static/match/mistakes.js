// The list of mistakes, the worst first, and going from one to the next.

/** @import { Judgement } from "api/table" */
/** @import { Cursor } from "./cursor.js" */
import { button, element, find, part } from "../common/dom.js";
import { chip, lossMark, mistakeWords } from "./marks.js";
import { isCube, study } from "./study.js";

const [whose, kind] = ["whose", "kind"].map((id) => find(id, HTMLSelectElement));
/** @type {Judgement | undefined} */
let chosen;

function listed() {
  const fits = (/** @type {Judgement} */ mistake) =>
    ["", mistake.area, isCube(mistake) ? "cube" : "play"].includes(kind.value);
  return study.marked.filter((m) => fits(m) && ["", String(m.player)].includes(whose.value));
}

/** @param {Cursor} cursor */
function showList(cursor) {
  const rows = listed().map((mistake) => {
    const parts = [
      element("span", "number", `${mistake.game}.${mistake.turn}`),
      chip(cursor, mistake.game, mistake.player),
      element("span", "play", mistakeWords(mistake)),
      lossMark(mistake),
    ];
    const choice = button(parts, () => showMistake(cursor, mistake));
    choice.ariaCurrent = String(mistake === chosen);
    return element("li", "", choice);
  });
  part("mistakes").replaceChildren(...(rows.length ? rows : [element("li", "note", "None.")]));
  part("next-mistake").hidden = !rows.length;
}

/**
 * @param {Cursor} cursor
 * @param {Judgement} mistake
 * @param {number} [player] The list is then of all that player's mistakes.
 */
export function showMistake(cursor, mistake, player) {
  if (player !== undefined) [whose.value, kind.value] = [String(player), ""];
  chosen = mistake;
  cursor.go(cursor.placeOf(mistake), isCube(mistake));
  showList(cursor);
  scrollTo(0, 0);
}

/** @param {Cursor} cursor */
export function startMistakes(cursor) {
  whose.append(...cursor.match.names.map((name, player) => new Option(name, String(player))));
  whose.onchange = kind.onchange = () => showList(cursor);
  study.addEventListener("change", () => showList(cursor));
  part("next-mistake").onclick = () => {
    const all = listed();
    // The refined analysis may have taken the place of the one in which it was chosen.
    const at = all.findIndex((m) => cursor.isAt(m) && (!chosen || m.kind === chosen.kind));
    showMistake(cursor, all[(at + 1) % all.length]);
  };
}
