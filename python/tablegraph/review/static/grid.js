// The table as a grid, with numbered rows and columns.

import { ROWS, cellsIn, isUnsure, lineCount, COLUMNS, byPosition } from "./cells.js";
import { byId, element, reveal } from "./dom.js";
import { choose, chosenCell, chosenRange, followPointer } from "./selection.js";
import { state, watch } from "./state.js";

const LONG_TEXT = 24; // characters, from which a column is kept wide
const FIGURE = /^[^\p{L}]*\d[^\p{L}]*$/u;

const grid = byId("grid");
let shownCells = [];
let elementOfCell = new Map();
let cellOfElement = new Map();

export const cellElement = (cell) => elementOfCell.get(cell);

function fillCell(td, cell) {
  const isLong = cell.text.length > LONG_TEXT;
  const marks = {
    header: cell.header,
    unsure: isUnsure(cell),
    long: isLong,
    figure: !isLong && FIGURE.test(cell.text),
  };
  td.className = Object.keys(marks)
    .filter((mark) => marks[mark])
    .join(" ");
  td.textContent = cell.text;
}

function buildGrid(cells) {
  const numbered = (scope, line) => element("th", { scope, "data-line": line }, String(line + 1));
  const lines = (axis, make) => Array.from({ length: lineCount(cells, axis) }, (_, line) => make(line));
  const rows = lines(ROWS, (row) => element("tr", {}, numbered("row", row)));
  const elements = new Map();
  for (const cell of cells.toSorted(byPosition)) {
    const spans = { rowspan: cell.rowspan, colspan: cell.colspan };
    const td = rows[cell.row].appendChild(element("td", { id: `cell-${cell.row}-${cell.col}`, ...spans }));
    fillCell(td, cell);
    elements.set(cell, td);
  }
  const head = element("tr", {}, element("th", { scope: "col" }), ...lines(COLUMNS, (col) => numbered("col", col)));
  grid.replaceChildren(...(cells.length ? [element("thead", {}, head), element("tbody", {}, ...rows)] : []));
  return elements;
}

/** Touches only the cells that changed, so that typing stays quick in a large table. */
function refillGrid(cells) {
  const elements = new Map();
  cells.forEach((cell, index) => {
    const td = cellElement(shownCells[index]);
    if (["text", "header", "confidence"].some((key) => cell[key] !== shownCells[index][key])) fillCell(td, cell);
    elements.set(cell, td);
  });
  return elements;
}

watch(["table"], (before) => {
  const cells = state.table?.cells ?? [];
  const isInPlace = (cell, index) =>
    ["row", "col", "rowspan", "colspan"].every((key) => cell[key] === shownCells[index][key]);
  elementOfCell = cells.length === shownCells.length && cells.every(isInPlace) ? refillGrid(cells) : buildGrid(cells);
  cellOfElement = new Map([...elementOfCell].map(([cell, td]) => [td, cell]));
  shownCells = cells;
  if (before.input !== state.input || before.tableIndex !== state.tableIndex) byId("grid-pane").scrollTo(0, 0);
});

watch(["table", "selection"], () => {
  for (const td of grid.querySelectorAll("[aria-selected]")) {
    td.removeAttribute("aria-selected");
    td.classList.remove("chosen");
  }
  const cell = chosenCell();
  byId("confidence").textContent = cell?.confidence === undefined ? "" : `Confidence ${cell.confidence.toFixed(2)}`;
  grid.setAttribute("aria-activedescendant", cellElement(cell)?.id ?? "");
  if (!cell) return;
  for (const chosen of cellsIn(state.table.cells, chosenRange())) cellElement(chosen).ariaSelected = "true";
  cellElement(cell).classList.add("chosen");
  reveal(byId("grid-pane"), cellElement(cell));
});

watch(["pointed"], () => {
  grid.querySelector(".pointed")?.classList.remove("pointed");
  cellElement(state.pointed)?.classList.add("pointed");
});

// A click on a number chooses its whole row or column.
grid.addEventListener("click", ({ target, shiftKey }) => {
  if (!target.dataset.line) return;
  const [axis, other] = target.scope === "row" ? [ROWS, COLUMNS] : [COLUMNS, ROWS];
  const line = Number(target.dataset.line);
  const anchorLine = shiftKey && state.selection ? state.selection.anchor[axis.start] : line;
  choose(
    { [axis.start]: line, [other.start]: 0 },
    { [axis.start]: anchorLine, [other.start]: lineCount(shownCells, other) - 1 },
  );
});

followPointer(
  grid,
  ({ target }) => cellOfElement.get(target),
  () => {
    if (byId("pointed-mark").getAttribute("d")) reveal(byId("scan-pane"), byId("pointed-mark"));
  },
);
