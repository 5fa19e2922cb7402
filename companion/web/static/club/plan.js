// The form for an event's format, draw and terms.

import { api } from "../common/api.js";
import { sheet } from "../common/dialogs.js";
import { button, element, hint } from "../common/dom.js";
import { FLIGHTS } from "./bracket.js";
import { choice, field, propose, tick } from "./parts.js";
import { state } from "./state.js";

const FORMATS = { knockout: "Knock-out", double: "Double elimination", swiss: "Swiss", "round-robin": "Round robin", groups: "Groups and a knock-out", league: "League, over weeks" };
const USUAL = {
  name: "", format: "knockout", season: "", consolation: true, last_chance: false, rounds: null, groups: null, qualifiers: 2, seeded: false, seed: "", variations: [],
  terms: { length: 7, illegal_moves: "correct", cube: true, crawford: true, holland: false, opening_reroll: false, dice: null, auto_roll: null, either_half: false, dice_on_checkers: false, clock: false, delay: 12, reserve_per_point: 120 },
};
const YES_NO = [[true, "Yes"], [false, "No"]];
// Each term's label, and its choices or its limits.
const TERMS = {
  length: ["Match length", { min: 1, max: 99 }],
  clock: ["Clock", YES_NO],
  illegal_moves: ["An illegal move", [["correct", "is corrected"], ["opponent", "may stand"], ["silent", "is only noted"]]],
  dice: ["Dice", [[null, "each table's own"], ["buttons", "buttons"], ["real", "real"]]],
  cube: ["Doubling cube", YES_NO],
  auto_roll: ["Roll for a player who cannot double", [[null, "as each table does"], ...YES_NO]],
  crawford: ["Crawford rule", YES_NO],
  holland: ["Holland rule", YES_NO],
  delay: ["Delay (s)", { min: 0, max: 600, step: "any" }],
  reserve_per_point: ["Reserve a point (s)", { min: 1, max: 3600, step: "any" }],
  either_half: ["Dice in either half", YES_NO],
  dice_on_checkers: ["Dice on checkers", YES_NO],
  opening_reroll: ["Opening reroll", YES_NO],
};
const ROUNDS = [["", "Every round"], [-1, "The last"], [-2, "The last but one"], [-3, "The last but two"],
  ...Array.from({ length: 30 }, (_, index) => [index + 1, `Round ${index + 1}`])];
const pair = (...children) => element("div", "pair", ...children);
const more = (title, ...children) => element("details", "", element("summary", "", title), ...children);

// In a variation, a term left empty is the event's.
function termsFields(terms, optional) {
  const fields = Object.entries(TERMS).map(([name, [label, kind]]) => {
    if (!Array.isArray(kind)) return field(label, name, terms[name], { type: "number", required: !optional, ...kind });
    const options = kind.map(([value, text]) => [JSON.stringify(value), text]);
    return choice(label, name, JSON.stringify(terms[name]), optional ? [["", "as the event"], ...options] : options);
  });
  const read = () => Object.fromEntries(fields.map(({ lastChild: input }) => input).filter((input) => input.value !== "")
    .map((input) => [input.name, input.type === "number" ? input.valueAsNumber : JSON.parse(input.value)]));
  return { parts: [pair(...fields.slice(0, 2)), more("More rules", pair(...fields.slice(2)))], read };
}

function variationFields({ flight, round, terms }) {
  const where = [choice("Flight", "", flight, [["", "Every flight"], ...Object.entries(FLIGHTS)]), choice("Round", "", round, ROUNDS)];
  const fields = termsFields(terms, true);
  const node = element("div", "variation", pair(...where), ...fields.parts, button("Remove these terms", () => node.remove(), "link"));
  node.read = () => ({ flight: where[0].lastChild.value || null, round: Number(where[1].lastChild.value) || null, terms: fields.read() });
  return node;
}

export function editPlan(event) {
  const plan = event?.plan ?? { ...USUAL, date: state.club.today }, terms = termsFields(plan.terms, false);
  const variations = element("div", "", ...plan.variations.map(variationFields));
  const format = choice("Format", "format", plan.format, Object.entries(FORMATS));
  const flights = pair(tick("Consolation", "consolation", plan.consolation), tick("Last chance", "last_chance", plan.last_chance));
  const shorter = hint("The consolation is 2 points shorter and the last chance 4, unless other terms are set.");
  const rounds = field("Rounds", "rounds", plan.rounds, { type: "number", min: 1, max: 30, placeholder: "enough to find a winner" });
  const count = (label, name, value, max, placeholder) => field(label, name, value, { type: "number", min: 1, max, placeholder });
  const groups = pair(count("Groups", "groups", plan.groups, 26, "of about four"), count("Go on from each", "qualifiers", plan.qualifiers, 8, "2"));
  const divisions = count("Divisions, by rating", "divisions", plan.groups, 26, "1");
  const { tables, next } = state.club, unwatched = [...tables.filter(({ box }) => !box).map(({ match }) => match), ...next];
  const called = unwatched.some((match) => match?.called && match.event === event?.id)
    && tick("The matches that are called have not begun: change them too", "called_too", false);
  (format.onchange = () => {
    flights.hidden = shorter.hidden = format.lastChild.value !== "knockout";
    rounds.hidden = format.lastChild.value !== "swiss";
    groups.hidden = format.lastChild.value !== "groups";
    divisions.hidden = format.lastChild.value !== "league";
  })();
  sheet(event ? "Change the event" : "New event", [
    field("Name", "title", plan.name, { required: true, maxLength: 40 }), format, flights, rounds, groups, divisions, ...terms.parts, called, shorter, variations,
    hint(button("Other terms for a flight or round", () => variations.append(variationFields({ terms: {} })), "link")),
    more("Draw, date and season", tick("Seeded by rating", "seeded", plan.seeded),
      field("Draw number: the same one repeats a draw", "seed", plan.seed, { maxLength: 40, placeholder: "chosen at random" }),
      pair(field("Date", "date", plan.date, { type: "date", required: true }), field("Season", "season", plan.season, { maxLength: 40, placeholder: "the year" }))),
  ], event ? "Save" : "Create", async (form) => {
    const chosen = {
      name: form.title.value, format: form.format.value, date: form.date.value, season: form.season.value,
      consolation: form.consolation.checked, last_chance: form.last_chance.checked, seeded: form.seeded.checked, seed: form.seed.value,
      groups: Number(groups.hidden ? !divisions.hidden && form.divisions.value : form.groups.value) || null, qualifiers: Number(form.qualifiers.value) || 2,
      rounds: (!rounds.hidden && Number(form.rounds.value)) || null, terms: terms.read(), variations: [...variations.children].map((node) => node.read()),
    };
    if (event) return propose(`events/${event.id}/plan`, { plan: chosen, called_too: form.called_too?.checked ?? false });
    location.hash = `event/${(await api("events", chosen)).id}`;
  });
}
