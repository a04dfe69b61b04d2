"""Chance, for a game that is played here."""

import random
from dataclasses import replace

from catan import agent
from catan.analysis.records.record import Record, Resync
from catan.engine import Card, Kind, Move, State
from catan.engine.ages import card_odds
from catan.engine.terms import NOTHING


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

    def deal_hands(self, record: Record, state: State) -> Resync | None:
        """A jump to hands that fit `record`, which ends in `state`, if it leaves any unseen.

        Each seat sees its own new hand, and keeps the odds of the others.
        """
        position = record.start
        for event in reversed(record.events):
            if isinstance(event, Resync):
                position = event.position
                break
            if event.hides_resources:
                return self._dealt_hands(state)
        return self._dealt_hands(state) if any(position.unseen_resources) else None

    def _dealt_hands(self, state: State) -> Resync:
        game, position = agent.CatanGame(state), state.position()
        game.redeal(state.turn, self._seed)
        seats = tuple(
            replace(own, hand=game.state.hand(seat), unknown_resources=0)
            for seat, own in enumerate(position.seats)
        )
        return Resync(replace(position, seats=seats, unseen_resources=NOTHING))

    def _deal(self, state: State, seat: int) -> Move:
        rng = random.Random(f"{self._seed} deal {seat}")
        odds = card_odds(state, seat)
        return Move(Kind.REVEAL, take=rng.choices(list(odds), list(odds.values()))[0], seat=seat)
