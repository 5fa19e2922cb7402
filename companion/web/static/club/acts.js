// Doing something at the club: what it would change is read first, and a word says that it worked.

/** @import { Proposal } from "api/club" */
/** @import { Body } from "../common/routes.js" */
import { api } from "../common/api.js";
import { sheet } from "../common/dialogs.js";
import { element, inputOf, part } from "../common/dom.js";
import { sayRefusal } from "../common/refusals.js";
import { tick } from "./parts.js";

const SHOWN_FOR = 3500;
const send = /** @type {(path: string, body: object) => Promise<Proposal>} */ (
  /** @type {unknown} */ (api)
);
let timer = 0;

/** @param {string} words */
export function sayDone(words) {
  clearTimeout(timer);
  part("done").textContent = words;
  timer = setTimeout(() => part("done").replaceChildren(), SHOWN_FOR);
}

/**
 * @template {string} Path
 * @param {Path} path
 * @param {Body<Path>} body
 * @param {string} words
 */
export async function act(path, body, words) {
  await send(path, /** @type {object} */ (body));
  sayDone(words);
  return true;
}

/**
 * Gives the body that was confirmed, with or without the club's offer; or null.
 * @param {string} path
 * @param {object} body
 * @param {Proposal} first
 * @returns {Promise<object | null>}
 */
function confirmed(path, body, first) {
  const list = element("ul", "changes");
  const offer = tick(first.offer, "", "take_offer" in body && Boolean(body.take_offer));
  let shown = {};
  /**
   * @param {object} asked
   * @param {Proposal} proposal
   */
  function show(asked, { changes, more = [] }) {
    const lines = more.length ? [...changes.slice(0, -1), ...more] : changes;
    list.replaceChildren(...lines.map((line) => element("li", "", line)));
    shown = { ...asked, confirmed: changes };
  }
  let asking = Promise.resolve();
  inputOf(offer).onchange = () => {
    const asked = { ...body, take_offer: inputOf(offer).checked };
    asking = asking.then(async () => show(asked, await send(path, asked))).catch(sayRefusal);
  };
  show(body, first);
  return new Promise((resolve) => {
    const agree = () => asking.then(() => resolve(shown));
    const dialog = sheet("This will change", [list, first.offer && offer], "Confirm", agree);
    dialog.addEventListener("close", () => resolve(null));
  });
}

/**
 * The club says what an act would change, and does it once exactly that is confirmed.
 * @template {string} Path
 * @param {Path} path
 * @param {Body<Path>} body
 * @param {string} words
 */
export async function propose(path, body, words) {
  /** @type {object | null} */
  let asked = /** @type {object} */ (body);
  while (asked) {
    const answer = await send(path, asked);
    if (answer.done) {
      sayDone(words);
      return true;
    }
    asked = await confirmed(path, { ...asked, confirmed: null }, answer);
  }
  return false;
}
