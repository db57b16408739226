// Corrections to a table's cells. Each returns a new table, in which the words have followed their cells.

import {
  COLUMNS,
  ROWS,
  across,
  byPosition,
  cellsIn,
  endOf,
  lineCount,
  meets,
  missingCells,
  rangeAround,
  wholeRange,
} from "./cells.js";
import { hull } from "./geometry.js";

/** `change` gets copies of the cells, each with its `words`, and returns the cells that there are to be. */
export function reshaped(table, change) {
  const words = table.words.map((word) => ({ ...word, cell: null }));
  const copies = table.cells.map((cell) => ({ ...cell, words: [] }));
  table.words.forEach((word, index) => copies[word.cell]?.words.push(words[index]));
  const changed = change(copies) ?? copies;
  const cells = [...changed, ...missingCells(changed)].sort(byPosition).map(({ words: own = [], ...cell }, index) => {
    for (const word of own) word.cell = index;
    return cell;
  });
  return { ...table, cells, words };
}

/** A person has looked at it. Labels have no confidences, and get none. */
export function markSure(cell) {
  if (cell.confidence !== undefined) cell.confidence = 1;
}

export const accepted = (table, range) => reshaped(table, (cells) => cellsIn(cells, range).forEach(markSure));

/** The words stay put. When saving, the server moves those whose text was moved. */
export function retyped(table, range, text) {
  return reshaped(table, (cells) => cellsIn(cells, range).forEach((cell) => markSure(Object.assign(cell, { text }))));
}

export function withHeaderToggled(table, range) {
  return reshaped(table, (cells) => {
    const chosen = new Set(cells.filter((cell) => meets(cell, range, ROWS)));
    const header = ![...chosen].every((cell) => cell.header);
    for (const cell of cells) cell.header = chosen.has(cell) ? header : Boolean(cell.header);
  });
}

/** Makes room for a row or column before `line`. A cell that spans that place grows. */
export function openLine(cells, axis, line) {
  for (const cell of cells) {
    if (cell[axis.start] >= line) cell[axis.start]++;
    else if (endOf(cell, axis) > line) cell[axis.span]++;
  }
}

export function withLineAdded(table, axis, line) {
  return reshaped(table, (cells) => {
    if (line < lineCount(cells, axis)) return openLine(cells, axis, line);
    // Nothing moves for a line at the end, so its cells are made here.
    const last = cells.filter((cell) => endOf(cell, axis) === line);
    const header = ({ header }) => header !== undefined && { header: header && axis === COLUMNS };
    const empty = (cell) => ({
      row: cell.row,
      col: cell.col,
      [axis.start]: line,
      rowspan: 1,
      colspan: 1,
      text: "",
      ...header(cell),
    });
    return [...cells, ...last.map(empty)];
  });
}

/** The cells without the rows or columns from `first` up to `end`. */
function closeLines(cells, axis, first, end) {
  const moved = (line) => line - Math.max(Math.min(line, end) - first, 0);
  for (const cell of cells) {
    const [start, stop] = [moved(cell[axis.start]), moved(endOf(cell, axis))];
    Object.assign(cell, { [axis.start]: start, [axis.span]: stop - start });
  }
  return cells.filter((cell) => cell[axis.span] > 0);
}

/** Their words stay, in no cell. Without an outer line, the table's box shrinks. */
export function withLinesRemoved(table, axis, range) {
  const rest = reshaped(table, (cells) => closeLines(cells, axis, range[axis.start], endOf(range, axis)));
  const [before, after] = [table, rest].map(({ cells }) =>
    hull(cells.filter((cell) => !cell.page).map(({ box }) => box)),
  );
  if (table.box && after) rest.box = table.box.map((edge, side) => (before[side] === after[side] ? edge : after[side]));
  return rest;
}

function mergeRange(cells, range) {
  const parts = cellsIn(cells, range).sort(byPosition);
  const confidences = parts.map(({ confidence }) => confidence).filter((confidence) => confidence !== undefined);
  const first = parts.find(({ text }) => text) ?? parts[0];
  const whole = {
    ...first,
    ...rangeAround(parts),
    text: parts
      .map(({ text }) => text)
      .filter(Boolean)
      .join(" "),
    words: parts.flatMap(({ words }) => words),
    box: hull(parts.filter(({ page }) => page === first.page).map(({ box }) => box)),
    confidence: confidences.length ? Math.min(...confidences) : undefined,
  };
  const gone = new Set(parts);
  return [...cells.filter((cell) => !gone.has(cell)), whole];
}

/** A row or column of `range` in which no cell starts any more is no longer needed. */
function withoutIdleLines(cells, range) {
  for (const axis of [ROWS, COLUMNS]) {
    const starts = new Set(cells.map((cell) => cell[axis.start]));
    for (let line = endOf(range, axis) - 1; line > range[axis.start]; line--) {
      if (!starts.has(line)) closeLines(cells, axis, line, line + 1);
    }
  }
  return cells;
}

export function merged(table, range) {
  return reshaped(table, (cells) => {
    const rest = mergeRange(cells, range);
    markSure(rest.at(-1));
    return withoutIdleLines(rest, range);
  });
}

/** Makes one row of several, or one column, by merging the cells that face each other. */
export function withLinesJoined(table, axis, range) {
  const other = across(axis);
  return reshaped(table, (cells) => {
    for (let line = 0; line < lineCount(table.cells, other); line++) {
      cells = mergeRange(cells, wholeRange(cells, { ...range, [other.start]: line, [other.span]: 1 }));
    }
    return withoutIdleLines(cells, range);
  });
}
