// Asking for an analysis, and following it until it is done.

/** @import { Analysis, AnalysisProgress } from "api/table" */
/** @import { Cursor } from "./cursor.js" */
import { api } from "../common.js";
import { find, part, parts } from "../dom.js";
import { showChances, showSummary, showVerdicts } from "./findings.js";
import { markMistakes } from "./moves.js";
import { path } from "./page.js";

const ASK_EVERY = 1000;
/** @type {Analysis | null} */
let analysis = null;
let timer = 0;
let asked = 0;
let ownChosen = false; // over an analysis that came with the match

/** @param {Cursor} cursor */
function showStep(cursor) {
  showVerdicts(cursor, analysis?.mistakes ?? []);
  if (analysis) showChances(cursor, analysis);
}

/**
 * @param {Cursor} cursor
 * @param {Analysis | null} found
 */
function show(cursor, found) {
  if (found?.plies === analysis?.plies && found?.engine === analysis?.engine) return;
  analysis = found;
  part("findings").hidden = part("mistakes").hidden = !found;
  if (found) showSummary(cursor, found);
  markMistakes(cursor, found?.mistakes ?? []);
  showStep(cursor);
}

/** @param {Cursor} cursor */
async function refresh(cursor) {
  clearTimeout(timer);
  const mine = ++asked;
  /** @type {AnalysisProgress} */
  const progress = await api(`${path}/analysis/progress`);
  if (!(await cursor.fits(progress)) || mine !== asked) return;
  const { available, done, problem, analysis: kept, stored } = progress;
  const bar = find("progress", HTMLProgressElement);
  if (done) bar.value = done;
  else bar.removeAttribute("value");
  part("working").hidden = done === null;
  part("no-gnubg").hidden = available || Boolean(stored);
  part("problem").textContent = problem && `No analysis: ${problem}.`;
  for (const start of parts("[data-plies]")) {
    start.hidden =
      !available || done !== null || Number(start.dataset.plies) <= (kept?.plies ?? -1);
  }
  const [shown, other] = stored && !(kept && ownChosen) ? [stored, kept] : [kept, stored];
  part("other-engine").hidden = !other;
  part("other-engine").textContent = `Show ${other?.engine}'s`;
  show(cursor, shown);
  if (done !== null) timer = setTimeout(() => refresh(cursor), ASK_EVERY);
}

/**
 * @param {Cursor} cursor
 * @param {number} plies
 */
async function analyse(cursor, plies) {
  ownChosen = true;
  await api(`${path}/analysis`, { plies });
  await refresh(cursor);
}

/** @param {Cursor} cursor */
export async function analyseIfNone(cursor) {
  if (!analysis && part("no-gnubg").hidden) await analyse(cursor, 0);
}

/** @param {Cursor} cursor */
export function startAnalysis(cursor) {
  cursor.addEventListener("step", () => showStep(cursor));
  cursor.addEventListener("match", () => {
    show(cursor, null);
    refresh(cursor);
  });
  for (const start of parts("[data-plies]")) {
    start.onclick = () => analyse(cursor, Number(start.dataset.plies));
  }
  part("other-engine").onclick = () => {
    ownChosen = !ownChosen;
    refresh(cursor);
  };
  refresh(cursor);
}
