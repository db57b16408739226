// Undo and redo. Each input has its own history, which lasts for as long as it has unsaved changes or is open.

import { cellAt, unsureCount } from "./cells.js";
import { command } from "./commands.js";
import { describeInputs } from "./input_list.js";
import { state, update } from "./state.js";

const MOST_STEPS = 200;

const snapshot = ({ tables, tableIndex, page, selection }) => ({ tables, tableIndex, page, selection });

/** One step that can be undone. `changes` has the new `tables`, and may say what to show. */
export function commit(changes) {
  const { opened } = state.input;
  opened.savedTables ??= opened.tables;
  opened.past = [...(opened.past ?? []), snapshot(state)].slice(-MOST_STEPS);
  opened.future = [];
  restore({ ...snapshot(state), ...changes });
}

/** Replaces the open table. The selection stays as far as the new table has its slots. */
export function commitTable(table, selection = state.selection) {
  const slots = selection ? [selection.anchor, selection.focus] : [];
  const fits = slots.every((slot) => cellAt(table, slot));
  commit({ tables: state.tables.with(state.tableIndex, table), selection: fits ? selection : null });
}

function restore(shown) {
  state.input.opened.tables = shown.tables;
  update(shown);
  noteChanges(state.input);
}

/** Brings the list of inputs up to date with an opened input's tables. */
export function noteChanges(input, facts = {}) {
  const { tables, savedTables } = input.opened;
  describeInputs([
    [input, { isUnsaved: tables !== savedTables, tableCount: tables.length, unsure: unsureCount(tables), ...facts }],
  ]);
}

for (const [id, from, to] of [
  ["undo", "past", "future"],
  ["redo", "future", "past"],
]) {
  const travel = () => {
    state.input.opened[to].push(snapshot(state));
    restore(state.input.opened[from].pop());
  };
  command(id, travel, () => state.input?.opened[from]?.length > 0);
}
