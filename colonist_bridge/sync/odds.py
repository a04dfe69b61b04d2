"""What another seat's unplayed development cards may be."""

from math import comb

from catan.engine import Card, State


def card_odds(state: State, seat: int) -> dict[Card, float]:
    """The chance that `seat` has at least one of each card among its unknown ones.

    Every deal from the unseen cards is taken as equally likely, but for those that would have won
    the game already. What the player's choices suggest is not weighed.
    """
    held, unseen = state.holdings(seat).unknown_cards, state.unseen_cards
    others = sum(unseen) - unseen[Card.POINT]
    short = state.rules.points - state.points(seat)

    def deals(point_cards: int, other_cards: int, most_points: int) -> int:
        counts = range(min(held, most_points) + 1)
        return sum(comb(point_cards, n) * comb(other_cards, held - n) for n in counts)

    most = short - 1 if deals(unseen[Card.POINT], others, short - 1) else held
    without = {
        card: deals(0, others, most)
        if card is Card.POINT
        else deals(unseen[Card.POINT], others - unseen[card], most)
        for card in Card
    }
    return {card: 1 - without[card] / deals(unseen[Card.POINT], others, most) for card in Card}
