"""The agent and the review, in the shapes that the board asks for."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from catan.agent import Player, Thinker
from catan.agent.players import SETTINGS
from catan.analysis.records.record import Event, Record
from catan.analysis.records.words import line_words, move_words
from catan.analysis.review.game_review import review_game
from catan.analysis.review.verdicts import figures
from catan.engine import Move, State
from search.web.view import Candidate, Mistake, Progress, Report, Review, Verdict

BREADTH = 4  # a player needs only the best move, but a reader compares it with the others


class CatanAnalyst:
    """The opponent has a search of its own, so the advice never rests on the opponent's cards."""

    def __init__(self, checkpoint: Path | None, seed: int) -> None:
        self._checkpoint = checkpoint
        self._seed = seed
        settings = replace(SETTINGS, c_puct=BREADTH * SETTINGS.c_puct)
        self._thinker = Thinker(checkpoint, seed=seed, settings=settings)

    def set_position(self, state: State, seat: int) -> None:
        self._thinker.set_position(state, seat)

    def run(self, seconds: float) -> None:
        self._thinker.run(seconds=seconds)

    def stop(self) -> None:
        self._thinker.stop()

    def report(self, path: Sequence[Event]) -> Report[Event]:
        found = self._thinker.report([move for move in path if isinstance(move, Move)])
        candidates = [
            Candidate[Event](c.move, c.visits, c.prior, c.win_chance, c.line)
            for c in found.candidates
        ]
        return Report(found.win_chance, found.simulations, candidates)

    def estimate(self, state: State, seat: int) -> float:
        return self._thinker.win_chance(state, seat)

    def choose(self, state: State, level: str) -> Event:
        self._seed += 1
        return Player(level, self._seed, checkpoint=self._checkpoint).choose(state)


def review_of(
    record: Record, checkpoint: Path | None, simulations: int, progress: Progress
) -> Review:
    found = review_game(record, checkpoint, simulations=simulations, progress=progress)
    board = record.start.board
    mistakes = [
        Mistake(
            step=error.index,
            seat=error.seat,
            grade=error.severity,
            loss=error.loss,
            played=move_words(board, error.move),
            best=line_words(board, error.plan),
        )
        for error in found.errors
    ]
    verdicts = [Verdict(player.verdict, figures(player)) for player in found.players]
    luck = {c.index: -c.luck if c.seat else c.luck for c in found.chances}
    return Review(found.win_chances, luck, mistakes, verdicts)
