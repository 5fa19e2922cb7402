// An event's honours and standings, for the phone and the TV alike.

import { element, link } from "../common/dom.js";
import { grid } from "./parts.js";

export function honours(event) {
  const found = Object.entries(event.honours);
  return found.length > 0 && element("div", "honours", ...found.map(([title, player]) =>
    element("div", title === "Winner" ? "first" : "", element("small", "", title), element("strong", "", event.names[player]))));
}

// Each group's rows under its name; or all the rows, where there are no groups.
export function tables(event) {
  const numbered = (rows) => rows.map((row, index) => ({ ...row, place: index + 1 }));
  if (!event.groups.length) return event.standings.length ? [{ title: "Standings", rows: numbered(event.standings) }] : [];
  return event.groups.map((title, index) => ({ title, rows: numbered(event.standings.filter(({ group }) => group === index + 1)) }));
}

export function standings(event, rows) {
  const swiss = event.plan.format === "swiss";
  return grid(["", "Player", "Won", "Lost", swiss ? "Opp." : "+/−"], rows.map((row) => {
    const left = event.withdrawn.includes(row.player), name = link(element("span", left ? "withdrawn" : "", event.names[row.player]), `./#player/${row.player}`);
    const notes = [left && "left", row.tie_break && row.wins + row.losses > 0 && `by ${row.tie_break}`].filter(Boolean);
    if (notes.length) name.append(element("small", "", notes.join(" · ")));
    return [row.place, name, row.wins, row.losses, swiss ? row.opponents : row.margin];
  }));
}
