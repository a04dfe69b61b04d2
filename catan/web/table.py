"""What a game of three or four on a real table needs, beyond the moves that the rules list."""

from dataclasses import replace

from catan.analysis import format_position
from catan.engine import Card, Kind, Move, Phase, State
from catan.engine.terms import CARDS_PER_RESOURCE, check_counts, check_int
from catan.web.coaching import Asked, details_of
from search.web.view import Progress


def unlisted_moves(state: State) -> list[Move]:
    """A card that was drawn or stolen unseen, and the point cards that win the game."""
    if state.rules.seats == 2:  # both of them see a steal, and the person enters both hands
        return []
    if state.phase in (Phase.DRAW, Phase.STEAL):
        return [Move(Kind[state.phase.name])]
    lacking = state.rules.points - state.points(state.turn)
    hidden = min(state.holdings(state.turn).unknown_cards, state.unseen_cards[Card.POINT])
    if state.phase in (Phase.ROLL, Phase.MAIN) and 0 < lacking <= hidden:
        shown = tuple(lacking * (card is Card.POINT) for card in Card)
        return [Move(Kind.REVEAL, take=shown, seat=state.turn)]
    return []


def with_hand(question: Asked, _: Progress) -> str:
    """The position's text once the details' `seat` holds their `hand`, at the bank's expense.

    That seat's unknown cards are taken to have been the likeliest ones.
    """
    state, details = question.state, details_of(question)
    seat = check_int("the seat", details.get("seat"), 0, state.rules.seats - 1)
    hand = details.get("hand")
    hand = check_counts(
        "a hand", tuple(hand) if isinstance(hand, list) else hand, CARDS_PER_RESOURCE
    )
    position, likeliest = state.position(), next(iter(state.hand_odds(seat)))
    settled = zip(position.unseen_resources, likeliest, state.hand(seat), strict=True)
    unseen = tuple(pool - (held - sure) for pool, held, sure in settled)
    seats = list(position.seats)
    seats[seat] = replace(seats[seat], hand=hand, unknown_resources=0)
    position = replace(position, seats=tuple(seats), unseen_resources=unseen)
    return format_position(State.from_position(position).position())
