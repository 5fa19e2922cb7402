// The match on the page, and the step of it that is shown. The other parts listen for changes.

/** @import { Replay } from "api/table" */
import { api } from "../common/api.js";
import { framesOf } from "./frames.js";
import { path } from "./page.js";

/** Sends "match" when the record has been loaded again, and "step" when another step is shown. */
export class Cursor extends EventTarget {
  place = 0;
  /** @type {boolean | undefined} Whether a step's cube decision is wanted, or its play. */
  cube;

  /** @param {Replay} match */
  constructor(match) {
    super();
    this.match = match;
    this.frames = framesOf(match);
  }

  get frame() {
    return this.frames[this.place];
  }

  /**
   * @param {number} place
   * @param {boolean} [cube]
   */
  go(place, cube) {
    this.cube = cube;
    this.place = Math.max(Math.min(place, this.frames.length - 1), 0);
    this.dispatchEvent(new Event("step"));
  }

  /** @param {{ game: number, step: number }} where */
  placeOf({ game, step }) {
    return this.frames.findIndex((frame) => frame.number === game && frame.index === step);
  }

  /** @param {{ game: number, step: number }} where */
  isAt({ game, step }) {
    return this.frame.number === game && this.frame.index === step;
  }

  /**
   * Whether an answer is about the record that is shown. If that has been corrected, it is
   * loaded again, and those who listen for "match" ask anew.
   * @param {{ version: number }} answer
   */
  async fits({ version }) {
    if (version === this.match.version) return true;
    const match = await api(path);
    if (match.version !== this.match.version) {
      this.match = match;
      this.frames = framesOf(match);
      this.place = Math.min(this.place, this.frames.length - 1);
      this.dispatchEvent(new Event("match"));
      this.go(this.place);
    }
    return false;
  }
}
