// What is drawn over the scan: the tables' boxes, the cells, and the chosen and the pointed cell.

import { cellsIn, isUnsure } from "./cells.js";
import { focusTable } from "./commands.js";
import { byId, pathOf, reveal, svgPath } from "./dom.js";
import { boxesOnPage, cellBoxes, contains, pageOf, tableBox } from "./geometry.js";
import { cellElement } from "./grid.js";
import { showTable } from "./navigation.js";
import { pointOnPage, revealChosenMark } from "./scan.js";
import { chosenRange, followPointer } from "./selection.js";
import { state, watch } from "./state.js";

const cellsPath = (cells) => pathOf(boxesOnPage(state.table, cells, state.page));

function tableOutline(table, index) {
  const box = tableBox(table, state.page);
  if (!box) return [];
  if (table === state.table) return [svgPath("table", pathOf([box]))];
  const outline = svgPath("other-table", pathOf([box]));
  outline.addEventListener("click", () => showTable(index, state.page));
  return [outline];
}

watch(["tables", "table", "page"], () => {
  const cells = state.table?.cells;
  const cellOutlines = cells
    ? [svgPath("cells", cellsPath(cells)), svgPath("unsure", cellsPath(cells.filter(isUnsure)))]
    : [];
  byId("outlines").replaceChildren(...state.tables.flatMap(tableOutline), ...cellOutlines);
});

watch(["table", "page", "selection"], () => {
  byId("chosen-mark").setAttribute("d", state.selection ? cellsPath(cellsIn(state.table.cells, chosenRange())) : "");
  revealChosenMark();
});

watch(["pointed", "page"], () =>
  byId("pointed-mark").setAttribute("d", state.pointed ? cellsPath([state.pointed]) : ""),
);

export function cellOnScan(event) {
  const { table, page } = state;
  if (!table || event.target !== byId("picture") || byId("scan").matches(".drawing")) return undefined;
  const point = pointOnPage(event);
  const boxes = cellBoxes(table);
  return table.cells.find(
    (cell) => pageOf(table, cell) === page && boxes.get(cell) && contains(boxes.get(cell), ...point),
  );
}

followPointer(byId("scan"), cellOnScan, () => reveal(byId("grid-pane"), cellElement(state.pointed)));
byId("scan").addEventListener("click", focusTable);
