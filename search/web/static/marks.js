// What every game's board draws in the same way.

import { percent, svg } from "./dom.js";

const MOST_PILLS = 5;

/** Win chances on the board. `place` gives a candidate's [x, y], or nothing if it has no place. */
export function pills(candidates, place, { scale = 1, most = MOST_PILLS } = {}) {
  const placed = [];
  for (const candidate of candidates) {
    const [x, y] = place(candidate) ?? [];
    const covers = (other) => Math.abs(other.x - x) < 54 * scale && Math.abs(other.y - y) < 28 * scale;
    if (x !== undefined && placed.length < most && !placed.some(covers)) placed.push({ ...candidate, x, y });
  }
  return placed.map(({ x, y, rank, win }) =>
    svg("g", { class: rank ? "pill" : "pill best", transform: `translate(${x} ${y}) scale(${scale})` },
      svg("rect", { x: -27, y: -14, width: 54, height: 28, rx: 14 }),
      svg("text", { y: 6.5 }, percent(win))));
}
