// The director's lists of who is in an event: players, teams and re-entries.

/** @import { EventView, MemberView } from "api/club" */
import { api } from "../common/api.js";
import { sheet } from "../common/dialogs.js";
import { button, element, hint, row } from "../common/dom.js";
import { Refusal } from "../common/refusals.js";
import { plural } from "../common/words.js";
import { propose } from "./acts.js";
import { importButton } from "./import.js";
import { choice, folder, numberOf } from "./parts.js";
import { addMember } from "./players.js";
import { ticks } from "./presence.js";
import { nameSearch } from "./search.js";

const search = nameSearch();

/**
 * @param {EventView} event
 * @param {Iterable<number | string>} players
 */
export const named = (event, players) =>
  [...new Set(players)]
    .map((id) => ({ id: Number(id), name: event.names[id] }))
    .sort((a, b) => a.name.localeCompare(b.name));

/**
 * @param {EventView} event
 * @param {MemberView[]} members
 */
function addTeam({ id, people }, members) {
  const free = members.filter((member) => !member.hidden && !people.includes(member.id));
  if (free.length < 2) throw new Refusal("a team needs two members who are in no other");
  const options = free.map((member) => [member.id, member.name]);
  const both = ["Player", "Partner"].map((label, at) => choice(label, "", free[at].id, options));
  sheet("Add a team", both, "Add", () =>
    propose(`events/${id}/entrants`, { teams: [both.map(numberOf)] }, "The team is entered."),
  );
}

/** @param {EventView} event */
export async function entryList(event) {
  const all = await api("members?hidden=true");
  const members = all.filter(({ id, hidden }) => !hidden || id in event.names);
  /** @param {{ id: number }} entrant */
  const present = ({ id }) => id in event.names && !event.withdrawn.includes(id);
  /**
   * @param {number[]} players
   * @param {boolean} wanted
   */
  const set = (players, wanted) =>
    propose(
      `events/${event.id}/entrants`,
      { players, present: wanted },
      wanted ? "Entered." : "Taken out.",
    );
  const { doubles, format } = event.plan;
  const entrants = doubles ? named(event, Object.keys(event.names)) : members;
  const labels = ticks(entrants, present, (id, wanted) => set([id], wanted));
  const others = doubles || event.drawn ? [] : members.filter((member) => !present(member));
  /**
   * @param {string} label
   * @param {MemberView[]} some
   */
  const enterAll = (label, some) =>
    some.length > 0 &&
    button(label, () =>
      set(
        some.map(({ id }) => id),
        true,
      ),
    );
  /** @param {number} id */
  const enterNew = (id) => doubles || set([id], true);
  return [
    row(
      doubles && button("Add a team", async () => addTeam(event, members)),
      button("New player", () => addMember(search.input.value, enterNew)),
      !event.drawn && importButton(),
      enterAll(
        "Add those who are here",
        others.filter(({ here }) => here),
      ),
      enterAll(format === "league" ? "Enter everyone" : "Check everyone in", others),
    ),
    ...search.over(labels),
    element("div", "ticks", ...labels),
  ];
}

/** @param {EventView} event */
export function reEntries(event) {
  const { id, may_re_enter: allowed, re_entries: made, open_places: open } = event;
  const labels = ticks(
    named(event, [...allowed, ...made]),
    (player) => !allowed.includes(player.id),
    (player, again) =>
      propose(`events/${id}/re-entry`, { player, again }, again ? "Re-entered." : "Taken back."),
  );
  const close = () => propose(`events/${id}/close-re-entries`, {}, "The re-entries are closed.");
  const node = folder(
    "re-entries",
    open ? `Re-entries: ${plural(open, "place")} left` : "Re-entries",
    hint("Tick someone who is out to let them back in."),
    element("div", "ticks", ...labels),
    open > 0 && row(button("Close the re-entries", close)),
  );
  node.classList.add("screen");
  return (open > 0 || labels.length > 0) && node;
}
