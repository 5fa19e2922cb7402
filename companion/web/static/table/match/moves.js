// The list of a game's moves, the downloads, and copying a position.

/** @import { Mistake } from "api/table" */
/** @import { Cursor } from "./cursor.js" */
/** @import { Frame } from "./frames.js" */
import { element, toast } from "../common.js";
import { button, find, part, parts } from "../dom.js";
import { stepWords } from "./frames.js";
import { path } from "./page.js";

const games = find("game", HTMLSelectElement);
const copied = find("copied", HTMLInputElement);
const ID_BUTTONS = /** @type {const} */ ([
  ["copy-xgid", "xgid"],
  ["copy-gnubg", "gnubg_id"],
]);
/** @type {Mistake[]} */
let mistakes = [];

/** @param {Frame} frame */
function marks({ number, index, step }) {
  const own = mistakes.filter((mistake) => mistake.game === number && mistake.step === index);
  const standing =
    step?.standing === "legal" || step?.standing === "unplayed" ? null : step?.standing;
  return [standing, step?.taken_back.length && "rewound", ...own.map((mistake) => mistake.mark)]
    .filter(Boolean)
    .map((mark) => element("span", `mark ${mark}`, mark));
}

/** @param {Cursor} cursor */
function show(cursor) {
  const { frames, match } = cursor;
  const rows = frames.flatMap((frame, place) => {
    if (frame.number !== cursor.frame.number) return [];
    const { step } = frame;
    const row = button(
      () => {
        cursor.go(place);
        scrollTo(0, 0);
      },
      element("span", "number", step?.kind === "turn" && frame.turn),
      step && element("span", "who short", match.names[step.player]),
      element("span", "play", step ? stepWords(step) : frame.words),
      ...marks(frame),
    );
    row.ariaCurrent = String(place === cursor.place);
    return [element("li", "", row)];
  });
  const list = part("game-moves");
  const focused = list.contains(document.activeElement);
  list.replaceChildren(...rows);
  if (focused) parts('#game-moves [aria-current="true"]')[0].focus({ preventScroll: true });
  games.replaceChildren(
    ...match.games.map((game, index) => new Option(`${index + 1}, at ${game.score.join("-")}`)),
  );
  games.selectedIndex = cursor.frame.number - 1;
  copied.hidden = true;
  for (const [id, key] of ID_BUTTONS)
    find(id, HTMLButtonElement).disabled = !cursor.frame.step?.[key];
}

/** @param {string} text */
function copy(text) {
  copied.hidden = false;
  copied.value = text;
  copied.select();
  // The page is plain HTTP, where browsers withhold navigator.clipboard.
  toast(document.execCommand("copy") ? "Copied." : "Copy the selected text.", 2);
}

/**
 * @param {Cursor} cursor
 * @param {Mistake[]} found
 */
export function markMistakes(cursor, found) {
  mistakes = found;
  show(cursor);
}

/** @param {Cursor} cursor */
export function startMoves(cursor) {
  cursor.addEventListener("step", () => show(cursor));
  games.onchange = () => cursor.go(cursor.placeOf({ game: games.selectedIndex + 1, step: 0 }));
  for (const [id, key] of ID_BUTTONS) part(id).onclick = () => copy(cursor.frame.step?.[key] ?? "");
  for (const link of parts("[data-format]")) {
    link.setAttribute("href", `api/${path}/download.${link.dataset.format}`);
  }
}
