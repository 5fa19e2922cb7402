// The virtual table: the checkers, dice and cube that lie under its drawn camera.

/** @import { LiveState, VirtualCheckers } from "api/table" */
/** @import { Sides } from "../common/board.js" */
import { api } from "../common/api.js";
import { drawDice, START } from "../common/board.js";
import { find, part, parts } from "../common/dom.js";
import { drawArrows, drawNumbers } from "../common/markings.js";
import { drawMovable, withHits } from "../common/movable.js";
import { sayRefusal } from "../common/refusals.js";

/** @type {VirtualCheckers | null} */
let lying = null;
/** @type {LiveState | null} */
let state = null;
let drawn = "";
/** @type {Promise<unknown>} */
let hands = Promise.resolve();

/** Settles once all that was done at the board has reached the camera. */
export const handsStill = () => hands;

/**
 * The light side is 0 here, whichever player has it.
 * @param {number} player
 */
const sideOf = (player) => Number(player !== state?.light);

/** @param {() => Promise<VirtualCheckers | undefined>} request */
function send(request) {
  hands = hands.then(async () => {
    const answer = await request().catch(sayRefusal);
    if (lying && answer) lying = { ...lying, dice: answer.dice, cube: answer.cube };
    draw();
  });
}

/** @param {Sides} board */
function lay(board) {
  if (lying) lying = { ...lying, board };
  drawn = "";
  draw();
  send(() => api("virtual", { board }).then(() => undefined));
}

/** @param {number[]} throwers With none, the dice are picked up. */
const throwDice = (throwers) => send(() => api("virtual/dice", { throwers }));

/** @param {VirtualCheckers["cube"]} place */
function putCube(place) {
  if (lying?.cube !== place) send(() => api("virtual/cube", { place }));
}

/** @param {LiveState} now */
const recorded = ({ board, light }) => board && (light ? [board[1], board[0]] : board);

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
  const before = recorded(now);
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
      (moving || phase === "to-roll") &&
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
  const { flag, cube } = now;
  const side = sideOf(now.player);
  const owner = cube.owner === null ? null : sideOf(cube.owner) ? 1 : 0;
  /** @type {import("../common/board.js").Options} */
  const options = {
    player: side,
    dice: now.real_dice ? null : now.dice,
    cube: now.has_cube ? { ...cube, owner } : null,
    marked: flag?.points,
  };
  // The clock's ticks would otherwise take a checker out of the player's hand.
  const wanted = JSON.stringify([options, things, flag]);
  if (wanted === drawn) return;
  drawn = wanted;
  const svg = drawMovable(part("virtual-board"), things.board ?? START, options, (moved, mover) =>
    lay(mover === side || !now.moves.length ? withHits(moved, mover) : moved),
  );
  drawNumbers(svg, side);
  for (const thrower of [0, 1]) {
    const faces = things.dice.filter(([by]) => by === thrower).map(([, face]) => face);
    drawDice(svg, faces, thrower, 0);
  }
  const before = recorded(now);
  if (flag && before && `${before}` !== `${things.board}`) {
    drawArrows(svg, before[side], side, flag.arrows, "illegal");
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

export async function openVirtual() {
  await hands;
  lying = await api("virtual");
  equip();
  draw();
}

/** @param {LiveState} now */
export function showVirtual(now) {
  const anotherMatch = now.match !== state?.match;
  state = now;
  find("display", HTMLImageElement).src = `api/display.png?${performance.now()}`;
  if (anotherMatch) equip();
  draw();
}
