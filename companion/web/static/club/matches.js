// An event's matches as lists: round by round, and as a Swiss's grid.

/** @import { EventView, FixtureView } from "api/club" */
import { button, element, hint } from "../common/dom.js";
import { card } from "./parts.js";
import { enterResult } from "./result.js";
import { state, tableOf } from "./state.js";
import { clockWords, dayWords, score } from "./words.js";

/** @param {FixtureView} fixture One that was not played, and will not be, has none. */
export const hasLength = ({ how, unplayed }) => how === "played" || !(how || unplayed);

/**
 * What a tap on a match does, if anything.
 * @param {EventView} event
 * @param {Partial<FixtureView> & Pick<FixtureView, "key" | "title" | "players" | "length">} fixture
 */
export function pick(event, fixture) {
  if (!fixture.players.every(Boolean)) return null;
  if (!state.director)
    return fixture.record ? () => location.assign(`#record/${fixture.record}`) : null;
  const { format } = event.plan;
  return () =>
    enterResult({
      ...fixture,
      event: event.id,
      names: fixture.players.map((player) => event.names[player ?? 0]),
      friendly: format === "friendly",
      league: format === "league",
      gone: fixture.how === "walkover" && event.withdrawn.includes(fixture.given_by ?? 0),
    });
}

/**
 * @param {EventView} event
 * @param {FixtureView} fixture
 */
function facts(event, fixture) {
  const { how, date, start, head_start: headStart } = fixture;
  return [
    tableOf(event.id, fixture.key)?.name,
    fixture.put_off && !fixture.unplayed && "put off",
    hasLength(fixture) && `to\u00a0${fixture.length}`,
    headStart.some(Boolean) && `from\u00a0${headStart.join("\u2060–\u2060")}`,
    !how && start && clockWords(start),
    date && date !== event.plan.date && dayWords(date),
  ].filter(Boolean);
}

/**
 * @param {EventView} event
 * @param {FixtureView} fixture
 * @param {unknown[]} parts
 */
function entry(event, fixture, parts) {
  const action = pick(event, fixture);
  return action ? element("li", "", button(parts, action)) : element("li", "note plain", ...parts);
}

/**
 * @param {EventView} event
 * @param {FixtureView[]} fixtures
 */
export function matchList(event, fixtures) {
  /** @param {FixtureView} fixture */
  function line(fixture) {
    const points = fixture.score && score(fixture.score);
    const told = fixture.told.slice(0, fixture.told.length - (points?.textContent?.length ?? 0));
    const about = element("span", "date", facts(event, fixture).join(" · "));
    return entry(event, fixture, [element("span", "play", told, points), " ", about]);
  }
  const rounds = [...new Set(fixtures.map(({ title }) => title))].map((title) => {
    const lines = fixtures.filter((fixture) => fixture.title === title).map(line);
    return element("div", "", element("h3", "", title), element("ul", "moves choices", ...lines));
  });
  return element("div", "rounds", ...rounds);
}

/**
 * One name above the other, with the winner's in bold.
 * @param {EventView} event
 * @param {FixtureView} fixture
 */
export function pairingLines(event, fixture) {
  const { players, winner, how } = fixture;
  const sides = players.filter(Boolean).map((player) => {
    const won = player === winner;
    const name = element(won ? "strong" : "span", "name", event.names[player ?? 0]);
    const points = fixture.score?.[won ? 0 : 1] ?? (won && how !== "bye" && "✓");
    return element(
      "span",
      winner && !won ? "side lost" : "side",
      name,
      element("span", "", points),
    );
  });
  const condition = fixture.unplayed
    ? "not played"
    : how === "void"
      ? "both left"
      : how !== "played" && how;
  const about = [...facts(event, fixture), condition].filter(Boolean).join(" · ");
  return element("span", "pairing", ...sides, element("span", "date", about));
}

/** @param {EventView} event The round in play comes first. */
export function roundsGrid(event) {
  const numbers = [...new Set(event.fixtures.map(({ round }) => round))].sort((a, b) => b - a);
  /** @param {number} number */
  const isOn = (number) =>
    !event.finished && event.fixtures.some(({ round, how }) => round === number && !how);
  const rounds = [...numbers.filter(isOn), ...numbers.filter((number) => !isOn(number))].map(
    (number) => {
      const fixtures = event.fixtures.filter(({ round }) => round === number);
      const lines = fixtures.map((fixture) =>
        entry(event, fixture, [pairingLines(event, fixture)]),
      );
      const title = `Round ${number}${event.rounds ? ` of ${event.rounds}` : ""}`;
      const heading = element(
        "h2",
        "",
        title,
        " ",
        isOn(number) && element("span", "mark called", "in play"),
      );
      return element("section", "card", heading, element("ul", "choices pairings", ...lines));
    },
  );
  return element("div", "swiss", ...rounds);
}

/** @param {EventView} event */
export function setAside(event) {
  const lines = event.set_aside.map((outcome) => {
    const { winner, loser, forfeit } = outcome;
    const how = forfeit ? "forfeit" : "played";
    const action = pick(event, { ...outcome, title: "Set aside", players: [winner, loser], how });
    const ending = forfeit ? "by forfeit" : outcome.score && score(outcome.score);
    const told = element(
      "span",
      "play",
      `${event.names[winner]} beat ${event.names[loser]} `,
      ending,
    );
    return action ? element("li", "", button(told, action)) : element("li", "note plain", told);
  });
  const why = hint("They are out of the draw, but were played, and so are rated.");
  return (
    lines.length > 0 &&
    card("Set aside by a correction", why, element("ul", "moves choices", ...lines))
  );
}
