"""The queries of `catan-nexus analyse`, and their answers. See docs/api.md."""

import json
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from catan.agent import Limit, Thinker
from catan.analysis.records.event_format import Json, event_line, implied, play
from catan.analysis.records.record import Record, RecordWarning
from catan.analysis.records.sources import Loader, games_in, open_game
from catan.analysis.records.words import move_words, safe_text
from catan.analysis.review.advice import SHOWN, explained
from catan.engine import Move, State
from catan.engine.position_text import format_position, parse_position
from search.support import cli

SIMULATIONS = 2000  # without a limit


class Query(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)

    id: str | int | None = None
    position: str | None = None
    game: str | Json | list[Json] | None = None
    file: str | None = None
    at: Annotated[int, Field(ge=0)] | None = None
    moves: list[Json] = []
    seat: int | None = None
    simulations: Annotated[int, Field(ge=1, le=10**8)] | None = None
    seconds: Annotated[float, Field(gt=0, le=3600)] | None = None
    lines: Annotated[int, Field(ge=1, le=100)] = SHOWN
    offers: bool = False
    seed: int | None = None


def answer(line: bytes, thinker: Thinker, load: Loader, seed: int = 0) -> Json:
    """The answer to one line. What is wrong with a line is its answer too."""
    found: Json = {"id": None}
    try:
        fields = _object_in(line)
        found["id"] = fields.get("id") if isinstance(fields.get("id"), str | int) else None
        query = _query_of(fields)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", RecordWarning)
            state = _state_of(query, load)
        thinker.restart(seed if query.seed is None else query.seed)
        found |= _analysis(query, state, thinker)
        return found | ({"warnings": [str(each.message) for each in caught]} if caught else {})
    except (ValueError, OSError) as error:
        return found | {"error": safe_text(cli.explain(error) or "", 1000)}


def _object_in(line: bytes) -> Json:
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"the line is not JSON: {error}") from None
    if not isinstance(fields, dict):
        raise ValueError('a query is an object, such as {"position": "catan1/..."}')
    return fields


def _query_of(fields: Json) -> Query:
    if strangers := fields.keys() - Query.model_fields.keys():
        raise ValueError(f"no key {min(strangers)!r:.40}: use {', '.join(Query.model_fields)}")
    try:
        return Query.model_validate(fields)
    except ValidationError as error:
        fault = error.errors()[0]
    raise ValueError(f"{fault['loc'][0]}: {fault['msg']}")


def _state_of(query: Query, load: Loader) -> State:
    states = _record_of(query, load).states()
    if query.at is not None and query.at >= len(states):
        raise ValueError(f"at is {query.at}, but the game has {len(states) - 1} moves")
    state = states[-1 if query.at is None else query.at]
    for number, entry in enumerate(query.moves, 1):
        try:
            unsaid = implied(state, entry)
            _, state = play(state.after(unsaid) if unsaid else state, entry)
        except ValueError as error:
            raise ValueError(f"moves, entry {number}: {error}") from None
    if state.to_move is None:
        cause = "chance is next" if state.is_chance else "the game is over"
        raise ValueError(f"{cause}, so nobody has a move: choose another place with at or moves")
    return state if query.seat is None else state.with_mover(query.seat)


def _record_of(query: Query, load: Loader) -> Record:
    if [query.position, query.game, query.file].count(None) != 2:
        raise ValueError("a query has exactly one of position, game and file")
    if query.position is not None:
        return Record(parse_position(query.position))
    if query.file is not None:
        return open_game(Path(query.file).expanduser(), load)
    text = query.game if isinstance(query.game, str) else json.dumps(query.game)
    first, *others = games_in(text.encode(), load)
    if others:
        raise ValueError(f"game holds {1 + len(others)} games, and not one")
    return first.open()


def _analysis(query: Query, state: State, thinker: Thinker) -> Json:
    seat = state.to_move or 0
    view = state.view(seat)
    if len(view.hand_odds(seat)) > 1:
        raise ValueError(f"seat {seat} is to move, and this position lacks its hand")
    simulations = query.simulations or (None if query.seconds else SIMULATIONS)
    thinker.set_position(view, seat)
    thinker.think(Limit(simulations, query.seconds), query.lines, query.offers)
    report = thinker.report()
    by_move = {candidate.move: candidate for candidate in report.candidates}
    candidates = [
        {
            "move": _entries(view, [option.move])[0],
            "words": move_words(view.board, option.move),
            "win_chance": option.win_chance,
            "chances": by_move[option.move].chances,
            "visits": by_move[option.move].visits,
            "prior": by_move[option.move].prior,
            "line": _entries(view, option.line),
            "why": option.why,
        }
        for option in explained(thinker, view, report.candidates, query.lines)
    ]
    return {
        "position": format_position(view.position()),
        "seat": seat,
        "win_chance": report.win_chance,
        "chances": report.chances,
        "simulations": report.simulations,
        "candidates": candidates,
    }


def _entries(state: State, moves: Sequence[Move]) -> list[Any]:
    """As the lines of a record."""
    entries = []
    for move in moves:
        entries.append(json.loads(event_line(state, move)))
        state = state.after(move)
    return entries
