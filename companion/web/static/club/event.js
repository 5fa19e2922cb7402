// An event: check-in before the draw, and the bracket or standings after it.

import { api } from "../common/api.js";
import { ask, sheet } from "../common/dialogs.js";
import { button, element, hint, link, row } from "../common/dom.js";
import { drawBracket, trees } from "./bracket.js";
import { importButton } from "./import.js";
import { card, choice, propose } from "./parts.js";
import { editPlan } from "./plan.js";
import { addMember } from "./players.js";
import { ticks } from "./presence.js";
import { enterResult } from "./result.js";
import { nameSearch } from "./search.js";
import { honours, standings, tables } from "./standings.js";
import { state } from "./state.js";

const search = nameSearch();
let listOpen = false;

export function eventsPage() {
  const events = state.club.events.toSorted((a, b) => b.date.localeCompare(a.date)), today = state.club.today;
  const list = (title, listed) => listed.length > 0 && card(title, element("ul", "moves", ...listed.map((event) =>
    element("li", "", link(event.name, `#event/${event.id}`, "play"), !event.finished && event.date <= today && element("span", "mark called", "on"), element("span", "date", event.date)))));
  const friendly = events.filter(({ format }) => format === "friendly"), others = events.filter(({ format }) => format !== "friendly");
  const current = ({ tonight, finished, date }) => tonight || (!finished && date <= today);
  return [
    state.director && element("div", "row spaced", button("New event", () => editPlan(), "primary")),
    !events.length && card("Events", hint("There are none yet.")),
    list("Now", others.filter(current)),
    list("To come", others.filter((event) => !current(event) && event.date > today).reverse()),
    list("Earlier", others.filter((event) => !current(event) && event.date <= today)),
    list("Friendly matches", friendly),
  ];
}

async function checkIn(event) {
  const members = (await api("members?hidden=true")).filter(({ id, hidden }) => !hidden || id in event.names);
  const present = ({ id }) => id in event.names && !event.withdrawn.includes(id), others = members.filter((member) => !present(member));
  const set = (players, here) => propose(`events/${event.id}/entrants`, { players, present: here });
  const labels = ticks(members, present, (id, wanted) => set([id], wanted));
  const enterAll = (label, some) => !event.drawn && some.length > 0 && button(label, () => set(some.map(({ id }) => id), true));
  return [
    row(button("New player", () => addMember(search.input.value, (id) => set([id], true))), !event.drawn && importButton(),
      enterAll("Add those who are here", others.filter(({ here }) => here)), enterAll(event.plan.format === "league" ? "Enter everyone" : "Check everyone in", others)),
    ...search.over(labels), element("div", "ticks", ...labels),
  ];
}

const undoButton = (event) => event.undo && button("Undo", () => propose(`events/${event.id}/undo`, {}));

async function beforeDraw(event) {
  const names = Object.values(event.names).sort((a, b) => a.localeCompare(b)), title = `${names.length} ${event.plan.format === "league" ? "entered" : "checked in"}`;
  if (!state.director) return [card(title, element("div", "ticks", ...names.map((name) => element("div", "", name))))];
  const remove = async () => {
    if (!await ask("Delete the event", [`${event.plan.name} will be deleted.`], "Delete")) return;
    location.hash = "events";
    await api(`events/${event.id}/remove`, {});
  };
  return [
    element("div", "row spaced", button("Make the draw", () => api(`events/${event.id}/draw`, {}), "primary"),
      button("Change", () => editPlan(event)), undoButton(event), button("Delete", remove)),
    card(title, ...await checkIn(event)),
  ];
}

function pick(event, fixture) {
  if (!state.director) return fixture.record && (() => (location.hash = `record/${fixture.record}`));
  const names = fixture.players.map((player) => event.names[player]), friendly = event.plan.format === "friendly";
  return () => enterResult(event.id, { ...fixture, names, friendly, gone: fixture.how === "walkover" && event.withdrawn.includes(fixture.given_by) });
}

