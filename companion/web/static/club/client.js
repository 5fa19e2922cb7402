// Asking the club, and showing what it refuses until that has been read.

import { $, element } from "./common.js";

/** Something that the club, or the page, cannot do. Left uncaught, it is shown. */
export class Refusal extends Error {
  /**
   * @param {string} cause
   * @param {number} [status]
   */
  constructor(cause, status = 0) {
    super(`${cause[0].toUpperCase()}${cause.slice(1)}${/[.?!]$/.test(cause) ? "" : "."}`);
    this.status = status;
  }
}

/**
 * In the form that is on top, which would cover anything else; or at the head of the page.
 * @param {string} text
 */
export function say(text) {
  const inForm = [...document.querySelectorAll("dialog[open] .reason")].at(-1);
  const bar = /** @type {HTMLElement} */ ($("said"));
  if (inForm) {
    inForm.textContent = text;
    inForm.scrollIntoView({ block: "nearest" });
    return;
  }
  const close = Object.assign(element("button", "", "OK"), { onclick: () => say("") });
  bar.replaceChildren(element("span", "", text), close);
  bar.hidden = !text;
}

addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  say(event.reason.message);
});

export const redraw = () => dispatchEvent(new Event("redraw"));

/**
 * A GET; or with a body, which is JSON or a file, a POST.
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export async function api(path, body) {
  const file = body instanceof Blob;
  const post = {
    method: "POST",
    headers: { "Content-Type": file ? "application/octet-stream" : "application/json" },
    body: file ? body : JSON.stringify(body),
  };
  const response = await fetch(`api/${path}`, body ? post : {}).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (response?.ok) return answer;
  if (response?.status === 401 && body && !path.endsWith("login")) redraw();
  throw new Refusal(answer?.detail ?? "the club does not answer: try again", response?.status);
}
