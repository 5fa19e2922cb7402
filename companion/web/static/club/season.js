// A season's table, and how its points are earned.

/** @import { Scoring } from "api/club" */
import { api } from "../common/api.js";
import { sheet } from "../common/dialogs.js";
import { button, hint, link } from "../common/dom.js";
import { act } from "./acts.js";
import {
  card,
  choice,
  field,
  grid,
  isTicked,
  numberField,
  numberOf,
  numbersOf,
  pair,
  textOf,
  tick,
  tools,
} from "./parts.js";
import { state } from "./state.js";
import { score } from "./words.js";

/** @param {Scoring} scoring */
function scoringWords({ entry, win, places, lower, last_chance: lastChance, by_field: byField }) {
  const forPlay = [entry && `${entry} for playing`, win && `${win} for each match won`];
  const forPlaces = [
    places.length && `${places.join(", ")} for the first places`,
    lower && `${lower} for a consolation or a lower division`,
    lastChance && `${lastChance} for a last chance`,
  ];
  const points = [...forPlay, ...forPlaces].filter(Boolean).join("; ") || "none";
  const scaled =
    " Those for places count 3 times in a field of 8, 4 times in one of 16, and so on.";
  return `Points: ${points}.${byField && forPlaces.some(Boolean) ? scaled : ""}`;
}

/**
 * @param {string} season
 * @param {Scoring} scoring
 */
function editScoring(season, scoring) {
  const entry = numberField("For playing", scoring.entry);
  const win = numberField("For each match won", scoring.win);
  const places = field("For 1st, 2nd, 3rd…", "", scoring.places.join(", "));
  const lower = numberField("For a consolation or lower division", scoring.lower);
  const lastChance = numberField("For a last chance", scoring.last_chance);
  const byField = tick("A place in a larger field is worth more", "", scoring.by_field);
  const note = hint("The whole season is worked out again.");
  const parts = [pair(entry, win), places, pair(lower, lastChance), byField, note];
  sheet(`The points of ${season}`, parts, "Save", () => {
    const chosen = {
      entry: numberOf(entry),
      win: numberOf(win),
      places: numbersOf(places),
      lower: numberOf(lower),
      last_chance: numberOf(lastChance),
      by_field: isTicked(byField),
    };
    return act("season/scoring", { season, scoring: chosen }, "The points are changed.");
  });
}

/** @param {string} name */
export async function seasonPage(name) {
  const query = `name=${encodeURIComponent(name)}`;
  const { season, seasons, table, scoring } = await api(`season?${query}`);
  const picker = choice(
    "Season",
    "",
    season,
    seasons.map((text) => [text, text]),
  );
  picker.onchange = () => location.assign(`#season/${encodeURIComponent(textOf(picker))}`);
  const rows = table.map(({ player, name, points, events, wins, losses }, index) => [
    index + 1,
    link(name, `#player/${player}`),
    points,
    events,
    score([wins, losses]),
  ]);
  return [
    card(
      `Season ${season}`,
      seasons.length > 1 && picker,
      grid(["", "Player", "Points", "Events", "W–L"], rows),
      hint(scoringWords(scoring)),
    ),
    tools(
      state.director && season && button("Change the points", () => editScoring(season, scoring)),
      button("Print", () => print()),
      link("Web page", `api/season.html?${query}`, "button"),
      link("CSV", `api/season.csv?${query}`, "button"),
      link("All results as CSV", `api/season/results.csv?${query}`, "button"),
    ),
  ];
}
