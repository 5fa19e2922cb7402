// An event: its entries before the draw, and its bracket or standings after it.

/** @import { EventView } from "api/club" */
import { api } from "../common/api.js";
import { ask, sheet } from "../common/dialogs.js";
import { button, element, hint, link } from "../common/dom.js";
import { act, propose } from "./acts.js";
import { drawBracket } from "./bracket.js";
import { entryList, named, reEntries } from "./entries.js";
import { matchList, pick, roundsGrid, setAside } from "./matches.js";
import { card, choice, folder, numberOf, tools } from "./parts.js";
import { editPlan } from "./plan.js";
import { finalPlaces, honours, standings, tables } from "./standings.js";
import { state } from "./state.js";
import { timetable } from "./timetable.js";
import { trees } from "./trees.js";
import { byName } from "./words.js";

/** @param {EventView} event */
const usualTools = (event) => [
  event.plan.format !== "friendly" && button("Change", () => editPlan(event)),
  event.undo && button("Undo", () => propose(`events/${event.id}/undo`, {}, "Undone.")),
  event.plan.format !== "friendly" && link("Desk", `#desk/${event.id}`, "button"),
];

/** @param {EventView} event */
async function beforeDraw(event) {
  const { id, plan } = event;
  const names = byName(Object.values(event.names));
  const title = `${names.length} ${plan.format === "league" || plan.doubles ? "entered" : "checked in"}`;
  if (!state.director) {
    return [card(title, element("div", "ticks", ...names.map((name) => element("div", "", name))))];
  }
  async function remove() {
    if (!(await ask("Delete the event", [`${plan.name} will be deleted.`], "Delete"))) return;
    location.hash = "events";
    await act(`events/${id}/remove`, {}, "The event is deleted.");
  }
  const draw = () => act(`events/${id}/draw`, {}, "The draw is made.");
  return [
    tools(button("Make the draw", draw, "primary"), ...usualTools(event), button("Delete", remove)),
    card(title, ...(await entryList(event))),
  ];
}

/** @param {EventView} event */
function movePlayer({ id, names, groups, standings: rows }) {
  const players = rows.map(({ player, group }) => [
    player,
    `${names[player]} (${groups[group - 1]})`,
  ]);
  const who = choice("Player", "", players[0][0], players);
  const to = choice(
    "To",
    "",
    1,
    groups.map((name, index) => [index + 1, name]),
  );
  sheet("Move a player", [who, to], "Move", () =>
    propose(`events/${id}/move`, { player: numberOf(who), group: numberOf(to) }, "Moved."),
  );
}

/** @param {EventView} event */
function swapPlayers(event) {
  const players = named(event, event.still_in).map(({ id, name }) => [id, name]);
  const both = ["Swap", "With"].map((label, at) => choice(label, "", players[at][0], players));
  const note = hint("They change places, with any bye. Neither may have begun the match there.");
  sheet("Edit the draw", [...both, note], "Swap them", () => {
    const [one, other] = both.map(numberOf);
    return propose(`events/${event.id}/swap`, { one, other }, "They have changed places.");
  });
}

/** @param {EventView} event */
async function directorsPart(event) {
  const { id, plan, ended, finished } = event;
  if (plan.format === "friendly") return [tools(...usualTools(event))];
  const note = hint("Tick a late entry; untick someone who gives up the rest of their matches.");
  const late = folder("late", "Late entries and withdrawals", note, ...(await entryList(event)));
  late.classList.add("screen");
  const unplayed = !event.fixtures.some(({ how }) => how === "played" || how === "forfeit");
  const swappable = (unplayed || plan.format === "swiss") && event.still_in.length > 1;
  const away = event.people_in.filter((member) => !state.club.here.includes(member));
  const checkIn = () => act("members/presence", { players: away }, "They are all checked in.");
  const undraw = () => propose(`events/${id}/undraw`, {}, "The draw is taken back.");
  const end = () =>
    propose(`events/${id}/end`, { over: !ended }, ended ? "It goes on." : "It is over.");
  return [
    tools(
      ...usualTools(event),
      swappable && button("Edit the draw", () => swapPlayers(event)),
      event.groups.length > 1 && !finished && button("Move a player", () => movePlayer(event)),
      plan.format !== "league" && away.length > 1 && button(`Check in all ${away.length}`, checkIn),
      unplayed && button("Take the draw back", undraw),
      (ended || !finished) && button(ended ? "Take it up again" : "End it here", end),
    ),
    late,
    reEntries(event),
    element("p", "hint screen", "Tap a match to enter or correct its result."),
  ];
}

/** @param {EventView} event */
async function afterDraw(event) {
  const [flights, swiss] = [trees(event), event.plan.format === "swiss"];
  const brackets = flights.map(({ title, root }) => {
    const { svg, inPlay } = drawBracket(event, root, { onPick: (fixture) => pick(event, fixture) });
    const scroller = element("div", "scroller", svg);
    Object.assign(scroller.dataset, { name: title, opensAt: inPlay });
    return card(title, scroller);
  });
  const paired = event.fixtures.filter(({ players }) => players.every(Boolean));
  const listed = paired.filter(({ group }) => group || !flights.length);
  const drawn = paired.filter((fixture) => !listed.includes(fixture));
  const ranks = tables(event).map(({ title, rows }) => card(title, standings(event, rows)));
  const matches = swiss
    ? roundsGrid(event)
    : listed.length > 0 && card("Matches", matchList(event, listed));
  const left = event.withdrawn.map((player) => event.names[player]).join("; ");
  const bracketFirst = !event.fixtures.some(({ group, winner }) => group && winner === null);
  return [
    honours(event),
    left && hint(`Left early: ${left}`),
    ...(state.director ? await directorsPart(event) : []),
    finalPlaces(event),
    ...(bracketFirst ? brackets : []),
    ...(swiss && !event.finished ? [matches, ...ranks] : [...ranks, matches]),
    ...(bracketFirst ? [] : brackets),
    drawn.length > 0 && element("div", "paper", card("Results", matchList(event, drawn))),
    setAside(event),
    tools(
      button("Print", () => print()),
      link("Web page", `api/events/${event.id}/results.html`, "button"),
      link("CSV", `api/events/${event.id}/results.csv`, "button"),
      link("On a TV", `tv?event=${event.id}`, "button"),
    ),
  ];
}

/** @param {string} id */
export async function eventPage(id) {
  const event = await api(`events/${id}`);
  const { plan, finished } = event;
  return [
    element("h1", "", plan.name),
    hint(event.summary),
    (plan.date ?? "") > state.club.today &&
      !finished &&
      hint("No match is called before that day."),
    !finished && timetable(plan),
    ...(await (event.drawn ? afterDraw : beforeDraw)(event)),
  ];
}
