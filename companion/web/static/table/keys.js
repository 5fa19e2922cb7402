// The box's five buttons on the page, and the line that says which of them to press.

/** @import { LiveState, PressBody } from "api/table" */
import { api } from "../common/api.js";
import { element, part, parts } from "../common/dom.js";
import { sentence } from "../common/words.js";
import { handsStill } from "./virtual.js";

const HOLD = 1000;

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

/** @param {LiveState} state */
export function showKeys(state) {
  const { next } = state;
  // At a real table the message above this line has the reason already.
  const flag = document.body.matches(".virtual") ? state.flag : null;
  const reason = flag && element("strong", "", `Illegal: ${sentence(flag.reason)} `);
  const seen = flag?.play ? `The box saw ${flag.play}. ` : "";
  part("next").replaceChildren(reason ?? "", seen, next.text);
  part("next").classList.toggle("alarm", Boolean(flag));
  for (const key of parts("[data-press], [data-hand]")) {
    const name = key.dataset.press ?? key.dataset.hand ?? "";
    key.classList.toggle("primary", next.buttons.includes(name));
  }
}
