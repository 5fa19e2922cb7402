// Trying a decision again, with the answer hidden.

/** @import { Judgement } from "api/table" */
/** @import { Sides } from "../common/board.js" */
/** @import { Cursor } from "./cursor.js" */
import { api } from "../common/api.js";
import { drawBoard } from "../common/board.js";
import { button, part } from "../common/dom.js";
import { drawNumbers } from "../common/markings.js";
import { afterSteps, drawMovable, withHits } from "../common/movable.js";
import { Refusal } from "../common/refusals.js";
import { capital } from "../common/words.js";
import { path } from "./page.js";
import { isCube } from "./study.js";

const AS_GOOD = 0.02; // a choice that loses less is as right as the engine can tell

export const isTrying = () => document.body.classList.contains("trying");

/**
 * Sends "tried", with whether it was solved.
 * @param {string} choice
 * @param {number | null | undefined} loss Unknown for a play that no engine has judged.
 */
function tell(choice, loss) {
  const solved = typeof loss === "number" && loss < AS_GOOD;
  const lost = loss ? `loses ${loss.toFixed(3)}` : "is worse than any play that was listed";
  const near = solved && loss ? `${lost}, which is as good as right` : lost;
  part("outcome").textContent = `${capital(choice)} ${loss === 0 ? "is right" : near}.`;
  part("outcome").className = solved ? "solved" : "reason";
  dispatchEvent(new CustomEvent("tried", { detail: solved }));
}

/**
 * @param {Cursor} cursor
 * @param {Judgement} decision
 */
function askCube({ frame }, { area, candidates = [] }) {
  const [held, taken, passed] = candidates.map(({ loss }) => loss);
  const answering = area === "taking";
  const earlier = frame.game.steps[frame.index - 1]?.cube;
  const cube = earlier ?? { value: frame.game.stake, owner: null, offer: null };
  const svg = drawBoard(part("board"), frame.board, { light: frame.game.light, cube });
  drawNumbers(svg, frame.step?.player ?? 0);
  const choices = answering
    ? { Take: taken, Pass: passed }
    : { "No double": held, Double: taken ?? passed };
  return Object.entries(choices).map(([name, loss]) => button(name, () => tell(name, loss)));
}

/**
 * @param {Cursor} cursor
 * @param {Judgement} decision
 */
function askPlay({ frame }, { game, step, player, candidates = [] }) {
  const before = frame.board ?? [];
  let board = before;
  /** @param {Sides} sides */
  function lay(sides) {
    board = sides;
    part("outcome").textContent = "";
    const { dice } = frame.step ?? {};
    const cube = frame.game.crawford ? null : frame.cube;
    const options = { light: frame.game.light, player, dice, cube };
    const svg = drawMovable(part("board"), sides, options, (moved) => lay(withHits(moved, player)));
    drawNumbers(svg, player);
  }
  async function check() {
    const tried = board;
    const listed = candidates.find(
      ({ steps }) => `${afterSteps(before, player, steps)}` === `${tried}`,
    );
    try {
      const body = { game, step, board: tried };
      const found = listed ?? (await api(`${path}/analysis/attempts`, body));
      if (tried === board) tell(found?.play ?? "that", found?.loss);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      Object.assign(part("outcome"), { textContent: error.message, className: "reason" });
    }
  }
  lay(before);
  return [button("Check", check, "primary"), button("Start again", () => lay(before))];
}

/**
 * It lasts until the answer is asked for, or another step is shown.
 * @param {Cursor} cursor
 * @param {Judgement} decision
 */
export function tryAgain(cursor, decision) {
  const cube = isCube(decision);
  const name = cursor.match.names[decision.player];
  const question = decision.area === "taking" ? "is doubled. Take or pass?" : "is on roll. Double?";
  document.body.classList.add("trying");
  part("question").textContent =
    `${name} ${cube ? question : `to play ${[...decision.dice].join("-")}.`}`;
  part("outcome").textContent = "";
  part("choices").replaceChildren(...(cube ? askCube : askPlay)(cursor, decision));
  part("give-up").onclick = () => {
    dispatchEvent(new CustomEvent("tried", { detail: false }));
    cursor.go(cursor.place, cube);
  };
  scrollTo(0, 0);
}

/** @param {Cursor} cursor It must be the first to listen to it. */
export function startTrying(cursor) {
  cursor.addEventListener("step", () => document.body.classList.remove("trying"));
}
