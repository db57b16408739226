// Starts the read-only page, on the tables and pictures that follow it in its own file.

import { byId, counted } from "./dom.js";
import { say } from "./messages.js";
import { startViewer } from "./viewer.js";

const reportSource = {
  open(input) {
    const sections = document.querySelectorAll(`section[data-input="${input.number}"]`);
    const tables = [...sections].map((section) => JSON.parse(section.textContent));
    return { tables, pages: [...new Set(tables.map(({ page }) => page))], notice: input.note };
  },
  picture: (input, page, table) => (table?.page === page ? table.picture : null),
  whyNoCells: () => "There is no table to show.",
};

for (const control of document.querySelectorAll(".editing")) control.remove();
const reportInputs = JSON.parse(byId("listed-inputs").textContent);
const totalOf = (key) => reportInputs.reduce((sum, input) => sum + input[key], 0);
const withoutResult = reportInputs.filter(({ note }) => note).length;
say(
  `${counted(totalOf("tableCount"), "table")} and ${counted(totalOf("unsure"), "unsure cell")} in ${counted(reportInputs.length, "input")}. ` +
    (withoutResult ? `${counted(withoutResult, "input")} failed or held no table. ` : "") +
    "To correct them, use tablegraph review.",
);
startViewer(reportSource, reportInputs);
