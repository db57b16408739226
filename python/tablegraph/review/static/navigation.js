// Going to an input, a page or a table, and saying where we are.

import { COLUMNS, ROWS, lineCount, withAllCells } from "./cells.js";
import { command, focusTable } from "./commands.js";
import { byId, element } from "./dom.js";
import { pagesOf } from "./geometry.js";
import { state, update, watch } from "./state.js";

let latestInput = null;

/** An input's `opened` is { tables, pages, notice, hasFailed } and whatever its source adds. */
export async function openInput(input) {
  latestInput = input;
  const loaded = input.isUnsaved ? input.opened : await loadInput(input);
  if (input !== latestInput) return;
  const opened = input.isUnsaved ? input.opened : loaded; // it may have been edited while it was loading again
  if (state.input && !state.input.isUnsaved) state.input.opened = null;
  input.opened = opened;
  const { tables, pages } = opened;
  update({
    input,
    tables,
    tableIndex: tables.length ? 0 : -1,
    page: tables[0]?.page ?? pages[0] ?? 1,
    selection: null,
  });
  history.replaceState(null, "", `#${encodeURIComponent(input.name.toWellFormed())}`);
  if (document.activeElement === document.body) focusTable();
}

export async function loadInput(input) {
  try {
    const opened = await state.source.open(input);
    return { ...opened, tables: opened.tables.map(withAllCells) };
  } catch (error) {
    return { tables: [], pages: [], notice: error.message, hasFailed: true };
  }
}

export function showTable(tableIndex, page = state.tables[tableIndex].page) {
  update({ tableIndex, page, selection: null });
}

function showPage(page) {
  const staysOnTable = state.table && pagesOf(state.table).has(page);
  showTable(staysOnTable ? state.tableIndex : state.tables.findIndex((table) => pagesOf(table).has(page)), page);
}

const inputPages = () => state.input?.opened.pages ?? [];
const pageBeside = (sign) => inputPages()[inputPages().indexOf(state.page) + sign];

function tableBeside(sign) {
  const { tables, tableIndex, page } = state;
  if (tableIndex >= 0) return tables[tableIndex + sign] ? tableIndex + sign : -1;
  return sign > 0 ? tables.findIndex((table) => table.page > page) : tables.findLastIndex((table) => table.page < page);
}

for (const [way, sign] of [
  ["previous", -1],
  ["next", 1],
]) {
  command(
    `${way}-page`,
    () => showPage(pageBeside(sign)),
    () => pageBeside(sign),
  );
  command(
    `${way}-table`,
    () => showTable(tableBeside(sign)),
    () => tableBeside(sign) >= 0,
  );
}
byId("page").addEventListener("change", ({ target }) => showPage(Number(target.value)));
byId("table").addEventListener("change", ({ target }) => showTable(Number(target.value)));

watch(["input", "tables"], () => {
  const { name, opened } = state.input;
  byId("title").textContent = byId("title").title = name;
  byId("notice").textContent = opened.notice ?? "";
  byId("notice").hidden = !opened.notice;
  byId("scan-panel").hidden = !opened.pages.length;
  byId("page").replaceChildren(...opened.pages.map((page) => element("option", { value: page }, `Page ${page}`)));
  const options = state.tables.map(({ page, cells }, index) => {
    const place = opened.pages.length > 1 ? `, page ${page}` : "";
    const shape = `${lineCount(cells, ROWS)} × ${lineCount(cells, COLUMNS)}`;
    return element("option", { value: index }, `Table ${index + 1} of ${state.tables.length}${place}, ${shape}`);
  });
  byId("table").replaceChildren(element("option", { value: -1, hidden: "" }, "No table"), ...options);
  byId("table").disabled = !options.length;
});

watch(["input", "tables", "table", "page"], () => {
  byId("page").value = state.page;
  byId("table").value = state.tableIndex;
  for (const part of ["caption", "notes"]) {
    byId(part).value = state.table?.[part] ?? "";
    byId(part).hidden = !state.table;
  }
  byId("no-table").hidden = state.table?.cells.length > 0 || Boolean(state.input.opened.hasFailed);
  byId("no-table").textContent = state.source.whyNoCells();
});
