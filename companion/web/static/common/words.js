// Counts, times and moves as people write them.

/** @import { Move } from "api/table" */
import { element } from "./dom.js";

const MARKED = ["illegal", "unverified", "unseen", "inferred"];

/** @param {string} words */
export const capital = (words) => words.charAt(0).toUpperCase() + words.slice(1);

/** @param {string} words */
export const sentence = (words) => `${capital(words)}${/[.?!]$/.test(words) ? "" : "."}`;

/**
 * @param {number} count
 * @param {string} one
 */
export const plural = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;

/**
 * @param {number} value
 * @param {number} digits
 */
export const signed = (value, digits = 3) =>
  `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(digits)}`;

/** @param {number} seconds */
export function timeWords(seconds) {
  const clock = new Date(Math.floor(seconds) * 1000).toISOString().slice(11, 19);
  return clock.replace(/^0(0:0?)?/, "");
}

/**
 * @param {Partial<Move> & { flagged?: boolean }} move
 * @param {string[]} names
 */
export function moveParts(move, names) {
  const mark = move.flagged ? "flagged" : MARKED.find((standing) => standing === move.standing);
  return [
    element("span", "who", names[move.player ?? 0]),
    element("span", "roll", move.dice?.join("-")),
    element("span", "play", move.text),
    mark && element("span", `mark ${mark}`, mark),
  ];
}
