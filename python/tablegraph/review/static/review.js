// Starts the page on which results are corrected.

import { describeInputs } from "./input_list.js";
import { complain, say } from "./messages.js";
import { post, serverSource } from "./server.js";
import { startViewer } from "./viewer.js";
import "./box_dragging.js";
import "./saving.js";
import "./toolbar.js";
import "./typing.js";

const SUMMARIES_AT_ONCE = 100; // the page is in use while the rest arrive

async function summariesOf(inputs) {
  const summaries = await post("summaries", { names: inputs.map(({ name }) => name) });
  return inputs.map((input, index) => [input, summaries[index]]);
}

async function startReview() {
  const { folder, names } = await post("inputs");
  const inputs = names.sort(new Intl.Collator(undefined, { numeric: true }).compare).map((name) => ({ name }));
  document.title = `${folder} – tablegraph review`;
  say("Click a cell and type to correct it. Drag the dots on the scan to change the table's box. F1 lists the keys.");
  await startViewer(serverSource, inputs);
  for (let start = 0; start < inputs.length; start += SUMMARIES_AT_ONCE) {
    const pairs = await summariesOf(inputs.slice(start, start + SUMMARIES_AT_ONCE));
    // What was edited or saved while these were on their way is newer.
    describeInputs(pairs.filter(([input]) => !input.isUnsaved && input.status !== "saved"));
  }
}

startReview().catch((error) => complain(error.message));
