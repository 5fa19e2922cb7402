// The box's own display and five buttons, which answer even before it has a match.

/** @import { LiveState, PressBody } from "api/table" */
import { api } from "../common/api.js";
import { find, parts } from "../common/dom.js";
import { handsStill } from "./virtual.js";

const HOLD = 1000;
const box = find("box", HTMLDetailsElement);

for (const key of parts("[data-press]")) {
  const name = /** @type {PressBody["buttons"][0]} */ (key.dataset.press);
  /** @type {number | null} */
  let since = null;
  /** @param {boolean} held */
  const press = async (held) => {
    await handsStill(); // the move must be under the camera before the turn is ended
    await api("press", { buttons: [name], held });
  };
  key.oncontextmenu = (event) => event.preventDefault();
  key.onpointerdown = (event) => {
    since = event.button ? null : event.timeStamp;
  };
  key.onpointerleave = () => {
    since = null;
  };
  // A long touch gives no click, so a finger or a mouse presses when it lifts.
  key.onpointerup = (event) => since !== null && press(event.timeStamp - since >= HOLD);
  key.onkeydown = (event) => {
    if (event.repeat || ![" ", "Enter"].includes(event.key)) return;
    event.preventDefault();
    press(event.shiftKey);
  };
}

function showDisplay() {
  if (box.open) find("display", HTMLImageElement).src = `api/display.png?${performance.now()}`;
}

box.ontoggle = showDisplay;

/** @param {LiveState} state */
export function showKeys({ next, match }) {
  box.open ||= !match;
  showDisplay();
  for (const key of parts("[data-press], [data-hand]")) {
    const name = key.dataset.press ?? key.dataset.hand ?? "";
    key.classList.toggle("primary", next.buttons.includes(name));
  }
}
