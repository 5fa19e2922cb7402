// An event: check-in before the draw, and the bracket or standings after it.

import { drawBracket, trees } from "./bracket.js";
import { api, element } from "./common.js";
import { ask, button, card, hint, link, plural, propose, row, tick } from "./parts.js";
import { FORMATS, editPlan } from "./plan.js";
import { addMember, importButton } from "./players.js";
import { enterResult } from "./result.js";
import { honours, standings } from "./standings.js";
import { state } from "./state.js";

// It outlives each redraw, so that typing is not lost.
const search = Object.assign(element("input", "search"), { type: "search", placeholder: "Find a name", ariaLabel: "Find a name" });
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
let listOpen = false;

export function eventsPage() {
  const { events } = state.club;
  return [
    state.director && element("div", "row spaced", button("New event", () => editPlan(), "primary")),
    card("Events", !events.length && hint("There are none yet."), element("ul", "moves", ...events.map((event) =>
      element("li", "", link(event.name, `#event/${event.id}`, "play"), !event.finished && element("span", "mark called", "on"), element("span", "date", event.date))))),
  ];
}

async function checkIn(event) {
  const members = await api("members");
  const present = ({ id }) => id in event.names && !event.withdrawn.includes(id);
  const set = (players, here) => propose(`events/${event.id}/entrants`, { players, present: here });
  const ticks = members.map((member) => {
    const label = tick(member.name, "", present(member)), box = label.firstChild;
    box.onchange = async () => {
      const wanted = box.checked;
      let done = false;
      try { done = await set([member.id], wanted); } finally { box.checked = done ? wanted : !wanted; }
    };
    return label;
  });
  (search.oninput = () => ticks.forEach((label) => (label.hidden = !plain(label.textContent).includes(plain(search.value)))))();
  return [
    row(button("New player", () => addMember(search.value, (id) => set([id], true))), !event.drawn && importButton(),
      !event.drawn && members.length > 0 && button("Check everyone in", () => set(members.map(({ id }) => id), true))),
    search, element("div", "ticks", ...ticks),
  ];
}

async function beforeDraw(event) {
  const names = Object.values(event.names).sort((a, b) => a.localeCompare(b)), title = `${names.length} checked in`;
  if (!state.director) return [card(title, element("div", "ticks", ...names.map((name) => element("div", "", name))))];
  const remove = async () => {
    if (!await ask("Delete the event", [`${event.plan.name} will be deleted.`], "Delete")) return;
    location.hash = "events";
    await api(`events/${event.id}/remove`, {});
  };
  return [
    element("div", "row spaced", button("Make the draw", () => api(`events/${event.id}/draw`, {}), "primary"),
      button("Change", () => editPlan(event)), button("Delete", remove)),
    card(title, ...await checkIn(event)),
  ];
}

function pick(event, fixture) {
  if (state.director) return () => enterResult(event.id, { ...fixture, names: fixture.players.map((player) => event.names[player]) });
  return fixture.record && (() => (location.hash = `record/${fixture.record}`));
}

function told({ names }, { players, winner, score, how }) {
  const other = names[players.find((player) => player !== winner)];
  if (!winner) return players.map((player) => names[player]).join(" v ");
  if (how === "bye") return `${names[winner]} has a bye`;
  return `${names[winner]} beat ${other}${score ? ` ${score.join("–")}` : how === "played" ? "" : ` (${how})`}`;
}

function matchList(event, fixtures) {
  const titles = [...new Set(fixtures.map(({ title }) => title))];
  return element("div", "rounds", ...titles.map((title) => element("div", "", element("h3", "", title),
    element("ul", "moves choices", ...fixtures.filter((fixture) => fixture.title === title).map((fixture) => {
      const action = fixture.players.every(Boolean) && pick(event, fixture), text = told(event, fixture);
      return action ? element("li", "", button(text, action)) : element("li", "note plain", text);
    })))));
}

function setAside(event) {
  return event.set_aside.length > 0 && card("Set aside by a correction", hint("They are out of the draw, but were played, and so are rated."),
    element("ul", "moves choices", ...event.set_aside.map((outcome) => {
      const fixture = { ...outcome, title: "Set aside", players: [outcome.winner, outcome.loser], how: outcome.forfeit ? "forfeit" : "played" };
      return element("li", "", button(told(event, fixture), pick(event, fixture)));
    })));
}

async function directorsPart(event) {
  const list = Object.assign(element("details", "card screen", element("summary", "", "Late entries and withdrawals"),
    hint("Tick a late entry; untick someone who leaves."), ...await checkIn(event)), { open: listOpen });
  list.ontoggle = () => (listOpen = list.open);
  const unplayed = !event.fixtures.some(({ how }) => how === "played" || how === "forfeit");
  return [list, element("div", "row spaced screen", button("Change", () => editPlan(event)),
    unplayed && button("Take the draw back", () => propose(`events/${event.id}/undraw`, {})),
    (event.ended || !event.finished) && button(event.ended ? "Take it up again" : "End it here", () => propose(`events/${event.id}/end`, { over: !event.ended })))];
}

async function afterDraw(event) {
  const flights = event.standings.length ? [] : trees(event);
  const matches = event.fixtures.filter(({ players, how }) => players.every(Boolean) || (how === "bye" && event.plan.format === "swiss"));
  const results = card("Matches", matchList(event, matches));
  results.classList.toggle("paper", flights.length > 0);
  return [
    honours(event),
    ...(state.director ? await directorsPart(event) : []),
    state.director && element("p", "hint screen", "Tap a match to enter or correct its result."),
    ...flights.map(({ title, root }) => card(title, element("div", "scroller", drawBracket(event, root, { onPick: (fixture) => pick(event, fixture) })))),
    event.standings.length > 0 && card("Standings", standings(event)),
    results, setAside(event),
    element("div", "row spaced screen", button("Print", () => print()), link("CSV", `api/events/${event.id}/results.csv`, "button"), link("On a TV", `tv?event=${event.id}`, "button")),
  ];
}

export async function eventPage(id) {
  const event = await api(`events/${id}`), { plan } = event;
  const facts = [FORMATS[plan.format], event.rounds && plural(event.rounds, "round"), `to ${plan.terms.length}`, plan.date,
    event.drawn && `${plan.seeded ? "seeded " : ""}draw ${plan.seed}`];
  return [element("h1", "", plan.name), hint(facts.filter(Boolean).join(" · ")), ...await (event.drawn ? afterDraw : beforeDraw)(event)];
}
