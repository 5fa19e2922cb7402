import { element } from "../common/dom.js";

/** @type {Record<string, string>} */
const LETTERS = { ø: "o", ł: "l", đ: "d", ß: "ss", æ: "ae", œ: "oe", ı: "i" };

/** @param {string} text */
const plain = (text) =>
  text
    .toLowerCase()
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .replace(/[øłđßæœı]/g, (letter) => LETTERS[letter]);

/** A search box. Keep it from one redraw to the next, so that what was typed is not lost. */
export function nameSearch() {
  const label = "Find a name";
  /** @type {HTMLInputElement} */
  const input = element("input", "search screen");
  Object.assign(input, { type: "search", placeholder: label, ariaLabel: label });
  const none = element("p", "hint", "Nobody here has that name.");
  return {
    input,
    /**
     * Returns the box, which now hides those of the nodes that do not have all its words.
     * @param {HTMLElement[]} nodes
     * @param {HTMLElement[]} [holders] Each is hidden with the last of its nodes.
     */
    over(nodes, holders = []) {
      const filter = () => {
        const words = plain(input.value).split(" ");
        for (const node of nodes) {
          const text = plain(node.textContent ?? "");
          node.hidden = !words.every((word) => text.includes(word));
        }
        for (const holder of holders) {
          holder.hidden = !nodes.some((node) => !node.hidden && holder.contains(node));
        }
        none.hidden = !input.value || nodes.some((node) => !node.hidden);
      };
      // Going into a new card takes the focus from the box, and the redraw gives it back.
      input.toggleAttribute("data-typing", input === document.activeElement);
      input.oninput = filter;
      filter();
      return [input, none];
    },
  };
}
