// Who plays where, who is next, and the live boards.

import { drawBoard } from "../common/board.js";
import { button, element, hint, link } from "../common/dom.js";
import { card } from "./parts.js";
import { enterResult } from "./result.js";
import { nameSearch } from "./search.js";
import { liveScore, state } from "./state.js";

const search = nameSearch();
const STATES = { closed: "Closed", offline: "No connection", called: "Please sit down", "in use": "In use", free: "Free" };

function pairing(match) {
  const several = state.club.events.filter((event) => event.tonight).length > 1;
  return [
    ...match.names.map((name) => element("div", "side", element("span", "name", name), element("strong", "score"))),
    hint([several && !match.friendly && match.event_name, match.title, `to\u00a0${match.length}`].filter(Boolean).join(" · ")),
    match.reported ? hint(`Reported, not yet agreed: ${match.reported}`) : match.away.length > 0 && hint(`Not here: ${match.away.join(", ")}`),
  ];
}

const resultButton = (match) => state.director && button("Result", () => enterResult(match.event, match));

export function tableCard(table, ...extras) {
  const { match } = table, words = STATES[table.state];
  const head = element("header", "", element("h3", "", table.name), words && element("span", `mark ${table.state}`, words));
  const node = element("article", `seat ${match ? "" : "empty"}`, head, ...(match ? pairing(match) : []), ...extras);
  node.dataset.table = table.id;
  return node;
}

export function showLive(changed) {
  for (const node of document.querySelectorAll("[data-table]")) {
    const table = state.club.tables.find(({ id }) => `${id}` === node.dataset.table);
    if (!table || (changed && !changed.includes(node.dataset.table))) continue;
    const score = liveScore(table), live = state.boards[table.id], holder = node.querySelector(".live");
    node.querySelectorAll(".score").forEach((cell, side) => (cell.textContent = score?.[side] ?? ""));
    if (!holder) continue;
    if (!live) holder.replaceChildren();
    else {
      drawBoard(holder, live.board, { ...live, cube: live.has_cube ? live.cube : null });
      const toMove = live.flagged ? "has made an illegal move" : "to play";
      holder.append(hint(element("span", live.player === live.light ? "chip light" : "chip"), ` ${live.names[live.player]} ${toMove}`));
    }
  }
}

const matchCard = (match) => element("article", "seat", ...pairing(match), resultButton(match));

// Tonight's events; or failing that, those under way; or else the last one. Leagues come after.
export function currentEvents() {
  const today = state.club.today, all = state.club.events.filter(({ format }) => format !== "friendly");
  const begun = all.filter(({ date }) => date <= today).sort((a, b) => b.date.localeCompare(a.date));
  const leagues = (events) => events.filter(({ format, finished }) => format === "league" && !finished);
  const tonight = all.filter((event) => event.tonight), soonest = all.toSorted((a, b) => a.date.localeCompare(b.date));
  const first = tonight.length ? tonight.filter(({ format }) => format !== "league") : begun.filter((event, index) => !event.finished || !index);
  const found = [...new Set([...first, ...tonight, ...leagues(begun)])];
  return found.length ? found : soonest.slice(0, 1);
}

export function nowPage() {
  const { tables, next, held, put_off: putOff, events, here } = state.club;
  const sections = [
    ["", tables.map((table) => tableCard(table, table.match && resultButton(table.match)))],
    [tables.length ? "Next, as tables come free" : "To play now", next.map(matchCard)],
    ["Waiting for a player, or for a result to be agreed", held.map(matchCard)],
    ["Put off", putOff.map(matchCard)],
  ].filter(([, cards]) => cards.length);
  return [
    element("div", "row spaced", ...currentEvents().map((event) => link(event.name, `#event/${event.id}`, "button primary")),
      state.director && link(`${here.length} here`, "#here", "button")),
    !events.length && card("Welcome", hint("There is no event yet. ", link("The director", "#director"), " starts one.")),
    ...(sections.length ? search.over(sections.flatMap(([, cards]) => cards)) : []),
    ...sections.map(([title, cards]) => element("section", "listed", title && element("h2", "", title), element("div", "seats", ...cards))),
    hint(link("View for a TV", "tv")),
  ];
}

export const liveTables = () => state.club.tables.filter((table) => table.box && table.match);
export const boards = (tables) => element("div", "seats boards", ...tables.map((table) => tableCard(table, element("div", "live"))));

export function boardsPage() {
  return [liveTables().length ? boards(liveTables()) : card("Live boards", hint("No table with a box has a match now."))];
}
