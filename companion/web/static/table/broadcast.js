// The director's delay for spectators.

/** @import { LiveState } from "api/table" */
import { api } from "../common/api.js";
import { find, part } from "../common/dom.js";
import { onSend } from "../common/forms.js";
import { say } from "../common/refusals.js";

const seconds = find("delay", HTMLInputElement);
let known = -1;

onSend(find("delay-form", HTMLFormElement), async () => {
  const delay = seconds.valueAsNumber;
  await api("delay", { seconds: delay });
  say(
    delay ? `Spectators now see the table ${delay} seconds late.` : "Spectators now see it live.",
  );
});

/**
 * @param {LiveState} state
 * @param {boolean} director
 */
export function showDelay({ delay }, director) {
  if (delay !== known) seconds.valueAsNumber = known = delay;
  part("late").textContent =
    `${director ? "Spectators see this" : "This is shown"} ${delay} seconds late.`;
  part("late").hidden = !delay;
}
