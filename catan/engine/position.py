"""A state written out as plain values, to be read, edited with dataclasses.replace, or stored."""

from dataclasses import dataclass, field

from catan.engine.board import Board, pips
from catan.engine.terms import NOTHING, Counts, Phase, Rules

FULL_DICE_DECK = tuple(pips(total) for total in range(2, 13))


@dataclass(frozen=True, kw_only=True)
class DiceState:
    """The memory of balanced dice. Plain dice leave it as it starts."""

    deck: tuple[int, ...] = FULL_DICE_DECK  # pairs left for each total, 2 to 12
    recent: tuple[int, ...] = ()  # up to five totals, oldest first
    sevens: tuple[int, int] = (0, 0)  # rolled by each seat
    streak: int = 0  # length of the current run of 7s: positive for seat 0, negative for seat 1


@dataclass(frozen=True, kw_only=True)
class Holdings:
    """What one seat has."""

    settlements: tuple[int, ...] = ()  # corners
    cities: tuple[int, ...] = ()
    roads: tuple[int, ...] = ()  # edges
    hand: Counts = NOTHING  # by Resource
    cards: Counts = NOTHING  # by Card: unplayed and known, including the new ones
    new_cards: Counts = NOTHING  # those of `cards` that were bought this turn
    unknown_cards: int = 0  # unplayed and not known, including the new ones
    new_unknown_cards: int = 0
    played: Counts = NOTHING  # by Card
    discards_owed: int = 0


@dataclass(frozen=True, kw_only=True)
class Position:
    """The bank, the deck, trade rates, road lengths and points all follow from this."""

    board: Board
    rules: Rules = field(default_factory=Rules)
    seats: tuple[Holdings, Holdings] = (Holdings(), Holdings())
    phase: Phase = Phase.SETUP_SETTLEMENT
    turn: int = 0  # the seat whose turn it is; once the game is over, the winner
    turns_done: int = 0  # the four setup turns count
    rolled: bool = False  # this turn; read only where the phase leaves it open (robber, free road)
    card_played: bool = False  # this turn
    free_roads: int = 0  # still to place, in Phase.FREE_ROAD
    robber: int | None = None  # the hex; None puts it on the desert
    longest_road: int | None = None  # the seat that holds the award
    largest_army: int | None = None
    dice: DiceState = field(default_factory=DiceState)
