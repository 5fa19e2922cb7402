// The virtual table: the checkers, dice and cube that lie under its drawn camera.

/** @import { LiveState, VirtualCheckers } from "api/table" */
/** @import { Sides } from "../common/board.js" */
import { api } from "../common/api.js";
import { drawDice, START } from "../common/board.js";
import { part, parts } from "../common/dom.js";
import { drawArrows, drawBothNumbers, drawLastMove } from "../common/markings.js";
import { drawMovable, withHits } from "../common/movable.js";
import { sayRefusal } from "../common/refusals.js";

/** @type {VirtualCheckers | null} */
let lying = null;
/** @type {LiveState | null} */
let state = null;
let drawn = "";
/** @type {Promise<unknown>} */
let hands = Promise.resolve();
let unsent = 0;

/** What the box's buttons can do too, but with real dice is done at the board. */
export const BY_HAND = ["enter-roll", "double", "take", "pass", "done"];

/** Settles once all that was done at the board has reached the camera. */
export const handsStill = () => hands;

/**
 * The light side is 0 here, whichever player has it.
 * @param {number} player
 */
const sideOf = (player) => Number(player !== state?.light);

/** @param {() => Promise<VirtualCheckers>} request */
function send(request) {
  unsent++;
  hands = hands.then(async () => {
    const answer = await request().catch(sayRefusal);
    if (!--unsent) lying = answer ?? state?.virtual ?? null;
    draw();
  });
}

/** @param {Sides} board */
function lay(board) {
  if (lying) lying = { ...lying, board };
  drawn = "";
  draw();
  send(() => api("virtual", { board }));
}

/** @param {number[]} throwers With none, the dice are picked up. */
const throwDice = (throwers) => send(() => api("virtual/dice", { throwers }));

/** @param {VirtualCheckers["cube"]} place */
function putCube(place) {
  if (lying?.cube !== place) send(() => api("virtual/cube", { place }));
}

/** @param {LiveState["board"]} board */
const lightFirst = (board) => board && (state?.light ? [board[1], board[0]] : board);

/**
 * What a player's hands can do now, by the name of its button.
 * @param {LiveState} now
 * @param {VirtualCheckers} things
 * @returns {Record<string, false | (() => void)>}
 */
function handActs(now, { board, dice, cube }) {
  const { phase, real_dice: real, has_cube } = now;
  const side = sideOf(now.waiting_for ?? now.player);
  const moving = ["rolled", "flagged"].includes(phase);
  const before = lightFirst(now.board);
  const mayDouble = has_cube && !now.crawford && now.cube.owner !== 1 - now.player;
  const startAgain = () => {
    if (dice.length) throwDice([]);
    lay(START);
    if (real && has_cube) putCube("middle");
  };
  const throwers = phase === "opening" ? [0, 1] : Array(2).fill(moving ? 1 - side : side);
  return {
    throw: real && ["opening", "to-roll", "flagged"].includes(phase) && (() => throwDice(throwers)),
    "pick-up": real && dice.length > 0 && (() => throwDice([])),
    double:
      real && phase === "to-roll" && mayDouble && cube !== "offered" && (() => putCube("offered")),
    take: real && phase === "doubled" && (() => putCube(side ? "dark" : "light")),
    pass: real && phase === "doubled" && startAgain,
    back:
      (moving || ["to-roll", "doubled"].includes(phase)) &&
      !!before &&
      `${before}` !== `${board}` &&
      (() => lay(before)),
    start:
      ["set-up", "opening", "game-over"].includes(phase) &&
      (`${board}` !== `${START}` || (phase === "game-over" && real)) &&
      startAgain,
  };
}

/**
 * @param {LiveState} now
 * @param {VirtualCheckers} things
 */
function drawThings(now, things) {
  const { flag, cube, last_move: last, opening } = now;
  const side = sideOf(now.player);
  const owner = cube.owner === null ? null : sideOf(cube.owner) ? 1 : 0;
  /** @type {import("../common/board.js").Options} */
  const options = {
    player: side,
    dice: now.real_dice ? null : now.dice,
    cube: now.has_cube ? { ...cube, owner } : null,
    marked: flag?.points,
    glide: !unsent, // what this page has moved is there already
  };
  // The clock's ticks would otherwise take a checker out of the player's hand.
  const wanted = JSON.stringify([{ ...options, glide: false }, things, flag, last, opening]);
  if (wanted === drawn) return;
  drawn = wanted;
  const svg = drawMovable(part("virtual-board"), things.board ?? START, options, (moved, mover) =>
    lay(mover === side || !now.moves.length ? withHits(moved, mover) : moved),
  );
  drawBothNumbers(svg, side);
  for (const [player, face] of (now.real_dice ? [] : (opening ?? [])).entries()) {
    if (face) drawDice(svg, [face], sideOf(player), 0);
  }
  for (const thrower of [0, 1]) {
    const faces = things.dice.filter(([by]) => by === thrower).map(([, face]) => face);
    drawDice(svg, faces, thrower, 0);
  }
  const before = lightFirst(now.board);
  if (flag && before && `${lightFirst(flag.board)}` === `${things.board}`) {
    drawArrows(svg, before[side], side, flag.arrows, "illegal");
  } else if (last && before && `${before}` === `${things.board}`) {
    drawLastMove(svg, before, sideOf(last.player), last);
  }
}

function draw() {
  if (!state || !lying) return;
  drawThings(state, lying);
  const acts = handActs(state, lying);
  for (const button of parts("[data-hand]")) {
    const act = acts[button.dataset.hand ?? ""];
    button.hidden = !act;
    button.onclick = act || null;
  }
}

/** Real dice and a real cube are on the table only in a match that is played with them. */
function equip() {
  if (!state || !lying) return;
  if (!state.real_dice && lying.dice.length) throwDice([]);
  if (!state.real_dice || !state.has_cube) putCube("away");
  else if (lying.cube === "away") putCube("middle");
}

/** @param {LiveState} now */
export function showVirtual(now) {
  const anotherMatch = now.match !== state?.match;
  // What another tab has moved shows here too, but never in place of what this one is sending.
  if (!unsent && JSON.stringify(now.virtual) !== JSON.stringify(state?.virtual))
    lying = now.virtual;
  state = now;
  if (anotherMatch) equip();
  draw();
}
