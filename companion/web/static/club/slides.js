// What a TV shows of an event. Each part is a list, of which as much is drawn as will fit.

/** @import { EventView } from "api/club" */
/** @import { Tree } from "./trees.js" */
import { element } from "../common/dom.js";
import { drawBracket } from "./bracket.js";
import { pairingLines } from "./matches.js";
import { grid } from "./parts.js";
import { placeRows, standings, tables } from "./standings.js";
import { column, nodes, rows, trees, without } from "./trees.js";
import { byName } from "./words.js";

/**
 * @typedef {object} Part
 * @property {string} title
 * @property {number} count Its items.
 * @property {number} [most] On one slide, if they shrink to fit.
 * @property {(from: number, to: number) => Element} draw
 */

const [MOST_ROWS, MOST_COLUMNS, BLOCK] = [8, 5, 8];

/**
 * @template Item
 * @param {string} title
 * @param {Item[]} items
 * @param {string} className
 * @param {(item: Item) => unknown} drawItem
 * @returns {Part}
 */
export const listed = (title, items, className, drawItem) => ({
  title,
  count: items.length,
  draw: (from, to) => element("div", className, ...items.slice(from, to).map(drawItem)),
});

/**
 * @template Item
 * @param {Item[]} items
 */
const blocks = (items) =>
  Array.from({ length: Math.ceil(items.length / BLOCK) }, (_, at) =>
    items.slice(at * BLOCK, (at + 1) * BLOCK),
  );

/**
 * Finished rounds go first, from the left. What is still too large is shown by halves.
 * @param {Tree} root
 * @returns {Tree[]}
 */
function sections(root) {
  const all = nodes(root);
  if (rows(root) <= MOST_ROWS && new Set(all.map(column)).size <= MOST_COLUMNS) return [root];
  const first = Math.min(...all.map(column));
  const over = all.every((node) => column(node) > first || node.fixture.winner !== null);
  if (over) return sections(without(root, (node) => column(node) === first));
  // The root may have a player who is in none of its halves.
  const own = root.fixture.players.some(Boolean) ? [{ ...root, children: [] }] : [];
  return [...root.children.flatMap(sections), ...own];
}

/**
 * @param {EventView} event
 * @returns {Part[]}
 */
function bracketParts(event) {
  const begun = trees(event).filter(
    ({ root }, at) => !at || nodes(root).some(({ fixture }) => fixture.players.some(Boolean)),
  );
  return begun.map(({ title, root }) => {
    const all = sections(root);
    return {
      title,
      count: all.length,
      most: 1,
      draw: (at) => drawBracket(event, all[at], { aspect: 1.7 }).svg,
    };
  });
}

/**
 * @template Row
 * @param {string} title
 * @param {Row[]} all
 * @param {(some: Row[]) => Element} drawRows
 * @returns {Part}
 */
function inColumns(title, all, drawRows) {
  /** @type {Part["draw"]} */
  function draw(from, to) {
    const middle = from + Math.max(Math.ceil((to - from) / 2), BLOCK);
    const halves = [all.slice(from, Math.min(middle, to)), all.slice(middle, to)];
    return element("div", "halves", ...halves.filter(({ length }) => length).map(drawRows));
  }
  return { title, count: all.length, draw };
}

/** @param {EventView} event */
function standingsPart(event) {
  if (event.groups.length < 2)
    return inColumns("Standings", event.standings, (some) => standings(event, some));
  const groups = tables(event).flatMap(({ title, rows }) =>
    blocks(rows).map((block) => ({ title, block })),
  );
  return listed("Standings", groups, "halves", ({ title, block }) =>
    element("div", "", element("h3", "", title), standings(event, block)),
  );
}

/** @param {EventView} event */
export function partsOf(event) {
  if (!event.drawn) {
    const names = byName(Object.values(event.names));
    const title = `${names.length} checked in`;
    return [
      listed(title, names.length ? names : [""], "ticks", (name) => element("div", "", name)),
    ];
  }
  const round = Math.max(0, ...event.fixtures.map((fixture) => fixture.round));
  const swiss = event.plan.format === "swiss" && !event.finished;
  const now = event.fixtures.filter((f) => swiss && (event.rounds ? f.round === round : !f.how));
  const places = event.standings.length ? [] : placeRows(event, "main");
  return [
    standingsPart(event),
    listed(
      event.rounds ? `Round ${round} of ${event.rounds}` : "In play",
      now,
      "seats",
      (fixture) => element("article", "seat", pairingLines(event, fixture)),
    ),
    ...bracketParts(event),
    inColumns("Final places", places.length > BLOCK ? places : [], (some) => grid([], some)),
  ];
}
