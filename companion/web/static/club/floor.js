// Who plays where, who is next, and the live boards.

import { drawBoard } from "./board.js";
import { element } from "./common.js";
import { button, card, hint, link } from "./parts.js";
import { enterResult } from "./result.js";
import { liveScore, state } from "./state.js";

const STATES = { closed: "Closed", offline: "No connection", called: "Please sit down", "in use": "In use", free: "Free" };

function pairing(match) {
  const several = state.club.events.filter((event) => !event.finished).length > 1;
  return [
    ...match.names.map((name) => element("div", "side", element("span", "name", name), element("strong", "score"))),
    hint([several && match.event_name, match.title, `to\u00a0${match.length}`].filter(Boolean).join(" · ")),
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
      drawBoard(holder, live.board, live);
      const toMove = live.flagged ? "has made an illegal move" : "to play";
      holder.append(hint(element("span", live.player === live.light ? "chip light" : "chip"), ` ${live.names[live.player]} ${toMove}`));
    }
  }
}

const waiting = (title, matches) => (matches.length ? [element("h2", "", title),
  element("div", "seats", ...matches.map((match) => element("article", "seat", ...pairing(match), resultButton(match))))] : []);

export function nowPage() {
  const { tables, next, put_off: putOff, events } = state.club, running = events.filter((event) => !event.finished);
  const shown = running.length ? running : events.slice(0, 1);
  return [
    element("div", "row spaced", ...shown.map((event) => link(event.name, `#event/${event.id}`, "button primary"))),
    !events.length && card("Welcome", hint("There is no event yet. ", link("The director", "#director"), " starts one.")),
    element("div", "seats", ...tables.map((table) => tableCard(table, table.match && resultButton(table.match)))),
    ...waiting(tables.length ? "Next, as tables come free" : "To play now", next),
    ...waiting("Put off", putOff),
    hint(link("View for a TV", "tv")),
  ];
}

export function boardsPage() {
  const playing = state.club.tables.filter((table) => table.box && table.match);
  if (!playing.length) return [card("Live boards", hint("No table with a box has a match now."))];
  return [element("div", "seats boards", ...playing.map((table) => tableCard(table, element("div", "live"))))];
}
