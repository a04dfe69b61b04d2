"""Chance, for a game that is played here."""

import random

from catan.engine import Card, Kind, Move, State
from catan.engine.terms import count_up

_DEALS = 1000


class Dealer:
    """Outcomes follow from the seed and the turn, so taking a move back brings no new dice."""

    def __init__(self, seed: int) -> None:
        self._seed = seed

    def next_event(self, state: State) -> Move | None:
        """What happens before anyone decides: unknown cards are dealt, then chance moves."""
        for seat in range(state.rules.seats):
            if state.holdings(seat).unknown_cards:
                return self._deal(state, seat)
        if not state.is_chance:
            return None
        knights = state.holdings(state.turn).played[Card.KNIGHT]
        kind = state.outcomes()[0][0].kind
        occasion = {
            Kind.DICE: state.turns_done,
            Kind.DRAW: state.deck_size,
            Kind.STEAL: (state.turns_done, knights),
        }[kind]
        return state.sample_outcome(random.Random(f"{self._seed} {kind} {occasion}"))

    def _deal(self, state: State, seat: int) -> Move:
        rng = random.Random(f"{self._seed} deal {seat}")
        pool = [card for card in Card for _ in range(state.unseen_cards[card])]
        for _ in range(_DEALS):
            cards = count_up(*rng.sample(pool, state.holdings(seat).unknown_cards))
            if state.points(seat) + cards[Card.POINT] < state.rules.points:  # or it had won
                break
        return Move(Kind.REVEAL, take=cards, seat=seat)
