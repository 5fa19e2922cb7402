// A flight as SVG. Byes are left out: whoever has one first appears in a later round.

import { shape } from "../common/board.js";
import { element } from "../common/dom.js";
import { liveScore, state } from "./state.js";

const WIDTH = 200, LINE = 26, GAP = 18, ROW = 2 * LINE + 22, HEAD = 22;
export const FLIGHTS = { group: "Groups", main: "Main", consolation: "Consolation", "last-chance": "Last chance", losers: "Losers", final: "Final" };

// Whether a line is a bye. One that is empty since both its players left is not: their matches are shown.
function isBye(fixture, side, byKey) {
  const { key, lost } = fixture.sources[side];
  return fixture.players[side] === 0 && (!key || lost || [0, 1].every((earlier) => isBye(byKey.get(key), earlier, byKey)));
}

// Follows a player's way back past byes, to the match that decides who it is.
function origin(source, byKey) {
  const fixture = byKey.get(source.key);
  if (!fixture) return { place: source.place };
  const bye = [0, 1].findIndex((side) => isBye(fixture, side, byKey));
  return bye < 0 ? { fixture, lost: source.lost } : origin(fixture.sources[1 - bye], byKey);
}

// Each flight's matches as a tree with its last at the root. A double elimination's final follows the main flight.
export function trees(event) {
  if (!["knockout", "double", "groups"].includes(event.plan.format)) return [];
  const byKey = new Map(event.fixtures.map((fixture) => [fixture.key, fixture]));
  const lasts = new Map(event.fixtures.filter(({ group }) => !group).map((fixture) => [fixture.flight === "final" ? "main" : fixture.flight, fixture]));
  const grow = (fixture, flight) => {
    const origins = fixture.sources.map((source) => origin(source, byKey));
    const within = origins.filter((from) => from.fixture && !from.lost && [flight, "final"].includes(from.fixture.flight));
    return { fixture, origins, children: within.map((from) => grow(from.fixture, flight)) };
  };
  return [...lasts].flatMap(([flight, last]) => {
    const root = origin({ key: last.key, lost: false }, byKey);
    return root.fixture && !root.lost ? [{ title: event.groups.length ? "Knock-out" : FLIGHTS[flight], root: grow(root.fixture, flight) }] : [];
  });
}

export const rows = (node) => node.children.reduce((sum, child) => sum + rows(child), 0) || 1;
export const nodes = (node) => [node, ...node.children.flatMap(nodes)];
const column = ({ fixture }) => fixture.round + 100 * (fixture.flight === "final");

const hasLength = ({ how, unplayed }) => how === "played" || !(how || unplayed);

function label(svg, attributes, text, letters) {
  const all = [...text];
  shape(svg, "text", attributes, all.length > letters ? `${all.slice(0, letters - 1).join("")}…` : text);
}

function drawMatch(svg, event, { fixture, origins }, x, y, onPick, usualLength) {
  const table = state.club.tables.find(({ match }) => match?.event === event.id && match.key === fixture.key);
  const group = shape(svg, "g", { class: table ? "match playing" : "match", "data-key": fixture.key, transform: `translate(${x} ${y - LINE})` });
  shape(group, "rect", { width: WIDTH, height: 2 * LINE, rx: 6 });
  shape(group, "path", { d: `M0 ${LINE}h${WIDTH}` });
  if (table) group.dataset.table = table.id;
  const condition = fixture.unplayed ? "not played" : fixture.how === "void" ? "both left" : fixture.put_off && "put off";
  const caption = [table?.name ?? condition, hasLength(fixture) && fixture.length !== usualLength && `to ${fixture.length}`].filter(Boolean);
  if (caption.length) label(group, { class: "where", x: 4, y: -8 }, caption.join(" · "), 30);
  fixture.players.forEach((player, side) => {
    const won = Boolean(player) && player === fixture.winner, from = origins[side], at = { y: (side + 0.5) * LINE };
    const kind = !player ? "unknown" : won ? "won" : fixture.winner ? "lost" : "";
    const elsewhere = player === 0 ? "nobody" : from.lost ? `Loser, ${from.fixture.title.toLowerCase()}`
      : from.fixture?.flight === "losers" && fixture.flight === "final" ? "Losers' winner" : from.place ?? "";
    const left = event.withdrawn.includes(player), word = player && player === fixture.given_by ? fixture.how : left && !fixture.score && !won && "left";
    label(group, { class: left ? `${kind} withdrawn` : kind, x: 9, ...at }, player ? event.short_names[player] : elsewhere, 32);
    const mark = fixture.score?.[won ? 0 : 1] ?? (won ? "✓" : table && liveScore(table)?.[side]);
    shape(group, "text", { class: word ? "word" : `score ${kind}`, x: WIDTH - 7, ...at }, word || (mark ?? ""));
  });
  if (fixture.players.every(Boolean) && onPick?.(fixture)) {
    const names = fixture.players.map((player) => event.names[player]);
    for (const [name, value] of Object.entries({ role: "button", tabindex: 0, "aria-label": `${fixture.title}: ${names.join(" v ")}` })) group.setAttribute(name, value);
    group.onclick = onPick(fixture);
    group.onkeydown = ({ key }) => key === "Enter" && group.onclick();
  }
}

// `onPick` gives what a tap on a fixture does, if anything. The rows spread towards an `aspect` ratio.
export function drawBracket(event, root, { onPick, aspect = Infinity }) {
  const all = nodes(root), columns = [...new Set(all.map(column))].sort((a, b) => a - b);
  const width = columns.length * (WIDTH + GAP) - GAP + 4;
  const pitch = Math.min(Math.max((width / aspect - HEAD) / rows(root), ROW), 1.8 * ROW), height = HEAD + rows(root) * pitch;
  const svg = shape(element("div", ""), "svg", { class: "bracket", viewBox: `-2 0 ${width} ${height}`, width, height });
  const left = (node) => columns.indexOf(column(node)) * (WIDTH + GAP);
  const lengths = new Map();
  for (const at of columns) {
    const here = all.filter((other) => column(other) === at), node = here.find(({ fixture }) => hasLength(fixture)) ?? here[0];
    const { round_name: name, length, flight } = node.fixture;
    lengths.set(at, length);
    const heading = flight === "main" && name === "final" && event.plan.format === "double" ? "main final" : name;
    shape(svg, "text", { class: "heading", x: left(node) + 4, y: 10 }, hasLength(node.fixture) ? `${heading} · to ${length}` : heading);
  }
  let leaves = 0;
  const place = (node) => {
    const ys = node.children.map(place);
    const y = ys.length ? (ys[0] + ys.at(-1)) / 2 : HEAD + (leaves++ + 0.5) * pitch + 8;
    node.children.forEach((child, index) => shape(svg, "path", { class: "tie", d: `M${left(child) + WIDTH} ${ys[index]}H${left(node) - GAP / 2}V${y}h${GAP / 2}` }));
    drawMatch(svg, event, node, left(node), y, onPick, lengths.get(column(node)));
    return y;
  };
  place(root);
  return svg;
}
