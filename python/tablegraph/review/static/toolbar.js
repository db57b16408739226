// The buttons that change the chosen cells, rows and columns.

import { COLUMNS, ROWS, cellsIn, endOf, isUnsure, lineCount } from "./cells.js";
import { command } from "./commands.js";
import { accepted, merged, withHeaderToggled, withLineAdded, withLinesJoined, withLinesRemoved } from "./edits.js";
import { commitTable } from "./history.js";
import { chosenRange } from "./selection.js";
import { split } from "./splitting.js";
import { state } from "./state.js";
import { stepToUnsure } from "./unsure_list.js";

/** Not widened by spanning cells: a click on the number of a column under a wide title means that column alone. */
function chosenLines(axis) {
  const { anchor, focus } = state.selection;
  const [first, last] = [anchor[axis.start], focus[axis.start]].sort((a, b) => a - b);
  return { ...chosenRange(), [axis.start]: first, [axis.span]: last - first + 1 };
}

/** Applies `edit` to the open table, and chooses the slot nearest to `slot`. */
function editTable(edit, slot) {
  const table = edit(state.table);
  const nearest = (axis) => Math.min(slot[axis.start], lineCount(table.cells, axis) - 1);
  const focus = { row: nearest(ROWS), col: nearest(COLUMNS) };
  commitTable(table, { anchor: focus, focus });
}

/** `place` gives the range that `edit` works on, and that `isPossible` is asked about. */
function cellCommand(id, place, edit, isPossible = () => true) {
  const run = () => editTable((table) => edit(table, place()), place());
  command(id, run, () => state.selection && isPossible(place()));
}

cellCommand("merge", chosenRange, merged, (range) => cellsIn(state.table.cells, range).length > 1);
cellCommand("header", () => chosenLines(ROWS), withHeaderToggled);

for (const [line, axis] of [
  ["row", ROWS],
  ["column", COLUMNS],
]) {
  const lines = () => chosenLines(axis);
  const after = () => ({ ...chosenRange(), [axis.start]: endOf(lines(), axis) });
  const add = (table, range) => withLineAdded(table, axis, range[axis.start]);
  const leavesSome = (range) => range[axis.span] < lineCount(state.table.cells, axis);
  cellCommand(`split-${line}s`, chosenRange, (table, range) => split(table, axis, range));
  cellCommand(`add-${line}-before`, lines, add);
  cellCommand(`add-${line}-after`, after, add);
  cellCommand(
    `join-${line}s`,
    lines,
    (table, range) => withLinesJoined(table, axis, range),
    (range) => range[axis.span] > 1,
  );
  cellCommand(`remove-${line}s`, lines, (table, range) => withLinesRemoved(table, axis, range), leavesSome);
}

async function acceptAndGoOn() {
  if (cellsIn(state.table.cells, chosenRange()).some(isUnsure)) commitTable(accepted(state.table, chosenRange()));
  await stepToUnsure(1);
}

command("accept", acceptAndGoOn, () => state.selection);
