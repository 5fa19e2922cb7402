// Shows footage: as a video where the browser can play it, and otherwise a picture at a time.

/** @import { Film } from "api/table" */
import { find, part } from "../common/dom.js";

const video = find("video", HTMLVideoElement);
const picture = find("still", HTMLImageElement);
const MAGNIFIED = 3;
const SHORTEST_FRAME = 70; // milliseconds

/** Sends "change" as the time passes, and when it starts or stops. */
export class Screen extends EventTarget {
  /** @type {number | null} In the whole footage. */
  time = null;
  playing = false;
  #url;
  #film;
  #asVideo;
  #zoomed = true;
  /** @type {number[] | null} The box round a spot that was tapped. */
  #magnified = null;
  #part = -1;
  #pictureAt = -1;
  /** When the footage's time was 0, by the page's clock. */
  #began = 0;

  /**
   * @param {string} url
   * @param {Film} film
   */
  constructor(url, film) {
    super();
    this.#url = url;
    this.#film = film;
    this.#asVideo = !film.parts[0].folder;
    part("screen").onclick = (event) => this.#magnify(event);
    video.onerror = () => this.#usePictures();
    // Of a kind of video that it does not know, a browser may play the sound alone.
    video.onloadedmetadata = () => (video.videoWidth ? this.#frame() : this.#usePictures());
    video.ontimeupdate = () =>
      this.playing && this.#at(film.parts[this.#part].start + video.currentTime);
    video.onended = () => {
      const next = film.parts[this.#part + 1];
      if (next) this.play(next.start);
      else this.show(this.time ?? 0);
    };
    picture.onload = () => {
      this.#frame();
      if (this.playing) setTimeout(() => this.#nextPicture(), SHORTEST_FRAME);
      else this.#loadPicture();
    };
    picture.onerror = async () => {
      this.playing = false;
      const refusal = await fetch(picture.src)
        .then((answer) => answer.json())
        .catch(() => null);
      part("film-problem").textContent = refusal?.detail ?? "";
      this.#at(this.time ?? 0);
    };
  }

  /** @param {number} time */
  show(time) {
    this.playing = false;
    video.pause();
    this.#goTo(time);
  }

  /** @param {number} time */
  play(time) {
    this.playing = true;
    this.#began = performance.now() / 1000 - time;
    this.#pictureAt = -1;
    this.#goTo(time);
    if (this.#asVideo) video.play().catch(() => {}); // it is refused if it is paused at once
  }

  toggleZoom() {
    this.#zoomed = !this.#zoomed;
    this.showAll();
    return this.#zoomed;
  }

  get #box() {
    return this.#magnified ?? (this.#zoomed ? this.#film.board : [0, 0, 1, 1]);
  }

  /** @param {MouseEvent} tap */
  #magnify({ clientX, clientY }) {
    const [box, { x, y, width, height }] = [this.#box, part("screen").getBoundingClientRect()];
    const [[left, right], [top, bottom]] = [(clientX - x) / width, (clientY - y) / height].map(
      (share, axis) => {
        const side = (box[axis + 2] - box[axis]) / MAGNIFIED;
        const start = Math.min(Math.max(box[axis] + (share * MAGNIFIED - 0.5) * side, 0), 1 - side);
        return [start, start + side];
      },
    );
    this.#magnified = this.#magnified ? null : [left, top, right, bottom];
    this.#frame();
  }

  /** Back from a spot that was tapped. */
  showAll() {
    this.#magnified = null;
    this.#frame();
  }

  /** @param {number} time */
  #at(time) {
    this.time = time;
    this.dispatchEvent(new Event("change"));
  }

  /** @param {number} time */
  #goTo(time) {
    this.#at(time);
    [video.hidden, picture.hidden] = [!this.#asVideo, this.#asVideo];
    if (!this.#asVideo) return this.#loadPicture();
    const { parts } = this.#film;
    const place = Math.max(parts.filter(({ start }) => start <= time).length - 1, 0);
    if (place !== this.#part) video.src = `${this.#url}/parts/${place + 1}`;
    this.#part = place;
    video.currentTime = time - parts[place].start;
  }

  #usePictures() {
    this.#asVideo = false;
    video.pause();
    if (this.playing) this.play(this.time ?? 0);
    else this.show(this.time ?? 0);
  }

  #nextPicture() {
    if (this.playing) this.#at(performance.now() / 1000 - this.#began);
    this.#loadPicture();
  }

  /** One at a time. Each that arrives asks for the one that is wanted by then. */
  #loadPicture() {
    if (!picture.complete || this.#pictureAt === this.time) return;
    this.#pictureAt = this.time ?? 0;
    picture.src = `${this.#url}/picture.jpg?at=${this.#pictureAt.toFixed(2)}`;
  }

  #frame() {
    const [left, top, right, bottom] = this.#box;
    const shape = this.#asVideo
      ? video.videoWidth / video.videoHeight
      : picture.naturalWidth / picture.naturalHeight;
    if (!shape) return;
    const { style } = part("screen");
    style.setProperty("--shape", String((shape * (right - left)) / (bottom - top)));
    style.setProperty("--width", `${100 / (right - left)}%`);
    style.setProperty("--shift", `${-100 * left}%, ${-100 * top}%`);
    part("film-problem").textContent = "";
  }
}
