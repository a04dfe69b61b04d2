"""Experiments that show whether the review, and the levels, are what they claim to be."""

import math
import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from catan.agent import Player
from catan.agent.levels import LEVELS
from catan.analysis.dealer import Dealer
from catan.analysis.records.record import Record
from catan.analysis.review.coach import Coach
from catan.analysis.review.ledger import quick_chances
from catan.analysis.review.skill import SURENESS, Rate, band_limits, nearest_level
from catan.engine import Board, Kind, Move, Phase, Rules, State
from catan.engine.board import pips
from catan.engine.geometry import CORNER_HEXES

Json = dict[str, Any]

MOVE_CAP = 5000
SELF_PLAY = "nexus:24"
WEAKENED = "casual"
DRAWS, MOST_DECISIONS = 1000, 3000  # in finding how many decisions name a level


def play_out(players: Sequence[Player], seed: int, rules: Rules | None = None) -> Record:
    state = State(Board.generate(seed), rules)
    start, dealer = state.position(), Dealer(seed)
    moves: list[Move] = []
    while state.winner is None and len(moves) < MOVE_CAP:
        moves.append(dealer.next_event(state) or players[state.to_move or 0].choose(state))
        state.apply(moves[-1])
    return Record(start, events=tuple(moves))


def mean_of(values: Sequence[float]) -> Json:
    """The mean, and the half-width of its 95% interval."""
    margin = 1.96 * stdev(values) / math.sqrt(len(values)) if len(values) > 1 else None
    return {"mean": fmean(values), "margin": margin}


