"""Reviewing a game whose file does not show everything."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import islice
from operator import add
from typing import TypeVar

from catan.analysis.records.record import Record
from catan.analysis.review.appraisal import OFFER_PHASES
from catan.analysis.review.judge import ready_for
from catan.engine import Holdings, IllegalMove, Move, State
from catan.engine.moves import CARD_PLAYS
from catan.engine.terms import Counts, count_up

T = TypeVar("T")

_GUESSES = 3  # the hands that are tried for a seat whose hand the file does not show


def recording_seat(record: Record, states: Sequence[State]) -> int | None:
    """The seat from which a game was recorded, if the file hides some of the others' cards."""
    seats = range(len(record.names))
    shown = [seat for seat in seats if not any(_hides(state, seat) for state in states)]
    if len(shown) == len(seats):
        return None
    if record.own_seat in shown:
        return record.own_seat
    return shown[0] if len(shown) == 1 else None


def is_shown(state: State, seat: int) -> bool:
    """Whether `state` has enough of the cards of `seat` to advise it."""
    return not _hides(state, seat)


def has_secrets(state: State) -> bool:
    """Whether some seat holds a card that another cannot know."""
    seats = range(state.rules.seats)
    return any(_hides(view, s) for view in map(state.view, seats) for s in seats)


def mildest(
    state: State,
    seat: int,
    moves: Sequence[Move],
    grade: Callable[[State], T],
    loss: Callable[[T], float],
) -> T:
    """`grade` of the view of `seat`, which goes on to make `moves`.

    Where the file does not show its hand, the likeliest hands that allow the moves are tried, and
    the one that makes them look best counts. Development cards that the file does not show are
    left out, but for one that is played: nobody is blamed over a card that they may not have had.
    """
    found = []
    for view in islice(_views(state, seat, moves), _GUESSES):
        found.append(grade(view))
        if loss(found[-1]) <= 0:
            break
    return min(found, key=loss)


def _hides(state: State, seat: int) -> bool:
    own = state.holdings(seat)
    return bool(own.unknown_cards or own.unknown_resources)


def _views(state: State, seat: int, moves: Sequence[Move]) -> Iterator[State]:
    view = state.view(seat)
    hands = view.hand_odds(seat)
    for hand in hands:
        guess = _holding(view, seat, hand) if len(hands) > 1 else view
        if view.holdings(seat).unknown_cards:
            guess = _with_cards_played(guess, seat, moves)
        try:
            reduce(State.after, moves, guess)
        except IllegalMove:
            continue
        yield guess if guess.phase in OFFER_PHASES else ready_for(guess, seat)


def _with_cards_played(view: State, seat: int, moves: Sequence[Move]) -> State:
    own = view.holdings(seat)
    played = (CARD_PLAYS[move.kind] for move in moves if move.kind in CARD_PLAYS)
    shown = count_up(*(card for card in played if own.cards[card] == own.new_cards[card]))
    cards = tuple(map(add, own.cards, shown))
    return _edited(view, seat, replace(own, cards=cards, unknown_cards=0, new_unknown_cards=0))


def _holding(view: State, seat: int, hand: Counts) -> State:
    return _edited(view, seat, replace(view.holdings(seat), hand=hand, unknown_resources=0))


def _edited(view: State, seat: int, own: Holdings) -> State:
    position = view.position()
    seats = (*position.seats[:seat], own, *position.seats[seat + 1 :])
    counts = zip(position.unseen_resources, view.hand(seat), own.hand, strict=True)
    unseen = tuple(pool + sure - held for pool, sure, held in counts)
    return State.from_position(replace(position, seats=seats, unseen_resources=unseen))
