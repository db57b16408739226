// Choosing cells, and pointing at them. The chosen cell keeps its light wherever the pointer goes.

import { COLUMNS, ROWS, cellAt, endOf, rangeAround, slotRange, wholeRange } from "./cells.js";
import { chordOf } from "./commands.js";
import { byId } from "./dom.js";
import { cellBoxes, pageOf } from "./geometry.js";
import { state, update } from "./state.js";

const DWELL_MS = 200; // a pointer that only passes over one pane should not scroll the other

export const chosenCell = () => state.table && state.selection && cellAt(state.table, state.selection.focus);

export function chosenRange() {
  const { anchor, focus } = state.selection;
  return wholeRange(state.table.cells, rangeAround([slotRange(anchor), slotRange(focus)]));
}

/** With an `anchor`, everything between the two slots is chosen. */
export function choose({ row, col }, anchor = { row, col }, tableIndex = state.tableIndex) {
  const table = state.tables[tableIndex];
  const cell = cellAt(table, { row, col });
  if (!cell) return;
  const staysOnPage = tableIndex === state.tableIndex && !cellBoxes(table).get(cell);
  update({
    tableIndex,
    page: staysOnPage ? state.page : pageOf(table, cell),
    selection: { anchor, focus: { row, col } },
  });
}

/** Moves by one cell, forwards (1) or back (-1). */
export function step(axis, sign, isExtending = false) {
  const cell = chosenCell();
  if (!cell) return state.table && choose({ row: 0, col: 0 });
  const line = sign > 0 ? endOf(cell, axis) : cell[axis.start] - 1;
  choose({ ...state.selection.focus, [axis.start]: line }, isExtending ? state.selection.anchor : undefined);
}

/** Lets the pointer choose and light cells in a pane. `cellUnder` takes an event; `showPartner` scrolls the other pane. */
export function followPointer(pane, cellUnder, showPartner) {
  let dwelling;
  let isDragging = false;
  pane.addEventListener("pointerdown", (event) => {
    const cell = event.button === 0 && cellUnder(event);
    isDragging = Boolean(cell);
    if (cell) choose(cell, event.shiftKey ? state.selection?.anchor : undefined);
  });
  pane.addEventListener("pointermove", (event) => {
    const cell = cellUnder(event) ?? null;
    isDragging &&= event.buttons === 1;
    if (cell && isDragging && cell !== chosenCell()) choose(cell, state.selection.anchor);
    if (cell === state.pointed) return;
    update({ pointed: cell });
    clearTimeout(dwelling);
    const isTyping = document.activeElement.matches("textarea");
    if (cell && !isTyping) dwelling = setTimeout(() => cell === state.pointed && showPartner(), DWELL_MS);
  });
  pane.addEventListener("pointerleave", () => update({ pointed: null }));
}

const STEPS = { ArrowUp: [ROWS, -1], ArrowDown: [ROWS, 1], ArrowLeft: [COLUMNS, -1], ArrowRight: [COLUMNS, 1] };

byId("grid").addEventListener("keydown", (event) => {
  const move = STEPS[chordOf(event).replace("Shift+", "")];
  if (!move || event.target !== byId("grid")) return;
  event.preventDefault();
  step(...move, event.shiftKey);
});

document.addEventListener("copy", (event) => {
  if (document.activeElement !== byId("grid") || !chosenCell()) return;
  event.preventDefault();
  event.clipboardData.setData("text/plain", chosenCell().text);
});
