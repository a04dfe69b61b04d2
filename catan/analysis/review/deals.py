"""What a trade between two seats does to every seat's win chance, as one seat sees it.

The figures are those that the bots go by (catan/agent/trading.pyx): the net's, without search,
before the trade and after it, given that both sides hold the cards.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from catan.agent.trading import THRESHOLDS
from catan.engine import IllegalMove, Kind, Move, Phase, State
from catan.engine.terms import Counts

Rater = Callable[[State], Sequence[float]]  # each seat's win chance, from one fixed view

TALKING = (Phase.ANSWER, Phase.PARTNER)
_MARGIN, _DOUBT, _LEAD = THRESHOLDS  # the first two are in log-odds of winning


@dataclass(frozen=True)
class Deal:
    """`seat` gives `partner` the cards `give` for the cards `take`.

    Args:
        before, after: Each seat's win chance.
        holds: The odds that the partner has the cards.
    """

    seat: int
    partner: int
    give: Counts
    take: Counts
    before: tuple[float, ...]
    after: tuple[float, ...]
    holds: float

    @property
    def changes(self) -> tuple[float, ...]:
        """What it adds to each seat's win chance."""
        return tuple(after - before for before, after in zip(self.before, self.after, strict=True))

    @property
    def gain(self) -> float:
        """What it adds to the win chance of `seat`."""
        return self.changes[self.seat]

    @property
    def agrees(self) -> float:
        """The odds that a partner who has the cards, and judges as the bots do, says yes."""
        return (1 + math.tanh((self._log_gain(self.partner) - _MARGIN) / (2 * _DOUBT))) / 2

    @property
    def feeds_leader(self) -> bool:
        """Whether the partner is the clear favourite, and gains more than `seat` does."""
        chance = self.before[self.partner]
        leads = chance == max(self.before) and chance * len(self.before) > _LEAD
        return leads and self.changes[self.partner] > self.gain

    @property
    def is_good(self) -> bool:
        """Whether `seat` gains more than the net's error, without helping a leader more."""
        return self._log_gain(self.seat) > _MARGIN and not self.feeds_leader

    @property
    def offer(self) -> Move:
        """The move by which `seat` proposes it."""
        return Move(Kind.OFFER, give=self.give, take=self.take, seat=self.seat)

    def _log_gain(self, seat: int) -> float:
        before, after = (
            math.log((chance + 1e-4) / (1.0001 - chance))
            for chance in (self.before[seat], self.after[seat])
        )
        return after - before


def without_offer(state: State) -> State:
    return state.after(Move(Kind.WITHDRAW)) if state.phase in TALKING else state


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
    rate: Rater, view: State, seat: int, partner: int, give: Counts, take: Counts
) -> Deal | None:
    """The deal in `view`, where no offer is open. None if one side cannot have the cards."""
    turn = view.turn
    other, offered, asked = (partner, give, take) if seat == turn else (seat, take, give)
    try:
        agreed = view.after(Move(Kind.OFFER, give=offered, take=asked, seat=turn))
        agreed.apply(Move(Kind.ACCEPT, seat=other))
    except IllegalMove:
        return None
    before, after = (
        tuple(rate(agreed.after(move)))
        for move in (Move(Kind.WITHDRAW), Move(Kind.PLAYER_TRADE, other, offered, asked))
    )
    return Deal(seat, partner, give, take, before, after, odds_of_holding(view, partner, take))
