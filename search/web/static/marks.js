// What every game's board draws in the same way.

import { percent, svg } from "./dom.js";

const MOST_PILLS = 5;

export const PILL = { x: -27, y: -14, width: 54, height: 28, rx: 14 };

/**
 * The candidates that have room for a figure, each with its x and y.
 * @template {Board.Game} G
 * @param {Board.Advised<G>[]} candidates @param {(candidate: Board.Advised<G>) => Board.Point | null} place
 */
export function placePills(candidates, place, { scale = 1 } = {}) {
  /** @type {Array<Board.Advised<G> & {x: number, y: number}>} */
  const placed = [];
  for (const candidate of candidates) {
    const [x, y] = place(candidate) ?? [];
    const isCovered = placed.some(
      (other) => Math.abs(other.x - x) < PILL.width * scale && Math.abs(other.y - y) < PILL.height * scale,
    );
    if (x !== undefined && placed.length < MOST_PILLS && !isCovered) placed.push({ ...candidate, x, y });
  }
  return placed;
}

/**
 * Win chances on the board. `place` gives a candidate's [x, y], or null if it has no place.
 * @template {Board.Game} G
 * @param {Board.Advised<G>[]} candidates @param {(candidate: Board.Advised<G>) => Board.Point | null} place
 */
export function pills(candidates, place, { scale = 1 } = {}) {
  /** @param {number} win */
  const beatsBest = (win) => Math.round(100 * win) > Math.round(100 * candidates[0].win);
  return placePills(candidates, place, { scale }).map(({ x, y, rank, win }) =>
    svg(
      "g",
      { class: rank ? "pill" : "pill best", transform: `translate(${x} ${y}) scale(${scale})` },
      svg("rect", PILL),
      svg("text", { y: 6.5, class: beatsBest(win) && "doubted" }, percent(win), beatsBest(win) && "?"),
    ),
  );
}
