// The list of a game's moves, and the downloads.

/** @import { Cursor } from "./cursor.js" */
/** @import { Frame } from "./frames.js" */
import { button, element, find, part, parts } from "../common/dom.js";
import { stepWords } from "./frames.js";
import { chip } from "./marks.js";
import { path } from "./page.js";
import { isCube, study } from "./study.js";

const games = find("game", HTMLSelectElement);

/** @param {Frame} frame */
function marks(frame) {
  const { step } = frame;
  const plain = step?.standing === "legal" || step?.standing === "unplayed";
  const notes = [!plain && step?.standing, step?.taken_back.length && "rewound"].filter(Boolean);
  const mistakes = study.decisionsAt(frame).filter(({ mark }) => mark);
  return [
    ...notes.map((note) => element("span", `mark ${note}`, note)),
    ...mistakes.map((m) => element("span", `mark ${m.mark}`, isCube(m) && "cube ", m.mark)),
  ];
}

/**
 * The list scrolls by itself to the step that is shown, and the page stays where it is.
 * @param {Cursor} cursor
 */
export function showMoves(cursor) {
  const { frames, match } = cursor;
  const rows = frames.flatMap((frame, place) => {
    if (frame.number !== cursor.frame.number) return [];
    const { step } = frame;
    const cells = [
      element("span", "number", step?.kind === "turn" && frame.turn),
      step && chip(cursor, frame.number, step.player),
      element("span", "play", step ? stepWords(step) : frame.words),
      ...marks(frame),
    ];
    const row = button(cells, () => {
      cursor.go(place);
      scrollTo(0, 0);
    });
    row.ariaCurrent = String(place === cursor.place);
    return [element("li", "", row)];
  });
  const list = part("game-moves");
  const [focused, top] = [list.contains(document.activeElement), list.scrollTop];
  list.replaceChildren(...rows);
  const [current] = parts('#game-moves [aria-current="true"]');
  const [above, room] = [current.offsetTop, list.clientHeight - current.offsetHeight];
  list.scrollTop = above >= top && above <= top + room ? top : above - room / 2;
  if (focused) current.focus({ preventScroll: true });
  games.replaceChildren(
    ...match.games.map((game, index) => new Option(`${index + 1}, at ${game.score.join("-")}`)),
  );
  games.selectedIndex = cursor.frame.number - 1;
}

/** @param {Cursor} cursor */
export function startMoves(cursor) {
  cursor.addEventListener("step", () => showMoves(cursor));
  study.addEventListener("change", () => showMoves(cursor));
  games.onchange = () => cursor.go(cursor.placeOf({ game: games.selectedIndex + 1, step: 0 }));
  for (const link of parts("[data-format]")) {
    link.setAttribute("href", `api/${path}/download.${link.dataset.format}`);
  }
}
