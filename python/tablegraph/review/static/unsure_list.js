// The open input's unsure cells, the least sure first, and the way through them and on to the next input.

import { byPosition, isUnsure } from "./cells.js";
import { command, focusTable, stepWithArrows } from "./commands.js";
import { byId, element, reveal } from "./dom.js";
import { inputsBeside } from "./input_list.js";
import { say } from "./messages.js";
import { openInput } from "./navigation.js";
import { choose, chosenCell } from "./selection.js";
import { state, watch } from "./state.js";

const MOST_LISTED = 200; // at a time; the list moves on with the chosen cell

let doubts = []; // each { cell, tableIndex }
let lastDoubt = null; // the place in the list, which outlasts the correction that takes a cell off it

const byDoubt = (one, other) =>
  one.cell.confidence - other.cell.confidence || one.tableIndex - other.tableIndex || byPosition(one.cell, other.cell);

const chooseDoubt = (doubt) => doubt && choose(doubt.cell, undefined, doubt.tableIndex);

export async function stepToUnsure(sign) {
  const inOrder = () => (sign > 0 ? doubts : doubts.toReversed());
  const next = inOrder().find((doubt) => !lastDoubt || sign * byDoubt(doubt, lastDoubt) > 0);
  if (next) return chooseDoubt(next);
  const input = inputsBeside(sign).find(({ unsure }) => unsure > 0);
  if (input) await openInput(input);
  else
    say(
      doubts.length
        ? "That was the last unsure cell, so the list starts again."
        : "There are no more unsure cells this way.",
    );
  chooseDoubt(inOrder()[0]);
}

function doubtItem(doubt) {
  const { confidence, text, row, col } = doubt.cell;
  const place = `Table ${doubt.tableIndex + 1}, row ${row + 1}, column ${col + 1}`;
  const shown = element("span", {}, text || element("small", {}, "empty"));
  const item = element("li", { role: "option", title: place }, element("b", {}, confidence.toFixed(2)), shown);
  item.append(element("small", {}, `p. ${doubt.cell.page ?? state.tables[doubt.tableIndex].page}`));
  item.ariaSelected = doubt.cell === chosenCell();
  item.addEventListener("click", () => {
    chooseDoubt(doubt);
    focusTable();
  });
  return item;
}

watch(["input", "tables"], (before) => {
  if (before.input !== state.input) lastDoubt = null;
  doubts = state.tables.flatMap(({ cells }, tableIndex) =>
    cells.filter(isUnsure).map((cell) => ({ cell, tableIndex })),
  );
  doubts.sort(byDoubt);
});

watch(["input", "tables", "selection"], () => {
  const index = doubts.findIndex(({ cell }) => cell === chosenCell());
  lastDoubt = doubts[index] ?? lastDoubt;
  const passed = lastDoubt ? doubts.filter((doubt) => byDoubt(doubt, lastDoubt) < 0).length : 0;
  const start = Math.max(passed - MOST_LISTED / 2, 0);
  const list = byId("unsure");
  list.replaceChildren(...doubts.slice(start, start + MOST_LISTED).map(doubtItem));
  byId("unsure-count").textContent =
    index < 0 ? `${doubts.length || "none"} in this input` : `${index + 1} of ${doubts.length}`;
  if (index >= 0) reveal(list, list.children[index - start]);
});

command("previous-unsure", () => stepToUnsure(-1));
command("next-unsure", () => stepToUnsure(1));
stepWithArrows(byId("unsure"), "previous-unsure", "next-unsure");
