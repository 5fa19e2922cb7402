// What cannot be done, and telling the person so.

import { button, element } from "./dom.js";
import { sentence } from "./words.js";

/** Something that the server, or the page, cannot do. Left uncaught, it is shown. */
export class Refusal extends Error {
  /**
   * @param {string} cause As it was given. The `message` is a sentence.
   * @param {number} [status]
   */
  constructor(cause, status = 0) {
    super(sentence(cause));
    this.words = cause;
    this.status = status;
  }
}

/** The server could not be reached, so asking again may help. */
export class NoAnswer extends Refusal {}

let timer = 0;

/**
 * In the form that is on top, which would cover anything else; or else in the page's own line.
 * That goes after so many `seconds`, which the page may set; with none, when it has been read.
 * @param {string} text
 * @param {number} [seconds]
 */
export function say(text, seconds) {
  const inForm = [...document.querySelectorAll("dialog[open] .said")].pop();
  const line = document.getElementById("said");
  if (inForm) {
    inForm.textContent = text;
    inForm.scrollIntoView({ block: "nearest" });
  } else if (line) {
    const lasts = seconds ?? Number(line.dataset.seconds ?? 0);
    clearTimeout(timer);
    line.replaceChildren(element("span", "", text), lasts ? "" : button("OK", () => say("")));
    line.hidden = !text;
    if (text && lasts) timer = setTimeout(() => say(""), lasts * 1000);
  }
}

/** @param {unknown} error Anything but a refusal is thrown on. */
export function sayRefusal(error) {
  if (!(error instanceof Refusal)) throw error;
  say(error.message);
}

addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  sayRefusal(event.reason);
});
