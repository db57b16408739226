// The page's picture, turned so that the table is upright, at a size that can be read.

import { ROWS } from "./cells.js";
import { command } from "./commands.js";
import { byId, reveal } from "./dom.js";
import { directionOf, hull, tableBox } from "./geometry.js";
import { complain } from "./messages.js";
import { state, watch } from "./state.js";

const WORD_PIXELS = { least: 8, most: 20 }; // a smaller word cannot be read, so the pane scrolls instead
const TABLE_MARGIN = 16; // pixels
const MOST_SHOWN_ABOVE = 100; // pixels, for the caption
const ZOOM_STEP = 1.3;

const scan = byId("scan");
const scanPane = byId("scan-pane");
let picture = null; // { url, box }
let turn = new DOMMatrix();
let zoom = 1; // pixels to a unit of the boxes
let zoomMode = "table"; // or "whole", or "manual"

export const pictureBox = () => picture?.box;

/** Where an event's pointer is, in the units of the boxes. */
export function pointOnPage({ clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(byId("sheet").getScreenCTM().inverse());
  return [x, y];
}

function turned([x0, y0, x1, y1]) {
  const corners = [new DOMPoint(x0, y0), new DOMPoint(x1, y1)].map((corner) => corner.matrixTransform(turn));
  const [left, top, right, bottom] = hull(corners.map(({ x, y }) => [x, y, x, y]));
  return { left, top, width: right - left, height: bottom - top };
}

function uprightTurn(table) {
  const { dimension, sign } = directionOf(table, ROWS);
  return new DOMMatrix().rotate(dimension === 0 ? 90 * sign : 90 - 90 * sign);
}

function setZoom(wanted) {
  const { left, top, width, height } = turned(picture.box);
  zoom = wanted;
  scan.setAttribute("viewBox", `${left} ${top} ${width} ${height}`);
  scan.setAttribute("width", width * zoom);
  scan.setAttribute("height", height * zoom);
}

function fitPicture() {
  if (!picture || zoomMode === "manual" || !scanPane.clientWidth) return;
  const whole = turned(picture.box);
  const box = state.table && tableBox(state.table, state.page);
  const room = scanPane.clientWidth - 2 * TABLE_MARGIN;
  if (zoomMode === "whole") return setZoom(Math.min(room / whole.width, (scanPane.clientHeight - 2) / whole.height));
  if (!box) return setZoom(room / whole.width);
  const { left, top, width, height } = turned(box);
  const { wordHeight } = state.table;
  const [least, most] = wordHeight ? [WORD_PIXELS.least / wordHeight, WORD_PIXELS.most / wordHeight] : [0, Infinity];
  setZoom(Math.min(Math.max(room / width, least), most));
  const margin = (size, shown) => Math.max((shown - size * zoom) / 2, TABLE_MARGIN);
  scanPane.scrollTo(
    (left - whole.left) * zoom - margin(width, scanPane.clientWidth),
    (top - whole.top) * zoom - Math.min(margin(height, scanPane.clientHeight), MOST_SHOWN_ABOVE),
  );
  revealChosenMark();
}

export function revealChosenMark() {
  if (byId("chosen-mark").getAttribute("d")) reveal(scanPane, byId("chosen-mark"), TABLE_MARGIN);
}

function zoomBy(factor) {
  if (!picture) return;
  const [x, y] = [scanPane.clientWidth / 2, scanPane.clientHeight / 2];
  const [left, top] = [scanPane.scrollLeft, scanPane.scrollTop];
  zoomMode = "manual";
  setZoom(zoom * factor);
  scanPane.scrollTo((left + x) * factor - x, (top + y) * factor - y);
}

function showPicture(shown) {
  const image = byId("picture");
  if (shown && shown !== picture) {
    const [x0, y0, x1, y1] = shown.box;
    const placing = { x: x0, y: y0, width: x1 - x0, height: y1 - y0, href: shown.url };
    for (const [name, value] of Object.entries(placing)) image.setAttribute(name, value);
  }
  picture = shown;
  scan.toggleAttribute("hidden", !picture);
  turn = state.table ? uprightTurn(state.table) : new DOMMatrix();
  byId("sheet").setAttribute("transform", turn);
  zoomMode = "table";
  fitPicture();
}

let latestPicture = 0;

watch(["input", "page", "tableIndex"], async (before) => {
  const request = ++latestPicture;
  if (before.input !== state.input || before.page !== state.page) showPicture(null); // never new cells over an old page
  try {
    const loaded = await state.source.picture(state.input, state.page, state.table);
    if (request === latestPicture) showPicture(loaded);
  } catch (error) {
    if (request === latestPicture) complain(error.message);
  }
});

let fittedWidth = 0;

new ResizeObserver(() => {
  if (scanPane.offsetWidth !== fittedWidth) fitPicture();
  fittedWidth = scanPane.offsetWidth;
}).observe(scanPane);

command("zoom-in", () => zoomBy(ZOOM_STEP));
command("zoom-out", () => zoomBy(1 / ZOOM_STEP));
command("zoom-fit", () => {
  zoomMode = zoomMode === "table" ? "whole" : "table";
  fitPicture();
});
