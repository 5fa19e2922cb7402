// One recorded match: its replay, with a panel for the moves, the review or the analysis.

import { api, sentence, toast } from "../common.js";
import { find, part, parts } from "../dom.js";
import { onLogin } from "../forms.js";
import { startAnalysis } from "./analysis.js";
import { Cursor } from "./cursor.js";
import { startMoves } from "./moves.js";
import { number, path, source } from "./page.js";
import { startReplay } from "./replay.js";
import { Reviewer } from "./review.js";

const asked = new URLSearchParams(location.hash.slice(1));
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

/** A file opens at its first doubt, and one that has none at its moves. */
async function firstPanel() {
  if (source !== "file") return "moves";
  if (!(await api("session")).director) return "review";
  return (await api(`${path}/review`)).doubts.length ? "review" : "moves";
}

/** @param {Cursor} cursor */
async function start(cursor) {
  const { names, score, finished = true } = cursor.match;
  const reviewer = new Reviewer(cursor);
  document.title = `${names[0]} ${score.join("–")} ${names[1]}`;
  for (const tab of parts("[data-panel]")) {
    const panel = tab.dataset.panel ?? "";
    tab.hidden = panel !== "moves" && (!finished || (panel === "review" && source === "club"));
    tab.onclick = () => openPanel(panel, reviewer);
  }
  onLogin(() => openReview(reviewer));
  addEventListener("locked", () => openReview(reviewer));
  addEventListener("keydown", onKey);
  startReplay(cursor);
  startMoves(cursor);
  if (finished) startAnalysis(cursor);
  part("match").hidden = false;
  cursor.go(0);
  const kept = parts("[data-panel]").find(
    (tab) => !tab.hidden && tab.dataset.panel === asked.get("tab"),
  );
  return openPanel(kept?.dataset.panel ?? (await firstPanel()), reviewer);
}

document.body.dataset.server = source === "file" ? "review" : source;
const back = find("back-link", HTMLAnchorElement);
back.hidden = source === "file";
back.href = source === "club" ? "./#players" : "./#tab=matches";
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
  const pin = asked.get("pin");
  history.replaceState(null, "", location.pathname + location.search);
  if (pin) await api("login", { pin }).catch((error) => toast(sentence(error.message)));
  const cursor = new Cursor(await api(path));
  if (cursor.frames.length) await start(cursor);
  else toast("Nothing has been played in this match.", 0);
}

load();
