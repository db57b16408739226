// The line at the foot of the page.

import { byId, element } from "./dom.js";

/** `action` is { label, run }, for a button after the text. */
export function say(text, action = null) {
  const footer = byId("message");
  footer.className = "";
  footer.replaceChildren(text);
  if (action) footer.appendChild(element("button", {}, action.label)).addEventListener("click", action.run);
}

export function complain(text, action = null) {
  say(text[0].toUpperCase() + text.slice(1), action);
  byId("message").className = "problem";
}
