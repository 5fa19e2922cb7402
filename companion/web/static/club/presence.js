// Lists of names for the director to tick: who is here, and who is in an event.

import { api } from "../common/api.js";
import { element, hint, inputOf } from "../common/dom.js";
import { act } from "./acts.js";
import { card, tick } from "./parts.js";
import { nameSearch } from "./search.js";

/**
 * @template {{ id: number, name: string }} Named
 * @param {Named[]} members
 * @param {(member: Named) => boolean} isTicked
 * @param {(id: number, wanted: boolean) => Promise<unknown>} set gives false if it was not done
 * @returns {HTMLElement[]}
 */
export function ticks(members, isTicked, set) {
  return members.map((member) => {
    const label = tick(member.name, "", isTicked(member));
    const box = inputOf(label);
    box.onchange = async () => {
      const wanted = box.checked;
      let done = false;
      try {
        done = (await set(member.id, wanted)) !== false;
      } finally {
        box.checked = done ? wanted : !wanted;
      }
    };
    return label;
  });
}

const search = nameSearch();

export async function herePage() {
  const members = await api("members");
  const labels = ticks(
    members,
    ({ here }) => here,
    (id, here) =>
      act("members/presence", { players: [id], here }, here ? "Checked in." : "Checked out."),
  );
  return [
    card(
      `${members.filter(({ here }) => here).length} here`,
      hint("Only those who are here are called. Someone who is away keeps their place in a draw."),
      ...search.over(labels),
      element("div", "ticks", ...labels),
    ),
  ];
}
