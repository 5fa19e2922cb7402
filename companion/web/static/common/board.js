// The board as SVG. `sides` holds each player's checkers by their own numbering, with the
// borne-off ones at 0 and the bar at 25. Side 0 sits at the bottom, with its home on the right,
// unless the page has turned the `view`.

/** @import { CubeView } from "api/table" */
/** @typedef {number[][]} Sides */
/** @typedef {{ x: number, y: number }} Spot */
/**
 * `marked` points are by the numbering of `player`, on whose right the dice lie.
 * @typedef {object} Options
 * @property {number} [light]
 * @property {number} [player]
 * @property {number[] | null} [dice]
 * @property {CubeView | null} [cube]
 * @property {number[]} [marked]
 * @property {boolean} [glide] Checkers slide from where this holder last showed them.
 */

import { glide, spotsOf } from "./gliding.js";

export const OFF = 0;
export const BAR = 25;
const [PITCH, RIM, RADIUS, HEIGHT, TRAY] = [48, 16, 22, 576, 56];
const EDGE = 24; // above and below the points, with room for their numbers
const WIDTH = RIM * 3 + 13 * PITCH + TRAY;
const [BAR_X, TRAY_X] = [RIM + 6.5 * PITCH, WIDTH - RIM - TRAY / 2];
// Each face's pips, on a grid of nine that is numbered in rows.
const PIPS = ["", "4", "08", "048", "0268", "02468", "023568"];

/** With side 1 at the bottom; and with the homes on the left. */
export const view = { flipped: false, mirrored: false };

/**
 * From the usual view to the page's, and back.
 * @param {Spot} spot
 */
const viewed = ({ x, y }) => ({
  x: view.mirrored ? WIDTH - x : x,
  y: view.flipped ? HEIGHT - y : y,
});

/**
 * @param {Spot} middle
 * @param {number} width
 * @param {number} height
 */
const boxAt = ({ x, y }, width, height) => ({ x: x - width / 2, y: y - height / 2, width, height });

const START_SIDE = Object.assign(Array(26).fill(0), { 24: 2, 13: 5, 8: 3, 6: 5 });
/** @type {Sides} */
export const START = [START_SIDE, START_SIDE];

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {string | number} [text]
 */
export function shape(parent, tag, attributes, text) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  if (text !== undefined) node.textContent = String(text);
  return parent.appendChild(node);
}

/**
 * @param {SVGSVGElement} svg
 * @param {MouseEvent} event
 */
export function spotOf(svg, event) {
  return new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM()?.inverse());
}

/**
 * Turns a side's own number for a point into side 0's, and back.
 * @param {number} side
 * @param {number} point
 */
export const fromBottom = (side, point) => (side && point % BAR ? BAR - point : point);

/** @param {number} point */
function pointX(point) {
  if (point === BAR || point === OFF) return point ? BAR_X : TRAY_X;
  const column = point <= 12 ? 12 - point : point - 13;
  return RIM + (column + Number(column >= 6) + 0.5) * PITCH;
}

/**
 * Where a side's checker lies with `height` others under it.
 * @param {number} side
 * @param {number} own
 * @param {number} height
 * @returns {Spot}
 */
export function checkerSpot(side, own, height) {
  const point = fromBottom(side, own);
  const x = pointX(point);
  if (point === BAR) {
    return viewed({ x, y: HEIGHT / 2 + (side ? 1 : -1) * (54 + Math.min(height, 3) * 2 * RADIUS) });
  }
  const along = EDGE + (point ? RADIUS + Math.min(height * 2, 9) * RADIUS : 9 + height * 14);
  return viewed({ x, y: (point ? point > 12 : side) ? along : HEIGHT - along });
}

/**
 * @param {number} side
 * @param {number} own
 * @returns {Spot}
 */
export function numberSpot(side, own) {
  const point = fromBottom(side, own);
  return viewed({ x: pointX(point), y: point <= 12 ? HEIGHT - EDGE / 2 : EDGE / 2 });
}

/**
 * Makes room above and below the board.
 * @param {Element} svg
 * @param {number} margin
 */
export function addMargin(svg, margin) {
  svg.setAttribute("viewBox", `0 ${-margin} ${WIDTH} ${HEIGHT + 2 * margin}`);
}

/**
 * The point under a spot, by side 0's numbering.
 * @param {Spot} spot
 */
export function pointAt(spot) {
  const { x, y } = viewed(spot);
  const column = Math.max(Math.floor((x - RIM) / PITCH), 0);
  if (column === 6 || column > 12) return column === 6 ? BAR : OFF;
  const index = column - Number(column > 6);
  return y > HEIGHT / 2 ? 12 - index : 13 + index;
}

/** @param {Element} svg */
function drawSurface(svg) {
  shape(svg, "rect", { class: "frame", width: WIDTH, height: HEIGHT, rx: 12 });
  const inside = (/** @type {number} */ x, /** @type {number} */ width) =>
    boxAt(viewed({ x, y: HEIGHT / 2 }), width, HEIGHT - 2 * EDGE);
  for (const x of [RIM + 3 * PITCH, RIM + 10 * PITCH]) {
    shape(svg, "rect", { class: "felt", ...inside(x, 6 * PITCH) });
  }
  shape(svg, "rect", { class: "tray", rx: 4, ...inside(TRAY_X, TRAY) });
  for (let point = 1; point < BAR; point++) {
    const { x, y: base } = viewed({ x: pointX(point), y: point <= 12 ? HEIGHT - EDGE : EDGE });
    const tip = base + (base < HEIGHT / 2 ? 215 : -215);
    const points = `${x - PITCH / 2},${base} ${x + PITCH / 2},${base} ${x},${tip}`;
    const kind = point % 2 ? "odd" : "even";
    shape(svg, "polygon", { class: `point ${kind}`, points, "data-point": point });
  }
}

