// Having the server read a whole input or one box, and deleting a table.

import { withAllCells } from "./cells.js";
import { command, focusTable } from "./commands.js";
import { byId, counted } from "./dom.js";
import { pagesOf, tableBox } from "./geometry.js";
import { commit } from "./history.js";
import { complain, say } from "./messages.js";
import { post } from "./server.js";
import { state, update, watch } from "./state.js";

/** Nothing can be changed meanwhile, so what `work` reads still fits the page. */
async function whileBusy(work) {
  const setBusy = (isBusy) => {
    byId("main").inert = byId("lists").inert = isBusy;
    update({ isBusy });
  };
  setBusy(true);
  try {
    await work();
  } catch (error) {
    complain(error.message);
  } finally {
    setBusy(false);
    focusTable();
  }
}

async function readTables(page, box) {
  const { input } = state;
  const tables = await post("read", { name: input.name, page, box });
  if (input !== state.input) throw new Error("Another input was opened meanwhile, so the reading was dropped.");
  return tables.map(withAllCells);
}

/** A joined table has no one box, and reading its first page again would lose the rest. */
export const hasMovableBox = () =>
  state.input?.opened.pages.length > 0 && state.table && pagesOf(state.table).size === 1;

/** What is in `box` on the open page takes the place of the table `replaced`, or is added in page order. */
export function readBox(box, replaced = null) {
  return whileBusy(async () => {
    const { tables, page } = state;
    say("Reading the box…");
    const found = await readTables(page, box);
    const [first = withAllCells({ page, box }), ...more] = found;
    const isLater = (table) => table.page > page || (table.page === page && tableBox(table, page)?.[1] > box[1]);
    const tableIndex = replaced ? tables.indexOf(replaced) : tables.findLastIndex((table) => !isLater(table)) + 1;
    const read = [{ ...first, others: replaced?.others }, ...more];
    for (const key of ["caption", "caption_box", "notes", "notes_box"]) read[0][key] ??= replaced?.[key];
    commit({ tables: tables.toSpliced(tableIndex, replaced ? 1 : 0, ...read), tableIndex, selection: null });
    const outcome = found.length ? "The box was read." : "No cells were found in the box.";
    say(replaced ? `${outcome} Undo brings back the table as it was.` : outcome);
  });
}

/** Stopping keeps nothing, as a part of an input would pass for the whole. */
async function readInput() {
  const { pages } = state.input.opened;
  const tables = [];
  let isStopped = false;
  for (const page of pages) {
    say(`Reading page ${page} of ${pages.length}…`, { label: "Stop", run: () => (isStopped = true) });
    tables.push(...(await readTables(page)));
    if (isStopped) return say("Reading was stopped.");
  }
  commit({ tables, tableIndex: tables.length ? 0 : -1, page: tables[0]?.page ?? 1, selection: null });
  say(`Found ${counted(tables.length, "table")}. Nothing is written until you save.`);
}

function deleteTable() {
  const tables = state.tables.toSpliced(state.tableIndex, 1);
  commit({ tables, tableIndex: tables.findIndex((table) => pagesOf(table).has(state.page)), selection: null });
  say("The table was deleted. Undo brings it back.");
}

const canReadAgain = () => hasMovableBox() && tableBox(state.table, state.page);

command("read-input", () => whileBusy(readInput));
command("read-again", () => readBox(tableBox(state.table, state.page), state.table), canReadAgain);
command("delete-table", deleteTable, () => state.table);

watch(["input", "tables"], () => {
  byId("read-input").hidden = state.tables.length > 0 || !state.input.opened.pages.length;
});
