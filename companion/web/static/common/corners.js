// The four handles on the camera's picture, and the magnifier that shows what a finger covers.

import { find, parts } from "./dom.js";

const ZOOM = 4;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const picture = find("camera", HTMLImageElement);
const magnifier = find("magnifier", HTMLCanvasElement);
const handles = parts(".handle");

export class Corners {
  /**
   * In the picture's pixels.
   * @type {number[][]}
   */
  points = [];
  #size = [1, 1];
  /** @type {number | null} */
  #magnified = null;
  #onMove;

  /** @param {() => void} onMove */
  constructor(onMove) {
    this.#onMove = onMove;
    picture.addEventListener("load", () => this.#magnify());
    for (const [index, handle] of handles.entries()) {
      handle.oncontextmenu = (event) => event.preventDefault();
      handle.onpointerdown = (event) => this.#drag(index, event);
      handle.onkeydown = (event) => {
        const step = ARROWS[event.key];
        if (!step) return;
        event.preventDefault();
        this.#move(index, this.points[index], step[0] * 2, step[1] * 2);
      };
      handle.onblur = () => this.#magnified === index && this.#letGo();
    }
  }

  /**
   * @param {number[][]} points
   * @param {number[]} size
   */
  show(points, size) {
    this.points = points;
    this.#size = size;
    this.#draw();
  }

  /** The picture's pixels to one of the screen's. */
  get #scale() {
    return this.#size[0] / picture.clientWidth;
  }

  /**
   * The corner moves as far as the finger does, and does not jump to it.
   * @param {number} index
   * @param {PointerEvent} down
   */
  #drag(index, down) {
    const [handle, from] = [handles[index], this.points[index]];
    handle.setPointerCapture(down.pointerId);
    handle.onpointermove = ({ clientX, clientY }) => {
      const scale = this.#scale;
      this.#move(index, from, (clientX - down.clientX) * scale, (clientY - down.clientY) * scale);
    };
    handle.onlostpointercapture = () => {
      handle.onpointermove = null;
      this.#letGo();
    };
    this.#move(index, from, 0, 0);
  }

  #letGo() {
    this.#magnified = null;
    this.#magnify();
  }

  /**
   * @param {number} index
   * @param {number[]} from
   * @param {...number} by
   */
  #move(index, from, ...by) {
    this.points[index] = this.#inside([from[0] + by[0], from[1] + by[1]]);
    this.#magnified = index;
    this.#onMove();
    this.#draw();
  }

  /** @param {number[]} point */
  #inside(point) {
    return point.map((at, axis) => Math.min(Math.max(at, 0), this.#size[axis]));
  }

  #draw() {
    const shares = this.points.map((point) =>
      this.#inside(point).map((at, axis) => (100 * at) / this.#size[axis]),
    );
    find("outline", SVGPolygonElement).setAttribute("points", shares.join(" "));
    for (const [index, [x, y]] of shares.entries()) {
      Object.assign(handles[index].style, { left: `${x}%`, top: `${y}%` });
    }
    this.#magnify();
  }

  #magnify() {
    const [index, pen] = [this.#magnified, magnifier.getContext("2d")];
    magnifier.hidden = index === null;
    if (index === null || !pen) return;
    const [x, y] = this.points[index];
    magnifier.classList.toggle("on-right", x < this.#size[0] / 2);
    const middle = magnifier.width / 2;
    const zoom = (ZOOM / this.#scale) * (magnifier.width / magnifier.clientWidth);
    pen.resetTransform();
    pen.fillRect(0, 0, magnifier.width, magnifier.height);
    pen.setTransform(zoom, 0, 0, zoom, middle - x * zoom, middle - y * zoom);
    if (picture.naturalWidth) pen.drawImage(picture, 0, 0, this.#size[0], this.#size[1]);
    const [before, after] = [3, 1].map((step) => this.points[(index + step) % 4]);
    pen.strokeStyle = "#f2c14e";
    pen.lineWidth = 3 / zoom;
    pen.stroke(new Path2D(`M${before} L${x},${y} L${after}`));
    pen.beginPath();
    pen.arc(x, y, 12 / zoom, 0, 2 * Math.PI);
    pen.stroke();
  }
}
