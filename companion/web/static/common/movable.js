// A board whose checkers go wherever they are put: by dragging, or by two taps.

/** @import { Options, Sides, Spot } from "./board.js" */
import { BAR, drawBoard, fromBottom, OFF, pointAt, spotOf } from "./board.js";

/**
 * With each lone checker that the mover has landed on sent to the bar.
 * @param {Sides} board
 * @param {number} mover
 */
export function withHits(board, mover) {
  const sides = board.map((side) => [...side]);
  const other = sides[1 - mover];
  for (let point = OFF + 1; point < BAR; point++) {
    if (sides[mover][point] && other[BAR - point] === 1) {
      other[BAR - point] = 0;
      other[BAR]++;
    }
  }
  return sides;
}

/**
 * The board after a play, which is in the mover's own numbers.
 * @param {Sides} board
 * @param {number} mover
 * @param {number[][]} steps
 */
export function afterSteps(board, mover, steps) {
  return steps.reduce((sides, [start, end]) => {
    const moved = sides.map((side) => [...side]);
    moved[mover][start]--;
    moved[mover][end]++;
    return withHits(moved, mover);
  }, board);
}

/**
 * A checker is narrower than a finger, so a touch anywhere on its point will do.
 * @param {SVGSVGElement} svg
 * @param {Sides} sides
 * @param {PointerEvent} event
 * @param {number} likelier The side to take where both are there.
 */
function touched(svg, sides, event, likelier) {
  const point = pointAt(spotOf(svg, event));
  const under = Number(/** @type {SVGElement} */ (event.target).dataset.side ?? likelier);
  const side = [under, 1 - under].find((one) => sides[one][fromBottom(one, point)]);
  if (side === undefined) return null;
  const own = fromBottom(side, point);
  const row = svg.querySelectorAll(`[data-side="${side}"][data-own="${own}"]`);
  return { side, own, checker: /** @type {SVGGraphicsElement} */ (row[row.length - 1]) };
}

/**
 * `onMove` gets the board after a move and the side that was moved, and is to draw it anew.
 * @param {Element} holder
 * @param {Sides} sides
 * @param {Options} options
 * @param {(moved: Sides, side: number) => void} onMove
 */
export function drawMovable(holder, sides, options, onMove) {
  const svg = drawBoard(holder, sides, options);
  /** @type {ReturnType<typeof touched>} */
  let held = null;
  /** @type {Spot | null} */
  let draggedFrom = null;

  /** @param {PointerEvent} event */
  function drop(event) {
    if (!held) return;
    const moved = sides.map((counts) => [...counts]);
    moved[held.side][held.own]--;
    moved[held.side][fromBottom(held.side, pointAt(spotOf(svg, event)))]++;
    onMove(moved, held.side);
  }
  function stopDragging() {
    held?.checker.removeAttribute("transform");
    draggedFrom = null;
  }

  svg.classList.add("movable");
  svg.onpointerdown = (event) => {
    if (held) return drop(event);
    held = touched(svg, sides, event, options.player ?? 0);
    if (!held) return;
    held.checker.classList.add("held");
    draggedFrom = spotOf(svg, event);
    svg.setPointerCapture(event.pointerId);
  };
  svg.onpointermove = (event) => {
    if (!held || !draggedFrom) return;
    const { x, y } = spotOf(svg, event);
    const box = held.checker.getBBox();
    const shift = [x - box.x - box.width / 2, y - box.y - box.height / 2];
    if (held.checker.nextSibling) svg.append(held.checker);
    held.checker.setAttribute("transform", `translate(${shift})`);
  };
  svg.onpointerup = (event) => {
    if (draggedFrom && pointAt(spotOf(svg, event)) !== pointAt(draggedFrom)) drop(event);
    stopDragging();
  };
  svg.onpointercancel = stopDragging;
  return svg;
}
