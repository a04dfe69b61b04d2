// What every game's board draws in the same way.

import { percent, svg } from "./dom.js";

const MOST_PILLS = 5;

export const PILL = { x: -27, y: -14, width: 54, height: 28, rx: 14 };

/** The candidates that have room for a figure, each with its x and y. */
export function placePills(candidates, place, { scale = 1, most = MOST_PILLS } = {}) {
  const placed = [];
  for (const candidate of candidates) {
    const [x, y] = place(candidate) ?? [];
    const covers = (other) => Math.abs(other.x - x) < PILL.width * scale && Math.abs(other.y - y) < PILL.height * scale;
    if (x !== undefined && placed.length < most && !placed.some(covers)) placed.push({ ...candidate, x, y });
  }
  return placed;
}

/** Win chances on the board. `place` gives a candidate's [x, y], or nothing if it has no place. */
export function pills(candidates, place, { scale = 1, most } = {}) {
  const beatsBest = (win) => Math.round(100 * win) > Math.round(100 * candidates[0].win);
  return placePills(candidates, place, { scale, most }).map(({ x, y, rank, win }) =>
    svg("g", { class: rank ? "pill" : "pill best", transform: `translate(${x} ${y}) scale(${scale})` },
      svg("rect", PILL), svg("text", { y: 6.5, class: beatsBest(win) && "doubted" }, percent(win), beatsBest(win) && "?")));
}
