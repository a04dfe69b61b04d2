"""Cards and choices that the site lets a player leave unmade.

The rules have no move for that, so each is a jump to the position in which play went on.
"""

from dataclasses import replace

from catan.analysis.records.record import Resync
from catan.engine import Card, IllegalMove, Phase, State
from catan.engine.terms import NOTHING, Counts, count_up, name_of

OPEN_CHOICES = (Phase.FREE_ROAD, Phase.ROBBER, Phase.VICTIM, Phase.STEAL)


def without_choice(state: State) -> Resync:
    """Play goes on without the free roads, the robber's move or the steal that was due."""
    position = state.position()
    phase = Phase.MAIN if position.rolled else Phase.ROLL
    return Resync(replace(position, phase=phase, free_roads=0, victim=None))


def with_card_spent(state: State, card: Card, taken: Counts = NOTHING) -> Resync:
    """The player to move has used up `card`, and got only `taken` from the bank for it."""
    position, held = state.position(), state.holdings(state.turn)
    known = held.cards[card] > held.new_cards[card]
    playable = known or held.unknown_cards > held.new_unknown_cards
    if not playable or position.card_played or state.phase not in (Phase.ROLL, Phase.MAIN):
        raise IllegalMove(f"illegal move ({name_of(card)} cannot be played now)")
    one = count_up(card)
    seats = list(position.seats)
    seats[state.turn] = replace(
        held,
        hand=tuple(n + m for n, m in zip(held.hand, taken, strict=True)),
        cards=tuple(n - m * known for n, m in zip(held.cards, one, strict=True)),
        unknown_cards=held.unknown_cards - (not known),
        played=tuple(n + m for n, m in zip(held.played, one, strict=True)),
    )
    return Resync(replace(position, seats=tuple(seats), card_played=True))