/**
 * A frame round the whole point, since a full row hides its triangle.
 * @param {Element} svg
 * @param {number} player
 * @param {number} own
 */
function drawMark(svg, player, own) {
  const point = fromBottom(player, own);
  const onTop = point % BAR ? point > 12 : (point === BAR) === !player;
  const middle = viewed({ x: pointX(point), y: HEIGHT / 2 + (onTop ? -1 : 1) * (HEIGHT / 4 + 3) });
  const box = { ...boxAt(middle, PITCH, HEIGHT / 2 - 10), rx: 10 };
  shape(svg, "rect", { class: "marked", "data-marked": own, ...box });
}

/**
 * @param {Element} svg
 * @param {Sides} sides
 * @param {number} side
 * @param {number} own
 * @param {string} colour
 */
function drawRow(svg, sides, side, own, colour) {
  const count = sides[side][own];
  const sharing = own % BAR ? sides[1 - side][BAR - own] : 0;
  const room = (own === BAR ? 6 : 9) * RADIUS;
  const step = Math.min(1, room / (2 * RADIUS) / Math.max(count + sharing - 1, 1));
  // Where both colours are on a point, the fewer came last.
  const below = sharing > count || (sharing === count && side) ? sharing : 0;
  const data = { class: `checker ${colour}`, "data-side": side, "data-own": own };
  for (let index = 0; index < count; index++) {
    const { x, y } = checkerSpot(side, own, own ? (below + index) * step : index);
    if (own === OFF) {
      shape(svg, "rect", { ...data, ...boxAt({ x, y }, 2 * RADIUS, 12), rx: 3 });
      continue;
    }
    shape(svg, "circle", { ...data, cx: x, cy: y, r: RADIUS - 1 });
    if (count > 5 && index === count - 1)
      shape(svg, "text", { class: `count ${colour}`, x, y }, count);
  }
}

/**
 * In that side's colour, in the half on its right.
 * @param {Element} svg
 * @param {number[]} dice
 * @param {number} side
 * @param {number} light
 */
export function drawDice(svg, dice, side, light) {
  const colour = side === light ? "light" : "dark";
  const onTheLeft = Boolean(side) !== view.flipped;
  const middle = viewed({ x: RIM + (onTheLeft === view.mirrored ? 10 : 3) * PITCH, y: HEIGHT / 2 });
  for (const [index, face] of dice.entries()) {
    drawDie(svg, face, colour, { x: middle.x + (index ? 29 : -29), y: middle.y });
  }
}

/**
 * @param {Element} svg
 * @param {number} face
 * @param {string} colour
 * @param {Spot} middle
 */
export function drawDie(svg, face, colour, { x, y }) {
  shape(svg, "rect", { class: `die ${colour}`, ...boxAt({ x, y }, 46, 46), rx: 8 });
  for (const cell of Array.from(PIPS[face], Number)) {
    const [cx, cy] = [x + ((cell % 3) - 1) * 12, y + (Math.floor(cell / 3) - 1) * 12];
    shape(svg, "circle", { class: `pip ${colour}`, cx, cy, r: 4.4 });
  }
}

/**
 * @param {Element} svg
 * @param {CubeView} cube
 */
function drawCube(svg, { value, owner, offer }) {
  const y = owner === null || offer ? HEIGHT / 2 : owner ? EDGE + 24 : HEIGHT - EDGE - 24;
  const middle = viewed({ x: BAR_X, y });
  const box = { ...boxAt(middle, 40, 40), rx: 6 };
  shape(svg, "rect", { class: offer ? "cube offered" : "cube", ...box });
  shape(svg, "text", { class: "count light", ...middle }, offer ?? (value > 1 ? value : 64));
}

/**
 * @param {Element} holder
 * @param {Sides | null | undefined} sides
 * @param {Options} options
 */
export function drawBoard(holder, sides, options = {}) {
  const { light = 0, dice, player = 0, cube, marked = [] } = options;
  const earlier = options.glide ? spotsOf(holder) : [];
  holder.replaceChildren();
  const viewBox = `0 0 ${WIDTH} ${HEIGHT}`;
  const svg = shape(holder, "svg", {
    class: "board",
    viewBox,
    role: "img",
    "aria-label": "The board",
  });
  drawSurface(svg);
  for (const own of marked) drawMark(svg, player, own);
  if (sides) {
    for (const side of [0, 1]) {
      for (let own = OFF; own <= BAR; own++)
        drawRow(svg, sides, side, own, side === light ? "light" : "dark");
    }
  } else {
    shape(
      svg,
      "text",
      { class: "count dark", x: BAR_X, y: HEIGHT / 2 - 40 },
      "The position was not seen",
    );
  }
  if (cube) drawCube(svg, cube);
  if (dice) drawDice(svg, dice, player, light);
  if (earlier.length) glide(earlier, spotsOf(holder));
  return svg;
}
