// Zooming and panning the diagram. It moves by scrolling, so that touch and keys work and it cannot be lost.

import { report } from "#data";
import { byId, typed } from "#dom";

const LEGIBLE = 11 / report.fontSize;
const [LARGEST_AT_FIRST, LARGEST, ZOOM_STEP] = [1.35, 4, 1.3];
const DRAGGED = 4; // pixels; less is a click

const port = byId("viewport");
const picture = typed("diagram", SVGSVGElement);
let frame = [0, 0, 1, 1];
let zoom = 1;

function wholeZoom() {
  const tallest = Number.parseFloat(getComputedStyle(port).maxHeight);
  return Math.min((port.offsetWidth - 4) / frame[2], (tallest - 4) / frame[3], LARGEST_AT_FIRST);
}

/**
 * Zoom about the middle of what is in view.
 * @param {number} wanted
 */
function zoomTo(wanted) {
  const middle = [port.scrollLeft + port.clientWidth / 2, port.scrollTop + port.clientHeight / 2];
  const [across, down] = [middle[0] / port.scrollWidth, middle[1] / port.scrollHeight];
  zoom = Math.max(Math.min(wanted, LARGEST), Math.min(wholeZoom(), LEGIBLE));
  picture.setAttribute("width", String(frame[2] * zoom));
  picture.setAttribute("height", String(frame[3] * zoom));
  port.scrollTo(across * port.scrollWidth - port.clientWidth / 2, down * port.scrollHeight - port.clientHeight / 2);
  byId("overflows").hidden = zoom <= wholeZoom();
}

/**
 * Take on a new drawing: whole if its names can then be read, and otherwise the part around a point.
 * @param {number[]} next Its left, top, width and height.
 * @param {Point} [focus] By default, its middle.
 */
export function reframe(next, focus = [next[0] + next[2] / 2, next[1] + next[3] / 2]) {
  if (String(next) === String(frame)) return;
  frame = next;
  picture.setAttribute("viewBox", frame.join(" "));
  zoomTo(Math.max(wholeZoom(), LEGIBLE));
  centreOn(focus);
}

/** @param {Point} point */
export function centreOn([x, y]) {
  if (zoom < LEGIBLE) zoomTo(LEGIBLE);
  port.scrollTo((x - frame[0]) * zoom - port.clientWidth / 2, (y - frame[1]) * zoom - port.clientHeight / 2);
}

byId("zoom-in").onclick = () => zoomTo(zoom * ZOOM_STEP);
byId("zoom-out").onclick = () => zoomTo(zoom / ZOOM_STEP);
byId("zoom-whole").onclick = () => zoomTo(wholeZoom());
addEventListener("resize", () => zoomTo(zoom));

port.onwheel = (event) => {
  if (!event.ctrlKey) return;
  event.preventDefault();
  zoomTo(zoom * ZOOM_STEP ** (-event.deltaY / 100));
};

port.onpointerdown = (start) => {
  if (start.pointerType !== "mouse" || start.target === port) return; // a finger and a scroll bar need no help
  const [left, top] = [port.scrollLeft + start.clientX, port.scrollTop + start.clientY];
  port.onpointermove = (event) => {
    if (!event.buttons) port.onpointermove = null;
    else if (Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) > DRAGGED) {
      port.setPointerCapture(event.pointerId); // so that letting go over a node is no click on it
      port.scrollTo(left - event.clientX, top - event.clientY);
    }
  };
};
port.onpointerup = () => {
  port.onpointermove = null;
};
