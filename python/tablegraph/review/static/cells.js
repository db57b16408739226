// Questions about a table's grid. A range is shaped like a cell: { row, col, rowspan, colspan }.

export const ROWS = { start: "row", span: "rowspan" };
export const COLUMNS = { start: "col", span: "colspan" };
export const across = (axis) => (axis === ROWS ? COLUMNS : ROWS);

/** The first row or column past a cell or range. */
export const endOf = (cell, axis) => cell[axis.start] + cell[axis.span];
export const lineCount = (cells, axis) => cells.reduce((count, cell) => Math.max(count, endOf(cell, axis)), 0);
export const meets = (cell, range, axis) =>
  cell[axis.start] < endOf(range, axis) && range[axis.start] < endOf(cell, axis);
export const cellsIn = (cells, range) =>
  cells.filter((cell) => meets(cell, range, ROWS) && meets(cell, range, COLUMNS));
export const byPosition = (one, other) => one.row - other.row || one.col - other.col;
export const slotRange = ({ row, col }) => ({ row, col, rowspan: 1, colspan: 1 });

export const isUnsure = (cell) => cell.confidence < Number(document.body.dataset.unsureBelow);
export const unsureCount = (tables) => tables.reduce((count, table) => count + table.cells.filter(isUnsure).length, 0);

export function rangeAround(cells) {
  const [row, col] = ["row", "col"].map((key) => cells.reduce((least, cell) => Math.min(least, cell[key]), Infinity));
  return { row, col, rowspan: lineCount(cells, ROWS) - row, colspan: lineCount(cells, COLUMNS) - col };
}

/** The smallest range that holds `range` and cuts no cell. */
export function wholeRange(cells, range) {
  const wider = rangeAround([range, ...cellsIn(cells, range)]);
  return wider.rowspan === range.rowspan && wider.colspan === range.colspan ? wider : wholeRange(cells, wider);
}

/** `slots[row][col]` is the cell that covers that slot. */
function slotsOf(cells) {
  const width = lineCount(cells, COLUMNS);
  const slots = Array.from({ length: lineCount(cells, ROWS) }, () => new Array(width).fill(null));
  for (const cell of cells) {
    for (let row = cell.row; row < endOf(cell, ROWS); row++) slots[row].fill(cell, cell.col, endOf(cell, COLUMNS));
  }
  return slots;
}

/** An empty cell for each slot that has none. It is header if the rest of its row is. */
export function missingCells(cells) {
  const knowsHeader = cells.some((cell) => "header" in cell);
  return slotsOf(cells).flatMap((line, row) => {
    const header = line.some(Boolean) && line.every((cell) => !cell || cell.header === true);
    const empty = (col) => ({ ...slotRange({ row, col }), text: "", ...(knowsHeader && { header }) });
    return line.flatMap((cell, col) => (cell ? [] : [empty(col)]));
  });
}

/** A label may leave empty cells out, but the page needs every slot filled. */
export const withAllCells = ({ cells = [], words = [], ...table }) => ({
  ...table,
  words,
  cells: [...cells, ...missingCells(cells)],
});

/** Remembers what `compute` gives for a table, which never changes. */
export function perTable(compute) {
  const known = new WeakMap();
  return (table) => (known.has(table) ? known : known.set(table, compute(table))).get(table);
}

const tableSlots = perTable((table) => slotsOf(table.cells));
export const cellAt = (table, { row, col }) => tableSlots(table)[row]?.[col];
