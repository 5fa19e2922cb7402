// What a page shows is kept after the # of its address, for a reload and for a link.

import { api } from "./api.js";
import { sayRefusal } from "./refusals.js";

/** @typedef {Record<string, string | number | null | undefined>} Fields An empty one is left out. */

export const place = () => new URLSearchParams(location.hash.slice(1));

/** @param {Fields} fields */
export function hashOf(fields) {
  const kept = Object.entries(fields).filter(([, value]) => value || value === 0);
  return `#${new URLSearchParams(kept.map(([name, value]) => [name, String(value)]))}`;
}

/**
 * Changes those fields, with no new entry in the history.
 * @param {Fields} fields
 */
export function notePlace(fields) {
  const hash = hashOf({ ...Object.fromEntries(place()), ...fields });
  history.replaceState(null, "", hash === "#" ? location.pathname + location.search : hash);
}

/**
 * Calls `show` now, and whenever the address is changed. A secret in the address is used first,
 * and is taken out, so that passing the address on gives nothing away.
 * @param {() => unknown} show
 * @param {Record<string, (secret: string) => Promise<unknown>>} [secrets] Besides the PIN.
 */
export function route(show, secrets = {}) {
  /** @type {typeof secrets} */
  const uses = { pin: (pin) => api("login", { pin }), ...secrets };
  async function arrive() {
    for (const [name, signIn] of Object.entries(uses)) {
      const secret = place().get(name);
      if (secret === null) continue;
      notePlace({ [name]: null });
      await signIn(secret).catch(sayRefusal);
    }
    await show();
  }
  addEventListener("hashchange", arrive);
  return arrive();
}

/** @param {number} id One of the library's. */
export const matchPage = (id) => `match.html?library=${id}`;
