// What is drawn over a board: point numbers, a play as arrows, and the last move.

import { addMargin, BAR, checkerSpot, numberSpot, shape } from "./board.js";

const HEAD = 16;
const SECOND_ROW = 28; // from one side's numbers to the other's

/**
 * @param {Element} svg
 * @param {number} player
 */
export function drawNumbers(svg, player) {
  for (let own = 1; own <= 24; own++) {
    shape(svg, "text", { class: "point-number", ...numberSpot(player, own) }, own);
  }
}

/**
 * @param {Element} svg
 * @param {number[]} checkers The mover's, before the play.
 * @param {number} player
 * @param {number[][]} steps
 * @param {string} kind
 */
export function drawArrows(svg, checkers, player, steps, kind) {
  const counts = [...checkers];
  for (const [start, end] of [...steps].sort((one, other) => other[0] - one[0])) {
    const from = checkerSpot(player, start, Math.max(--counts[start], 0));
    const to = checkerSpot(player, end, counts[end]++);
    const angle = Math.atan2(from.y - to.y, from.x - to.x);
    /** @param {number} turn */
    const barb = (turn) =>
      `${to.x + HEAD * Math.cos(angle + turn)} ${to.y + HEAD * Math.sin(angle + turn)}`;
    const tip = `${to.x} ${to.y}`;
    const d = `M${from.x} ${from.y} L${tip} M${barb(0.5)} L${tip} L${barb(-0.5)}`;
    shape(svg, "path", { class: `arrow ${kind}`, d });
  }
  svg.append(...svg.querySelectorAll(".die, .pip")); // no arrow hides a pip
}

/**
 * Side 0's on the frame and side 1's outside it, so that none moves. The mover's are bright.
 * @param {Element} svg
 * @param {number} mover
 */
export function drawBothNumbers(svg, mover) {
  addMargin(svg, SECOND_ROW);
  for (const side of [0, 1]) {
    for (let own = 1; own < BAR; own++) {
      const { x, y } = numberSpot(side, own);
      const outward = side * SECOND_ROW * (y > SECOND_ROW ? 1 : -1);
      const kind = `point-number large ${side === mover ? "" : "waiting"}`;
      shape(svg, "text", { class: kind, x, y: y + outward }, own);
    }
  }
}

/**
 * A ring where each checker was, and a gold edge on each that has moved.
 * @param {Element} svg
 * @param {number[][]} board As the move has left it.
 * @param {number} side
 * @param {{ left: number[], reached: number[] }} move
 */
export function drawLastMove(svg, board, side, { left, reached }) {
  const counts = [...board[side]];
  for (const own of left) {
    const { x, y } = checkerSpot(side, own, counts[own]++);
    if (counts[own] <= 5) shape(svg, "circle", { class: "left", cx: x, cy: y, r: 19 });
  }
  for (const own of new Set(reached)) {
    const row = svg.querySelectorAll(`.checker[data-side="${side}"][data-own="${own}"]`);
    const moved = reached.filter((point) => point === own).length;
    for (const checker of [...row].slice(-moved)) checker.classList.add("moved");
  }
}
