// What is drawn over a board: the mover's point numbers, and a play as arrows.

import { checkerSpot, numberSpot, shape } from "./board.js";

const HEAD = 16;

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
