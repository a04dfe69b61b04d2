"""What a move did, and who saw it. Every log, recap and list of moves is told from here."""

from dataclasses import dataclass, replace

from catan.engine.geometry import CORNER_HEXES
from catan.engine.moves import Kind, Move
from catan.engine.state import State
from catan.engine.terms import NOTHING, Counts, Phase, Resource

Terms = tuple[Counts, Counts]  # the cards that a seat would give, and those that it would take


@dataclass(frozen=True)
class Effects:
    """What one move did, as far as one viewer saw it.

    Args:
        move: The move, without a card that the viewer did not see.
        actor: The seat that made it, or for which chance made it.
        other: The seat that was robbed, or the partner in a trade.
        payouts: By seat, the resources that a roll, a starting settlement or a Monopoly brought.
            A loss is negative.
        blocked: By seat, the resources that the robber kept from it.
        offer: The offer that the move closed.
        rejected: The counter-offers that it closed without taking them, each with its seat.
        longest_road, largest_army: The seat that took the award by this move.
    """

    move: Move
    actor: int
    other: int | None
    payouts: tuple[Counts, ...]
    blocked: tuple[Counts, ...]
    offer: Terms | None
    rejected: tuple[tuple[int, Terms], ...]
    longest_road: int | None
    largest_army: int | None


def effects_of(before: State, move: Move, after: State, viewer: int | None = None) -> Effects:
    """What `viewer` saw of `move`, which led from `before` to `after`. None sees everything."""
    seats = range(before.rules.seats)
    other = before.victim if move.kind is Kind.STEAL else None
    if move.kind is Kind.PLAYER_TRADE:
        other = 1 - before.turn if move.value is None else move.value
    closes = move.kind in (Kind.PLAYER_TRADE, Kind.WITHDRAW)
    offer = before.holdings(before.turn).offer if closes else None
    answers = ((s, before.holdings(s).offer) for s in seats if s not in (before.turn, other))
    return Effects(
        move=as_seen_by(before, move, viewer),
        actor=before.turn if move.seat is None else move.seat,
        other=other,
        payouts=tuple(_payout(before, move, after, seat) for seat in seats),
        blocked=tuple(_blocked(before, move, seat) for seat in seats),
        offer=offer,
        rejected=tuple((s, own) for s, own in answers if own and own[::-1] != offer)
        if offer
        else (),
        longest_road=after.longest_road if after.longest_road != before.longest_road else None,
        largest_army=after.largest_army if after.largest_army != before.largest_army else None,
    )


def as_seen_by(state: State, move: Move, viewer: int | None) -> Move:
    """`move`, made in `state`, without the cards that `viewer` did not see. None sees everything.

    Cards that are revealed are seen only by their owner, unless they win the game. For the others
    such a move names no card.
    """
    if viewer is None:
        return move
    if move.kind is Kind.REVEAL and move.seat != viewer and state.after(move).winner is None:
        return replace(move, take=NOTHING)
    return Move(move.kind) if move.is_chance and not state.sees_outcome(viewer) else move


def _payout(before: State, move: Move, after: State, seat: int) -> Counts:
    if move.kind is Kind.MONOPOLY:  # it settles unknown cards too, so only the sizes tell
        gain = after.hand_size(seat) - before.hand_size(seat)
        return tuple(gain * (kind == move.value) for kind in Resource)
    if move.kind is not Kind.DICE and before.phase is not Phase.SETUP_SETTLEMENT:
        return NOTHING
    return tuple(max(b - a, 0) for a, b in zip(before.hand(seat), after.hand(seat), strict=True))


def _blocked(state: State, move: Move, seat: int) -> Counts:
    if move.kind is not Kind.DICE or state.board.numbers[state.robber] != move.value:
        return NOTHING
    held = state.holdings(seat)
    count = sum(state.robber in CORNER_HEXES[c] for c in (*held.settlements, *held.cities * 2))
    return tuple(count * (kind is state.board.terrain[state.robber]) for kind in Resource)
