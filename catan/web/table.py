"""What a game of three or four on a real table needs, beyond the moves that the rules list."""

from dataclasses import replace

from catan.analysis import format_position
from catan.analysis.records.record import actor
from catan.engine import Card, Kind, Move, Phase, Resource, State
from catan.engine.moves import CARD_PLAYS
from catan.engine.refusals import cards_shown
from catan.engine.terms import CARDS_PER_RESOURCE, Counts, check_counts, check_int, name_of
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


def needs_hidden_cards(state: State, seen: State, move: Move) -> bool:
    """Whether `move` may be legal for all that the view `seen` knows, and `state` knows better."""
    seat = actor(state, move)
    if move.kind in CARD_PLAYS or move.kind is Kind.REVEAL:
        return seen.holdings(seat).unknown_cards > state.holdings(seat).unknown_cards
    return any(
        seen.hand_odds(holder) != state.hand_odds(holder) and not _covers(seen.hand(holder), cards)
        for holder, cards in cards_shown(seen, move)
    )


def with_hand(question: Asked, _: Progress) -> str:
    """The position's text once the details' `seat` holds their `hand` and `unknown` more cards.

    The bank makes up any difference. No card of another seat is settled unless that follows.
    """
    state, details = question.state, details_of(question)
    seat = check_int("the seat", details.get("seat"), 0, state.rules.seats - 1)
    unknown = check_int("the unknown cards", details.get("unknown", 0), 0, CARDS_PER_RESOURCE)
    hand = details.get("hand")
    hand = check_counts(
        "a hand", tuple(hand) if isinstance(hand, list) else hand, CARDS_PER_RESOURCE
    )
    possible = state.hand_odds(seat)
    if any(_covers(old, hand) for old in possible):
        state = state.with_cards_shown(seat, hand)
        if sum(hand) + unknown == state.hand_size(seat):
            return format_position(state.position())
    elif len(within := [old for old in possible if _covers(hand, old)]) == 1:
        state = state.with_cards_shown(seat, within[0])
    position = state.position()
    seats = list(position.seats)
    added = max(unknown - seats[seat].unknown_resources, 0)  # each may be of any resource
    seats[seat] = replace(seats[seat], hand=hand, unknown_resources=unknown)
    spare = [CARDS_PER_RESOURCE - sum(held.hand[kind] for held in seats) for kind in Resource]
    if min(spare) < 0:
        scarce = name_of(Resource(spare.index(min(spare))))
        raise ValueError(f"the hands would hold more than {CARDS_PER_RESOURCE} {scarce}")
    pools = zip(position.unseen_resources, spare, strict=True)
    unseen = tuple(min(pool + added, most) for pool, most in pools)
    position = replace(position, seats=tuple(seats), unseen_resources=unseen)
    return format_position(State.from_position(position).position())


def _covers(hand: Counts, cards: Counts) -> bool:
    return all(map(int.__ge__, hand, cards))
