// The club's dates, times, places and money, as people write them.

import { element } from "../common/dom.js";
import { state } from "./state.js";

const DAY = 86_400_000;
/** @type {Record<string, string>} */
const NEAR = { "-1": "yesterday", 0: "today", 1: "tomorrow" };
/** @type {Record<string, string>} */
export const FLIGHTS = {
  group: "Groups",
  main: "Main",
  "third-place": "Third place",
  consolation: "Consolation",
  "last-chance": "Last chance",
  losers: "Losers",
  final: "Final",
};

/** @param {string} day As 2026-12-31. */
export function dayWords(day) {
  const { today } = state.club;
  const near = NEAR[Math.round((Date.parse(day) - Date.parse(today)) / DAY)];
  /** @type {Intl.DateTimeFormatOptions} */
  const detail = day.slice(0, 4) === today.slice(0, 4) ? { weekday: "short" } : { year: "numeric" };
  const date = new Date(`${day}T12:00`);
  return near ?? date.toLocaleDateString(undefined, { day: "numeric", month: "short", ...detail });
}

/** @param {string} time By the server's clock, as 2026-12-31T19:30:00. */
export function clockWords(time) {
  const day = time.slice(0, 10);
  return `${time.slice(11, 16)}${day === state.club.today ? "" : ` ${dayWords(day)}`}`;
}

/** @param {{ first: number, last: number }} place */
export function placeWords({ first, last }) {
  const ending = ["th", "st", "nd", "rd"][first % 100 > 10 && first % 100 < 14 ? 0 : first % 10];
  return first === last ? `${first}${ending ?? "th"}` : `${first}–${last}`;
}

/** @param {number} hundredths */
export const moneyWords = (hundredths) =>
  (hundredths / 100).toLocaleString(undefined, { minimumFractionDigits: hundredths % 100 && 2 });

/**
 * It is never broken across lines.
 * @param {number[]} points
 */
export const score = (points) => element("span", "whole", points.join("–"));

/** @param {string[]} names */
export const byName = (names) =>
  [...names].sort((a, b) => a.localeCompare(b, undefined, { numeric: true }));
