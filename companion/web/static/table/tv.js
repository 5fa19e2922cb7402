// The view for a TV, which may run some seconds behind the table.

import { element, part } from "../common/dom.js";
import { follow } from "../common/stream.js";
import { showLive } from "./live.js";

const LONGEST_DELAY = 600;
const asked = new URLSearchParams(location.search).get("delay") ?? "0";
const delay = /^\d+(\.\d+)?$/.test(asked) ? Number(asked) : Infinity;

if (delay <= LONGEST_DELAY) {
  if (delay) part("message").textContent = `The table is shown ${delay} seconds late. Waiting.`;
  follow(`events?delay=${delay}`, showLive);
} else {
  // Showing the table live instead would give away what the delay was meant to hold back.
  const cure = `Give a number of seconds from 0 to ${LONGEST_DELAY}, as in /tv?delay=30.`;
  part("message").classList.add("alarm");
  part("message").replaceChildren(
    element("strong", "", `The delay “${asked.slice(0, 20)}” cannot be used.`),
    element("span", "", cure),
  );
}
