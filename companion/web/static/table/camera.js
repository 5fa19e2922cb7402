// The Set-up tab: what the camera sees, whether the box accepts it, and corners set by hand.

/** @import { CameraView } from "api/table" */
import { api } from "../common/api.js";
import { Corners } from "../common/corners.js";
import { element, find, part } from "../common/dom.js";
import { clearProblems, onSend } from "../common/forms.js";
import { say } from "../common/refusals.js";
import { sentence } from "../common/words.js";

const EVERY = 1500; // milliseconds
const HEADLINES = {
  ready: "The board is found",
  searching: "Looking for the board",
  refused: "The board was refused",
  dead: "No picture from the camera",
};
const picture = find("camera", HTMLImageElement);
const form = find("corner-form", HTMLFormElement);
const corners = new Corners(() => (byHand ? clearProblems(form) : setByHand(true)));
let byHand = false;
let timer = 0;

/** What was read would hide the corners, so they are set on the plain picture. */
function loadPicture() {
  picture.src = `api/camera.jpg?plain=${byHand}&at=${Date.now()}`;
}

/** @param {boolean} moved */
function setByHand(moved) {
  byHand = moved;
  form.hidden = !moved;
  clearProblems(form);
  if (moved) loadPicture();
}

/**
 * @param {CameraView["status"]} status
 * @param {string} words
 */
function showStatus(status, words) {
  part("view").dataset.status = status;
  part("advice").replaceChildren(element("strong", "", HEADLINES[status]), words);
  if (status !== "dead") return;
  picture.removeAttribute("src");
  setByHand(false);
}

/** @param {CameraView} view */
function show({ status, advice, checkers, size, corners: found }) {
  const counted = checkers && `${checkers[0]} light and ${checkers[1]} dark checkers are seen`;
  showStatus(status, sentence(advice ?? counted ?? "keep hands away from it for a moment"));
  if (status === "dead" || byHand) return;
  if (picture.complete) loadPicture(); // a slow network is left to finish the last one
  const [left, top, right, bottom] = [0.2, 0.2, 0.8, 0.8].map((share, at) => share * size[at % 2]);
  const guess = [
    [left, top],
    [right, top],
    [right, bottom],
    [left, bottom],
  ];
  // While a hand passes nothing is found, and the handles should not jump about.
  corners.show(found ?? (corners.points.length ? corners.points : guess), size);
}

export async function watchCamera() {
  clearTimeout(timer);
  if (part("setup").hidden) return setByHand(false);
  await api("camera").then(show, (error) => showStatus("dead", error.message));
  clearTimeout(timer);
  timer = setTimeout(watchCamera, EVERY);
}

onSend(form, async () => {
  await api("corners", { corners: corners.points });
  setByHand(false);
  say("The board is found at these corners.");
});
part("cancel-corners").onclick = () => {
  setByHand(false);
  corners.points = [];
  watchCamera();
};
