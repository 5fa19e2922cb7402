// A flight as SVG. Byes are left out: whoever has one first appears in a later round.

import { shape } from "./board.js";
import { element } from "./common.js";
import { liveScore, state } from "./state.js";

const WIDTH = 180, LINE = 26, GAP = 18, ROW = 2 * LINE + 22, HEAD = 22, LETTERS = 15;
export const FLIGHTS = { main: "Main", consolation: "Consolation", "last-chance": "Last chance", losers: "Losers", final: "Final" };

// Follows a player's way back past byes, to the match that decides who it is.
function origin(source, byKey) {
  const fixture = byKey.get(source.key);
  if (!fixture?.players.includes(0)) return fixture && { fixture, lost: source.lost };
  return origin(fixture.sources[1 - fixture.players.indexOf(0)], byKey);
}

// Each flight's matches as a tree with its last at the root. A double elimination's final follows the main flight.
export function trees(event) {
  const byKey = new Map(event.fixtures.map((fixture) => [fixture.key, fixture]));
  const lasts = new Map(event.fixtures.map((fixture) => [fixture.flight === "final" ? "main" : fixture.flight, fixture]));
  const grow = (fixture, flight) => {
    const origins = fixture.sources.map((source) => origin(source, byKey));
    const within = origins.filter((from) => from && !from.lost && [flight, "final"].includes(from.fixture.flight));
    return { fixture, origins, children: within.map((from) => grow(from.fixture, flight)) };
  };
  return [...lasts].flatMap(([flight, last]) => {
    const root = origin({ key: last.key, lost: false }, byKey);
    return root && !root.lost ? [{ title: FLIGHTS[flight], root: grow(root.fixture, flight) }] : [];
  });
}

export const rows = (node) => node.children.reduce((sum, child) => sum + rows(child), 0) || 1;
export const nodes = (node) => [node, ...node.children.flatMap(nodes)];
const column = ({ fixture }) => fixture.round + 100 * (fixture.flight === "final");

// A long name keeps its last word, and the initials of the others.
function shortened(name, letters) {
  const words = name.split(" ");
  return name.length <= letters || name.includes(",") ? name : [words.slice(0, -1).map((word) => `${[...word][0]}.`).join(""), words.at(-1)].join(" ").trim();
}

function label(svg, attributes, text, letters) {
  const all = [...text];
  shape(svg, "text", attributes, all.length > letters ? `${all.slice(0, letters - 1).join("")}…` : text);
}

function drawMatch(svg, event, { fixture, origins }, x, y, onPick) {
  const table = state.club.tables.find(({ match }) => match?.event === event.id && match.key === fixture.key);
  const group = shape(svg, "g", { class: table ? "match playing" : "match", "data-key": fixture.key, transform: `translate(${x} ${y - LINE})` });
  shape(group, "rect", { width: WIDTH, height: 2 * LINE, rx: 6 });
  shape(group, "path", { d: `M0 ${LINE}h${WIDTH}` });
  if (table) {
    group.dataset.table = table.id;
    label(group, { class: "where", x: 4, y: -8 }, table.name, 26);
  }
  fixture.players.forEach((player, side) => {
    const won = player === fixture.winner, from = origins[side], at = { y: (side + 0.5) * LINE };
    const kind = !player ? "unknown" : won ? "won" : fixture.winner ? "lost" : "";
    const elsewhere = from?.lost ? `Loser, ${from.fixture.title.toLowerCase()}` : from?.fixture.flight === "losers" && fixture.flight === "final" ? "Losers' winner" : "";
    label(group, { class: kind, x: 9, ...at }, player ? shortened(event.names[player], LETTERS) : elsewhere, player ? LETTERS : 30);
    const mark = fixture.score?.[won ? 0 : 1] ?? (won && player ? { played: "✓", forfeit: "ff", walkover: "w/o" }[fixture.how] : table && liveScore(table)?.[side]);
    shape(group, "text", { class: `score ${kind}`, x: WIDTH - 9, ...at }, mark ?? "");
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
  for (const at of columns) {
    const node = all.find((other) => column(other) === at), { round_name: name, length, flight } = node.fixture;
    const heading = flight === "main" && name === "final" && event.plan.format === "double" ? "main final" : name;
    shape(svg, "text", { class: "heading", x: left(node) + 4, y: 10 }, `${heading} · to ${length}`);
  }
  let leaves = 0;
  const place = (node) => {
    const ys = node.children.map(place);
    const y = ys.length ? (ys[0] + ys.at(-1)) / 2 : HEAD + (leaves++ + 0.5) * pitch + 8;
    node.children.forEach((child, index) => shape(svg, "path", { class: "tie", d: `M${left(child) + WIDTH} ${ys[index]}H${left(node) - GAP / 2}V${y}h${GAP / 2}` }));
    drawMatch(svg, event, node, left(node), y, onPick);
    return y;
  };
  place(root);
  return svg;
}
