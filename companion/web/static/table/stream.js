// A banner on a transparent ground, to lay over a video. With ?board it has the board too.

/** @import { LiveState } from "api/table" */
import { drawDie, shape } from "../common/board.js";
import { element, hint, part } from "../common/dom.js";
import { playerCard, showBoard, showNews, termsWords } from "./live.js";
import { spectate } from "./spectators.js";

const withBoard = !["0", "false", "no", null].includes(
  new URLSearchParams(location.search).get("board"),
);

/**
 * The dice in the middle, and the cube on its owner's side of them.
 * @param {LiveState} state
 */
function things({ dice, opening, player, light, cube, has_cube }) {
  const holder = element("div", "things");
  const svg = shape(holder, "svg", { viewBox: "-125 -26 250 52", role: "img" });
  for (const [index, face] of (opening ?? dice ?? []).entries()) {
    const colour = (opening ? index : player) === light ? "light" : "dark";
    if (face) drawDie(svg, face, colour, { x: index ? 27 : -27, y: 0 });
  }
  if (!has_cube) return holder;
  const owned = cube.owner !== null && !cube.offer;
  const x = owned ? (cube.owner ? 100 : -100) : dice || opening?.some(Boolean) ? null : 0;
  if (x === null) return holder; // the line under it has the value
  const box = { x: x - 20, y: -20, width: 40, height: 40, rx: 6 };
  shape(svg, "rect", { class: cube.offer ? "cube offered" : "cube", ...box });
  shape(svg, "text", { class: "count light", x, y: 0 }, cube.offer ?? cube.value);
  return holder;
}

spectate((state) => {
  const middle = things(state);
  const cube = state.has_cube && !state.crawford ? [`cube ${state.cube.value}`] : [];
  middle.append(hint([...termsWords(state), ...cube].join(" · ")));
  part("banner").replaceChildren(playerCard(state, 0, true), middle, playerCard(state, 1, true));
  showNews(state);
  if (withBoard) showBoard(state);
});
