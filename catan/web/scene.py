"""A position as the page draws it."""

from collections.abc import Sequence
from dataclasses import asdict

from catan.analysis import format_position
from catan.analysis.counting import count_cards
from catan.engine import Kind, Move, Rules, State, geometry
from catan.engine.board import HEXES_PER_RESOURCE, SPIRAL
from catan.web.recap import Past, recap
from catan.web.refusals import COSTS, refusals
from search.web.view import Json

CONSTANTS = {
    "hexes": geometry.HEX_POINTS,
    "corners": geometry.CORNER_POINTS,
    "edges": geometry.EDGE_CORNERS,
    "ports": geometry.PORT_EDGES,
    "spiral": SPIRAL,
    "hexes_per_resource": HEXES_PER_RESOURCE,
    "rules": asdict(Rules()),
    "rules_for_more": asdict(Rules(seats=4)),
    "costs": COSTS,
}
_BUILDINGS = (Kind.ROAD, Kind.SETTLEMENT, Kind.CITY)
_ANSWERS = (Kind.ACCEPT, Kind.DECLINE)


def scene_of(state: State, viewer: int | None, past: Past, names: Sequence[str]) -> Json:
    """`state` is already as `viewer` sees it. Only what that seat saw is read from `past`."""
    position, odds = state.position(), state.dice_odds()
    moves = [(before, move) for before, move in past if isinstance(move, Move)]
    rolls = ({"seat": s.turn, "total": m.value} for s, m in moves[::-1] if m.kind is Kind.DICE)
    # Changes to the hands are shown until the viewer next acts.
    decisions = (s for s, m in moves[::-1] if not m.is_chance and m.kind not in _ANSWERS)
    acted = (s for s in decisions if viewer in (None, s.to_move))
    since = next(acted, past[0][0] if past else state)
    since, seats = since if viewer is None else since.view(viewer), state.rules.seats
    counts = {c.seat: asdict(c) for c in count_cards(state, viewer)} if seats > 2 else {}
    return {
        "board": asdict(state.board),
        "rules": asdict(state.rules),
        "phase": state.phase.name.lower(),
        "robber": state.robber,
        "turn": state.turn,
        "victim": position.victim,
        "seats": [_seat(state, seat, since) | {"count": counts.get(seat)} for seat in range(seats)],
        "longest_road": state.longest_road,
        "largest_army": state.largest_army,
        "bank": state.bank,
        "deck": state.deck_size,
        "odds": [odds.get(total, 0.0) for total in range(2, 13)],
        "roll": next(rolls, None),
        "recent": [
            {"kind": move.kind, "value": move.value}
            for before, move in moves
            if move.kind in _BUILDINGS and before.turns_done >= state.turns_done - (seats - 1)
        ],
        "recap": recap(state, past, viewer, names),
        "refusals": refusals(state) if viewer in (None, state.to_move) else {},
        "from_start": (past[0][0] if past else state).turns_done == 0,
        "text": format_position(position),
    }


def _seat(state: State, seat: int, before: State) -> Json:
    hand, earlier = state.hand(seat), before.hand(seat)
    if any(s.holdings(seat).unknown_resources for s in (state, before)):
        earlier = hand  # what is sure changes with what is known, and not only with the cards
    return asdict(state.holdings(seat)) | {
        "points": state.points(seat),
        "visible_points": state.visible_points(seat),
        "road_length": state.road_length(seat),
        "rates": state.trade_rates(seat),
        "production": state.production(seat),
        "change": [now - was for now, was in zip(hand, earlier, strict=True)],
    }
