// Saving the label, downloading a spreadsheet, and keeping unsaved changes from being lost.

import { command } from "./commands.js";
import { byId, element } from "./dom.js";
import { commit, noteChanges } from "./history.js";
import { describeInputs } from "./input_list.js";
import { complain, say } from "./messages.js";
import { loadInput } from "./navigation.js";
import { post } from "./server.js";
import { state, watch } from "./state.js";

const WRONG_TOKEN = 403;
const CHANGED_MEANWHILE = 409;

let lastSave = Promise.resolve();

/** One at a time, as each needs the revision that the one before gives. */
function saveInTurn() {
  const { input } = state;
  const { opened } = input;
  lastSave = lastSave.then(() => save(input, opened));
}

async function save(input, opened) {
  const { tables, revision, label } = opened;
  try {
    const saved = await post("save", { name: input.name, tables, revision });
    Object.assign(opened, { revision: saved.revision, savedTables: tables });
    if (input.opened === opened) noteChanges(input, { status: "saved" });
    else describeInputs([[input, { status: "saved" }]]);
    if (saved.warnings.length)
      complain(`Saved ${label}, but fine-tuning cannot use all of it.\n${saved.warnings.join("\n")}`);
    else say(`Saved ${label}${opened.copiesScan ? ", with a copy of its scan beside it for fine-tuning" : ""}.`);
  } catch (error) {
    const remedies = {
      [CHANGED_MEANWHILE]: { label: "Show the file on disk", run: () => showStored(input) },
      [WRONG_TOKEN]: { label: "Enter the new address", run: askForAddress },
    };
    complain(`Not saved. ${error.message}`, remedies[error.status]);
  }
}

/** A server that was started again has a new token, and loading its address would lose the unsaved changes. */
function askForAddress() {
  const token = /token=([\w-]+)/.exec(prompt("The address that tablegraph review printed:") ?? "")?.[1];
  if (!token) return;
  history.replaceState(null, "", `?token=${token}${location.hash}`);
  saveInTurn();
}

/** As a step that can be undone, so that the person can compare the two and save either. */
async function showStored(input) {
  const { tables, revision, hasFailed, notice } = await loadInput(input);
  if (hasFailed) return complain(notice);
  if (input !== state.input) return complain(`Open ${input.name} and save it again.`);
  Object.assign(input.opened, { revision, savedTables: tables });
  commit({ tables, tableIndex: tables.length ? 0 : -1, page: tables[0]?.page ?? 1, selection: null });
  say("This is the file on disk. Undo brings back your version, and saving then replaces the file.");
}

async function download() {
  const { name } = state.input;
  const href = URL.createObjectURL(await post("spreadsheet", { name, tables: state.tables }));
  element("a", {
    href,
    download: name
      .split("/")
      .at(-1)
      .replace(/\.[^.]*$/, ".xlsx"),
  }).click();
  URL.revokeObjectURL(href);
}

// An input that nobody has read is not saved as one without tables.
command("save", saveInTurn, () => state.input?.isUnsaved || Boolean(state.input?.opened.revision));
command("download", download, () => state.tables.some(({ cells }) => cells.length));

watch(["input", "inputs"], () => {
  const { isUnsaved, status } = state.input ?? {};
  const others = state.inputs.filter((input) => input.isUnsaved && input !== state.input).length;
  const own = isUnsaved ? "Unsaved changes" : status === "saved" ? "Saved" : "";
  byId("status").textContent = [own, others && `${others} more unsaved`].filter(Boolean).join(" · ");
  byId("status").className = isUnsaved || others ? "unsaved" : "";
});

addEventListener("beforeunload", (event) => {
  if (state.inputs.some(({ isUnsaved }) => isUnsaved) || document.querySelector("#grid textarea"))
    event.preventDefault();
});
