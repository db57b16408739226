// Making and finding elements. Text goes in as text nodes only, never as markup.

const REVEAL_MARGIN = 36; // pixels, which clears the table's row and column numbers

export const byId = (id) => document.getElementById(id);

export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** An SVG path's `d` for boxes. One path draws thousands of cells far quicker than an element each. */
export const pathOf = (boxes) => boxes.map(([x0, y0, x1, y1]) => `M${x0} ${y0}H${x1}V${y1}H${x0}Z`).join("");

export function svgPath(className, d) {
  const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
  path.setAttribute("class", className);
  path.setAttribute("d", d);
  return path;
}

/** Scrolls `pane` as little as shows `target`, or its top left corner if it is too large. */
export function reveal(pane, target, margin = REVEAL_MARGIN) {
  const frame = pane.getBoundingClientRect();
  const box = target.getBoundingClientRect();
  const shift = (start, size, room) => Math.min(start - margin, Math.max(start + size + margin - room, 0));
  pane.scrollBy(
    shift(box.left - frame.left, box.width, pane.clientWidth),
    shift(box.top - frame.top, box.height, pane.clientHeight),
  );
}

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
