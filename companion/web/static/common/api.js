// Asking the server. The paths, bodies and answers are checked against its routes.

import { NoAnswer, Refusal } from "./refusals.js";

const [SMALL_FILE, PATIENCE] = [10e6, 180_000]; // bytes, and milliseconds to send them in

/**
 * @param {string} path
 * @param {object} [body]
 */
async function request(path, body) {
  const file = body instanceof Blob;
  // A connection that has dropped without a word would otherwise be waited for without end.
  const patience = new AbortController();
  const timer = file && body.size < SMALL_FILE ? setTimeout(() => patience.abort(), PATIENCE) : 0;
  const post = {
    method: "POST",
    signal: patience.signal,
    headers: { "Content-Type": file ? "application/octet-stream" : "application/json" },
    body: file ? body : JSON.stringify(body),
  };
  const response = await fetch(`api/${path}`, body ? post : {}).catch(() => null);
  const answer = await response?.json().catch(() => null);
  clearTimeout(timer);
  if (response?.ok) return answer;
  const status = response?.status ?? 0;
  if (status === 401 && !path.endsWith("login")) {
    dispatchEvent(new CustomEvent("locked", { detail: { acting: Boolean(body) } }));
  }
  const server = document.body.dataset.server ?? "table";
  const cause = answer?.detail ?? `the ${server} does not answer: try again`;
  throw new (status && status !== 503 ? Refusal : NoAnswer)(cause, status);
}

/** A GET; or with a body, which is JSON or a file, a POST. It sends "locked" if the PIN is needed. */
export const api = /** @type {import("./routes.js").Api} */ (/** @type {unknown} */ (request));
