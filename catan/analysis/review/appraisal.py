"""What a trade between two seats does to every seat's win chance, as one seat sees it.

The figures are those before the trade and after it, given that both sides hold the cards. The
verdict on them is the trader's (catan/agent/appraiser.pyx).
"""

from collections.abc import Callable
from dataclasses import dataclass, field

from catan.agent.appraiser import appraise
from catan.engine import IllegalMove, Kind, Move, Phase, State
from catan.engine.terms import Counts
from search.results import Chances

Rater = Callable[[State, int], Chances]  # each seat's win chance, as the given seat sees it

OFFER_PHASES = (Phase.ANSWER, Phase.PARTNER)


@dataclass(frozen=True)
class Trade:
    """`seat` gives `partner` the cards `give` for the cards `take`.

    Args:
        before, after: Each seat's win chance.
        holds: The odds that the partner has the cards.
        states: The positions that `before` and `after` are of.
    """

    seat: int
    partner: int
    give: Counts
    take: Counts
    before: Chances
    after: Chances
    holds: float
    states: tuple[State, State] = field(compare=False, repr=False)

    @property
    def changes(self) -> tuple[float, ...]:
        """What it adds to each seat's win chance."""
        return tuple(after - before for before, after in zip(self.before, self.after, strict=True))

    @property
    def gain(self) -> float:
        """What it adds to the win chance of `seat`."""
        return self.changes[self.seat]

    @property
    def is_good(self) -> bool:
        """Whether `seat` gains more than the net's error, without helping a leader more."""
        return self._verdict[0]

    @property
    def feeds_leader(self) -> bool:
        """Whether the partner is the clear favourite, and gains more than `seat` does."""
        return self._verdict[1]

    @property
    def agrees(self) -> float:
        """The odds that a partner who has the cards, and judges as nexus does, says yes."""
        return self._verdict[2]

    @property
    def offer(self) -> Move:
        """The move by which `seat` proposes it."""
        return Move(Kind.OFFER, give=self.give, take=self.take, seat=self.seat)

    @property
    def _verdict(self) -> tuple[bool, bool, float]:
        return appraise(self.before, self.after, self.seat, self.partner)


def without_offer(state: State) -> State:
    return state.after(Move(Kind.WITHDRAW)) if state.phase in OFFER_PHASES else state


def ready_to_answer(state: State, seat: int) -> State:
    """The open offer with `seat` to answer it. Silent seats before it are taken to decline."""
    if state.to_move == seat:
        return state
    seats, turn = state.rules.seats, state.turn
    ready = without_offer(state)
    for step in range(seats):
        other = (turn + step) % seats
        own = state.holdings(other)
        if other != seat and own.offer:
            ready.apply(Move(Kind.OFFER, None, *own.offer, other))
        elif other != seat and (own.declined or ready.to_move == other):
            ready.apply(Move(Kind.DECLINE, seat=other))
    return ready


def odds_of_holding(view: State, seat: int, cards: Counts) -> float:
    hands = view.hand_odds(seat).items()
    return min(sum(p for hand, p in hands if all(map(int.__ge__, hand, cards))), 1.0)


def weigh(
    rate: Callable[[State], Chances],
    view: State,
    seat: int,
    partner: int,
    give: Counts,
    take: Counts,
) -> Trade | None:
    """The trade in `view`, where no offer is open. None if one side cannot have the cards."""
    turn = view.turn
    other, offered, asked = (partner, give, take) if seat == turn else (seat, take, give)
    try:
        agreed = view.after(Move(Kind.OFFER, give=offered, take=asked, seat=turn))
        agreed.apply(Move(Kind.ACCEPT, seat=other))
    except IllegalMove:
        return None
    before = agreed.after(Move(Kind.WITHDRAW))
    after = agreed.after(Move(Kind.PLAYER_TRADE, other, offered, asked))
    holds = odds_of_holding(view, partner, take)
    return Trade(seat, partner, give, take, rate(before), rate(after), holds, (before, after))
