// All that the review page and the report share.

import { command } from "./commands.js";
import { byId } from "./dom.js";
import { listInputs } from "./input_list.js";
import { openInput } from "./navigation.js";
import { update } from "./state.js";
import "./grid.js";
import "./marks.js";
import "./unsure_list.js";

/** `source` has open(input), picture(input, page, table) and whyNoCells(). */
export async function startViewer(source, inputs) {
  update({ source });
  listInputs(inputs);
  const named = inputs.find(({ name }) => `#${encodeURIComponent(name.toWellFormed())}` === location.hash);
  const first = named ?? inputs.find(({ tableCount }) => tableCount) ?? inputs[0];
  if (first) await openInput(first);
}

command("show-keys", () => byId("keys").showModal());
command("stack", () => byId("panels").classList.toggle("stacked"));
command("show-lists", () => byId("lists").classList.toggle("open"));
byId("lists").addEventListener("click", ({ target }) => target.closest("li") && byId("lists").classList.remove("open"));
