// One flight's tree as SVG.

/** @import { EventView, FixtureView } from "api/club" */
/** @import { Origin, Tree } from "./trees.js" */
import { shape } from "../common/board.js";
import { element } from "../common/dom.js";
import { hasLength } from "./matches.js";
import { liveScore, tableOf } from "./state.js";
import { column, nodes, rows } from "./trees.js";

const [WIDTH, LINE, GAP, HEAD, TEXT] = [200, 26, 18, 22, 16];
const ROW = 2 * LINE + 22;

/** @typedef {(fixture: FixtureView) => (() => unknown) | null} OnPick */

/**
 * @param {string} text
 * @param {number} most
 */
function shortened(text, most) {
  const letters = [...text];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : text;
}

/** @param {Origin} origin */
const awaited = ({ number, lost, place }) =>
  number ? `${lost ? "Loser" : "Winner"} of ${number}` : (place ?? "");

/**
 * @param {Element} group
 * @param {EventView} event
 * @param {Tree} node
 */
function drawSides(group, event, { fixture, origins }) {
  const table = tableOf(event.id, fixture.key);
  fixture.players.forEach((player, side) => {
    const [won, y] = [Boolean(player) && player === fixture.winner, (side + 0.5) * LINE];
    const kind = !player ? "unknown" : won ? "won" : fixture.winner ? "lost" : "";
    const left = event.withdrawn.includes(player ?? 0);
    const gave = player && player === fixture.given_by;
    const word = gave ? fixture.how : left && !fixture.score && !won && "left";
    const name = player
      ? event.short_names[player]
      : player === 0
        ? "nobody"
        : awaited(origins[side]);
    shape(group, "text", { class: left ? `${kind} withdrawn` : kind, x: 9, y }, name);
    const mark = fixture.score?.[won ? 0 : 1] ?? (won ? "✓" : table && liveScore(table)?.[side]);
    shape(
      group,
      "text",
      { class: word ? "word" : `score ${kind}`, x: WIDTH - 7, y },
      word || (mark ?? ""),
    );
  });
}

/**
 * @param {SVGGElement} group
 * @param {EventView} event
 * @param {Tree} node
 * @param {number | undefined} usualLength
 * @param {OnPick} [onPick]
 */
function drawMatch(group, event, node, usualLength, onPick) {
  const { fixture } = node;
  const table = tableOf(event.id, fixture.key);
  group.setAttribute("class", table ? "match playing" : "match");
  Object.assign(group.dataset, { key: fixture.key }, table && { table: table.id });
  shape(group, "rect", { width: WIDTH, height: 2 * LINE, rx: 6 });
  shape(group, "path", { d: `M0 ${LINE}h${WIDTH}` });
  const stopped = fixture.unplayed ? "not played" : fixture.how === "void" && "both left";
  const caption = [
    table?.name ?? (stopped || (fixture.put_off && "put off")),
    hasLength(fixture) && fixture.length !== usualLength && `to ${fixture.length}`,
    fixture.head_start.some(Boolean) && `from ${fixture.head_start.join("–")}`,
  ];
  shape(group, "text", { class: "number", x: 4, y: -8 }, node.number);
  const words = shortened(caption.filter(Boolean).join(" · "), 26);
  shape(group, "text", { class: "where", x: WIDTH - 4, y: -8 }, words);
  drawSides(group, event, node);
  const action = onPick?.(fixture);
  if (!action) return;
  const names = fixture.players.map((player) => event.names[player ?? 0]);
  group.setAttribute("role", "button");
  group.setAttribute("aria-label", `${fixture.title}: ${names.join(" v ")}`);
  group.tabIndex = 0;
  group.onclick = action;
  group.onkeydown = (press) => {
    if (press.key !== "Enter" && press.key !== " ") return;
    press.preventDefault();
    action();
  };
}

/**
 * The rows spread towards an `aspect` ratio. `inPlay` is how far in the first round that is being
 * played lies, in the page's pixels.
 * @param {EventView} event
 * @param {Tree} root
 * @param {{ onPick?: OnPick, aspect?: number }} options
 */
export function drawBracket(event, root, { onPick, aspect = Infinity }) {
  const all = nodes(root);
  const columns = [...new Set(all.map(column))].sort((a, b) => a - b);
  const width = columns.length * (WIDTH + GAP) - GAP + 4;
  const pitch = Math.min(Math.max((width / aspect - HEAD) / rows(root), ROW), 1.8 * ROW);
  const height = HEAD + rows(root) * pitch;
  const zoom = Number.parseFloat(getComputedStyle(document.body).fontSize) / TEXT;
  const size = { viewBox: `-2 0 ${width} ${height}`, width: width * zoom, height: height * zoom };
  const svg = shape(element("div", ""), "svg", { class: "bracket", ...size });
  /** @param {Tree} node */
  const left = (node) => columns.indexOf(column(node)) * (WIDTH + GAP);
  /** @type {Map<number, number>} */
  const lengths = new Map();
  for (const at of columns) {
    const here = all.filter((other) => column(other) === at);
    const node = here.find(({ fixture }) => hasLength(fixture)) ?? here[0];
    const { round_name: name, length, flight } = node.fixture;
    lengths.set(at, length);
    const earlier = flight === "main" && name === "final" && event.plan.format === "double";
    const words = [earlier ? "main final" : name, hasLength(node.fixture) && `to ${length}`];
    shape(
      svg,
      "text",
      { class: "heading", x: left(node) + 4, y: 10 },
      words.filter(Boolean).join(" · "),
    );
  }
  let leaves = 0;
  /**
   * @param {Tree} node
   * @returns {number}
   */
  function place(node) {
    const ys = node.children.map(place);
    const y = ys.length ? (ys[0] + ys[ys.length - 1]) / 2 : HEAD + (leaves++ + 0.5) * pitch + 8;
    node.children.forEach((child, index) => {
      const d = `M${left(child) + WIDTH} ${ys[index]}H${left(node) - GAP / 2}V${y}h${GAP / 2}`;
      shape(svg, "path", { class: "tie", d });
    });
    const group = shape(svg, "g", { transform: `translate(${left(node)} ${y - LINE})` });
    drawMatch(group, event, node, lengths.get(column(node)), onPick);
    return y;
  }
  place(root);
  const due = all.filter(({ fixture }) => fixture.players.every(Boolean) && !fixture.how);
  const idle = all.some(({ fixture }) => fixture.how) ? left(root) : 0;
  return { svg, inPlay: (due.length ? Math.min(...due.map(left)) : idle) * zoom };
}
