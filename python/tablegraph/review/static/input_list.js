// The list of inputs, with what is known of each.

import { command, focusTable, stepWithArrows } from "./commands.js";
import { byId, counted, element, reveal } from "./dom.js";
import { openInput } from "./navigation.js";
import { state, update, watch } from "./state.js";

const INPUT_KINDS = {
  all: () => true,
  unsure: (input) => input.unsure > 0,
  empty: (input) => !input.tableCount,
  unchecked: (input) => input.status !== "saved" || input.isUnsaved,
};

const inputItems = new Map();

function isListed(input) {
  const name = byId("input-filter").value.trim().toLowerCase();
  return input.name.toLowerCase().includes(name) && INPUT_KINDS[byId("input-kind").value](input);
}

/** The listed inputs after the open one, or before it for a `sign` of -1, the nearest first. */
export function inputsBeside(sign) {
  const index = state.inputs.indexOf(state.input);
  return (sign > 0 ? state.inputs.slice(index + 1) : state.inputs.slice(0, Math.max(index, 0)).reverse()).filter(
    isListed,
  );
}

/** Takes in new facts about inputs, as pairs of an input and its facts. */
export function describeInputs(pairs) {
  for (const [input, facts] of pairs) fillInputItem(Object.assign(input, facts));
  update({ inputs: [...state.inputs] });
}

function inputMark({ isUnsaved, note, status, tableCount }) {
  if (isUnsaved) return ["unsaved", "unsaved"];
  if (note) return ["failed", tableCount ? "problem" : "no result"];
  if (status === "saved") return ["saved", "✓ saved"];
  return ["", status === "unread" ? "not read" : tableCount === 0 ? "no table" : ""];
}

function fillInputItem(input) {
  const [kind, mark] = inputMark(input);
  const unsure = input.unsure
    ? [element("b", { title: counted(input.unsure, "unsure cell") }, String(input.unsure))]
    : [];
  inputItems
    .get(input)
    .replaceChildren(
      element("span", {}, element("bdi", {}, input.name)),
      element("small", { class: kind }, mark),
      ...unsure,
    );
}

export function listInputs(inputs) {
  for (const [index, input] of inputs.entries()) {
    const item = element("li", { role: "option", id: `input-${index}`, title: input.name });
    item.addEventListener("click", () => openInput(input).then(focusTable));
    inputItems.set(input, byId("inputs").appendChild(item));
    fillInputItem(input);
  }
  update({ inputs });
}

watch(["inputs"], () => {
  for (const [input, item] of inputItems) item.toggleAttribute("hidden", !isListed(input));
  const [listed, all] = [state.inputs.filter(isListed), state.inputs].map(({ length }) => length.toLocaleString("en"));
  byId("input-count").textContent = listed === all ? all : `${listed} of ${all}`;
});

watch(["input"], (before) => {
  const item = inputItems.get(state.input);
  inputItems.get(before.input)?.removeAttribute("aria-selected");
  item.ariaSelected = "true";
  byId("inputs").setAttribute("aria-activedescendant", item.id);
  reveal(byId("inputs"), item);
});

for (const id of ["input-filter", "input-kind"]) byId(id).addEventListener("input", () => describeInputs([]));
for (const [id, sign] of [
  ["previous-input", -1],
  ["next-input", 1],
]) {
  command(
    id,
    () => openInput(inputsBeside(sign)[0]),
    () => inputsBeside(sign).length > 0,
  );
}
stepWithArrows(byId("inputs"), "previous-input", "next-input");
