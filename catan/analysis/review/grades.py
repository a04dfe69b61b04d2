"""What a review finds. Every figure is a win probability, from 0 to 1."""

from dataclasses import dataclass
from enum import StrEnum

from catan.analysis.review.skill import Rate
from catan.engine import Move, Phase, State
from catan.engine.moves import TRADING
from search.results import Chances

SIMULATIONS = 2000  # for each search of a review, unless the caller chooses
NOISE = 0.005  # a smaller gap between two searches counts as none
SETUP = (Phase.SETUP_SETTLEMENT, Phase.SETUP_ROAD)
LEAST_ERROR = 0.02


class Severity(StrEnum):
    FINE = "fine"
    INACCURACY = "inaccuracy"
    MISTAKE = "mistake"
    BLUNDER = "blunder"


THRESHOLDS = {Severity.BLUNDER: 0.10, Severity.MISTAKE: 0.05, Severity.INACCURACY: LEAST_ERROR}


def severity_of(loss: float) -> Severity:
    return next((grade for grade, least in THRESHOLDS.items() if loss >= least), Severity.FINE)


class Stage(StrEnum):
    """A phase of the whole game, as opposed to the engine's phases of a turn."""

    OPENING = "opening"
    EARLY = "early"
    MIDDLE = "middle"
    LATE = "late"


def stage_of(state: State) -> Stage:
    """After the setup, by the leader's visible points: from 6 and from 11 in a game to 15."""
    if state.phase in SETUP:
        return Stage.OPENING
    share = max(map(state.visible_points, range(state.rules.seats))) / state.rules.points
    return Stage.EARLY if share < 0.4 else Stage.MIDDLE if share < 0.7 else Stage.LATE


@dataclass(frozen=True)
class Estimate:
    """A mean over rollouts, and the half-width of its 95% interval."""

    mean: float
    margin: float

    def __str__(self) -> str:
        return f"{self.mean:.1%} ± {self.margin:.1%}"


@dataclass(frozen=True)
class PlayedOut:
    """Some lines from one position, each played on by the net with the same dice."""

    lines: tuple[tuple[Move, ...], ...]  # the search's favourite first
    games: int  # for each line
    win_chances: tuple[Estimate, ...]  # by line
    gaps: tuple[Estimate, ...]  # by line: the first line's win chance less its own


@dataclass(frozen=True)
class Decision:
    """One choice, judged on what its seat could see."""

    index: int  # into Record.events; the choice was made in Record.states()[index]
    seat: int
    turn: int  # 0 for the setup
    stage: Stage
    played: tuple[Move, ...]  # the move, and the rest of its run as it was really played
    better: tuple[Move, ...]  # the best run from here; `played` itself where nothing was lost
    win_chance: float  # the seat's, with best play
    loss: float = 0.0
    topic: str = ""  # the kind of mistake, in words; "" where nothing was lost
    why: str = ""  # how the better line differs from the played one
    facts: tuple[str, ...] = ()  # the kinds of fact that `why` states
    played_out: PlayedOut | None = None  # the rollouts that confirm an error
    # After the better line and the played one, the placements that are expected in the setup.
    sequels: tuple[tuple[Move, ...], tuple[Move, ...]] = ((), ())
    own_sequel: int = 0  # how many of those are the seat's own, where it places twice in a row

    @property
    def move(self) -> Move:
        return self.played[0]

    @property
    def best(self) -> Move:
        return self.better[0]

    @property
    def compared(self) -> tuple[tuple[Move, ...], tuple[Move, ...]]:
        """The two lines that `why` speaks of, the better first."""
        ours, theirs = (sequel[: self.own_sequel] for sequel in self.sequels)
        return self.better + ours, self.played + theirs

    @property
    def is_trading(self) -> bool:
        """Whether it is an offer, an answer, or the making or dropping of a trade between seats."""
        return self.move.kind in TRADING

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
    luck: tuple[float, ...]  # by seat: the value after it less the average over its outcomes


@dataclass(frozen=True)
class MadeTrade:
    """One trade between players, in a game of more than two."""

    index: int
    seat: int  # the one on turn
    turn: int
    move: Move  # a PLAYER_TRADE, whose value is the partner
    gains: tuple[float, ...]  # for each seat; they add up to zero

    @property
    def partner(self) -> int:
        return self.move.value or 0


@dataclass(frozen=True)
class Ledger:
    """How one seat's win chance went from `start` to `end`."""

    start: float
    rolls: float  # luck, whoever rolled, drew or stole
    draws: float
    steals: float
    hidden_cards: float  # luck too: what the cards that a seat could not see turned out to mean
    loss: float
    opponent_loss: float  # this seat's share of what the others lost
    trades: float  # between this seat and another
    other_trades: float  # between two other seats
    end: float  # 1 or 0, unless the game stopped early
    # The part of `loss` that lies in offers, answers and trades. It is no step of the ledger: a
    # trade that was made counts in `trades`, and one that was not made moved nothing.
    trading_loss: float = 0.0

    @property
    def luck(self) -> float:
        return self.rolls + self.draws + self.steals + self.hidden_cards

    @property
    def play(self) -> float:
        """What this seat's moves and trades were worth, against the others' mistakes."""
        return self.opponent_loss - (self.loss - self.trading_loss) + self.trades

    @property
    def unexplained(self) -> float:
        return self.end - (self.start + self.luck + self.play + self.other_trades)


@dataclass(frozen=True)
class PlayerReview:
    name: str  # safe to show
    rate: Rate  # of its decisions with a real choice
    errors: int  # those worse than Severity.FINE
    worst: tuple[Decision, ...]  # the costliest errors, worst first
    verdict: str
    ledger: Ledger
    band: str | None = None

    @property
    def luck(self) -> float:
        """The players' add up to zero."""
        return self.ledger.luck

    @property
    def loss(self) -> float:
        return self.ledger.loss

    @property
    def unexplained(self) -> float:
        """The part of the result that the start, luck and the players' losses leave over."""
        return self.ledger.unexplained


@dataclass(frozen=True)
class GameReview:
    win_chances: tuple[Chances, ...]  # for each of Record.states()
    decisions: tuple[Decision, ...]  # in order of play
    chances: tuple[Chance, ...]
    players: tuple[PlayerReview, ...]
    trades: tuple[MadeTrade, ...] = ()
    viewer: int | None = None  # whose knowledge it rests on, for a recording from one seat
    first: int = 0  # the events before this one were taken over from another game, and don't count

    @property
    def errors(self) -> list[Decision]:
        return [d for d in self.decisions if d.severity is not Severity.FINE]
