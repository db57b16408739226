// The review page's calls to its server.

import { counted } from "./dom.js";
import { state } from "./state.js";

const PICTURES_KEPT = 6;

const pictures = new Map();

/** A refusal is thrown as an Error with the server's message and a `status`. */
export async function post(action, body = {}) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`api/${action}${location.search}`, request).catch(() => {
    const remedy = `Keep this page open, and start tablegraph review again with --port ${location.port}.`;
    throw new Error(`The server does not answer. ${remedy}`);
  });
  if (!response.ok) throw Object.assign(new Error(await response.text()), { status: response.status });
  return response.headers.get("Content-Type") === "application/json" ? response.json() : response.blob();
}

function noticeFor({ pageCount, scanProblem }) {
  if (scanProblem || pageCount) return scanProblem;
  return (
    "This result's scan is not in the folder. You can correct and save it, but to see its page and to fine-tune on it, " +
    "start again with the folder that you extracted: tablegraph review FOLDER --inputs SCANS"
  );
}

export const serverSource = {
  async open({ name }) {
    const opened = await post("open", { name });
    const pages = Array.from({ length: opened.pageCount }, (_, index) => index + 1);
    pictures.clear();
    return { ...opened, pages, notice: noticeFor(opened) };
  },

  async picture({ name, opened }, page) {
    if (!opened.pages.length) return null;
    const key = `${page} ${name}`;
    if (!pictures.has(key)) pictures.set(key, await post("picture", { name, page }));
    const picture = pictures.get(key);
    if (pictures.size > PICTURES_KEPT) pictures.delete(pictures.keys().next().value);
    return picture;
  },

  whyNoCells() {
    const { revision, pages } = state.input.opened;
    if (state.table) return "This table has a box and no cells. “Read again” fills them in.";
    if (!revision && !state.tables.length)
      return `This input has no result yet. It has ${counted(pages.length, "page")}.`;
    return "There is no table on this page. If one was missed, choose “Draw a table” and drag a box around it.";
  },
};
