// What every page shares. Players' text only ever goes into a page as text nodes.

/** @import { Move } from "api/table" */

/** @param {string} id */
export const $ = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Children that are empty or false are left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...unknown} children
 */
export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  const shown = children.filter((child) => child || child === 0);
  node.append(...shown.map((child) => (child instanceof Node ? child : String(child))));
  return node;
}

let toastTimer = 0;
/** @param {string} text */
export function toast(text, seconds = 5) {
  clearTimeout(toastTimer);
  $("toast").textContent = text;
  $("toast").hidden = !text;
  if (seconds) toastTimer = setTimeout(() => toast("", 0), seconds * 1000);
}

/** @param {string} words */
export const sentence = (words) =>
  `${words[0].toUpperCase()}${words.slice(1)}${/[.?!]$/.test(words) ? "" : "."}`;

/** What the server would not do. Left uncaught, it is shown. */
export class Refusal extends Error {}

/** The server could not be reached, so asking again may help. */
export class NoAnswer extends Refusal {}

/** @param {number} seconds */
export function timeWords(seconds) {
  const clock = new Date(Math.floor(seconds) * 1000).toISOString().slice(11, 19);
  return clock.replace(/^0(0:0?)?/, "");
}

addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  toast(sentence(event.reason.message));
});

const [SMALL_FILE, PATIENCE] = [10e6, 180_000]; // bytes, and milliseconds to send them in

/**
 * A GET; or with a body, which is JSON or a file, a POST.
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export async function api(path, body) {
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
  if (response?.status === 401 && path !== "login") dispatchEvent(new Event("locked"));
  const server = document.body.dataset.server ?? "table";
  const detail = answer?.detail ?? `the ${server} does not answer`;
  throw response && response.status !== 503 ? new Refusal(detail) : new NoAnswer(detail);
}

/**
 * @param {HTMLFormElement} form
 * @param {(fields: HTMLFormControlsCollection) => unknown} action
 */
export function onSubmit(form, action) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    action(form.elements);
  });
}

const MARKED = ["illegal", "unverified", "unseen", "inferred"];

/**
 * @param {Partial<Move> & { flagged?: boolean }} move
 * @param {string[]} names
 */
export function moveParts(move, names) {
  const mark = move.flagged ? "flagged" : MARKED.find((standing) => standing === move.standing);
  return [
    element("span", "who", names[move.player ?? 0]),
    element("span", "roll", move.dice?.join("-")),
    element("span", "play", move.text),
    mark && element("span", `mark ${mark}`, mark),
  ];
}
