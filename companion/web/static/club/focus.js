// The keyboard keeps its place on a page that is drawn again.

import { parts } from "../common/dom.js";

const CONTROLS = "main a, main button, main summary, main .check input, main [role=button]";

/** @param {HTMLElement} node */
const wordsOf = (node) => node.dataset.key ?? (node.closest("label") ?? node).textContent;
/** @param {string | null} words */
const alike = (words) => parts(CONTROLS).filter((node) => wordsOf(node) === words);

/** @type {{ words: string | null, index: number } | null} */
let last = null;

function restore() {
  const lost = document.activeElement === document.body;
  if (lost && last) alike(last.words)[last.index]?.focus({ preventScroll: true });
}

addEventListener("focusin", ({ target }) => {
  const node = /** @type {HTMLElement} */ (target);
  if (node.closest("dialog")) return;
  const words = node.matches(CONTROLS) ? wordsOf(node) : null;
  last = words ? { words, index: alike(words).indexOf(node) } : null;
});
addEventListener("close", () => setTimeout(restore), true);

/** @param {() => void} change */
export function keepFocus(change) {
  change();
  parts("main [data-typing]")[0]?.focus({ preventScroll: true });
  restore();
}
