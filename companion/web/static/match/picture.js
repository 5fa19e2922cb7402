// The board as it is shown, saved as a PNG with a few lines under it.

import { link } from "../common/dom.js";

const [SCALE, LINE, MARGIN] = [2, 30, 12];
const STYLES = [
  ...["fill", "stroke", "stroke-width", "stroke-linecap", "stroke-linejoin"],
  ...["font-family", "font-size", "font-weight", "text-anchor", "dominant-baseline"],
];

/**
 * A picture cannot use the page's style sheets.
 * @param {SVGSVGElement} svg
 */
async function imageOf(svg) {
  const copy = /** @type {SVGSVGElement} */ (svg.cloneNode(true));
  const copies = copy.querySelectorAll("*");
  for (const [index, node] of [...svg.querySelectorAll("*")].entries()) {
    const style = getComputedStyle(node);
    for (const name of STYLES) copies[index].setAttribute(name, style.getPropertyValue(name));
  }
  copy.setAttribute("width", String(svg.viewBox.baseVal.width));
  copy.setAttribute("height", String(svg.viewBox.baseVal.height));
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(copy))}`;
  await image.decode();
  return image;
}

/**
 * @param {SVGSVGElement} svg
 * @param {string[]} lines
 * @param {string} name
 */
export async function savePicture(svg, lines, name) {
  const { width, height } = svg.viewBox.baseVal;
  const canvas = document.createElement("canvas");
  canvas.width = width * SCALE;
  canvas.height = (height + lines.length * LINE + MARGIN) * SCALE;
  const pen = canvas.getContext("2d");
  if (!pen) return;
  pen.fillStyle = "white";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.scale(SCALE, SCALE);
  pen.drawImage(await imageOf(svg), 0, 0, width, height);
  Object.assign(pen, { fillStyle: "black", font: "20px system-ui, sans-serif" });
  for (const [index, line] of lines.entries()) {
    pen.fillText(line, MARGIN, height + (index + 1) * LINE, width - 2 * MARGIN);
  }
  Object.assign(link("", canvas.toDataURL()), { download: `${name}.png` }).click();
}
