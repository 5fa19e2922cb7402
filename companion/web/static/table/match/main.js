// One recorded match: its replay, with a panel for the moves, the review or the analysis.

import { api, toast } from "../common.js";
import { find, part, parts } from "../dom.js";
import { logInFromAddress, onLogin } from "../forms.js";
import { analyseIfNone, startAnalysis } from "./analysis.js";
import { Cursor } from "./cursor.js";
import { startFilm } from "./film.js";
import { startMoves } from "./moves.js";
import { number, path, source } from "./page.js";
import { startReplay } from "./replay.js";
import { Reviewer } from "./review.js";

const OWN = source === "file" || source === "library"; // these are opened to be reviewed
/** @type {Record<string, string>} */
const KEYS = {
  ArrowLeft: "back",
  ArrowRight: "forward",
  n: "next-doubt",
  y: "confirm",
  c: "edit",
  u: "undo",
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
 * @param {Reviewer} reviewer
 */
async function openPanel(name, reviewer) {
  for (const tab of parts("[data-panel]")) {
    tab.classList.toggle("current", tab.dataset.panel === name);
    part(tab.dataset.panel ?? "").hidden = tab.dataset.panel !== name;
  }
  history.replaceState(null, "", `#tab=${name}`);
  if (name === "review") await openReview(reviewer);
}

/** One's own match opens at its first doubt, and one that has none at its moves. */
async function firstPanel() {
  if (!OWN) return "moves";
  if (!(await api("session")).director) return "review";
  return (await api(`${path}/review`)).doubts.length ? "review" : "moves";
}

/**
 * @param {Cursor} cursor
 * @param {URLSearchParams} asked
 */
async function start(cursor, asked) {
  const { names, score, finished = true } = cursor.match;
  const first = await firstPanel();
  const reviewer = new Reviewer(cursor);
  document.title = `${names[0]} ${score.join("–")} ${names[1]}`;
  for (const tab of parts("[data-panel]")) {
    const panel = tab.dataset.panel ?? "";
    tab.hidden = panel !== "moves" && (!finished || (panel === "review" && source === "club"));
    tab.onclick = () => openPanel(panel, reviewer);
  }
  onLogin(() => Promise.all([openReview(reviewer), OWN && startFilm(cursor)]));
  part("to-analysis").onclick = () =>
    openPanel("analysis", reviewer).then(() => analyseIfNone(cursor));
  addEventListener("locked", () => openReview(reviewer));
  addEventListener("keydown", onKey);
  startReplay(cursor);
  startMoves(cursor);
  if (finished) startAnalysis(cursor);
  const kept = parts("[data-panel]").find(
    (tab) => !tab.hidden && tab.dataset.panel === asked.get("tab"),
  );
  part("match").hidden = false;
  cursor.go(0);
  if (OWN) startFilm(cursor);
  return openPanel(kept?.dataset.panel ?? first, reviewer);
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
  const asked = await logInFromAddress();
  if (source === "library" && !(await api("session")).director) return location.replace(back.href);
  const cursor = new Cursor(await api(path));
  if (cursor.frames.length) await start(cursor, asked);
  else toast("Nothing has been played in this match.", 0);
}

load();
