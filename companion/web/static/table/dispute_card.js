// One turn as the director needs it: what was rolled and played, why it was flagged, and what to do.

/** @import { CameraView, FlagView, LiveState, RulingView } from "api/table" */
import { api } from "../common/api.js";
import { BAR, drawBoard, fromBottom } from "../common/board.js";
import { find, part } from "../common/dom.js";
import { drawArrows, drawNumbers } from "../common/markings.js";
import { sentence } from "../common/words.js";

/** @type {Record<string, string>} */
const STANDINGS = {
  legal: "The box found this legal.",
  unverified: "The box was not sure of this move.",
  inferred: "The box worked this turn out from the checkers.",
  unseen: "The box did not see this move.",
};

/**
 * @param {RulingView} ruling
 * @param {string} name
 */
function title({ rewound, dice, text }, name) {
  const roll = dice?.join("-");
  if (rewound) return `Put the board back like this. ${name} plays ${roll} again.`;
  if (!roll) return `${name}'s roll was cocked`;
  const played = text === "no move" ? "did not move" : `played ${text}`;
  return text === "not seen" ? `${name} rolled ${roll}` : `${name} rolled ${roll} and ${played}`;
}

/**
 * @param {RulingView} ruling
 * @param {number} match
 */
function showPictures(ruling, match) {
  part("pictures").classList.toggle("single", Boolean(ruling.rewound));
  for (const when of /** @type {const} */ (["before", "after"])) {
    const link = find(when, HTMLAnchorElement);
    const kept = ruling.pictured.includes(when);
    link.classList.toggle("missing", !kept);
    link.removeAttribute("href");
    link.children[0].removeAttribute("src");
    if (!kept) continue;
    link.href = `api/matches/${match}/pictures/${ruling[when]}.jpg`;
    link.children[0].setAttribute("src", link.href);
  }
}

/**
 * What does not change while the card is read.
 * @param {RulingView} ruling
 * @param {number} match
 * @param {string[]} names
 */
export function showCard(ruling, match, names) {
  const { player = 0, board_before: board, light, dice, points, reason } = ruling;
  const illegal = ruling.standing === "illegal";
  part("dispute-title").textContent = title(ruling, names[player]);
  part("dispute-reason").textContent = reason
    ? `${illegal ? "Illegal: " : ""}${sentence(reason)}`
    : (STANDINGS[ruling.standing ?? ""] ?? "");
  part("dispute-reason").className = reason ? "reason" : "hint";
  const svg = drawBoard(part("dispute-board"), board, { light, player, dice, marked: points });
  drawNumbers(svg, player);
  if (board) drawArrows(svg, board[player], player, ruling.arrows ?? [], illegal ? "illegal" : "");
  showPictures(ruling, match);
}

/**
 * Each button says what it would put in the record.
 * @param {RulingView} ruling
 * @param {FlagView | null} flag The table's, if it is this ruling's.
 */
export function showChoices(ruling, flag) {
  part("open-flag").hidden = !flag;
  part("settled").hidden = !ruling.flagged || Boolean(flag);
  part("taken-back").hidden = !ruling.taken_back;
  part("rewinding").hidden = !ruling.can_rewind;
  if (!flag) return;
  find("stand", HTMLButtonElement).disabled = Boolean(flag.cannot_stand);
  part("if-it-stands").textContent = flag.cannot_stand
    ? `It cannot stand, because ${flag.cannot_stand}.`
    : `Records ${flag.play}, marked as illegal.`;
  part("if-overruled").textContent = flag.if_overruled
    ? `Records the nearest legal play, ${flag.if_overruled}, as unverified.`
    : "Records the turn as unverified.";
}

/**
 * After a rewind: whether the checkers under the camera are back where they belong.
 * @param {RulingView} ruling
 * @param {LiveState} state
 */
export async function restoringWords({ board_before: wanted, player = 0 }, { names }) {
  /** @type {CameraView | null} */
  const view = await api("camera").catch(() => null);
  const seen = view?.board;
  if (!seen || !wanted) return "The camera cannot check the board just now.";
  const wrong = [];
  for (let point = BAR; point > 0; point--) {
    const differs = (/** @type {number} */ side) => {
      const own = fromBottom(Number(side !== player), point);
      return seen[side][own] !== wanted[side][own];
    };
    if (differs(0) || differs(1)) wrong.push(point === BAR ? "the bar" : point);
  }
  return wrong.length
    ? `The board still differs at ${wrong.join(", ")}.`
    : `The board is right. ${names[player]} can play.`;
}
