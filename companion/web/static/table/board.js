// The board as SVG. `sides` holds each player's checkers by their own numbering, with the
// borne-off ones at 0 and the bar at 25. Side 0 sits at the bottom, with its home on the right.

const PITCH = 48, RIM = 16, RADIUS = 22, HEIGHT = 560, TRAY = 56;
const WIDTH = RIM * 3 + 13 * PITCH + TRAY, BAR_X = RIM + 6.5 * PITCH, TRAY_X = WIDTH - RIM - TRAY / 2;
const CORNERS = [[-1, -1], [1, 1], [1, -1], [-1, 1]];
const PIPS = [[], [[0, 0]], CORNERS.slice(0, 2), [...CORNERS.slice(0, 2), [0, 0]], CORNERS,
  [...CORNERS, [0, 0]], [...CORNERS, [-1, 0], [1, 0]]];

const START_SIDE = Array.from({ length: 26 }, (_, point) => ({ 24: 2, 13: 5, 8: 3, 6: 5 })[point] ?? 0);
export const START = [START_SIDE, START_SIDE];

export function shape(parent, tag, attributes, text) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  if (text !== undefined) node.textContent = text;
  return parent.appendChild(node);
}

export function spotOf(svg, event) {
  return new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
}

const fromBottom = (side, point) => (side && point % 25 ? 25 - point : point);

function pointX(point) {
  const column = point <= 12 ? 12 - point : point - 13;
  return RIM + (column + (column >= 6) + 0.5) * PITCH;
}

// Where a side's checker lies with `height` others under it, and where a point's number goes.
export function checkerSpot(side, own, height) {
  const point = fromBottom(side, own), along = RIM + RADIUS + Math.min(height * 2, 9) * RADIUS;
  if (point === 25) return { x: BAR_X, y: HEIGHT / 2 + (side ? 1 : -1) * (54 + Math.min(height, 3) * 2 * RADIUS) };
  if (point === 0) return { x: TRAY_X, y: side ? RIM + 9 + height * 14 : HEIGHT - RIM - 9 - height * 14 };
  return { x: pointX(point), y: point <= 12 ? HEIGHT - along : along };
}

export function numberSpot(side, own) {
  const point = fromBottom(side, own);
  return { x: pointX(point), y: point <= 12 ? HEIGHT - RIM / 2 : RIM / 2 };
}

// The point under a spot, by side 0's numbering.
function pointAt({ x, y }) {
  const column = Math.max(Math.floor((x - RIM) / PITCH), 0);
  if (column === 6 || column > 12) return column === 6 ? 25 : 0;
  const index = column - (column > 6);
  return y > HEIGHT / 2 ? 12 - index : 13 + index;
}

function drawSurface(svg, marked) {
  shape(svg, "rect", { class: "frame", width: WIDTH, height: HEIGHT, rx: 12 });
  const inside = { y: RIM, height: HEIGHT - 2 * RIM };
  for (const x of [RIM, RIM + 7 * PITCH]) shape(svg, "rect", { class: "felt", x, width: 6 * PITCH, ...inside });
  shape(svg, "rect", { class: "tray", x: TRAY_X - TRAY / 2, width: TRAY, rx: 4, ...inside });
  for (let point = 1; point <= 24; point++) {
    const x = pointX(point), [base, way] = point <= 12 ? [HEIGHT - RIM, -1] : [RIM, 1];
    const kind = marked.includes(point) ? "marked" : point % 2 ? "odd" : "even";
    const points = `${x - PITCH / 2},${base} ${x + PITCH / 2},${base} ${x},${base + way * 215}`;
    shape(svg, "polygon", { class: `point ${kind}`, points, "data-point": point });
  }
}

