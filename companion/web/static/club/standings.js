// An event's honours, standings and final places, for the phone and the TV alike.

/** @import { EventView, StandingsRow } from "api/club" */
import { element, link } from "../common/dom.js";
import { folder, grid } from "./parts.js";
import { FLIGHTS, placeWords } from "./words.js";

/** @param {EventView} event */
export function honours(event) {
  const joint = event.joint_winners.map(
    (player) => /** @type {const} */ (["Joint winner", player]),
  );
  const cards = [...joint, ...Object.entries(event.honours)].map(([title, player]) => {
    const parts = [element("small", "", title), element("strong", "", event.names[player])];
    return element("div", /winner/i.test(title) ? "first" : "", ...parts);
  });
  return cards.length > 0 && element("div", "honours", ...cards);
}

/**
 * Each group's rows under its name; or all the rows, where there are no groups.
 * @param {EventView} event
 */
export function tables({ groups, standings: rows }) {
  if (!groups.length) return rows.length ? [{ title: "Standings", rows }] : [];
  return groups.map((title, index) => ({
    title,
    rows: rows.filter(({ group }) => group === index + 1),
  }));
}

/**
 * While a group is being played, those who would go on as it stands.
 * @param {EventView} event
 * @param {StandingsRow} row
 */
function onward({ plan, fixtures }, { player, group, place }) {
  if (plan.format !== "groups") return "";
  if (fixtures.some((fixture) => !fixture.group && fixture.players.includes(player)))
    return "goes on";
  const own = fixtures.filter((fixture) => fixture.group === group);
  const open = own.some(({ how }) => how) && own.some(({ how }) => !how);
  return open && place <= (plan.qualifiers ?? 0) ? "on course" : "";
}

/**
 * @param {EventView} event
 * @param {StandingsRow[]} rows
 */
export function standings(event, rows) {
  const { format, lives } = event.plan;
  const last = lives ? "Lives" : format === "swiss" ? "Opp." : "+/−";
  const lines = rows.map((row) => {
    const left = event.withdrawn.includes(row.player);
    const name = link(
      element("span", left ? "withdrawn" : "", event.names[row.player]),
      `./#player/${row.player}`,
    );
    if (event.plan.doubles) name.removeAttribute("href");
    const value = typeof row.tie_value === "number" ? `: ${row.tie_value}` : "";
    const tie = row.tie_break && row.wins + row.losses > 0 && `by ${row.tie_break}${value}`;
    const [mark, notes] = [onward(event, row), [left && "left", tie].filter(Boolean)];
    if (mark) name.append(element("span", mark === "goes on" ? "mark called" : "mark", mark));
    if (notes.length) name.append(element("small", "", notes.join(" · ")));
    const figure = { Lives: row.lives || "out", "Opp.": row.opponents, "+/−": row.margin }[last];
    return [row.place, name, row.wins, row.losses, figure];
  });
  return grid(["", "Player", "Won", "Lost", last], lines);
}

/**
 * A row for each player of that flight.
 * @param {EventView} event
 * @param {string} flight
 */
export const placeRows = (event, flight) =>
  event.places
    .filter((placed) => placed.flight === flight)
    .flatMap((placed) => placed.players.map((player) => [placeWords(placed), event.names[player]]));

/** @param {EventView} event Standings are their own places. */
export function finalPlaces(event) {
  if (!event.places.length || (event.standings.length && event.plan.format !== "groups"))
    return null;
  const flights = [...new Set(event.places.map(({ flight }) => flight))];
  const lists = flights.map((flight) => grid(["", FLIGHTS[flight]], placeRows(event, flight)));
  return folder("places", "Final places", ...lists);
}
