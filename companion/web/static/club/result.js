// One match, for the director: its result, its table, and a penalty for lateness.

/** @import { FixtureView, Pairing } from "api/club" */
import { ask, sheet } from "../common/dialogs.js";
import { button, element, hint, inputOf, link } from "../common/dom.js";
import { act, propose } from "./acts.js";
import {
  choice,
  field,
  isTicked,
  more,
  numberField,
  numberOf,
  pair,
  textOf,
  tick,
} from "./parts.js";
import { state } from "./state.js";
import { clockWords } from "./words.js";

/**
 * @typedef {Pick<Pairing, "event" | "key" | "title" | "players" | "names" | "length">
 *   & Partial<Pairing & FixtureView & { gone: boolean }>} Match The loser of a walkover may be `gone`.
 */

/**
 * @param {Match} match
 * @param {() => unknown} then
 */
function chooseTable({ event, key }, then) {
  const tables = state.club.tables.filter((table) =>
    ["free", "called", "playing"].includes(table.state),
  );
  const options = tables.map(({ id, name, match }) => [
    id,
    `${name}: ${match?.names.join(" v ") ?? "free"}`,
  ]);
  const picker = choice(
    "Table",
    "",
    (tables.find(({ match }) => !match) ?? tables[0])?.id,
    options,
  );
  sheet("Choose a table", [picker], "Call it there", async () => {
    const body = { key, table: numberOf(picker) };
    return (await propose(`events/${event}/seat`, body, "It is called.")) && then();
  });
}

/**
 * @param {Match} match
 * @param {() => unknown} then
 */
function penalise({ event, key, players, names, length, since, away, head_start: start }, then) {
  const given = start ?? [0, 0];
  const first = Number(given[0] > 0 || (!given[1] && Boolean(away?.includes(names[1]))));
  const late = choice(
    "Who was late",
    "",
    first,
    names.map((name, side) => [side, name]),
  );
  const limits = { max: length - 1, required: true };
  const points = numberField("Points for the opponent", given[1 - first] || 1, limits);
  const parts = [
    since && hint(`It was called at ${clockWords(since)}.`),
    pair(late, points),
    hint("The match begins at that score, on a box too. 0 takes a penalty back."),
  ];
  sheet("A penalty for lateness", parts, "Give the penalty", async () => {
    const body = { key, late: players[numberOf(late)] ?? 0, points: numberOf(points) };
    await act(`events/${event}/penalty`, body, "The starting score is set.");
    return then();
  });
}

/**
 * @param {Match} match
 * @param {() => unknown} close
 */
function otherActs(match, close) {
  const { event, key, names, how, put_off: off, friendly } = match;
  const [winner, loser] = match.players.map(Number);
  const clear = async () =>
    (await propose(`events/${event}/clear`, { key, winner, loser }, "The result is cleared.")) &&
    close();
  if (how) return [how !== "void" && !match.gone && button("Clear it", clear)];
  const putOff = async () =>
    (await propose(
      `events/${event}/put-off`,
      { key, off: !off },
      off ? "It is called again." : "It is put off.",
    )) && close();
  const cancel = async () =>
    (await ask(
      "Cancel the match",
      [`${names.join(" v ")} will not be played.`],
      "Yes, cancel it",
    )) &&
    (await act(`events/${event}/cancel`, { key }, "The match is cancelled.")) &&
    close();
  const notNow = async () =>
    (await act(`events/${event}/reply`, { key, yes: false }, "It waits.")) && close();
  return [
    friendly
      ? button("Cancel the match", cancel)
      : button(off ? "Call it again" : "Put it off", putOff),
    match.league && match.called && button("Not now", notNow),
    state.club.tables.length > 0 && button("Choose a table", () => chooseTable(match, close)),
    !friendly && button("Late penalty", () => penalise(match, close)),
  ];
}

/** @param {Match} match */
export function enterResult(match) {
  const { event, key, players, record } = match;
  const close = () => dialog.close();
  const sides = players.map((player, side) =>
    tick(match.names[side], "winner", player === match.winner, "radio"),
  );
  for (const side of sides) inputOf(side).required = true;
  const points = numberField("Loser's points, if known", match.score?.[1]);
  const length = numberField("Played to", match.length, { min: 1, max: 99, required: true });
  const forfeit = tick("By forfeit: it is not rated", "", match.how === "forfeit");
  const date = field("Played on", "", match.date, { type: "date", max: state.club.today });
  const parts = [
    match.reported && hint(`Reported: ${match.reported}`),
    element("fieldset", "winners", element("legend", "", "Winner"), ...sides),
    pair(points, length),
    forfeit,
    more("On another day", date),
    record &&
      hint(Object.assign(link("The table's record", `#record/${record}`), { onclick: close })),
  ];
  function save() {
    const side = sides.findIndex(isTicked);
    const body = {
      key,
      winner: Number(players[side]),
      loser: Number(players[1 - side]),
      forfeit: isTicked(forfeit),
      length: numberOf(length),
      score: textOf(points) ? [length, points].map(numberOf) : null,
      date: (textOf(date) !== match.date && textOf(date)) || null,
    };
    return propose(`events/${event}/result`, body, "The result is saved.");
  }
  /** @type {HTMLDialogElement} */
  const dialog = sheet(match.title, parts, "Save the result", save, ...otherActs(match, close));
}
