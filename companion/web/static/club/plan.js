// The form for an event's format, draw and terms.

/** @import { EventView, Plan } from "api/club" */
import { api } from "../common/api.js";
import { sheet } from "../common/dialogs.js";
import { hint } from "../common/dom.js";
import { propose, sayDone } from "./acts.js";
import {
  choice,
  field,
  isTicked,
  more,
  numberField,
  numberOf,
  pair,
  repeated,
  textOf,
  tick,
} from "./parts.js";
import { state } from "./state.js";
import { termsFields, variationFields } from "./terms.js";
import { timetableFields } from "./timetable.js";

const FORMATS = {
  knockout: "Knock-out",
  double: "Double elimination",
  swiss: "Swiss",
  lives: "Swiss with lives",
  "round-robin": "Round robin",
  groups: "Groups and a knock-out",
  league: "League, over weeks",
};

/**
 * Only those of the format that is chosen are shown, and read.
 * @param {Partial<Plan>} plan
 */
function formatFields(plan) {
  const format = choice(
    "Format",
    "",
    plan.lives ? "lives" : (plan.format ?? "knockout"),
    Object.entries(FORMATS),
  );
  /**
   * @param {string} label
   * @param {number | null | undefined} value
   * @param {number} max
   * @param {string} placeholder
   */
  const count = (label, value, max, placeholder) =>
    numberField(label, value || null, { min: 1, max, placeholder });
  const consolation = tick("Consolation", "", plan.consolation ?? true);
  const lastChance = tick("Last chance", "", plan.last_chance);
  const third = tick("A match for third place", "", plan.third_place);
  const reEntries = count("Places kept for re-entries", plan.re_entries, 128, "none");
  const rounds = count("Rounds", plan.rounds, 30, "enough to find a winner");
  const lives = count("Lives", plan.lives, 5, "3");
  const groups = count("Groups", plan.groups, 26, "of about four");
  const qualifiers = count("Go on from each", plan.qualifiers, 8, "2");
  const divisions = count("Divisions, by rating", plan.groups, 26, "1");
  const shorter = hint(
    "The consolation is 2 points shorter and the last chance 4, unless other terms are set.",
  );
  /** @type {Record<string, HTMLElement[]>} */
  const own = {
    knockout: [pair(consolation, lastChance), shorter, third, reEntries],
    swiss: [rounds],
    lives: [lives],
    groups: [pair(groups, qualifiers), third],
    league: [divisions],
  };
  const all = [...new Set(Object.values(own).flat())];
  function show() {
    for (const node of all) node.hidden = !own[textOf(format)]?.includes(node);
  }
  format.onchange = show;
  show();
  /** @param {HTMLLabelElement} label */
  const given = (label) => (label.closest("[hidden]") ? null : numberOf(label) || null);
  const read = () => ({
    format: /** @type {Plan["format"]} */ (textOf(format).replace("lives", "swiss")),
    consolation: isTicked(consolation),
    last_chance: isTicked(lastChance),
    third_place: !third.hidden && isTicked(third),
    re_entries: given(reEntries) ?? 0,
    rounds: given(rounds),
    lives: lives.hidden ? null : (given(lives) ?? 3),
    groups: given(groups) ?? given(divisions),
    qualifiers: numberOf(qualifiers) || 2,
  });
  return { parts: [format, ...all], read };
}

/** @param {EventView} [event] */
export function editPlan(event) {
  /** @type {Partial<Plan>} */
  const plan = event?.plan ?? { date: state.club.today, rated: true };
  const name = field("Name", "", plan.name, { required: true, maxLength: 40 });
  const [format, terms] = [formatFields(plan), termsFields(plan.terms ?? {}, false)];
  const fresh = () => ({ flight: null, round: null, terms: {} });
  const variations = repeated(plan.variations ?? [], variationFields, fresh, [
    "Other terms for a flight or round",
    "Remove these terms",
  ]);
  const doubles = tick("Doubles: teams of two", "", plan.doubles);
  const rated = tick("Rated, unless it is doubles", "", plan.rated);
  const shared = tick("Those who are level share the place, and the title", "", plan.shared);
  const seeded = tick("Seeded by rating", "", plan.seeded);
  const seed = field("Draw number: the same one repeats a draw", "", plan.seed, {
    maxLength: 40,
    placeholder: "chosen at random",
  });
  const date = field("Date", "", plan.date, { type: "date", required: true });
  const season = field("Season", "", plan.season, { maxLength: 40, placeholder: "the year" });
  const times = timetableFields(plan, () => textOf(date));
  const { tables, next } = state.club;
  const unwatched = [...tables.filter(({ box }) => !box).map(({ match }) => match), ...next];
  const calledToo = tick("The matches that are called have not begun: change them too", "", false);
  const parts = [
    name,
    ...format.parts,
    ...terms.parts,
    unwatched.some((match) => match?.called && match.event === event?.id) && calledToo,
    variations.node,
    more("Doubles, rating and ties", doubles, rated, shared),
    more("Draw, date and season", seeded, seed, pair(date, season)),
    times.node,
  ];
  sheet(event ? "Change the event" : "New event", parts, event ? "Save" : "Create", async () => {
    const chosen = {
      ...format.read(),
      ...times.read(),
      name: textOf(name),
      date: textOf(date),
      season: textOf(season),
      seed: textOf(seed),
      seeded: isTicked(seeded),
      doubles: isTicked(doubles),
      rated: isTicked(rated),
      shared: isTicked(shared),
      terms: terms.read(),
      variations: variations.read(),
    };
    if (event)
      return propose(
        `events/${event.id}/plan`,
        { plan: chosen, called_too: isTicked(calledToo) },
        "The event is changed.",
      );
    location.hash = `event/${(await api("events", chosen)).id}`;
    return sayDone("The event is made.");
  });
}