function matchList(event, fixtures) {
  const titles = [...new Set(fixtures.map(({ title }) => title))];
  return element("div", "rounds", ...titles.map((title) => element("div", "", element("h3", "", title),
    element("ul", "moves choices", ...fixtures.filter((fixture) => fixture.title === title).map((fixture) => {
      const action = fixture.players.every(Boolean) && pick(event, fixture), real = fixture.how === "played" || !(fixture.how || fixture.unplayed);
      const facts = [fixture.put_off && !fixture.unplayed && "put off", real && `to ${fixture.length}`, fixture.date !== event.plan.date && fixture.date];
      const entry = action ? button("", action) : element("li", "note plain");
      entry.append(element("span", "play", fixture.told), " ", element("span", "date", facts.filter(Boolean).join(" · ")));
      return action ? element("li", "", entry) : entry;
    })))));
}

function setAside(event) {
  return event.set_aside.length > 0 && card("Set aside by a correction", hint("They are out of the draw, but were played, and so are rated."),
    element("ul", "moves choices", ...event.set_aside.map((outcome) => {
      const fixture = { ...outcome, title: "Set aside", players: [outcome.winner, outcome.loser], how: outcome.forfeit ? "forfeit" : "played" };
      const told = `${event.names[outcome.winner]} beat ${event.names[outcome.loser]} ${outcome.forfeit ? "by forfeit" : outcome.score?.join("–") ?? ""}`;
      return element("li", "", button(told, pick(event, fixture)));
    })));
}

function movePlayer({ id, names, groups, standings: rows }) {
  const players = rows.map(({ player, group }) => [player, `${names[player]} (${groups[group - 1]})`]);
  sheet("Move a player", [choice("Player", "player", players[0][0], players), choice("To", "group", 1, groups.map((name, index) => [index + 1, name]))],
    "Move", (form) => propose(`events/${id}/move`, { player: Number(form.player.value), group: Number(form.group.value) }));
}

async function directorsPart(event) {
  if (event.plan.format === "friendly") return [element("div", "row spaced screen", undoButton(event))];
  const list = Object.assign(element("details", "card screen", element("summary", "", "Late entries and withdrawals"),
    hint("Tick a late entry; untick someone who gives up the rest of their matches."), ...await checkIn(event)), { open: listOpen });
  list.ontoggle = () => (listOpen = list.open);
  const unplayed = !event.fixtures.some(({ how }) => how === "played" || how === "forfeit");
  return [list, element("div", "row spaced screen", button("Change", () => editPlan(event)), undoButton(event),
    event.groups.length > 1 && !event.finished && button("Move a player", () => movePlayer(event)),
    unplayed && button("Take the draw back", () => propose(`events/${event.id}/undraw`, {})),
    (event.ended || !event.finished) && button(event.ended ? "Take it up again" : "End it here", () => propose(`events/${event.id}/end`, { over: !event.ended })))];
}

async function afterDraw(event) {
  const flights = trees(event), inBracket = ({ group }) => flights.length > 0 && !group;
  const matches = event.fixtures.filter(({ players, how }) => players.every(Boolean) || (how === "bye" && event.plan.format === "swiss"));
  const results = (title, listed, className) => listed.length > 0 && element("div", className, card(title, matchList(event, listed)));
  const exports = [["Web page", "html"], ["CSV", "csv"]].map(([label, suffix]) => link(label, `api/events/${event.id}/results.${suffix}`, "button"));
  return [
    honours(event),
    event.withdrawn.length > 0 && hint(`Left early: ${event.withdrawn.map((player) => event.names[player]).join("; ")}`),
    ...(state.director ? await directorsPart(event) : []),
    state.director && element("p", "hint screen", "Tap a match to enter or correct its result."),
    ...flights.map(({ title, root }) => card(title, element("div", "scroller", drawBracket(event, root, { onPick: (fixture) => pick(event, fixture) })))),
    ...tables(event).map(({ title, rows }) => card(title, standings(event, rows))),
    results("Matches", matches.filter((fixture) => !inBracket(fixture)), ""), results("Results", matches.filter(inBracket), "paper"), setAside(event),
    element("div", "row spaced screen", button("Print", () => print()), ...exports, link("On a TV", `tv?event=${event.id}`, "button")),
  ];
}

export async function eventPage(id) {
  const event = await api(`events/${id}`);
  return [element("h1", "", event.plan.name), hint(event.summary),
    event.plan.date > state.club.today && !event.finished && hint("No match is called before that day."), ...await (event.drawn ? afterDraw : beforeDraw)(event)];
}
