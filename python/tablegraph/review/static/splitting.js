// Splitting cells. The words' places on the page say which part gets which text.

import { cellsIn, endOf } from "./cells.js";
import { markSure, openLine, reshaped } from "./edits.js";
import { directionOf, extent, hull, withExtent } from "./geometry.js";

/** Cells that span several rows or columns go back into them. Otherwise their row or column becomes two. */
export function split(table, axis, range) {
  const direction = directionOf(table, axis);
  return reshaped(table, (cells) => {
    const chosen = cellsIn(cells, range);
    chosen.forEach(markSure);
    const spanning = chosen.filter((cell) => cell[axis.span] > 1);
    if (!spanning.length) return splitLine(cells, chosen, axis, range[axis.start], direction);
    return cells.flatMap((cell) =>
      spanning.includes(cell) ? divide(cell, axis, bordersIn(cell, cells, axis, direction), direction) : cell,
    );
  });
}

const middle = ([start, end]) => (start + end) / 2;
const widest = (gaps) => gaps.toSorted(([a, b], [c, d]) => d - c - (b - a))[0];
const placeOf = (cell) => cell.box ?? hull(cell.words.map(({ box }) => box));

/** Where the rows or columns that a cell spans meet: as its neighbours show, or else evenly spaced. */
function bordersIn(cell, cells, axis, direction) {
  const placed = cells.filter((other) => other.page === cell.page && placeOf(other));
  const [start, end] = extent(placeOf(cell) ?? [0, 0, 0, 0], direction);
  return Array.from({ length: cell[axis.span] - 1 }, (_, index) => {
    const line = cell[axis.start] + index + 1;
    const edges = (side, isAtLine) => placed.filter(isAtLine).map((other) => extent(placeOf(other), direction)[side]);
    const before = Math.max(...edges(1, (other) => endOf(other, axis) === line));
    const after = Math.min(...edges(0, (other) => other[axis.start] === line));
    const known = [before, after].filter(Number.isFinite);
    return known.length ? middle([known[0], known.at(-1)]) : start + ((end - start) * (index + 1)) / cell[axis.span];
  });
}

/** The stretches between the cells' words that no word covers. */
function gapsIn(cells, direction) {
  const extents = cells
    .flatMap(({ words }) => words.map(({ box }) => extent(box, direction)))
    .sort(([a], [b]) => a - b);
  const gaps = [];
  let reach = extents[0]?.[1];
  for (const [start, end] of extents) {
    if (start > reach) gaps.push([reach, start]);
    reach = Math.max(reach, end);
  }
  return gaps;
}

/** In the widest gap of the chosen cells, and if it can be, where the rest of the line has a gap too. */
function findCut(chosen, line, direction) {
  const own = widest(gapsIn(chosen, direction));
  const [from, to] = own ?? [-Infinity, Infinity];
  const shared = gapsIn(line, direction).filter(([start, end]) => start >= from && end <= to);
  const gap = widest(shared) ?? own;
  if (gap) return middle(gap);
  // Nothing to part, so the new line is an empty one after the words.
  const [ink, whole] = [line.flatMap(({ words }) => words), line].map((parts) => hull(parts.map(({ box }) => box)));
  if (!ink) return whole ? middle(extent(whole, direction)) : 0;
  return middle([extent(ink, direction)[1], extent(hull([ink, whole]), direction)[1]]);
}

function splitLine(cells, chosen, axis, line, direction) {
  const isInLine = (cell) => cell[axis.start] === line && cell[axis.span] === 1;
  const cut = findCut(chosen.filter(isInLine), cells.filter(isInLine), direction);
  const crossesCut = ({ box }) => extent(box, direction)[0] < cut && cut < extent(box, direction)[1];
  const ending = cells.filter((cell) => endOf(cell, axis) === line + 1);
  const divided = new Set(ending.filter((cell) => isInLine(cell) && !cell.words.some(crossesCut)));
  openLine(cells, axis, line + 1);
  for (const cell of ending) cell[axis.span]++;
  return cells.flatMap((cell) => (divided.has(cell) ? divide(cell, axis, [cut], direction) : cell));
}

/** A cell for each row or column that `cell` spans. `cuts` are the borders between them. */
function divide(cell, axis, cuts, direction) {
  const partOf = (word) => cuts.filter((cut) => cut < middle(extent(word.box, direction))).length;
  const texts = dividedText(cell, partOf, cuts.length + 1);
  const [start, end] = cell.box ? extent(cell.box, direction) : [];
  const edges = [start, ...cuts.map((cut) => Math.min(Math.max(cut, start), end)), end];
  return texts.map((text, part) => ({
    ...cell,
    [axis.start]: cell[axis.start] + part,
    [axis.span]: 1,
    text,
    words: cell.words.filter((word) => partOf(word) === part),
    box: cell.box && withExtent(cell.box, direction, edges[part], edges[part + 1]),
    confidence: text || cell.confidence === undefined ? cell.confidence : 1, // a new empty part is in no doubt
    others: part === 0 ? cell.others : undefined,
  }));
}

/** Nothing that was typed is lost: text that the words no longer explain stays whole, with the first of them. */
function dividedText({ text, words }, partOf, partCount) {
  const tokensOf = (string) => string.split(/\s+/).filter(Boolean);
  const letters = (string) => [...tokensOf(string).join("")].sort().join("");
  const printed = words.filter((word) => text.includes(word.text) || !/^[.·…\s]*$/.test(word.text)); // no dot leaders
  const texts = Array.from({ length: partCount }, () => []);
  const parts = new Set(printed.map(partOf));
  const pieces = printed.flatMap((word) => tokensOf(word.text).map((token) => ({ token, part: partOf(word) })));
  if (parts.size > 1 && letters(text) === letters(pieces.map(({ token }) => token).join(""))) {
    for (const { token, part } of pieces) texts[part].push(token);
  } else if (parts.size > 1 && tokensOf(text).length === pieces.length) {
    tokensOf(text).forEach((token, index) => texts[pieces[index].part].push(token));
  } else {
    texts[parts.size ? Math.min(...parts) : 0].push(text);
  }
  return texts.map((tokens) => tokens.join(" "));
}
