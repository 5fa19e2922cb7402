// A bracket's matches as trees. Byes are left out: whoever has one first appears in a later round.

/** @import { EventView, FixtureView, Source } from "api/club" */
import { FLIGHTS } from "./words.js";

/**
 * @typedef {{ fixture?: FixtureView, lost?: boolean, place?: string, number?: number }} Origin
 * @typedef {{ fixture: FixtureView, number?: number, origins: Origin[], children: Tree[] }} Tree
 */

/**
 * Each flight's last match is the root of its tree. A double elimination's final follows the main
 * flight. The matches are numbered through all flights.
 * @param {EventView} event
 */
export function trees(event) {
  if (!["knockout", "double", "groups"].includes(event.plan.format ?? "")) return [];
  const fixtures = event.fixtures.filter(({ group }) => !group);
  const byKey = new Map(fixtures.map((fixture) => [fixture.key, fixture]));

  /**
   * A line that is empty since both its players left is no bye: their matches are shown.
   * @param {FixtureView | undefined} fixture
   * @param {number} side
   * @returns {boolean}
   */
  function isBye(fixture, side) {
    if (fixture?.players[side] !== 0) return false;
    const { key, lost } = fixture.sources[side];
    return !key || lost || [0, 1].every((earlier) => isBye(byKey.get(key), earlier));
  }
  const real = fixtures.filter((fixture) => !isBye(fixture, 0) && !isBye(fixture, 1));
  const numbers = new Map(real.map(({ key }, index) => [key, index + 1]));

  /**
   * Follows a player's way back past byes, to the match that decides who it is.
   * @param {Source} source
   * @returns {Origin}
   */
  function origin({ key, lost, place }) {
    const fixture = byKey.get(key);
    if (!fixture) return { place };
    const bye = [0, 1].findIndex((side) => isBye(fixture, side));
    return bye < 0 ? { fixture, lost, number: numbers.get(key) } : origin(fixture.sources[1 - bye]);
  }

  /**
   * @param {Origin} from
   * @param {string} flight
   * @returns {Tree[]}
   */
  function grow({ fixture, lost, number }, flight) {
    if (!fixture || lost || ![flight, "final"].includes(fixture.flight)) return [];
    const origins = fixture.sources.map(origin);
    return [{ fixture, number, origins, children: origins.flatMap((each) => grow(each, flight)) }];
  }

  const lasts = new Map(
    fixtures.map(({ flight, key }) => [flight === "final" ? "main" : flight, key]),
  );
  return [...lasts].flatMap(([flight, key]) => {
    const title = event.groups.length && flight === "main" ? "Knock-out" : FLIGHTS[flight];
    return grow(origin({ key, lost: false, place: "" }), flight).map((root) => ({ title, root }));
  });
}

/**
 * @param {Tree} node
 * @returns {number}
 */
export const rows = (node) => node.children.reduce((sum, child) => sum + rows(child), 0) || 1;

/**
 * @param {Tree} node
 * @returns {Tree[]}
 */
export const nodes = (node) => [node, ...node.children.flatMap(nodes)];

/**
 * @param {Tree} node
 * @param {(node: Tree) => boolean} gone
 * @returns {Tree}
 */
export function without(node, gone) {
  const kept = node.children.filter((child) => !gone(child));
  return { ...node, children: kept.map((child) => without(child, gone)) };
}

/** @param {Tree} node */
export const column = ({ fixture }) => fixture.round + (fixture.flight === "final" ? 100 : 0);
