// One recorded match: its replay, with a panel for the moves, the review or the analysis.

import { api } from "../common/api.js";
import { view } from "../common/board.js";
import { find, part, parts } from "../common/dom.js";
import { onLogin } from "../common/forms.js";
import { say } from "../common/refusals.js";
import { notePlace, place, route } from "../common/router.js";
import { startAnalysis, wantAnalysis } from "./analysis.js";
import { Cursor } from "./cursor.js";
import { startDecisions } from "./decision.js";
import { startFilm } from "./film.js";
import { startMistakes } from "./mistakes.js";
import { showMoves, startMoves } from "./moves.js";
import { number, path, puzzled, source } from "./page.js";
import { goToAddress, startPosition } from "./position.js";
import { setPuzzle } from "./puzzles.js";
import { startReplay } from "./replay.js";
import { Reviewer } from "./review.js";
import { startSummary } from "./summary.js";
import { startTrying } from "./trying.js";

const OWN = source === "file" || source === "library"; // these are opened to be reviewed
/** @type {Record<string, string>} */
const KEYS = {
  ArrowLeft: "back",
  ArrowRight: "forward",
  n: "next-doubt",
  y: "confirm",
  c: "edit",
  u: "undo",
  m: "next-mistake",
  t: "try-again",
  f: "flip",
};

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key, target } = event;
  const typing = target instanceof Element && target.closest("form, select, #copied");
  const slides = target === part("step") && key.startsWith("Arrow");
  if (typing || slides || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.repeat && !key.startsWith("Arrow")) return;
  const id = KEYS[key] ?? KEYS[key.toLowerCase()];
  const control = id ? part(id) : parts("#alternatives button")[Number(key) - 1];
  if (!control?.offsetParent) return;
  event.preventDefault();
  control.click();
}

/** @param {Reviewer} reviewer */
async function openReview(reviewer) {
  const { director } = await api("session");
  part("login").hidden = director;
  part("reviewing").hidden = !director;
  if (director) await reviewer.open();
  else part("pin").focus();
}

/**
 * @param {string} name
 * @param {Cursor} cursor
 * @param {Reviewer} reviewer
 */
async function openPanel(name, cursor, reviewer) {
  for (const tab of parts("[data-panel]")) {
    tab.classList.toggle("current", tab.dataset.panel === name);
    part(tab.dataset.panel ?? "").hidden = tab.dataset.panel !== name;
  }
  document.body.dataset.shows = name;
  notePlace({ tab: name });
  showMoves(cursor);
  if (name === "review") await openReview(reviewer);
  if (cursor.match.finished ?? true) await wantAnalysis(cursor, name !== "review");
}

/** One's own match opens at its first doubt, and one that has none at its moves. */
async function firstPanel() {
  if (!OWN) return "moves";
  if (!(await api("session")).director) return "review";
  return (await api(`${path}/review`)).doubts.length ? "review" : "moves";
}

/**
 * Returns what shows the place that the address names.
 * @param {Cursor} cursor
 */
async function start(cursor) {
  const { names, score, finished = true } = cursor.match;
  const first = await firstPanel();
  startTrying(cursor);
  const reviewer = new Reviewer(cursor);
  /** @param {string} panel */
  function choosePanel(panel) {
    const opened = openPanel(panel, cursor, reviewer);
    if (panel !== "review") part(panel).scrollIntoView({ block: "nearest" });
    return opened;
  }
  document.title = `${names[0]} ${score.join("–")} ${names[1]}`;
  for (const tab of parts("[data-panel]")) {
    const panel = tab.dataset.panel ?? "";
    tab.hidden = panel !== "moves" && (!finished || (panel === "review" && source === "club"));
    tab.onclick = () => choosePanel(panel);
  }
  onLogin(() => Promise.all([openReview(reviewer), OWN && startFilm(cursor)]));
  part("to-analysis").onclick = () => choosePanel("analysis");
  addEventListener("locked", () => openReview(reviewer));
  addEventListener("keydown", onKey);
  const always = [startReplay, startMoves, startPosition];
  const studied = [startAnalysis, startSummary, startMistakes, startDecisions];
  for (const begin of finished ? [...always, ...studied] : always) begin(cursor);
  part("match").hidden = false;
  return async () => {
    const asked = place().get("tab");
    const kept = parts("[data-panel]").find((tab) => !tab.hidden && tab.dataset.panel === asked);
    document.body.classList.toggle("puzzling", Boolean(puzzled));
    goToAddress(cursor);
    if (OWN && !puzzled) startFilm(cursor);
    await openPanel(kept?.dataset.panel ?? first, cursor, reviewer);
    if (!puzzled) return;
    view.flipped = cursor.frame.step?.player === 1;
    cursor.go(cursor.place, cursor.cube);
    setPuzzle(cursor, puzzled);
    document.body.classList.remove("puzzling");
  };
}

document.body.dataset.server = source === "file" ? "review" : source;
const back = find("back-link", HTMLAnchorElement);
back.hidden = source === "file";
back.href = { club: "./#players", library: "library.html", table: "./#tab=matches", file: "" }[
  source
];
if (source === "club" && document.referrer.startsWith(location.origin)) {
  back.addEventListener("click", (event) => {
    event.preventDefault();
    history.back(); // many of the club's pages lead to a record
  });
}
const pictures = find("verdict-pictures", HTMLAnchorElement);
pictures.hidden = source !== "table";
pictures.href = `./#tab=disputes&match=${number}`;

async function load() {
  if (source === "library" && !(await api("session")).director) return location.replace(back.href);
  const cursor = new Cursor(await api(path));
  return cursor.frames.length ? start(cursor) : say("Nothing has been played in this match.", 0);
}

/** @type {ReturnType<typeof load> | undefined} */
let loaded;
route(async () => {
  loaded ??= load();
  const show = await loaded;
  if (show) await show();
});
