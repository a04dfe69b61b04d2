"""Catan as a View of the analysis board."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import asdict, fields
from pathlib import Path

from catan.agent.levels import LEVELS
from catan.analysis import (
    format_record,
    move_words,
)
from catan.analysis.dealer import Dealer
from catan.analysis.records.record import Event, Resync, state_after, turn_number
from catan.analysis.records.sources import Loader
from catan.analysis.review.coach import Coach
from catan.analysis.review.grades import SIMULATIONS
from catan.engine import Board, Kind, Move, Rules, State
from catan.engine.terms import require_two_seats
from catan.web.analyst import CatanAnalyst
from catan.web.coaching import Coaching, position_in
from catan.web.library import GamesLibrary
from catan.web.recap import Past, effects
from catan.web.refusals import why_not
from catan.web.scene import CONSTANTS, scene_of
from catan.web.transcripts import SEAT_NAMES, as_seen, read_transcript, record_of
from search.web.view import Json, Progress, Question, Review, Transcript, View


class CatanView(View[State, Event]):
    """`loader` reads the bytes of any file that should open, a position's text included.

    `simulations` is the depth of the review.
    """

    title = "Catan"
    static = Path(__file__).with_name("static")
    levels = tuple(LEVELS)
    seat_names = SEAT_NAMES
    secrets = True
    constants = CONSTANTS
    suffix = ".jsonl"
    saves_variations = True

    def __init__(
        self, loader: Loader, checkpoint: Path | None = None, *, simulations: int = SIMULATIONS
    ) -> None:
        self._loader = loader
        self._checkpoint = checkpoint
        self._coaching = Coaching(self, Coach(checkpoint, simulations))
        self.review = self._review
        self.library = GamesLibrary()
        self.services = {"why_not": self._why_not, **self._coaching.services}

    def start(self, options: Mapping[str, Json], rng: random.Random) -> State:
        if "position" in options:
            return position_in(options)
        rules = Rules(**{f.name: options[f.name] for f in fields(Rules) if f.name in options})
        require_two_seats(rules)
        if "board" not in options:
            return State(Board.generate(rng.getrandbits(64)), rules)
        try:
            return State(Board(**options["board"]), rules)
        except TypeError:
            raise ValueError("a board is three lists: terrain, numbers and ports") from None

    def load(self, data: bytes) -> Transcript[State, Event]:
        return read_transcript(lambda: self._loader(data))

    def save(self, transcript: Transcript[State, Event]) -> str:
        return format_record(record_of(transcript))

    def backup(self, transcript: Transcript[State, Event]) -> str:
        seat = transcript.seat
        is_open = seat is None or record_of(transcript).winner is not None
        return self.save(transcript if is_open else as_seen(transcript, seat or 0))

    def analyst(self, seed: int) -> CatanAnalyst:
        return CatanAnalyst(self._checkpoint, seed)

    def _review(self, transcript: Transcript[State, Event], progress: Progress) -> Review:
        return self._coaching.review(record_of(transcript), progress)

    def _why_not(self, question: Question[State, Event], _: Progress) -> str:
        return why_not(question.state, self.decode(question.details))

    def actor(self, state: State) -> int:
        return state.turn if state.to_move is None else state.to_move

    def moves(self, state: State) -> Sequence[Event]:
        return [move for move, _ in state.outcomes()] if state.is_chance else state.legal_moves()

    def after(self, state: State, move: Event) -> State:
        return state_after(state, move)

    def result(self, state: State) -> float | None:
        return None if state.winner is None else 1 - state.winner

    def encode(self, state: State, move: Event) -> Json:
        if isinstance(move, Resync):
            return {"kind": "resync"}
        blank = asdict(Move(Kind.ROLL)) | {"kind": None}
        return {name: value for name, value in asdict(move).items() if value != blank[name]}

    def decode(self, move: Json) -> Move:
        try:
            parts: Json = {k: tuple(v) if isinstance(v, list) else v for k, v in move.items()}
            return Move(**parts)
        except (TypeError, AttributeError):
            raise ValueError(f"{move!r:.80} is not a move") from None

    def words(self, state: State, move: Event, seat: int | None) -> str:
        if isinstance(move, Resync):
            return "some moves were not seen"
        if move.kind is Kind.REVEAL and seat not in (None, move.seat):
            return "hidden cards were settled"
        if move.kind is Kind.DRAW and seat not in (None, state.turn):
            move = Move(Kind.DRAW, None)
        return move_words(state.board, move)

    def scene(self, state: State, seat: int | None, past: Past) -> Json:
        return scene_of(state if seat is None else state.view(seat), seat, past)

    def effects(self, state: State, move: Event) -> Sequence[tuple[int | None, str]]:
        return effects(state, move)

    def is_chance(self, state: State) -> bool:
        return state.is_chance

    def sample(self, state: State, rng: random.Random) -> Event:
        return state.sample_outcome(rng)

    def deal(self, state: State, rng: random.Random) -> Event | None:
        unknown = any(state.holdings(seat).unknown_cards for seat in (0, 1))
        return Dealer(rng.getrandbits(64)).next_event(state) if unknown else None

    def is_routine(self, move: Event) -> bool:
        return isinstance(move, Move) and move.kind in (Kind.ROLL, Kind.END_TURN)

    def seen(self, state: State, seat: int) -> State:
        return state.view(seat)

    def turn(self, state: State, ply: int) -> tuple[int, str]:
        return self.actor(state), str(turn_number(state) or "Setup")
