// The fields for an event's terms, and for other terms at one of its stages.

/** @import { Variation } from "api/club" */
import { inputOf } from "../common/dom.js";
import { choice, field, more, numberOf, pair, textOf } from "./parts.js";
import { FLIGHTS } from "./words.js";

const YES_NO = [
  [true, "Yes"],
  [false, "No"],
];
const SECONDS = { min: 0, step: "any" };
/** @type {Record<string, [label: string, usual: unknown, choicesOrLimits: object]>} */
const TERMS = {
  length: ["Match length", 7, { min: 1, max: 99 }],
  clock: ["Clock", false, YES_NO],
  illegal_moves: [
    "An illegal move",
    "correct",
    [
      ["correct", "is corrected"],
      ["opponent", "may stand"],
      ["silent", "is only noted"],
    ],
  ],
  dice: [
    "Dice",
    null,
    [
      [null, "each table's own"],
      ["buttons", "buttons"],
      ["real", "real"],
    ],
  ],
  cube: ["Doubling cube", true, YES_NO],
  auto_roll: [
    "Roll for a player who cannot double",
    null,
    [[null, "as each table does"], ...YES_NO],
  ],
  crawford: ["Crawford rule", true, YES_NO],
  holland: ["Holland rule", false, YES_NO],
  delay: ["Delay (s)", 12, { ...SECONDS, max: 600 }],
  reserve_per_point: ["Reserve a point (s)", 120, { ...SECONDS, max: 3600 }],
  reserve_per_match: ["Reserve for the match (s)", 0, { ...SECONDS, max: 36_000 }],
  either_half: ["Dice in either half", false, YES_NO],
  dice_on_checkers: ["Dice on checkers", false, YES_NO],
  opening_reroll: ["Opening reroll", false, YES_NO],
};
const ROUNDS = [
  ["", "Every round"],
  [-1, "The last"],
  [-2, "The last but one"],
  [-3, "The last but two"],
  ...Array.from({ length: 30 }, (_, index) => [index + 1, `Round ${index + 1}`]),
];

/**
 * @param {Record<string, unknown>} terms
 * @param {boolean} optional A term that is left empty is then the event's.
 */
export function termsFields(terms, optional) {
  const fields = Object.entries(TERMS).map(([name, [label, usual, kind]]) => {
    const value = optional || name in terms ? terms[name] : usual;
    if (!Array.isArray(kind))
      return field(label, name, value, { type: "number", required: !optional, ...kind });
    const options = kind.map(([each, text]) => [JSON.stringify(each), text]);
    return choice(
      label,
      name,
      JSON.stringify(value),
      optional ? [["", "as the event"], ...options] : options,
    );
  });
  /** @param {HTMLInputElement} input */
  const entry = ({ name, type, value }) => [
    name,
    type === "number" ? Number(value) : JSON.parse(value),
  ];
  return {
    parts: [pair(...fields.slice(0, 2)), more("More rules", pair(...fields.slice(2)))],
    read: () => Object.fromEntries(fields.filter(textOf).map(inputOf).map(entry)),
  };
}

/** @param {Pick<Variation, "flight" | "round">} stage */
export function stageFields({ flight, round }) {
  const flights = choice("Flight", "", flight, [["", "Every flight"], ...Object.entries(FLIGHTS)]);
  const rounds = choice("Round", "", round, ROUNDS);
  const read = () => ({
    flight: /** @type {Variation["flight"]} */ (textOf(flights) || null),
    round: numberOf(rounds) || null,
  });
  return { node: pair(flights, rounds), read };
}

/** @param {Pick<Variation, "flight" | "round">} stage */
export function stageWords({ flight, round }) {
  const words = [
    flight && FLIGHTS[flight],
    round && ROUNDS.find(([number]) => number === round)?.[1],
  ];
  return words
    .filter(Boolean)
    .map((word, at) => (at ? `${word}`.toLowerCase() : word))
    .join(", ");
}

/** @param {Variation} variation */
export function variationFields(variation) {
  const [stage, terms] = [stageFields(variation), termsFields(variation.terms, true)];
  return {
    parts: [stage.node, ...terms.parts],
    read: () => ({ ...stage.read(), terms: terms.read() }),
  };
}