function drawCheckers(svg, sides, light) {
  const below = Array(26).fill(0);
  sides.forEach((counts, side) => counts.forEach((count, own) => {
    const point = fromBottom(side, own), colour = side === light ? "light" : "dark";
    const total = count + (own % 25 ? sides[1 - side][25 - own] : 0);
    const step = Math.min(2 * RADIUS, ((point === 25 ? 6 : 9) * RADIUS) / Math.max(total - 1, 1));
    for (let index = 0; index < count; index++) {
      const data = { class: `checker ${colour}`, "data-side": side, "data-own": own };
      if (point === 0) {
        const y = side ? RIM + 3 + index * 14 : HEIGHT - RIM - 15 - index * 14;
        shape(svg, "rect", { ...data, x: TRAY_X - RADIUS, y, width: 2 * RADIUS, height: 12, rx: 3 });
        continue;
      }
      const along = RIM + RADIUS + (below[point] + index) * step;
      const cy = point === 25 ? HEIGHT / 2 + (side ? 1 : -1) * (54 + index * step) : point <= 12 ? HEIGHT - along : along;
      const cx = point === 25 ? BAR_X : pointX(point);
      shape(svg, "circle", { ...data, cx, cy, r: RADIUS - 1 });
      if (count > 5 && index === count - 1) shape(svg, "text", { class: `count ${colour}`, x: cx, y: cy }, count);
    }
    below[point] += count;
  }));
}

function drawDice(svg, dice, player) {
  dice.forEach((face, index) => {
    const x = RIM + (player ? 3 : 10) * PITCH + (index ? 29 : -29), y = HEIGHT / 2;
    shape(svg, "rect", { class: "die", x: x - 23, y: y - 23, width: 46, height: 46, rx: 8 });
    for (const [across, down] of PIPS[face]) shape(svg, "circle", { class: "pip", cx: x + across * 12, cy: y + down * 12, r: 4.4 });
  });
}

function drawCube(svg, { value, owner, offer }) {
  const y = owner === null || offer ? HEIGHT / 2 : owner ? RIM + 24 : HEIGHT - RIM - 24;
  shape(svg, "rect", { class: offer ? "cube offered" : "cube", x: BAR_X - 20, y: y - 20, width: 40, height: 40, rx: 6 });
  shape(svg, "text", { class: "count light", x: BAR_X, y }, offer ?? (value > 1 ? value : 64));
}

export function drawBoard(holder, sides, { light = 0, dice, player = 0, cube, marked = [] } = {}) {
  holder.replaceChildren();
  const svg = shape(holder, "svg", { class: "board", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "The board" });
  drawSurface(svg, marked.map((point) => fromBottom(player, point)));
  if (sides) drawCheckers(svg, sides, light);
  else shape(svg, "text", { class: "count dark", x: BAR_X, y: HEIGHT / 2 - 40 }, "The position was not seen");
  if (cube) drawCube(svg, cube);
  if (dice) drawDice(svg, dice, player);
  return svg;
}

// A board whose checkers go wherever they are put: by dragging, or by two taps.
export function drawMovable(holder, sides, options, onMove) {
  const svg = drawBoard(holder, sides, options);
  let held = null, dragging = false;
  svg.classList.add("movable");
  const drop = (event) => {
    const side = Number(held.dataset.side), moved = sides.map((counts) => [...counts]);
    moved[side][held.dataset.own]--;
    moved[side][fromBottom(side, pointAt(spotOf(svg, event)))]++;
    drawMovable(holder, moved, options, onMove);
    onMove(moved);
  };
  svg.addEventListener("pointerdown", (event) => {
    if (held) return drop(event);
    const { side, own } = event.target.dataset;
    if (side === undefined) return;
    held = [...svg.querySelectorAll(`[data-side="${side}"][data-own="${own}"]`)].at(-1);
    held.classList.add("held");
    dragging = spotOf(svg, event);
    svg.setPointerCapture(event.pointerId);
  });
  svg.addEventListener("pointermove", (event) => {
    if (!dragging) return;
    const { x, y } = spotOf(svg, event), box = held.getBBox();
    svg.append(held);
    held.setAttribute("transform", `translate(${x - box.x - box.width / 2} ${y - box.y - box.height / 2})`);
  });
  svg.addEventListener("pointerup", (event) => {
    if (dragging && pointAt(spotOf(svg, event)) !== pointAt(dragging)) drop(event);
    else held?.removeAttribute("transform");
    dragging = false;
  });
}
