"""What can be passed on by a link: a game or a position, the day's puzzle, and a fair board."""

import random
from collections.abc import Callable
from dataclasses import replace
from datetime import date

from catan.analysis import Record, format_position
from catan.analysis.records.links import game_fragment, position_fragment
from catan.analysis.review.coach import Coach
from catan.engine import State
from catan.web import fair, protocol
from catan.web.coaching import Asked, details_of
from catan.web.daily import daily_opening
from catan.web.storing import without_secrets
from catan.web.transcripts import SEAT_NAMES, Game, record_of
from search.web.view import Json, Progress, View


class Sharing:
    def __init__(self, view: View[State, Json], coach: Coach) -> None:
        self._view, self._coach = view, coach
        self.services: dict[str, Callable[[Asked, Progress], Json]] = {
            "links": _links,
            "daily": _daily,
            "fair_board": self._fair_board,
        }

    def _fair_board(self, question: Asked, progress: Progress) -> protocol.RatedBoard:
        """One more board for the rules in the details, whether it turns out fair or not."""
        start = self._view.start(details_of(question), random.Random(question.seed))
        rating = fair.rate(self._coach, start, progress)
        state, pieces = start, list[tuple[int, protocol.Move]]()
        for move in rating.opening:
            pieces.append((state.turn, self._view.encode(state, move)))
            state = state.after(move)
        return {
            "board": start.board,
            "text": format_position(start.position()),
            "opening": pieces,
            "chances": rating.chances,
            "rollouts": rating.rollouts,
            "is_fair": rating.is_fair,
        }


def _links(question: Asked, _: Progress) -> protocol.Links:
    """All four at once, since a browser copies only at the very moment of a click."""
    assert question.game is not None
    names, plain = tuple(question.names), SEAT_NAMES[: len(question.names)]
    position = Record(question.state.position(), names)
    game = _as_seen(question.game)
    return {
        "position": {"plain": position_fragment(position), "named": game_fragment(position)},
        "game": {"plain": game_fragment(replace(game, names=plain)), "named": game_fragment(game)},
    }


def _as_seen(game: Game) -> Record:
    """Its notes may name people or the site's game, and variations may hold what chance hid."""
    record = record_of(without_secrets(replace(game, variations=())))
    ending = record.ending or record_of(game).ending
    return Record(record.start, tuple(game.names), record.events, ending, {"source": "a link"})


def _daily(question: Asked, _: Progress) -> protocol.Exercise:
    try:
        state = daily_opening(date.fromisoformat(question.details))
    except (TypeError, ValueError):
        raise ValueError(f"{question.details!r:.40} is not a date like 2027-01-31") from None
    seats, seat = state.rules.seats, state.turn
    place = ("first", "second", "third", "fourth")[seat]
    return {
        "position": format_position(state.position()),
        "seat": seat,
        "task": f"You are the {place} of {seats} players. Place the best settlement and road.",
        "played": "",
        "names": None,
        "lesson": None,
    }
