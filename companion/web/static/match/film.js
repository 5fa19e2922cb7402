// The match's video beside the board. It goes to each step that is shown, and plays on from there.

/** @import { Film } from "api/table" */
/** @import { Cursor } from "./cursor.js" */
import { api } from "../common/api.js";
import { find, part } from "../common/dom.js";
import { timeWords } from "../common/words.js";
import { path } from "./page.js";
import { Screen } from "./screen.js";

const [LEAD_IN, RUN_ON] = [5, 15]; // seconds round a step that the slider takes in
const slider = find("moment", HTMLInputElement);

/**
 * @param {Cursor} cursor
 * @param {Film} film
 */
function start(cursor, film) {
  const screen = new Screen(`api/${path}/film`, film);
  /** @param {{ number: number, index: number }} frame */
  const spanOf = ({ number, index }) => film.spans[number - 1]?.[index];
  let span = spanOf(cursor.frame);
  let following = false;

  function showStep() {
    const was = span;
    span = spanOf(cursor.frame);
    if (!span) return;
    slider.min = String(Math.max(span[0] - LEAD_IN, 0));
    slider.max = String(span[1] + RUN_ON);
    // While a missed game is typed in, its steps all have one span, and the video keeps its place.
    if (!following && (String(was) !== String(span) || screen.time === null)) {
      screen.showAll();
      screen.show(span[1]);
    }
  }

  /** In review the board stays at the step in question. */
  function follow() {
    const time = screen.time ?? 0;
    slider.value = String(time);
    part("clock").textContent = timeWords(time);
    part("play-film").textContent = screen.playing ? "Pause" : "Play";
    if (!screen.playing || !part("review").hidden) return;
    const place = cursor.frames.findIndex(
      (frame) => frame.step && (spanOf(frame)?.[1] ?? 0) >= time,
    );
    if (place <= cursor.place) return;
    following = true;
    cursor.go(place);
    following = false;
  }

  screen.addEventListener("change", follow);
  cursor.addEventListener("step", showStep);
  cursor.addEventListener("match", async () => {
    film.spans = [];
    film.spans = (await api(`${path}/film`))?.spans ?? [];
    showStep();
  });
  slider.oninput = () => screen.show(slider.valueAsNumber);
  part("film-before").onclick = () => span && screen.show(span[0]);
  part("film-after").onclick = () => span && screen.show(span[1]);
  part("play-film").onclick = () => {
    const atStep = span && Math.abs((screen.time ?? 0) - span[1]) < 0.05;
    if (screen.playing) screen.show(screen.time ?? 0);
    else screen.play(span && atStep ? span[0] : (screen.time ?? 0));
  };
  part("zoom").onclick = () => {
    part("zoom").textContent = screen.toggleZoom() ? "Whole" : "Board";
  };
  part("film").hidden = false;
  showStep();
}

let started = false;

/**
 * The video needs the PIN.
 * @param {Cursor} cursor
 */
export async function startFilm(cursor) {
  if (started || !(await api("session")).director) return;
  started = true;
  const film = await api(`${path}/film`);
  if (film) start(cursor, film);
}
