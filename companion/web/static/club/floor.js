// Who plays where, who is next, what holds up the draw, and the live boards.

/** @import { HoldUp, Pairing, TableView } from "api/club" */
import { drawBoard } from "../common/board.js";
import { button, element, hint, link, parts } from "../common/dom.js";
import { plural } from "../common/words.js";
import { act } from "./acts.js";
import { currentEvents } from "./events.js";
import { card, folder, tools } from "./parts.js";
import { enterResult } from "./result.js";
import { nameSearch } from "./search.js";
import { liveScore, state, tableOf } from "./state.js";
import { clockWords } from "./words.js";

const search = nameSearch();
/** @type {Record<string, string>} */
const STATES = {
  closed: "Closed",
  offline: "No connection",
  called: "Please sit down",
  "in use": "In use",
  free: "Free",
};

/** @param {Pairing} match */
function pairing(match) {
  const several = state.club.events.filter((event) => event.tonight).length > 1;
  const facts = [
    (several || match.league) && !match.friendly && match.event_name,
    match.title,
    `to\u00a0${match.length}`,
    match.head_start.some(Boolean) && `from\u00a0${match.head_start.join("\u2060–\u2060")}`,
    match.until && `at\u00a0${clockWords(match.until)}`,
  ];
  const away = !match.until && match.away.length > 0 && hint(`Not here: ${match.away.join(", ")}`);
  return [
    ...match.names.map((name) =>
      element("div", "side", element("span", "name", name), element("strong", "score")),
    ),
    hint(facts.filter(Boolean).join(" · ")),
    match.reported ? hint(`Reported, not yet agreed: ${match.reported}`) : away,
  ];
}

/** @param {Pairing | null} match */
const resultButton = (match) =>
  match && state.director && button("Result", () => enterResult(match));

/**
 * @param {TableView} table
 * @param {...unknown} extras
 */
export function tableCard(table, ...extras) {
  const [{ match }, words] = [table, STATES[table.state]];
  const head = element(
    "header",
    "",
    element("h3", "", table.name),
    words && element("span", `mark ${table.state}`, words),
  );
  const node = element(
    "article",
    match ? "seat" : "seat empty",
    head,
    ...(match ? pairing(match) : []),
    ...extras,
  );
  node.dataset.table = String(table.id);
  return node;
}

/** @param {string[]} [changed] The numbers of the tables; with none, all of them. */
export function showLive(changed) {
  for (const node of parts("[data-table]")) {
    const table = state.club.tables.find(({ id }) => `${id}` === node.dataset.table);
    if (!table || (changed && !changed.includes(`${table.id}`))) continue;
    const [score, live] = [liveScore(table), state.boards[table.id]];
    node.querySelectorAll(".score").forEach((cell, side) => {
      cell.textContent = String(score?.[side] ?? "");
    });
    const holder = node.querySelector(".live");
    holder?.replaceChildren();
    if (!holder || !live) continue;
    drawBoard(holder, live.board, { ...live, cube: live.has_cube ? live.cube : null });
    const chip = element("span", live.player === live.light ? "chip light" : "chip");
    const doing = live.flagged ? "has made an illegal move" : "to play";
    holder.append(hint(chip, ` ${live.names[live.player]} ${doing}`));
  }
}

/** @param {Pairing} match */
const matchCard = (match) => element("article", "seat", ...pairing(match), resultButton(match));

/** @param {Pairing} match */
function offerCard(match) {
  const call = () => act(`events/${match.event}/reply`, { key: match.key }, "It is called.");
  return element("article", "seat", ...pairing(match), state.director && button("Call it", call));
}

/** @param {Pairing} match */
function whyUnfinished(match) {
  if (match.reported) return "the result is not yet agreed";
  if (match.away.length) return `not here: ${match.away.join(", ")}`;
  const table = tableOf(match.event, match.key);
  const score = table && liveScore(table);
  const where = [
    table?.name,
    match.since && `called at ${clockWords(match.since)}`,
    score?.join("–"),
  ];
  return match.called ? where.filter(Boolean).join(" · ") : "not yet called";
}

/** @param {HoldUp} holdUp */
function holdUpLine({ event, event_name: name, match, waiting }) {
  const what = match
    ? match.names.join(" v ")
    : link("The places kept for re-entries", `#event/${event}`);
  const about = [name, match?.title, match && whyUnfinished(match)].filter(Boolean).join(" · ");
  const count = element("span", "date", `${plural(waiting, "waits", "wait")}`);
  return element("li", "", element("div", "play", what, hint(about)), count, resultButton(match));
}

export const liveTables = () => state.club.tables.filter((table) => table.box && table.match);

export function nowPage() {
  const { tables, next, held, later, offered, put_off: putOff, events, here } = state.club;
  const { holding_up: holdUps } = state.club;
  /** @type {[string, HTMLElement[]][]} */
  const all = [
    ["", tables.map((table) => tableCard(table, resultButton(table.match)))],
    [tables.length ? "Next, as tables come free" : "To play now", next.map(matchCard)],
    ["Waiting for a player, or for a result to be agreed", held.map(matchCard)],
    ["Later", later.map(matchCard)],
    ["League matches on offer", offered.map(offerCard)],
    ["Put off", putOff.map(matchCard)],
  ];
  const sections = all.filter(([, cards]) => cards.length);
  const lists = sections.map(([title, cards]) =>
    element("section", "", title && element("h2", "", title), element("div", "seats", ...cards)),
  );
  const slow = element("ul", "moves", ...holdUps.map(holdUpLine));
  return [
    tools(
      ...currentEvents().map((event) => link(event.name, `#event/${event.id}`, "button primary")),
      liveTables().length > 0 && link("Live boards", "#boards", "button"),
      state.director && link(`${here.length} here`, "#here", "button"),
    ),
    !events.length &&
      card(
        "Welcome",
        hint("There is no event yet. ", link("The director", "#director"), " starts one."),
      ),
    holdUps.length > 0 && folder("hold-ups", `Holding up the draw: ${holdUps.length}`, slow),
    ...(lists.length
      ? search.over(
          sections.flatMap(([, cards]) => cards),
          lists,
        )
      : []),
    ...lists,
  ];
}

/** @param {TableView[]} tables */
export const boards = (tables) =>
  element(
    "div",
    "seats boards",
    ...tables.map((table) => tableCard(table, element("div", "live"))),
  );

export function boardsPage() {
  const none = hint("No table with a box has a match now.");
  return [liveTables().length ? boards(liveTables()) : card("Live boards", none)];
}
