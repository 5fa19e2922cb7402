// Following the table for a TV or a stream, which may run some seconds behind it.

/** @import { LiveState } from "api/table" */
import { element, part } from "../common/dom.js";
import { follow } from "../common/stream.js";

export const SILENCE = 12_000; // the table says something every 5 seconds
const LONGEST_DELAY = 600;

/**
 * By the longer of the address's delay and the director's.
 * @param {(state: LiveState) => void} show
 */
export function spectate(show) {
  const asked = new URLSearchParams(location.search).get("delay") ?? "0";
  const delay = /^\d+(\.\d+)?$/.test(asked) ? Number(asked) : Infinity;
  if (delay <= LONGEST_DELAY) {
    if (delay) part("message").textContent = `The table is shown ${delay} seconds late. Waiting.`;
    follow(`events?delay=${delay}&public=true`, show, SILENCE);
    return;
  }
  // Showing the table live instead would give away what the delay was meant to hold back.
  const cure = `Give a number of seconds from 0 to ${LONGEST_DELAY}, as in ${location.pathname}?delay=30.`;
  part("message").classList.add("alarm");
  part("message").replaceChildren(
    element("strong", "", `The delay “${asked.slice(0, 20)}” cannot be used.`),
    element("span", "", cure),
  );
}
