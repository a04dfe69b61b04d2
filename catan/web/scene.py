"""A position as the page draws it."""

from collections.abc import Sequence

from catan.analysis import format_position
from catan.analysis.counting import Count, count_cards
from catan.engine import Kind, Move, Phase, Rules, State, geometry
from catan.engine.board import HEXES_PER_RESOURCE, SPIRAL
from catan.engine.moves import COSTS
from catan.web import protocol
from catan.web.recap import Past, recap
from catan.web.refusals import refusals

SEAT_COUNTS = (2, 3, 4)
CONSTANTS: protocol.Constants = {
    "hexes": geometry.HEX_POINTS,
    "corners": geometry.CORNER_POINTS,
    "edges": geometry.EDGE_CORNERS,
    "ports": geometry.PORT_EDGES,
    "spiral": SPIRAL,
    "hexes_per_resource": HEXES_PER_RESOURCE,
    "rules": {seats: Rules(seats=seats) for seats in SEAT_COUNTS},
    "costs": COSTS,
}
_BUILDINGS = (Kind.ROAD, Kind.SETTLEMENT, Kind.CITY)
_ANSWERS = (Kind.ACCEPT, Kind.DECLINE)


def scene_of(state: State, viewer: int | None, past: Past, names: Sequence[str]) -> protocol.Scene:
    """`state` is already as `viewer` sees it. Only what that seat saw is read from `past`."""
    position, odds = state.position(), state.dice_odds()
    moves = [(before, move) for before, move in past if isinstance(move, Move)]
    rolls = (
        protocol.LastRoll(seat=s.turn, total=m.value or 0)
        for s, m in moves[::-1]
        if m.kind is Kind.DICE
    )
    # Changes to the hands are shown until the viewer next acts.
    decisions = (s for s, m in moves[::-1] if not m.is_chance and m.kind not in _ANSWERS)
    acted = (s for s in decisions if viewer in (None, s.to_move))
    since = next(acted, past[0][0] if past else state)
    since, seats = since if viewer is None else since.view(viewer), state.rules.seats
    # Between two seats no resource card changes hands unseen, so there is nothing to count.
    counts = {c.seat: c for c in count_cards(state, viewer)} if seats > 2 else {}
    return {
        "board": state.board,
        "rules": state.rules,
        "phase": state.phase.name.lower(),
        "robber": state.robber,
        "turn": state.turn,
        "victim": position.victim,
        "seats": [_seat(state, seat, since, counts.get(seat)) for seat in range(seats)],
        "longest_road": state.longest_road,
        "largest_army": state.largest_army,
        "bank": state.bank,
        "deck": state.deck_size,
        "odds": [odds.get(total, 0.0) for total in range(2, 13)],
        "roll": next(rolls, None),
        "just_rolled": bool(past) and past[-1][0].phase is Phase.DICE,
        "recent": [
            {"kind": move.kind, "value": move.value or 0}
            for before, move in moves
            if move.kind in _BUILDINGS and before.turns_done >= state.turns_done - (seats - 1)
        ],
        "recap": recap(state, past, viewer, names),
        "refusals": refusals(state, () if viewer in (None, state.to_move) else names),
        "from_start": (past[0][0] if past else state).turns_done == 0,
        "text": format_position(position),
    }


def _seat(state: State, seat: int, before: State, count: Count | None) -> protocol.Seat:
    hand, earlier = state.hand(seat), before.hand(seat)
    if any(s.holdings(seat).unknown_resources for s in (state, before)):
        earlier = hand  # what is sure changes with what is known, and not only with the cards
    return protocol.Seat(
        **vars(state.holdings(seat)),
        points=state.points(seat),
        visible_points=state.visible_points(seat),
        road_length=state.road_length(seat),
        rates=state.trade_rates(seat),
        production=state.production(seat),
        change=tuple(now - was for now, was in zip(hand, earlier, strict=True)),
        count=count,
    )
