"""Counts cards in a Catanatron game of three or four, by playing its log through our own rules.

Of the other hands it reads only the sizes, and of the log only what the seat would have seen.
"""

import contextlib
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from catan.agent.catanatron_view import CARDS, RESOURCES, Island, counts_of, log_of, ready
from catan.engine import IllegalMove, Kind, Move, Phase, Position, Rules, State
from catan.engine.geometry import CORNER_HEXES
from catan.engine.moves import CARD_PLAYS
from catan.engine.terms import CARDS_PER_RESOURCE, NOTHING

MOST_GUESSES = 64  # at what Monopolies took, which the log does not say


class LoggedGame:
    """Follows one game for one seat. Where the two sets of rules disagree, the referee is right."""

    def __init__(self, island: Island, seat: int) -> None:
        self.island, self.seat = island, seat
        self._state: State | None = None
        self._game_id, self._followed = None, 0

    def view(self, game: Any, friendly_robber: bool) -> State:
        """The position, with all that the seat can know of the hands."""
        stated = self.island.position(game, self.seat, friendly_robber)
        log = log_of(game.state)
        if self._state is None or game.id != self._game_id or len(log) < self._followed:
            self._state, self._followed = self._start(stated.rules), 0
        steps = [self._moves(game, entry) for entry in log[self._followed :]]
        ends = _follow([self._state], itertools.chain.from_iterable(steps))
        followed = next((end for end in ends if self._hands_fit(end, stated)), None)
        if followed is None:
            followed = State.from_position(stated)
        elif _public(counted := followed.position()) != _public(stated):
            followed = State.from_position(_with_hands(stated, counted))
        self._state, self._game_id, self._followed = followed, game.id, len(log)
        return ready(followed, self.seat)

    def _start(self, rules: Rules) -> State:
        return State(self.island.board, rules).view(self.seat)

    def _hands_fit(self, state: State, stated: Position) -> bool:
        sizes = [sum(held.hand) + held.unknown_resources for held in stated.seats]
        own = stated.seats[self.seat].hand
        out = zip(own, stated.unseen_resources, strict=True)
        return (
            [sum(next(iter(state.hand_odds(seat)))) for seat in range(len(sizes))] == sizes
            and state.hand(self.seat) == own
            and state.bank == tuple(CARDS_PER_RESOURCE - mine - theirs for mine, theirs in out)
        )

    def _moves(self, game: Any, entry: Any) -> list[Move]:
        """One entry of the log."""
        action = getattr(entry, "action", entry)
        kind, value = action.action_type.name, action.value
        seats = game.state.color_to_index
        seat = seats[action.color]
        if kind == "ROLL":
            return [Move(Kind.ROLL), Move(Kind.DICE, sum(value))]
        if kind == "BUY_DEVELOPMENT_CARD":
            card = CARDS.index(value) if seat == self.seat else None
            return [Move(Kind.BUY_CARD), Move(Kind.DRAW, card)]
        if kind == "DISCARD":
            return [Move(Kind.DISCARD, give=counts_of(value), seat=seat)]
        if kind == "CONFIRM_TRADE":
            give, take = tuple(value[:5]), tuple(value[5:10])
            return [Move(Kind.PLAYER_TRADE, seats[value[10]], give, take)]
        moves = [move] if (move := self.island.move(action, seat)) else []
        if kind == "MOVE_ROBBER" and value[1] is not None:
            victim, stolen = seats[value[1]], None
            if self.seat in (seat, victim):
                stolen = RESOURCES.index(entry.result if entry is not action else value[2])
            moves += [Move(Kind.VICTIM, victim), Move(Kind.STEAL, stolen)]
        return moves


def _follow(states: list[State], moves: Iterator[Move]) -> list[State]:
    """The states that the moves can lead to, the likeliest first. None if our rules refuse one."""
    for move in moves:
        following = []
        for state in states:
            if move.kind is Kind.VICTIM and state.phase is Phase.STEAL:
                following.append(state)  # there was no choice
                continue
            for reading in _hauls(state, move) if move.kind is Kind.MONOPOLY else [move]:
                with contextlib.suppress(IllegalMove):
                    after = _after(state, reading)
                    is_roll = move.kind is Kind.DICE
                    following.append(_paid(state, after, move.value) if is_roll else after)
        states = following[:MOST_GUESSES]
    return states


def _after(state: State, move: Move) -> State:
    """Some versions of Catanatron let a seat play a card in the turn that it was bought."""
    try:
        return state.after(move)
    except IllegalMove:
        position = state.position()
        holds_new = any(any(held.new_cards) or held.new_unknown_cards for held in position.seats)
        if move.kind not in CARD_PLAYS or not holds_new:
            raise
        seats = (replace(held, new_cards=NOTHING, new_unknown_cards=0) for held in position.seats)
        return State.from_position(replace(position, seats=tuple(seats))).after(move)


def _paid(before: State, after: State, total: int | None) -> State:
    """If a roll asks for more than the bank has, Catanatron pays not even a lone claimant."""
    for resource, left in enumerate(after.bank):
        if not left and 0 < before.bank[resource] < _asked(before, total, resource):
            after = _unpaid(after, before, resource)
    return after


def _asked(state: State, total: int | None, resource: int) -> int:
    board, seats = state.board, map(state.holdings, range(state.rules.seats))
    return sum(
        (board.numbers[hex], board.terrain[hex]) == (total, resource) and hex != state.robber
        for held in seats
        for corner in (*held.settlements, *held.cities * 2)
        for hex in CORNER_HEXES[corner]
    )


def _unpaid(state: State, before: State, resource: int) -> State:
    position, seats = state.position(), []
    for seat, held in enumerate(position.seats):
        hand = list(held.hand)
        hand[resource] = before.hand(seat)[resource]
        seats.append(replace(held, hand=tuple(hand)))
    return State.from_position(replace(position, seats=tuple(seats)))


def _hauls(state: State, monopoly: Move) -> Iterator[Move]:
    resource = monopoly.value or 0
    held: list[Sequence[int]] = [
        list(dict.fromkeys(hand[resource] for hand in state.hand_odds(seat)))
        for seat in range(state.rules.seats)
    ]
    for counts in itertools.product(*held):
        if sum(counts) == CARDS_PER_RESOURCE - state.bank[resource]:
            yield replace(monopoly, take=(*counts, *NOTHING[len(counts) :]))


def _public(position: Position) -> Position:
    """Without the hands, and without what Catanatron does not keep."""
    seats = tuple(
        replace(
            held,
            settlements=tuple(sorted(held.settlements)),
            cities=tuple(sorted(held.cities)),
            roads=tuple(sorted(held.roads)),
            hand=NOTHING,
            unknown_resources=0,
            new_cards=NOTHING,
            new_unknown_cards=0,
        )
        for held in position.seats
    )
    return replace(position, seats=seats, unseen_resources=NOTHING, turns_done=0)


def _with_hands(stated: Position, counted: Position) -> Position:
    seats = tuple(
        replace(held, hand=known.hand, unknown_resources=known.unknown_resources)
        for held, known in zip(stated.seats, counted.seats, strict=True)
    )
    return replace(stated, seats=seats, unseen_resources=counted.unseen_resources)
