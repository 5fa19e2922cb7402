// Having the match analysed, and following that from the quick figures to the refined ones.

/** @import { AnalysisProgress } from "api/table" */
/** @import { Cursor } from "./cursor.js" */
import { api } from "../common/api.js";
import { find, part } from "../common/dom.js";
import { path } from "./page.js";
import { study } from "./study.js";

export const REFINED = 2;
const [ASK_EVERY, ASK_AT_FIRST] = [1000, 250];
/** @type {AnalysisProgress | null} */
let known = null;
let [timer, asked] = [0, 0];
let wanted = false;
let ownChosen = false; // over an analysis that came with the match

function show() {
  if (!known) return;
  const { available, done, problem, analysis: own, stored } = known;
  const bar = find("progress", HTMLProgressElement);
  if (done) bar.value = done;
  else bar.removeAttribute("value");
  const [shown, other] = stored && !(own && ownChosen) ? [stored, own] : [own, stored];
  part("working").hidden = done === null;
  part("working-words").textContent = own
    ? "These figures are provisional. Looking deeper."
    : "Analysing.";
  part("no-gnubg").hidden = available || Boolean(shown);
  part("problem").textContent = problem && `No analysis: ${problem}.`;
  part("analyse").hidden = !problem;
  part("other-engine").hidden = !other && !(stored && available && done === null);
  part("other-engine").textContent = `Show ${other?.engine ?? "GNU Backgammon"}'s`;
  if (shown !== study.analysis) study.show(shown);
}

/** @param {Cursor} cursor */
async function refresh(cursor) {
  clearTimeout(timer);
  const mine = ++asked;
  const brief = known && (await api(`${path}/analysis/progress?brief=true`));
  const same = brief?.version === known?.version && brief?.plies === known?.plies;
  const progress =
    known && brief && same
      ? { ...brief, analysis: known.analysis, stored: known.stored }
      : await api(`${path}/analysis/progress`);
  if (!(await cursor.fits(progress)) || mine !== asked) return;
  known = progress;
  show();
  const { available, done, problem, plies, stored } = progress;
  const needed = wanted && available && (ownChosen || !stored) && (plies ?? 0) < REFINED;
  if (done !== null) timer = setTimeout(refresh, plies === null ? ASK_AT_FIRST : ASK_EVERY, cursor);
  else if (needed && !problem) await analyse(cursor);
}

/** @param {Cursor} cursor */
async function analyse(cursor) {
  await api(`${path}/analysis`, { plies: REFINED });
  await refresh(cursor);
}

/**
 * None is begun while a record is being corrected, since each correction would outdate it.
 * @param {Cursor} cursor
 * @param {boolean} now
 */
export function wantAnalysis(cursor, now) {
  wanted = now;
  return refresh(cursor);
}

/** @param {Cursor} cursor */
export function startAnalysis(cursor) {
  cursor.addEventListener("match", () => {
    known = null;
    study.show(null);
    refresh(cursor);
  });
  part("analyse").onclick = () => analyse(cursor);
  part("other-engine").onclick = () => {
    ownChosen = !ownChosen;
    return refresh(cursor);
  };
}
