// The order in which moves are listed, and a reason wherever it is not that of their figures.

import { percent } from "./dom.js";

const FEWEST_VISITS = 4;
const SMALLEST_SHARE = 0.01; // of the first move's visits

/**
 * The search's own choice comes first, since its figure is the surest. The well-searched moves
 * follow by figure, and then the rough ones.
 * @type {(candidates: Board.Candidate[]) => Board.Ranked[]}
 */
export function ranked(candidates) {
  if (!candidates.length || candidates[0].is_chance) return candidates;
  const enough = Math.max(FEWEST_VISITS, SMALLEST_SHARE * candidates[0].visits);
  const [first, ...others] = candidates.map((candidate) => ({
    ...candidate,
    win: candidate.chances[candidate.seat],
    rough: candidate.visits < enough,
  }));
  others.sort((a, b) => Number(a.rough) - Number(b.rough) || Number(!a.visits) - Number(!b.visits) || b.win - a.win);
  let lowest = Infinity;
  return [first, ...others].map((candidate) => {
    const shown = Number(percent(candidate.win, 1).slice(0, -1));
    const doubted = candidate.visits > 0 && shown > lowest;
    lowest = Math.min(lowest, shown);
    return { ...candidate, doubted };
  });
}
