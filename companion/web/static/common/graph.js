// A line graph as SVG.

import { shape, spotOf } from "./board.js";

const [WIDTH, HEIGHT, LEFT, MARGIN] = [360, 140, 38, 10];

/**
 * @typedef {object} Graph
 * @property {string} title
 * @property {{ x: number, y: number }[]} points From left to right.
 * @property {{ x: number, kind: string }[]} dots They lie on the line, and `kind` is a class.
 * @property {number} width The greatest x; the least is 0.
 * @property {{ y: number, text: string }[]} levels The lowest first. They span the graph.
 * @property {{ x: number, kind: string }[]} [uprights]
 * @property {(x: number) => void} [onPick]
 */

/** @param {Graph} graph */
export function drawGraph({ title, points, dots, width, levels, uprights = [], onPick }) {
  const holder = document.createElement("div");
  const box = `0 0 ${WIDTH} ${HEIGHT}`;
  const svg = shape(holder, "svg", {
    class: "graph",
    viewBox: box,
    role: "img",
    "aria-label": title,
  });
  const [low, high] = [levels[0].y, levels[levels.length - 1].y];
  const across = (WIDTH - LEFT - MARGIN) / Math.max(width, 1);
  /** @param {number} x */
  const right = (x) => LEFT + x * across;
  /** @param {number} y */
  const down = (y) => MARGIN + ((high - y) / (high - low)) * (HEIGHT - 2 * MARGIN);
  for (const { y, text } of levels) {
    shape(svg, "path", { class: "rule", d: `M${LEFT} ${down(y)} H${WIDTH - MARGIN}` });
    shape(svg, "text", { x: 4, y: down(y) }, text);
  }
  for (const { x, kind } of uprights) {
    shape(svg, "path", { class: kind, d: `M${right(x)} ${MARGIN} V${HEIGHT - MARGIN}` });
  }
  const trace = points.map(({ x, y }) => `${right(x)},${down(y)}`).join(" ");
  shape(svg, "polyline", { class: "trace", points: trace });
  for (const { x, kind } of points.length ? dots : []) {
    const next = points.findIndex((point) => point.x >= x);
    const [from, to] = [points[Math.max((next < 0 ? points.length : next) - 1, 0)], points[next]];
    const y = to ? to.y + ((from.y - to.y) * (to.x - x)) / Math.max(to.x - from.x, 1) : from.y;
    shape(svg, "circle", { class: kind, cx: right(x), cy: down(y), r: 3.5 });
  }
  holder.onclick = (event) => onPick?.(Math.round((spotOf(svg, event).x - LEFT) / across));
  return holder;
}

/**
 * A player's PR in each match, the oldest first. A tap opens that match's page.
 * @param {{ pr: number, page: string }[]} matches
 */
export function drawPerformance(matches) {
  const most = 10 * Math.ceil(Math.max(1, ...matches.map(({ pr }) => pr)) / 10);
  return drawGraph({
    title: "The PR in each match, the oldest first",
    points: matches.map(({ pr }, x) => ({ x, y: pr })),
    dots: matches.map((_, x) => ({ x, kind: "match" })),
    width: matches.length - 1,
    levels: [0, most / 2, most].map((y) => ({ y, text: String(y) })),
    onPick: (x) => matches[x] && location.assign(matches[x].page),
  });
}