class Trials:
    def __init__(self, checkpoint: Path | None, simulations: int, seed: int) -> None:
        self._checkpoint, self._seed = checkpoint, seed
        self._coach = Coach(checkpoint, simulations, seed)

    def calibration(self, games: int) -> Json:
        """The win chance at the start of each turn, by decile, against who won."""
        deciles: list[list[list[tuple[float, bool]]]] = [[] for _ in range(10)]  # by game
        judge = self._coach.judge()
        for record, _ in self._games("calibration", SELF_PLAY, SELF_PLAY, games):
            states, found = record.states(), defaultdict(list)
            for state in {s.turns_done: s for s in reversed(states)}.values():
                chance = quick_chances(judge, state)[0]
                found[min(int(10 * chance), 9)].append((chance, states[-1].winner == 0))
            for decile, pairs in found.items() if states[-1].winner is not None else ():
                deciles[decile].append(pairs)
        rows = [_decile(by_game) for by_game in deciles if by_game]
        gap = max(abs(row["won"] - row["predicted"]) for row in rows)
        return {"games": games, "deciles": rows, "largest_gap": gap}

    def luck(self, games: int) -> Json:
        """The first seat's total luck in each game, and what its ledger leaves unexplained."""
        totals, agrees, left = [], [], []
        coach = replace(self._coach, simulations=max(self._coach.simulations // 10, 1))
        for record, _ in self._games("luck", SELF_PLAY, SELF_PLAY, games):
            first = coach.review(record).players[0]
            totals.append(first.luck)
            left.append(abs(first.unexplained))
            agrees.append((first.luck > 0) == (record.winner == 0))
        return {
            "games": games,
            "luck": mean_of(totals),
            "luckier_won": fmean(agrees),
            "unexplained": {"mean": fmean(left), "largest": max(left)},
        }

    def bands(self, games: int) -> Json:
        """Each level's loss a decision against itself, the bands that these rates give, and the
        decisions that it takes to name each level rightly."""
        seats = {}
        for level in LEVELS:
            played = self._games(f"band {level}", level, level, games)
            reviews = (self._coach.review(record) for record, _ in played)
            seats[level] = [player.rate for review in reviews for player in review.players]
        rates = {level: Rate.total(found).error_rate for level, found in seats.items()}
        rng = random.Random(self._seed)

        def named_rightly(level: str, decisions: int) -> float:
            """Of a player whose games are drawn from the level's, until there are enough."""
            right = 0
            for _ in range(DRAWS):
                total = Rate()
                while total.moves < decisions:
                    total = Rate.total([total, rng.choice(seats[level])])
                right += nearest_level(total.error_rate, rates) == level
            return right / DRAWS

        tried = range(100, MOST_DECISIONS, 100)
        # With a margin for the noise of the draws, or the first lucky count would be taken.
        least = SURENESS + 3 * (SURENESS * (1 - SURENESS) / DRAWS) ** 0.5
        enough = (n for n in tried if all(named_rightly(each, n) >= least for each in LEVELS))
        decisions = next(enough, MOST_DECISIONS)
        return {
            level: {
                "seats": len(found),
                "error_rate": {"mean": rates[level], "margin": Rate.total(found).margin},
                "least": band_limits(rates)[level],
                "decisions": decisions,
                "named_rightly": named_rightly(level, decisions),
            }
            for level, found in seats.items()
        }

    def weakened(self, games: int, full: str = "expert", weak: str = WEAKENED) -> Json:
        """The loss a game of the top level, and of a weaker one, in the same games."""
        losses = []
        for record, seat in self._games("weakened", full, weak, games):
            review = self._coach.review(record)
            losses.append((review.players[seat].loss, review.players[1 - seat].loss))
        return {
            "games": games,
            "expert": mean_of([pair[0] for pair in losses]),
            "weakened": mean_of([pair[1] for pair in losses]),
            "weakened_lost_more": sum(b > a for a, b in losses),
        }

    def planted(self, games: int) -> Json:
        """Blunders chosen by rule, without the net, and whether each is called an error."""
        found: dict[str, list[bool]] = {name: [] for name in _BLUNDERS}
        for record, _ in self._games("planted", SELF_PLAY, SELF_PLAY, games):
            for name, plant in _BLUNDERS.items():
                for state in record.states():
                    if move := plant(state):
                        found[name].append(not self._coach.mark(state, [move]).solved)
                        break
        return {name: {"planted": len(hits), "found": sum(hits)} for name, hits in found.items()}

    def levels(self, games: int) -> Json:
        """Each level against the one below. The slow top level plays a quarter of the games."""
        gaps = {}
        for lower, upper in zip(LEVELS, list(LEVELS)[1:], strict=False):
            count = max(games // 8 * 2, 2) if upper == "expert" else games
            played = self._games(upper, upper, lower, count)
            wins = [float(record.winner == seat) for record, seat in played]
            gaps[f"{upper} against {lower}"] = {"games": count, "won": mean_of(wins)}
        return gaps

    def _games(self, trial: str, a: str, b: str, games: int) -> Iterator[tuple[Record, int]]:
        """Fresh games, and the seat of `a`, which alternates."""
        rng = random.Random(f"{self._seed} {trial}")
        players = [
            Player(spec, rng.getrandbits(30), checkpoint=self._checkpoint) for spec in (a, b)
        ]
        for game in range(games):
            yield play_out(players[:: -1 if game % 2 else 1], rng.getrandbits(30)), game % 2


def _decile(by_game: list[list[tuple[float, bool]]]) -> Json:
    count = sum(map(len, by_game))
    predicted = sum(chance for pairs in by_game for chance, _ in pairs) / count
    won = sum(win for pairs in by_game for _, win in pairs) / count
    # A game's positions share one result, so the interval counts games.
    spread = math.hypot(*(sum(win - won for _, win in pairs) for pairs in by_game))
    return {"positions": count, "predicted": predicted, "won": won, "margin": 1.96 * spread / count}


def _barren_opening(state: State) -> Move | None:
    if state.phase is not Phase.SETUP_SETTLEMENT:
        return None
    numbers = state.board.numbers
    return min(
        state.legal_moves(), key=lambda m: sum(pips(numbers[h]) for h in CORNER_HEXES[m.value or 0])
    )


def _city_thrown_away(state: State) -> Move | None:
    """The ore for a city goes to the bank, at 3 or 4 to 1, for one lumber."""
    moves = state.legal_moves() if state.phase is Phase.MAIN else []
    if not any(move.kind is Kind.CITY for move in moves):
        return None
    left = [(m, state.after(m).hand(state.turn)) for m in moves if m.kind is Kind.TRADE]
    return next((m for m, (*_, ore) in left if m.give[-1] > 2 and m.take[0] and ore < 3), None)


_BLUNDERS: dict[str, Callable[[State], Move | None]] = {
    "the poorest corner as first settlement": _barren_opening,
    "the ore for a city traded for lumber": _city_thrown_away,
}
