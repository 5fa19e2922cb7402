// An event's honours and standings, for the phone and the TV alike.

import { element } from "./common.js";
import { grid, link } from "./parts.js";

export function honours(event) {
  const found = Object.entries(event.honours);
  return found.length > 0 && element("div", "honours", ...found.map(([title, player]) =>
    element("div", title === "Winner" ? "first" : "", element("small", "", title), element("strong", "", event.names[player]))));
}

export function standings(event, from = 0, to = undefined) {
  const swiss = event.plan.format === "swiss";
  return grid(["", "Player", "Won", "Lost", swiss ? "Opp." : "+/−"], event.standings.slice(from, to).map((row, index) => [
    from + index + 1,
    link(event.names[row.player], `./#player/${row.player}`, event.withdrawn.includes(row.player) ? "withdrawn" : ""),
    row.wins, row.losses, swiss ? row.opponents : row.margin,
  ]));
}
