"""A state written out as plain values, to be read, edited with dataclasses.replace, or stored."""

from dataclasses import dataclass, field

from catan.engine.belief import Beliefs
from catan.engine.board import Board, pips
from catan.engine.terms import NOTHING, Counts, Phase, Rules

USUAL_AGE = 2  # of a development card whose history is not known
FULL_DICE_DECK = tuple(pips(total) for total in range(2, 13))


@dataclass(frozen=True, kw_only=True)
class DiceState:
    """The memory of balanced dice. Plain dice leave it as it starts.

    Args:
        deck: The pairs of dice that are left for each total, from 2 to 12.
        recent: Up to five of the latest totals, oldest first.
        sevens: How many 7s each seat has rolled.
        streak: The length of the current run of 7s: positive for seat 0, negative for another.
        streak_seat: Which other seat that is.
    """

    deck: tuple[int, ...] = FULL_DICE_DECK
    recent: tuple[int, ...] = ()
    sevens: tuple[int, ...] = (0, 0)
    streak: int = 0
    streak_seat: int = 1


@dataclass(frozen=True, kw_only=True)
class Holdings:
    """What one seat has.

    Args:
        settlements, cities: The corners that they stand on.
        roads: The edges that they lie on.
        hand: Resource cards that it surely has, as five counts by Resource.
        cards: Development cards that are known and unplayed, as five counts by Card.
        new_cards: Those of `cards` that were bought this turn.
        unknown_cards: How many more it holds that have not been seen.
        new_unknown_cards: How many of those were bought this turn.
        played: The development cards that it has played, by Card.
        discards_owed: How many cards it must still discard after a 7.
        unknown_resources: How many more resource cards it holds, which are not known.
        offer: While an offer is open, the cards that it is ready to give and those that it would
            take. A seat that has accepted has the offer's terms, turned round.
        declined: Whether it has declined the open offer.
        card_ages: For each development card that is not new, oldest first, how many turns it has
            gone unplayed. None if that is not known. It is history, which is not compared.
    """

    settlements: tuple[int, ...] = ()
    cities: tuple[int, ...] = ()
    roads: tuple[int, ...] = ()
    hand: Counts = NOTHING
    cards: Counts = NOTHING
    new_cards: Counts = NOTHING
    unknown_cards: int = 0
    new_unknown_cards: int = 0
    played: Counts = NOTHING
    discards_owed: int = 0
    unknown_resources: int = 0
    offer: tuple[Counts, Counts] | None = None
    declined: bool = False
    card_ages: tuple[int, ...] | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True, kw_only=True)
class Position:
    """A whole position. The bank, the deck, trade rates, road lengths and points follow from it.

    Args:
        board, rules: The island, and the rules that are played.
        seats: What each seat has.
        phase: What the game is waiting for.
        turn: The seat whose turn it is, or the winner once the game is over.
        turns_done: The turns that are over. The four setup turns count.
        rolled: Whether this turn's dice are rolled. It is read only if the phase leaves that open.
        card_played: Whether a development card has been played this turn.
        free_roads: The roads that are still to be placed, in Phase.FREE_ROAD.
        robber: The robber's hex. None puts it on the desert.
        longest_road, largest_army: The seat that holds the award, or None.
        dice: The memory of balanced dice.
        victim: The seat that is robbed, in Phase.STEAL with more than two seats.
        unseen_resources: The unknown resource cards of all seats together, by Resource. Any
            beyond the seats' number lie in the bank, where they were discarded face down.
        beliefs: The odds of the hands after cards have moved unseen, or None. Like the ages of
            cards it is history, which is not compared. What no longer fits the hands is ignored.
    """

    board: Board
    rules: Rules = field(default_factory=Rules)
    seats: tuple[Holdings, ...] = (Holdings(), Holdings())
    phase: Phase = Phase.SETUP_SETTLEMENT
    turn: int = 0
    turns_done: int = 0
    rolled: bool = False
    card_played: bool = False
    free_roads: int = 0
    robber: int | None = None
    longest_road: int | None = None
    largest_army: int | None = None
    dice: DiceState = field(default_factory=DiceState)
    victim: int | None = None
    unseen_resources: Counts = NOTHING
    beliefs: Beliefs | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        if self.seats is Position.seats and isinstance(self.rules, Rules):
            object.__setattr__(self, "seats", (Holdings(),) * self.rules.seats)
