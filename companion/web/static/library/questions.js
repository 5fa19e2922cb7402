// A picture from the video with its board, and what the transcription needs to be told.

/** @import { Look, VideoView } from "api/table" */
import { api } from "../common/api.js";
import { Corners } from "../common/corners.js";
import { element, find, part } from "../common/dom.js";
import { onSend } from "../common/forms.js";
import { say } from "../common/refusals.js";
import { sentence, timeWords } from "../common/words.js";
import { scoreOf } from "./words.js";

const picture = find("camera", HTMLImageElement);
const [light, dark, length, score, event, start, end] = [
  "light",
  "dark",
  "length",
  "score",
  "event",
  "start",
  "end",
].map((id) => find(id, HTMLInputElement));
const corners = new Corners(() => {
  byHand = true;
});
/** @type {VideoView | null} */
let video = null;
let byHand = false;
let touched = false;
let wanted = "";

export const askedAbout = () => video;

/**
 * One picture is asked for at a time, and then the latest that is wanted.
 * @param {number} time
 */
function showPicture(time) {
  wanted = new URL(`api/library/videos/${video?.id}/picture.jpg?at=${time}`, location.href).href;
  if (picture.complete) picture.src = wanted;
}

for (const kind of ["load", "error"]) {
  picture.addEventListener(kind, () => {
    if (picture.src !== wanted) picture.src = wanted;
    else if (kind === "error") say("That part of the video has not arrived yet.");
  });
}

function showTimes() {
  part("start-time").textContent = timeWords(start.valueAsNumber);
  part("end-time").textContent = timeWords(end.valueAsNumber);
}

/**
 * @param {Look} look
 * @param {number[][] | null} [given]
 */
function showLook({ time, size, corners: found, warnings }, given) {
  const guess = [
    [0.2, 0.2],
    [0.8, 0.2],
    [0.8, 0.8],
    [0.2, 0.8],
  ].map(([x, y]) => [x * size[0], y * size[1]]);
  picture.style.aspectRatio = size.join(" / ");
  corners.show(given ?? found ?? guess, size);
  part("warnings").replaceChildren(...warnings.map((text) => element("li", "", sentence(text))));
  showPicture(time);
}

/**
 * The look is taken again when all of the video is there.
 * @param {VideoView} now
 */
export function updateQuestions(now) {
  if (now.id !== video?.id || !now.look || JSON.stringify(now.look) === JSON.stringify(video.look))
    return;
  video = now;
  if (!byHand && !touched) showLook(now.look);
}

function close() {
  video = null;
  part("questions").hidden = true;
}

/**
 * @param {VideoView} about
 * @param {() => unknown} ordered
 */
export function showQuestions(about, ordered) {
  const { id, name, look, order } = about;
  if (!look) return;
  [video, byHand, touched] = [about, Boolean(order?.corners), false];
  part("video-name").textContent = name;
  part("questions").hidden = false;
  showLook(look, order?.corners);
  light.value = order?.light ?? light.value;
  dark.value = order?.dark ?? dark.value;
  length.value = String(order?.length ?? length.value);
  event.value = order?.event ?? event.value;
  score.value = order?.score.join("-") ?? "0-0";
  start.max = end.max = String(Math.ceil(look.seconds));
  start.value = String(order?.start ?? 0);
  end.value = String(order?.end ?? end.max);
  showTimes();
  onSend(find("order", HTMLFormElement), async () => {
    await api(`library/videos/${id}/order`, {
      light: light.value,
      dark: dark.value,
      length: length.valueAsNumber,
      event: event.value,
      score: scoreOf(score.value),
      corners: byHand ? corners.points : null,
      start: start.valueAsNumber,
      end: end.value === end.max ? null : end.valueAsNumber,
    });
    close();
    ordered();
  });
  part("questions").scrollIntoView({ block: "nearest" });
}

for (const slider of [start, end]) {
  slider.oninput = () => {
    touched = true;
    showTimes();
    showPicture(slider.valueAsNumber);
  };
}
part("swap").onclick = () => {
  [light.value, dark.value] = [dark.value, light.value];
};
part("later").onclick = close;
