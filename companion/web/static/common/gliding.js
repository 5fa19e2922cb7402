// Checkers that slide to their new places, when a board is drawn again.

/** @typedef {{ node: SVGElement, side: string, own: number, x: number, y: number }} Placed */

const MOST_MOVED = 8; // more is another position, and no move
const MOTION = { duration: 320, easing: "ease-in-out" };

/**
 * @param {Element} holder
 * @returns {Placed[]}
 */
export function spotsOf(holder) {
  const checkers = /** @type {NodeListOf<SVGElement>} */ (holder.querySelectorAll(".checker"));
  return [...checkers].map((node) => {
    const at = (/** @type {string} */ name) => Number(node.getAttribute(name));
    const [x, y] = [at("cx") + at("x") + at("width") / 2, at("cy") + at("y") + at("height") / 2];
    return { node, side: node.dataset.side ?? "", own: Number(node.dataset.own), x, y };
  });
}

/**
 * The top ones of each row that has more checkers here than in the other board.
 * @param {Placed[]} checkers
 * @param {Placed[]} others
 */
function surplus(checkers, others) {
  const left = others.map(({ side, own }) => `${side} ${own}`);
  return checkers.filter(({ side, own }) => {
    const same = left.indexOf(`${side} ${own}`);
    if (same >= 0) left.splice(same, 1);
    return same < 0;
  });
}

/**
 * Both lists go by side and then by point, so those that left and those that came pair up.
 * @param {Placed[]} before
 * @param {Placed[]} after
 */
export function glide(before, after) {
  const [left, came] = [surplus(before, after), surplus(after, before)];
  const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
  if (still || came.length > MOST_MOVED || came.length !== left.length) return;
  for (const [index, { node, x, y }] of came.entries()) {
    const from = `translate(${left[index].x - x}px, ${left[index].y - y}px)`;
    const count = node.nextElementSibling?.matches(".count") ? [node.nextElementSibling] : [];
    node.parentNode?.append(node, ...count); // so that it passes over the others
    node.animate({ transform: [from, "none"] }, MOTION);
  }
}
