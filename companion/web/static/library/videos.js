// Each video on its way: arriving, waiting for answers, being read, or kept for its matches.

import { api } from "../common/api.js";
import { ask } from "../common/dialogs.js";
import { button, element, part } from "../common/dom.js";
import { NoAnswer } from "../common/refusals.js";
/** @import { VideoView } from "api/table" */
import { matchPage } from "../common/router.js";
import { plural, sentence, timeWords } from "../common/words.js";
import { showList } from "./list.js";
import { askedAbout, showQuestions, updateQuestions } from "./questions.js";
import { sizeWords } from "./words.js";

const [BUSY_EVERY, IDLE_EVERY] = [700, 5000];
/** The videos that this page is sending. @type {Set<string>} */
export const sending = new Set();
/** Those whose questions open once there is a picture. @type {Set<string>} */
const toAsk = new Set();
/** Those that this page has seen being read. @type {Set<string>} */
const watched = new Set();
/** @type {Map<string, string>} */
const troubles = new Map();
/** @type {Map<string, { shape: string, card: HTMLElement }>} */
const cards = new Map();
let timer = 0;
let matchesKnown = -1;

/** @param {VideoView} video */
export function askAbout(video) {
  troubles.delete(video.id);
  if (video.state === "asking") toAsk.add(video.id);
  followVideos();
}

/**
 * @param {VideoView} video
 * @param {string} cause
 */
export const noteTrouble = (video, cause) => troubles.set(video.id, cause);

/** @param {VideoView} video */
async function remove({ id, name, matches }) {
  const lines = [`This deletes the library's copy of ${name}.`];
  if (matches.length) lines.push("Its matches stay, without the video.");
  if (!(await ask("Delete the video", lines, "Delete"))) return;
  await api(`library/videos/${id}/delete`, {}).then(followVideos);
}

/**
 * @param {VideoView} video
 * @returns {[string, number?]} The words, and the share that is done.
 */
function status({ id, received, size, state, look, order, so_far: soFar }) {
  if (received < size) {
    const next = sending.has(id) ? "Keep this page open." : "Add the same file again to go on.";
    return [`${sizeWords(received)} of ${sizeWords(size)} has arrived. ${next}`, received / size];
  }
  if (state === "finished") return [sizeWords(size)];
  if (state === "waiting") return ["Waiting for its turn."];
  if (state === "asking") return [look ? "Ready to be transcribed." : "Looking for the board."];
  if (!soFar || !order) return ["Finding the game.", 0];
  const [start, end] = [order.start, order.end ?? look?.seconds ?? soFar.time];
  const game = soFar.game ? `Game ${soFar.game}, at ${soFar.score.join("–")}. ` : "";
  const words = `Read to ${timeWords(soFar.time)} of ${timeWords(end)}. ${game}`;
  return [
    `${words}${plural(soFar.turns, "turn")} so far.`,
    (soFar.time - start) / (end - start || 1),
  ];
}

/** @param {VideoView} video */
function actions(video) {
  const { id, state, look, matches } = video;
  const links = matches.map((match, place) => {
    const link = element("a", "button", matches[1] ? `Open match ${place + 1}` : "Open the match");
    link.href = matchPage(match);
    return link;
  });
  const cancel = () => api(`library/videos/${id}/cancel`, {}).then(followVideos);
  if (state === "waiting" || state === "reading") return [...links, button("Cancel", cancel)];
  const again = state === "finished" ? "Transcribe again" : "Transcribe…";
  return [
    ...links,
    look && button(again, () => showQuestions(latest.get(id) ?? video, followVideos)),
    button("Delete the video", () => remove(video)),
  ];
}

/** @type {Map<string, VideoView>} */
const latest = new Map();

/**
 * Its buttons are made anew only when they change, so that none is replaced under a finger.
 * @param {VideoView} video
 */
function card(video) {
  const shape = JSON.stringify([video.state, Boolean(video.look), video.matches]);
  let kept = cards.get(video.id);
  if (kept?.shape !== shape) {
    const parts = [
      element("h2", "", video.name),
      element("div", ""),
      element("div", "row", ...actions(video)),
    ];
    kept = { shape, card: element("article", "card video", ...parts) };
    cards.set(video.id, kept);
  }
  const problem = troubles.get(video.id) ?? video.problem;
  const [words, done] = status(video);
  const bar = element("progress", "");
  bar.value = done ?? 0;
  const moves = video.state === "reading" ? (video.so_far?.moves ?? []) : [];
  kept.card.children[1].replaceChildren(
    problem ? element("p", "reason", sentence(problem)) : element("p", "", words),
    done === undefined ? "" : bar,
    element("ol", "moves", ...moves.map((move) => element("li", "", move))),
  );
  return kept.card;
}

/**
 * @param {string} id
 * @param {VideoView[]} videos
 */
function place(id, videos) {
  const [holder, wanted] = [part(id), videos.map(card)];
  const same =
    wanted.length === holder.children.length &&
    wanted.every((one, at) => one === holder.children[at]);
  if (!same) holder.replaceChildren(...wanted);
}

/** @param {VideoView[]} videos */
function show(videos) {
  for (const video of videos) {
    latest.set(video.id, video);
    updateQuestions(video);
    if (video.look && !askedAbout() && toAsk.delete(video.id)) showQuestions(video, followVideos);
    if (video.state === "reading" || video.state === "waiting") watched.add(video.id);
  }
  const kept = videos.filter(({ id, state }) => state === "finished" && !watched.has(id));
  place(
    "videos",
    videos.filter(
      (video) => !kept.includes(video) && !(video.id === askedAbout()?.id && !video.next_piece),
    ),
  );
  place("kept-videos", kept);
  const size = sizeWords(kept.reduce((sum, video) => sum + video.size, 0));
  part("kept").hidden = !kept.length;
  part("kept-title").textContent = `${plural(kept.length, "video")} kept for review, ${size}`;
  const matches = videos.flatMap((video) => video.matches).length;
  if (matchesKnown >= 0 && matches > matchesKnown) showList();
  matchesKnown = matches;
}

/**
 * The one video that this page was waiting for opens by itself, unless that would interrupt.
 * @param {VideoView[]} videos
 */
function openIfAlone(videos) {
  const [video, ...others] = videos.filter(({ id }) => watched.has(id));
  const typing = document.activeElement?.matches("input:not([type=file]), select");
  const busy = sending.size || askedAbout() || typing || document.querySelector("dialog[open]");
  if (video?.state !== "finished" || others.length || busy || video.matches.length !== 1) return;
  watched.clear();
  location.assign(matchPage(video.matches[0]));
}

export async function followVideos() {
  clearTimeout(timer);
  let pause = BUSY_EVERY;
  try {
    const videos = await api("library/videos");
    show(videos);
    openIfAlone(videos);
    const going = videos.some(
      ({ state, look, problem }) =>
        state === "reading" || state === "waiting" || !(look || problem),
    );
    pause = going || sending.size ? BUSY_EVERY : IDLE_EVERY;
  } catch (error) {
    if (!(error instanceof NoAnswer)) throw error;
    for (const { card } of cards.values()) {
      card.children[1].replaceChildren(element("p", "reason", "No connection. Trying again."));
    }
  }
  clearTimeout(timer);
  timer = setTimeout(followVideos, pause);
}
