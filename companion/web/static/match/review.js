// Going through a record's doubts, and sending the corrections.

/** @import { CorrectionBody, Review } from "api/table" */
/** @import { Cursor } from "./cursor.js" */
import { api } from "../common/api.js";
import { button, element, find, part, parts } from "../common/dom.js";
import { say } from "../common/refusals.js";
import { closeEditor, goToEditor, openEditor } from "./editor.js";
import { path } from "./page.js";

// Holding an arrow key passes over steps whose alternatives nobody wants worked out.
const SETTLE = 120;

export class Reviewer {
  /** @type {Review | null} */
  #review = null;
  #timer = 0;
  #asked = 0;
  #busy = false;
  #cursor;

  /** @param {Cursor} cursor */
  constructor(cursor) {
    this.#cursor = cursor;
    cursor.addEventListener("step", () => this.#showStep());
    cursor.addEventListener("match", async () => {
      if (!this.#review || this.#busy) return;
      this.#review = null; // someone else has corrected the match, and its steps may have moved
      await this.#load();
      this.#showStep();
    });
    part("confirm").onclick = () => {
      const { number, index } = cursor.frame;
      return this.#correct({ action: "confirm", game: number, step: index });
    };
    part("edit").onclick = () => {
      const empty = !cursor.frame.game.steps.length;
      this.#edit(empty || this.#doubtsHere.some(({ cause }) => cause === "missed-turn"));
    };
    part("next-doubt").onclick = () => this.#goToDoubt(cursor.place + 1);
    part("undo").onclick = () => this.#change("corrections/undo", {}, 0);
  }

  get #doubtsHere() {
    return this.#review?.doubts.filter((doubt) => this.#cursor.isAt(doubt)) ?? [];
  }

  /** Shows the first doubt, unless the person has already found a step to look at. */
  async open() {
    await this.#load();
    if (this.#cursor.place) this.#showStep();
    else this.#goToDoubt(0);
  }

  async #load() {
    const cursor = this.#cursor;
    let review = await api(`${path}/review`);
    while (!(await cursor.fits(review))) review = await api(`${path}/review`);
    this.#review = review;
    const { doubts, corrections } = review;
    const rows = doubts.map((doubt) => {
      const place = cursor.placeOf(doubt);
      const frame = cursor.frames[place];
      const number = element("span", "number", `${doubt.game}.${frame.step ? frame.turn : "end"}`);
      return element(
        "li",
        "",
        button([number, element("span", "play", doubt.text)], () => this.#goToDoubt(place)),
      );
    });
    part("doubt-count").textContent = doubts.length ? `${doubts.length} to check` : "";
    part("checked").hidden = doubts.length > 0;
    part("doubts").replaceChildren(...rows);
    part("corrections").replaceChildren(
      ...corrections.map((words) => element("li", "note", words)).reverse(),
    );
    part("club-note").hidden = !review.club;
    find("undo", HTMLButtonElement).disabled = !corrections.length;
    find("next-doubt", HTMLButtonElement).disabled = !doubts.length;
  }

  /** @param {number} from The first doubt at or after this place, or else the first of all. */
  #goToDoubt(from) {
    const places = this.#review?.doubts.map((doubt) => this.#cursor.placeOf(doubt)) ?? [];
    this.#cursor.go(places.find((place) => place >= from) ?? places[0] ?? this.#cursor.place);
    // On a phone there is room for the board or for the video, and the video settles a doubt.
    const stacked = part("film").offsetTop > part("words").offsetTop;
    if (stacked) part("words").scrollIntoView();
    else scrollTo(0, 0);
  }

  #showStep() {
    if (!this.#review || part("review").hidden) return;
    const doubts = this.#doubtsHere;
    closeEditor();
    part("doubt").textContent = doubts.map(({ text }) => text).join(". ");
    part("no-doubt").hidden = doubts.length > 0;
    this.#showOffers(doubts.length > 0);
    part("confirm").hidden = !doubts.length;
    part("alternatives").replaceChildren();
    part("offers-title").hidden = part("untold").hidden = true;
    for (const picture of parts("#pictures img")) picture.removeAttribute("src");
    clearTimeout(this.#timer);
    const mine = ++this.#asked;
    this.#timer = setTimeout(() => this.#showEvidence(mine), SETTLE);
  }

  /** @param {boolean} wanted A step that is not in doubt offers no change until one is asked for. */
  #showOffers(wanted) {
    part("offers").hidden = !wanted;
  }

  /** @param {number} mine */
  async #showEvidence(mine) {
    const { number, index } = this.#cursor.frame;
    const found = await api(`${path}/review/${number}/${index}`);
    if (!(await this.#cursor.fits(found)) || mine !== this.#asked) return;
    const editor = part("editor");
    const editedAt = editor.hidden ? null : editor.getBoundingClientRect().top;
    part("pictures").hidden = !(found.before || found.after);
    for (const when of /** @type {const} */ (["before", "after"])) {
      const link = find(when, HTMLAnchorElement);
      link.removeAttribute("href");
      if (!found[when]) continue;
      link.href = `api/${found[when]}`;
      link.children[0].setAttribute("src", link.href);
    }
    part("untold").hidden = !found.untold;
    if (found.untold && this.#doubtsHere.length && editor.hidden) this.#edit(true, false);
    part("offers-title").hidden = !found.alternatives.length;
    part("alternatives").replaceChildren(
      ...found.alternatives.map(({ text, correction }, place) =>
        button([element("kbd", "", place + 1), text], () => this.#correct(correction)),
      ),
    );
    // All this comes in above the form, whose board must not move under a finger.
    if (editedAt !== null) scrollBy(0, editor.getBoundingClientRect().top - editedAt);
  }

  /**
   * @param {boolean} missing Whether a turn is likely to be wanted before this step.
   * @param {boolean} askedFor Otherwise the keys go on stepping and choosing.
   */
  #edit(missing, askedFor = true) {
    openEditor(this.#cursor, missing, (correction) => this.#correct(correction));
    if (askedFor) goToEditor(missing);
    this.#showOffers(true);
  }

  /**
   * A game that is being typed in goes on with its next turn.
   * @param {CorrectionBody["correction"]} correction
   */
  async #correct(correction) {
    const cursor = this.#cursor;
    const { action, game } = correction;
    const typing = action.startsWith("insert") && !cursor.frame.step && !cursor.frame.game.result;
    await this.#change("corrections", { correction }, cursor.place);
    if (!typing && !action.startsWith("add-game")) return;
    const number = game + Number(action === "add-game-after");
    cursor.go(cursor.placeOf({ game: number, step: cursor.match.games[number - 1].steps.length }));
    this.#edit(true);
  }

  /**
   * @param {"corrections" | "corrections/undo"} route
   * @param {{ correction?: CorrectionBody["correction"] }} body
   * @param {number} from Where to look for the next doubt.
   */
  async #change(route, body, from) {
    if (this.#busy) return; // a second tap would fall on the next doubt
    this.#busy = true;
    const version = this.#review?.version;
    try {
      await api(`${path}/${route}`, { ...body, version });
      say("");
    } finally {
      // After a refusal too, since its cause may be someone else's correction.
      await this.#load().finally(() => {
        this.#busy = false;
      });
      if (this.#review?.version !== version) this.#goToDoubt(from);
    }
  }
}
