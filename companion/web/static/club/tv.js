// The pub's TV: the event's parts in turn, each small enough to read, beside the tables.

import { element, part } from "../common/dom.js";
import { drawBracket, nodes, rows, trees } from "./bracket.js";
import { boards, currentEvents, liveTables, showLive, tableCard } from "./floor.js";
import { honours, standings, tables } from "./standings.js";
import { followClub, inTurn, state } from "./state.js";

const SECONDS = 12, MOST_ROWS = 8, MOST_COLUMNS = 6, STANDINGS = 12, MATCHES = 20, SEATS = 5, PAIRINGS = 12, BOARDS = 4, EVENTS = 8;
const only = new URLSearchParams(location.search).get("event");
let turn = 0, events = [];

const decided = ({ fixture }) => fixture.winner !== null;
const depth = (node) => 1 + Math.max(0, ...node.children.map(depth));
const fits = (root) => rows(root) <= MOST_ROWS && depth(root) <= MOST_COLUMNS;
const without = (node, gone) => ({ ...node, children: node.children.filter((child) => !gone(child)).map((child) => without(child, gone)) });

// Finished rounds go first, from the left. What is still too large is shown by halves.
function sections(root) {
  while (!fits(root)) {
    const first = Math.min(...nodes(root).filter(({ fixture }) => fixture.flight !== "final").map(({ fixture }) => fixture.round));
    const early = (node) => node.fixture.round === first && node.fixture.flight !== "final";
    if (!nodes(root).filter(early).every(decided)) return root.children.flatMap(sections);
    root = without(root, early);
  }
  return [root];
}

const pages = (count, size) => Array.from({ length: Math.ceil(count / size) }, (_, index) => index * size);

function inRotation(all, most) {
  const count = Math.ceil(all.length / most), size = Math.ceil(all.length / count);
  return all.slice((turn % count) * size).slice(0, size);
}

// A Swiss round, with where each match is or how it ended.
function pairings(event, fixtures) {
  return element("div", "seats", ...fixtures.map(({ key, players, winner, how }) => {
    const table = state.club.tables.find(({ match }) => match?.event === event.id && match.key === key);
    const sides = players.filter(Boolean).map((player) =>
      element("div", "side", element("span", "name", event.names[player]), element("strong", "", player === winner && "✓")));
    return element("article", "seat", element("h3", "", table?.name ?? (how === "bye" ? "Bye" : how ? "Over" : "To play")), ...sides);
  }));
}

function slides(event) {
  if (!event.drawn) {
    const names = Object.values(event.names).sort((a, b) => a.localeCompare(b));
    return [{ part: `${names.length} checked in`, draw: () => element("div", "ticks", ...names.map((name) => element("div", "", name))) }];
  }
  const round = event.fixtures.at(-1)?.round, swiss = event.plan.format === "swiss" && !event.finished;
  const now = swiss ? event.fixtures.filter((fixture) => fixture.round === round) : [];
  const rounds = pages(now.length, MATCHES).map((from) => ({ part: `Round ${round} of ${event.rounds}`, draw: () => pairings(event, now.slice(from, from + MATCHES)) }));
  return [...tableSlides(event), ...rounds, ...bracketSlides(event)];
}

// Two columns, each of one long table or two short ones.
function tableSlides(event) {
  const parts = tables(event).flatMap(({ title, rows }) => pages(rows.length, STANDINGS).map((from) => ({ title, rows: rows.slice(from, from + STANDINGS) })));
  const most = parts.every(({ rows }) => rows.length < STANDINGS / 2) ? 4 : 2;
  const part = ({ title, rows }) => element("div", "", event.groups.length > 1 && element("h3", "", title), standings(event, rows));
  return pages(parts.length, most).map((from) => ({ part: "Standings", draw: () => element("div", "halves", ...parts.slice(from, from + most).map(part)) }));
}

function boardSlides() {
  const live = liveTables().filter(({ id, match }) => state.boards[id] && (!only || `${match.event}` === only));
  return pages(live.length, BOARDS).map((from) => ({ part: "Live boards", draw: () => boards(live.slice(from, from + BOARDS)) }));
}

function bracketSlides(event) {
  return trees(event).filter(({ root }, index) => !index || nodes(root).some(({ fixture }) => fixture.players.some(Boolean)))
    .flatMap(({ title, root }) => sections(root).map((section, index, all) =>
      ({ part: all.length > 1 ? `${title}, part ${index + 1} of ${all.length}` : title, draw: () => drawBracket(event, section, { aspect: 1.7 }) })));
}

function show() {
  const all = events.flatMap((event) => slides(event).map((slide) => ({ ...slide, event }))).concat(boardSlides()), slide = all[turn % all.length];
  part("title").textContent = slide?.event?.plan.name ?? "Backgammon club";
  part("part").textContent = slide?.part ?? "";
  part("honours").replaceChildren((slide?.event && honours(slide.event)) || "");
  part("slide").replaceChildren(slide?.draw() ?? "");
  const busy = inRotation(state.club.tables.filter(({ match }) => match), SEATS);
  // With no tables, the matches that are next are all being played.
  const waiting = busy.length ? state.club.next.slice(0, PAIRINGS - 2 * busy.length) : inRotation(state.club.next, PAIRINGS);
  const next = waiting.map(({ names }) => element("p", "next", element("span", "", names[0]), " v ", element("span", "", names[1])));
  part("floor").replaceChildren(...busy.map((table) => tableCard(table)), next.length ? element("h3", "", state.club.tables.length ? "Next" : "To play now") : "", ...next);
  showLive();
}

followClub(inTurn(async () => {
  const wanted = only ? state.club.events.filter(({ id }) => `${id}` === only) : currentEvents().slice(0, EVENTS);
  // Nobody is at the TV to read an error: it keeps what it has, and asks again at the next change.
  const fetched = await Promise.all(wanted.map(({ id }) => fetch(`api/events/${id}`).then((answer) => answer.ok && answer.json()))).catch(() => events);
  events = fetched.filter(Boolean);
  show();
}), showLive);
setInterval(() => state.club && show(turn++), SECONDS * 1000);
