// Drawing, moving and resizing a table's box on the scan. Letting go has the box read.

import { command } from "./commands.js";
import { byId, pathOf, svgPath } from "./dom.js";
import { hull, tableBox } from "./geometry.js";
import { say } from "./messages.js";
import { hasMovableBox, readBox } from "./reading.js";
import { pictureBox, pointOnPage } from "./scan.js";
import { state, watch } from "./state.js";

const LEAST_DRAG = 4; // pixels; less is a click
// Each handle moves some sides of [x0, y0, x1, y1].
const HANDLE_SIDES = [[0], [1], [2], [3], [0, 1], [2, 1], [0, 3], [2, 3]];

/** Follows the pointer from `start`, moving the `sides` of `box` with it. */
function dragBox(start, box, sides, replaced) {
  if (start.button !== 0) return;
  const origin = pointOnPage(start);
  const dragging = new AbortController();
  let dragged = null;
  const follow = (event) => {
    if (!dragged && Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) < LEAST_DRAG) return;
    const point = pointOnPage(event);
    const moved = box.map((edge, side) => edge + (sides.includes(side) ? point[side % 2] - origin[side % 2] : 0));
    const [x0, y0, x1, y1] = moved.map((edge, side) => Math.min(Math.max(edge, 0), pictureBox()[2 + (side % 2)]));
    dragged = hull([
      [x0, y0, x0, y0],
      [x1, y1, x1, y1],
    ]).map((edge) => Number(edge.toFixed(2)));
    byId("dragged-box").setAttribute("d", pathOf([dragged]));
  };
  const finish = async (isKept) => {
    dragging.abort();
    setDrawing(false);
    if (isKept && dragged && dragged[0] < dragged[2] && dragged[1] < dragged[3]) await readBox(dragged, replaced);
    byId("dragged-box").removeAttribute("d");
  };
  addEventListener("pointermove", follow, dragging);
  addEventListener("pointerup", () => finish(true), dragging);
  addEventListener("pointercancel", () => finish(false), dragging);
  addEventListener("keydown", ({ key }) => key === "Escape" && finish(false), dragging);
  byId("scan").setPointerCapture(start.pointerId);
}

function grip(className, d, box, sides) {
  const path = svgPath(className, d);
  path.dataset.sides = sides.join("");
  path.addEventListener("pointerdown", (event) => dragBox(event, box, sides, state.table));
  return path;
}

function handle(box, sides) {
  const place = (dimension) =>
    box[sides.find((side) => side % 2 === dimension)] ?? (box[dimension] + box[dimension + 2]) / 2;
  return grip("handle", `M${place(0)} ${place(1)}h0.01`, box, sides);
}

watch(["input", "table", "page"], () => {
  const box = hasMovableBox() && tableBox(state.table, state.page);
  const grips = box
    ? [grip("edge", pathOf([box]), box, [0, 1, 2, 3]), ...HANDLE_SIDES.map((sides) => handle(box, sides))]
    : [];
  byId("handles").replaceChildren(...grips);
});

const isDrawing = () => byId("scan").matches(".drawing");

function setDrawing(isOn) {
  byId("draw").ariaPressed = byId("scan").classList.toggle("drawing", isOn);
  if (isOn) say("Drag a box around the table. Esc cancels.");
}

command(
  "draw",
  () => setDrawing(!isDrawing()),
  () => state.input?.opened.pages.length > 0,
);
document.addEventListener("keydown", ({ key }) => key === "Escape" && setDrawing(false));
byId("scan").addEventListener("pointerdown", (event) => {
  if (isDrawing()) dragBox(event, [...pointOnPage(event), ...pointOnPage(event)], [2, 3], null);
});
