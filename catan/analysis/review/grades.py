"""What a review finds. Every figure is a win probability, from 0 to 1."""

from dataclasses import dataclass
from enum import StrEnum

from catan.analysis.review.skill import band_of
from catan.engine import Kind, Move, Phase, State

SIMULATIONS = 2000  # for each search of a review, unless the caller chooses
NOISE = 0.005  # a smaller gap between two searches counts as none
SETUP = (Phase.SETUP_SETTLEMENT, Phase.SETUP_ROAD)
DEALING = (Kind.OFFER, Kind.ACCEPT, Kind.DECLINE, Kind.WITHDRAW, Kind.PLAYER_TRADE)


class Severity(StrEnum):
    FINE = "fine"
    INACCURACY = "inaccuracy"
    MISTAKE = "mistake"
    BLUNDER = "blunder"


THRESHOLDS = {Severity.BLUNDER: 0.10, Severity.MISTAKE: 0.05, Severity.INACCURACY: 0.02}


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
    move: Move
    best: Move  # `move` itself, where nothing better was found
    plan: tuple[Move, ...]  # `best`, and the seat's own moves up to chance or the turn's end
    line: tuple[Move, ...]  # the plan, and in the setup the placements expected after it
    win_chance: float  # the seat's, with best play
    loss: float
    topic: str  # the kind of mistake, in words; "" where nothing was lost
    stage: Stage
    played: tuple[Move, ...]  # `move`, and the best way to finish the run after it
    why: str = ""  # how the plan differs from what was played; "" where nothing was lost
    facts: tuple[str, ...] = ()  # the kinds of fact that `why` states
    played_out: PlayedOut | None = None  # of `plan` and `played`
    # After each of the two, the next placement, where the seat makes two in a row in the setup.
    sequels: tuple[tuple[Move, ...], tuple[Move, ...]] = ((), ())

    @property
    def compared(self) -> tuple[tuple[Move, ...], tuple[Move, ...]]:
        """The two lines that `why` speaks of, the better first."""
        if self.move.kind is Kind.DISCARD:  # the robber's move after it is a matter of its own
            best, played = (
                tuple(move for move in line if move.kind is Kind.DISCARD)
                for line in (self.plan, self.played)
            )
            return best, played
        return self.plan + self.sequels[0], self.played + self.sequels[1]

    @property
    def is_dealing(self) -> bool:
        """Whether it is an offer, an answer, or the making or dropping of a trade between seats."""
        return self.move.kind in DEALING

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
    lucks: tuple[float, ...] = ()  # the same for each seat; they add up to zero


@dataclass(frozen=True)
class Trade:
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
    trades: float  # between the players, where the game allows them
    end: float  # 1 or 0, unless the game stopped early
    # The part of `loss` that lies in offers, answers and trades. It is no step of the ledger: a
    # trade that was made counts in `trades`, and one that was not made moved nothing.
    trading_loss: float = 0.0

    @property
    def luck(self) -> float:
        return self.rolls + self.draws + self.steals + self.hidden_cards

    @property
    def unexplained(self) -> float:
        play = self.opponent_loss - (self.loss - self.trading_loss) + self.trades
        return self.end - (self.start + self.luck + play)


@dataclass(frozen=True)
class PlayerReview:
    name: str  # safe to show
    luck: float  # the players' add up to zero
    loss: float
    moves: int  # decisions with a real choice
    errors: int  # those worse than Severity.FINE
    worst: tuple[Decision, ...]  # the costliest errors, worst first
    verdict: str
    ledger: Ledger
    seats: int = 2  # in the game

    @property
    def unexplained(self) -> float:
        """The part of the result that the start, luck and the players' losses leave over."""
        return self.ledger.unexplained

    @property
    def error_rate(self) -> float:
        """The win chance lost for each decision."""
        return self.loss / self.moves if self.moves else 0.0

    @property
    def band(self) -> str | None:
        """The skill bands are calibrated only for two seats."""
        return band_of(self.error_rate, self.moves) if self.seats == 2 else None


@dataclass(frozen=True)
class Review:
    win_chances: tuple[float, ...]  # seat 0's, one for each of Record.states()
    decisions: tuple[Decision, ...]  # in order of play
    chances: tuple[Chance, ...]
    players: tuple[PlayerReview, ...]
    seat_chances: tuple[tuple[float, ...], ...] = ()  # for each state, every seat's win chance
    trades: tuple[Trade, ...] = ()
    viewer: int | None = None  # whose knowledge it rests on, for a recording from one seat

    @property
    def errors(self) -> list[Decision]:
        return [d for d in self.decisions if d.severity is not Severity.FINE]
