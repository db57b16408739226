// Where cells lie on the page. A box is [x0, y0, x1, y1].

import { COLUMNS, ROWS, perTable } from "./cells.js";

export function hull(boxes) {
  const around = (a, b) => [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.max(a[2], b[2]), Math.max(a[3], b[3])];
  const known = boxes.filter(Boolean);
  return known.length ? known.reduce(around) : undefined;
}

export const contains = (box, x, y) => box[0] <= x && x <= box[2] && box[1] <= y && y <= box[3];
export const pageOf = (table, cell) => cell.page ?? table.page;
export const pagesOf = perTable((table) => new Set([table.page, ...table.cells.map((cell) => pageOf(table, cell))]));

/** Each cell's box, or else the box around its words, or undefined. */
export const cellBoxes = perTable((table) => {
  const boxes = new Map(table.cells.map((cell) => [cell, cell.box]));
  for (const word of table.words) {
    const cell = table.cells[word.cell];
    if (cell && !cell.box) boxes.set(cell, hull([boxes.get(cell), word.box]));
  }
  return boxes;
});

export function boxesOnPage(table, cells, page) {
  const boxes = cellBoxes(table);
  return cells.filter((cell) => pageOf(table, cell) === page && boxes.get(cell)).map((cell) => boxes.get(cell));
}

export function tableBox(table, page) {
  return (page === table.page && table.box) || hull(boxesOnPage(table, table.cells, page));
}

/** The way that rows or columns follow one another on the page: along x (0) or y (1), forwards (1) or back (-1). */
export function directionOf(table, axis) {
  const { rows, columns } = directions(table);
  return axis === ROWS ? rows : columns;
}

const directions = perTable((table) => {
  const boxes = cellBoxes(table);
  const placed = table.cells.filter((cell) => boxes.get(cell) && pageOf(table, cell) === table.page);
  const centre = (cell, dimension) => boxes.get(cell)[dimension] + boxes.get(cell)[dimension + 2];
  const line = (cell, axis) => cell[axis.start] + cell[axis.span] / 2;
  const mean = (measure) => placed.reduce((sum, cell) => sum + measure(cell), 0) / placed.length;
  const trend = (axis, dimension) => {
    const [meanLine, meanCentre] = [mean((cell) => line(cell, axis)), mean((cell) => centre(cell, dimension))];
    const spread = mean((cell) => (line(cell, axis) - meanLine) ** 2);
    return mean((cell) => (line(cell, axis) - meanLine) * (centre(cell, dimension) - meanCentre)) / spread || 0;
  };
  const fit = (rowDimension) => Math.abs(trend(ROWS, rowDimension)) + Math.abs(trend(COLUMNS, 1 - rowDimension));
  const dimension = fit(0) > fit(1) ? 0 : 1;
  const direction = (axis, along) => ({ dimension: along, sign: trend(axis, along) < 0 ? -1 : 1 });
  return { rows: direction(ROWS, dimension), columns: direction(COLUMNS, 1 - dimension) };
});

/** A box's start and end along a direction, the start being the smaller. */
export function extent(box, { dimension, sign }) {
  return sign > 0 ? [box[dimension], box[dimension + 2]] : [-box[dimension + 2], -box[dimension]];
}

export function withExtent(box, { dimension, sign }, start, end) {
  const [low, high] = sign > 0 ? [start, end] : [-end, -start];
  return box.with(dimension, low).with(dimension + 2, high);
}
