"""A position as the page draws it."""

from collections.abc import Sequence
from dataclasses import asdict

from catan.analysis import format_position
from catan.analysis.records.record import Event
from catan.engine import Kind, Move, Rules, State, geometry
from catan.engine.board import HEXES_PER_RESOURCE, SPIRAL
from search.web.view import Json

Past = Sequence[tuple[State, Event]]

CONSTANTS = {
    "hexes": geometry.HEX_POINTS,
    "corners": geometry.CORNER_POINTS,
    "edges": geometry.EDGE_CORNERS,
    "ports": geometry.PORT_EDGES,
    "spiral": SPIRAL,
    "hexes_per_resource": HEXES_PER_RESOURCE,
    "rules": asdict(Rules()),
}
_BUILDINGS = (Kind.ROAD, Kind.SETTLEMENT, Kind.CITY)


def scene_of(state: State, past: Past) -> Json:
    """`state` is already a seat's view. Only what is public is read from `past`."""
    position, odds = state.position(), state.dice_odds()
    moves = [(before, move) for before, move in past if isinstance(move, Move)]
    rolls = ({"seat": s.turn, "total": m.value} for s, m in moves[::-1] if m.kind is Kind.DICE)
    return {
        "board": asdict(state.board),
        "rules": asdict(state.rules),
        "phase": state.phase.name.lower(),
        "robber": state.robber,
        "seats": [_seat(state, seat, past[-1][0] if past else state) for seat in (0, 1)],
        "longest_road": state.longest_road,
        "largest_army": state.largest_army,
        "bank": state.bank,
        "deck": state.deck_size,
        "odds": [odds.get(total, 0.0) for total in range(2, 13)],
        "roll": next(rolls, None),
        "recent": [
            {"kind": move.kind, "value": move.value}
            for before, move in moves
            if move.kind in _BUILDINGS and before.turns_done >= state.turns_done - 1
        ],
        "text": format_position(position),
    }


def _seat(state: State, seat: int, before: State) -> Json:
    return asdict(state.holdings(seat)) | {
        "points": state.points(seat),
        "visible_points": state.visible_points(seat),
        "road_length": state.road_length(seat),
        "rates": state.trade_rates(seat),
        "production": state.production(seat),
        "change": [now - was for now, was in zip(state.hand(seat), before.hand(seat), strict=True)],
    }
