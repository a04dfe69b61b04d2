"""What a review finds. Every figure is a win probability, from 0 to 1."""

from dataclasses import dataclass
from enum import StrEnum

from catan.engine import Move

SIMULATIONS = 2000  # for each search of a review, unless the caller chooses


class Severity(StrEnum):
    FINE = "fine"
    INACCURACY = "inaccuracy"
    MISTAKE = "mistake"
    BLUNDER = "blunder"


THRESHOLDS = {Severity.BLUNDER: 0.10, Severity.MISTAKE: 0.05, Severity.INACCURACY: 0.02}


def severity_of(loss: float) -> Severity:
    return next((grade for grade, least in THRESHOLDS.items() if loss >= least), Severity.FINE)


@dataclass(frozen=True)
class Decision:
    """One choice, judged on what its seat could see."""

    index: int  # into Record.events; the choice was made in Record.states()[index]
    seat: int
    turn: int  # 0 for the setup
    move: Move
    best: Move  # `move` itself, where nothing better was found
    plan: tuple[
        Move, ...
    ]  # `best`, and the seat's own moves up to a chance event or the turn's end
    line: tuple[Move, ...]  # the plan, then the likeliest play by both seats and chance
    win_chance: float  # the seat's, with best play
    loss: float
    topic: str  # the kind of mistake, in words; "" where nothing was lost

    @property
    def severity(self) -> Severity:
        return severity_of(self.loss)


@dataclass(frozen=True)
class Chance:
    """One roll, draw or steal."""

    index: int
    seat: int  # who rolled, drew or stole
    turn: int
    move: Move
    luck: float  # for that seat: the value after it less the average over its outcomes


@dataclass(frozen=True)
class PlayerReview:
    name: str  # safe to show
    luck: float  # from all chance events, whoever rolled; the two players' add up to zero
    loss: float
    moves: int  # decisions with a real choice
    errors: int  # those worse than Severity.FINE
    worst: tuple[Decision, ...]  # the costliest errors, worst first
    verdict: str

    @property
    def error_rate(self) -> float:
        """The win chance lost for each decision."""
        return self.loss / self.moves if self.moves else 0.0


@dataclass(frozen=True)
class Review:
    win_chances: tuple[float, ...]  # seat 0's, one for each of Record.states()
    decisions: tuple[Decision, ...]  # in order of play
    chances: tuple[Chance, ...]
    players: tuple[PlayerReview, PlayerReview]

    @property
    def errors(self) -> list[Decision]:
        return [d for d in self.decisions if d.severity is not Severity.FINE]
