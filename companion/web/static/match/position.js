// The position that is shown: its address, how it is turned, and copying or saving it.

/** @import { Cursor } from "./cursor.js" */
import { view } from "../common/board.js";
import { find, part } from "../common/dom.js";
import { say } from "../common/refusals.js";
import { notePlace, place } from "../common/router.js";
import { savePicture } from "./picture.js";

const SETTLE = 200; // a browser limits how often an address may be changed
const IDS = /** @type {const} */ ([
  ["copy-xgid", "xgid"],
  ["copy-gnubg", "gnubg_id"],
]);
const copied = find("copied", HTMLInputElement);
let timer = 0;

/** @param {Cursor} cursor */
function noteAddress({ frame, cube }) {
  clearTimeout(timer);
  notePlace({
    at: `${frame.number}.${frame.index}`,
    on: cube === undefined ? null : cube ? "cube" : "play",
    bottom: view.flipped ? "second" : null,
    home: view.mirrored ? "left" : null,
  });
}

/** @param {Cursor} cursor */
export function goToAddress(cursor) {
  const asked = place();
  const [game, step] = (asked.get("at") ?? "").split(".").map(Number);
  view.flipped = asked.get("bottom") === "second";
  view.mirrored = (asked.get("home") ?? localStorage.home) === "left";
  cursor.go(
    cursor.placeOf({ game, step }),
    asked.has("on") ? asked.get("on") === "cube" : undefined,
  );
}

/** @param {string} text */
function copy(text) {
  copied.hidden = false;
  copied.value = text;
  copied.select();
  // The page is plain HTTP, where browsers withhold navigator.clipboard.
  say(document.execCommand("copy") ? "Copied." : "Copy the selected text.", 2);
}

/** @param {Cursor} cursor */
function save({ frame, match }) {
  const svg = part("board").querySelector("svg");
  const [first, second] = match.names.map(
    (name, player) =>
      `${name} (${player === frame.game.light ? "light" : "dark"}) ${frame.score[player]}`,
  );
  const terms = match.length ? `match to ${match.length}` : "money play";
  const lines = [`${first}, ${second}, ${terms}`, frame.words, frame.step?.xgid ?? ""];
  return svg && savePicture(svg, lines, `game-${frame.number}-turn-${frame.turn}`);
}

/** @param {Cursor} cursor */
export function startPosition(cursor) {
  cursor.addEventListener("step", () => {
    copied.hidden = true;
    for (const [id, key] of IDS) find(id, HTMLButtonElement).disabled = !cursor.frame.step?.[key];
    clearTimeout(timer);
    timer = setTimeout(noteAddress, SETTLE, cursor);
  });
  for (const [id, key] of IDS) part(id).onclick = () => copy(cursor.frame.step?.[key] ?? "");
  part("copy-link").onclick = () => {
    noteAddress(cursor);
    const address = new URL(location.href);
    for (const name of ["puzzle", "of"]) address.searchParams.delete(name);
    copy(address.href);
  };
  part("save-picture").onclick = () => save(cursor);
  part("flip").onclick = () => {
    view.flipped = !view.flipped;
    cursor.go(cursor.place, cursor.cube);
  };
  part("mirror").onclick = () => {
    view.mirrored = !view.mirrored;
    localStorage.home = view.mirrored ? "left" : "right";
    cursor.go(cursor.place, cursor.cube);
  };
}
