// Ties each button to its action and to the keys that page.html gives it.

import { byId, element } from "./dom.js";
import { state, watch } from "./state.js";
import { complain } from "./messages.js";

const commands = new Map();

/** `run` may be async. If it fails, the person is told why. */
export function command(id, run, isEnabled = () => true) {
  const button = byId(id);
  const name = button.ariaLabel ?? button.textContent;
  const keys = button.ariaKeyShortcuts?.split(" ") ?? [];
  const shownKeys = keys.join(" or ").replaceAll("Control", "Ctrl").replace("ArrowUp", "↑").replace("ArrowDown", "↓");
  button.title = keys.length ? `${name} (${shownKeys})` : name;
  if (keys.length) byId("key-list").append(element("tr", {}, element("td", {}, shownKeys), element("td", {}, name)));
  commands.set(button, { keys, isEnabled });
  button.addEventListener("click", async (event) => {
    if (event.detail) focusTable(); // after a click, typing goes on in the table
    try {
      await run();
    } catch (error) {
      complain(error.message);
    }
  });
}

export const focusTable = () => byId("grid").focus({ preventScroll: true });

/** Lets the arrow keys in a list press a pair of buttons. */
export function stepWithArrows(list, previousId, nextId) {
  list.addEventListener("keydown", (event) => {
    const id = { ArrowUp: previousId, ArrowDown: nextId }[chordOf(event)];
    if (!id) return;
    event.preventDefault();
    byId(id).click();
  });
}

/** As aria-keyshortcuts spells it. Command counts as Control. */
export function chordOf(event) {
  // With Option, or in another alphabet, a letter's key gives some other character.
  const key = /^[ -~]$/.test(event.key) ? event.key.toUpperCase() : (/^Key(.)$/.exec(event.code)?.[1] ?? event.key);
  const modifiers = [(event.ctrlKey || event.metaKey) && "Control", event.altKey && "Alt", event.shiftKey && "Shift"];
  return [...modifiers.filter(Boolean), key].join("+");
}

document.addEventListener("keydown", (event) => {
  const chord = chordOf(event);
  const [button] = [...commands].find(([, { keys }]) => keys.includes(chord)) ?? [];
  const isTyping = event.target.matches("textarea, input");
  if (!button || byId("keys").open || (isTyping && !("whileTyping" in button.dataset))) return;
  event.preventDefault();
  if (isTyping) focusTable(); // which keeps what was typed
  button.click();
});

watch(["source", "inputs", "input", "tables", "table", "page", "selection", "isBusy"], () => {
  for (const [button, { isEnabled }] of commands) button.disabled = state.isBusy || !isEnabled();
});
