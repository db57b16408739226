// Retyping a cell as in a spreadsheet, and the caption and notes.

import { COLUMNS, ROWS, cellsIn, isUnsure } from "./cells.js";
import { chordOf, focusTable } from "./commands.js";
import { byId, element } from "./dom.js";
import { accepted, retyped } from "./edits.js";
import { cellElement } from "./grid.js";
import { commitTable } from "./history.js";
import { cellOnScan } from "./marks.js";
import { chosenCell, chosenRange, step } from "./selection.js";
import { state } from "./state.js";

const LEAVING_STEPS = { Enter: [ROWS, 1], Tab: [COLUMNS, 1], "Shift+Tab": [COLUMNS, -1] };

function setText(range, text) {
  const cells = cellsIn(state.table.cells, range);
  if (cells.some((cell) => cell.text !== text)) commitTable(retyped(state.table, range, text));
}

/** Leaving the editor in any way but Esc keeps its text. */
function openEditor(text) {
  const cell = chosenCell();
  const editor = element(
    "textarea",
    { rows: 1, dir: "auto", spellcheck: "false", "aria-label": "The cell's text" },
    text,
  );
  let isCancelled = false;
  const closing = new AbortController();
  const close = () => {
    closing.abort();
    const hadFocus = document.activeElement === editor;
    editor.remove();
    if (hadFocus) focusTable();
    if (!isCancelled && state.table?.cells.includes(cell)) setText(cell, editor.value.trim());
  };
  editor.addEventListener("blur", () => document.hasFocus() && close(), closing);
  // A click elsewhere may open another table before the editor loses the focus.
  document.addEventListener("pointerdown", ({ target }) => target !== editor && close(), {
    capture: true,
    signal: closing.signal,
  });
  editor.addEventListener("keydown", (event) => {
    const chord = chordOf(event);
    isCancelled = chord === "Escape";
    if (event.isComposing || !(isCancelled || chord in LEAVING_STEPS)) return;
    event.preventDefault();
    close();
    if (isCancelled) return;
    if (isUnsure(chosenCell())) commitTable(accepted(state.table, chosenCell())); // it was right as it stood
    step(...LEAVING_STEPS[chord]);
  });
  cellElement(cell).append(editor);
  editor.focus();
  editor.setSelectionRange(text.length, text.length);
}

function typesText(event) {
  const isCharacter = [...event.key].length === 1 || ["Dead", "Process"].includes(event.key);
  return isCharacter && (event.getModifierState("AltGraph") || !(event.ctrlKey || event.metaKey || event.altKey));
}

byId("grid").addEventListener("keydown", (event) => {
  if (event.target !== byId("grid") || !chosenCell()) return;
  const chord = chordOf(event);
  if (typesText(event)) return openEditor(""); // the key then types into it
  if (chord === "Enter" || chord === "F2") openEditor(chosenCell().text);
  else if (chord === "Delete" || chord === "Backspace") setText(chosenRange(), "");
  else return;
  event.preventDefault();
});

byId("grid").addEventListener("dblclick", ({ target }) => target.matches("td") && openEditor(chosenCell().text));
byId("scan").addEventListener("dblclick", (event) => cellOnScan(event) && openEditor(chosenCell().text));

for (const type of ["cut", "paste"]) {
  document.addEventListener(type, (event) => {
    if (document.activeElement !== byId("grid") || !chosenCell()) return;
    event.preventDefault();
    if (type === "cut") event.clipboardData.setData("text/plain", chosenCell().text);
    setText(chosenCell(), type === "cut" ? "" : event.clipboardData.getData("text/plain").trim());
  });
}

for (const part of ["caption", "notes"]) {
  const field = byId(part);
  const keep = () => {
    const text = field.value.trim() || null;
    if (!state.table || text === (state.table[part]?.trim() || null)) return;
    commitTable({ ...state.table, [part]: text, ...(text === null && { [`${part}_box`]: undefined }) });
  };
  field.readOnly = false;
  field.addEventListener("change", keep);
  document.addEventListener(
    "pointerdown",
    ({ target }) => document.activeElement === field && target !== field && keep(),
    true,
  );
}
