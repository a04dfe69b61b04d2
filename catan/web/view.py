"""Catan as a View of the analysis board."""

import copy
import random
from collections.abc import Mapping, Sequence
from dataclasses import asdict, fields
from functools import lru_cache, partial
from pathlib import Path

from catan.agent.levels import LEVELS
from catan.agent.players import load_native
from catan.analysis import parse_position
from catan.analysis.dealer import Dealer
from catan.analysis.narration import jump_words, results_of
from catan.analysis.records.found import Found
from catan.analysis.records.record import Event, Resync, state_after, turn_number
from catan.analysis.records.sources import Loader, games_in
from catan.analysis.records.words import event_words
from catan.analysis.review.coach import Coach
from catan.analysis.review.grades import SIMULATIONS
from catan.engine import Board, IllegalMove, Kind, Move, Rules, State
from catan.engine.events import as_seen_by, effects_of
from catan.web import protocol, trading
from catan.web.analyst import CatanAnalyst
from catan.web.coaching import Coaching, position_in
from catan.web.library import GamesLibrary
from catan.web.recap import Past
from catan.web.refusals import reason_words, why_not
from catan.web.scene import CONSTANTS, SEAT_COUNTS, scene_of
from catan.web.sharing import Sharing
from catan.web.storing import text_of, without_secrets
from catan.web.table import needs_hidden_cards, unlisted_moves, with_hand
from catan.web.transcripts import SEAT_NAMES, Game, read_transcript, record_of
from search.web.view import BySeat, Choice, Json, Progress, Question, Review, Transcript, View

_ROUTINE = (Kind.ROLL, Kind.END_TURN, Kind.VICTIM, Kind.DECLINE, Kind.WITHDRAW)


class CatanView(View[State, Event]):
    """`loader` reads the bytes of any file that should open, a position's text included.

    `simulations` is the depth of the review. With `seats`, the board starts on a game of so many.
    """

    title = "Catan"
    static = Path(__file__).with_name("static")
    levels = tuple(LEVELS)
    seat_names = SEAT_NAMES
    seat_counts = SEAT_COUNTS
    secrets = True
    constants = CONSTANTS
    suffix = ".jsonl"
    saves_variations = True

    def __init__(
        self,
        loader: Loader,
        checkpoint: Path | None = None,
        *,
        simulations: int = SIMULATIONS,
        seats: int | None = None,
    ) -> None:
        self.wanted_seats = seats and Rules(seats=seats).seats
        self._names: Sequence[str] = ()
        self._among = lru_cache(maxsize=64)(self._renamed)
        self._loader = loader
        self._checkpoint = checkpoint
        self.library = library = GamesLibrary()
        self._coach = Coach(checkpoint, simulations)
        self._coaching = Coaching(self, library, self._coach)
        self.review = self._review
        self.services = {
            "why_not": self._why_not,
            "with_hand": with_hand,
            **self._coaching.services,
            **Sharing(self, self._coach).services,
            **trading.TradeDesk(checkpoint).services,
        }

    def among(self, names: Sequence[str]) -> "CatanView":
        return self._among(tuple(names))

    def _renamed(self, names: tuple[str, ...]) -> "CatanView":
        view = copy.copy(self)
        view._names = names
        return view

    def check_net(self, seats: int) -> None:
        """Refuse a game that the checkpoint cannot play, before it is on the board."""
        if self._checkpoint:
            load_native(self._checkpoint, seats)

    def start(self, options: Mapping[str, Json], rng: random.Random) -> State:
        state = self._start(options, rng)
        self.check_net(state.rules.seats)
        return state

    def _start(self, options: Mapping[str, Json], rng: random.Random) -> State:
        if "position" in options:
            return position_in(options)
        options = {"seats": self.wanted_seats or 2, **options}
        rules = Rules(**{f.name: options[f.name] for f in fields(Rules) if f.name in options})
        if "board" not in options:
            return State(Board.generate(rng.getrandbits(64)), rules)
        try:
            return State(Board(**options["board"]), rules)
        except TypeError:
            raise ValueError("a board is three lists: terrain, numbers and ports") from None

    def options(self, state: State) -> Mapping[str, Json]:
        return asdict(state.rules)

    def load(self, data: bytes) -> Transcript[State, Event]:
        return self.games_in(data)[-1].open()

    def games_in(self, data: bytes) -> list[Choice[State, Event]]:
        return [
            Choice(game.title, partial(self._open, game)) for game in games_in(data, self._loader)
        ]

    def _open(self, game: Found) -> Game:
        transcript = read_transcript(game.open)
        self.check_net(transcript.start.rules.seats)
        return transcript

    def save(self, transcript: Transcript[State, Event]) -> str:
        return text_of(transcript)

    def backup(self, transcript: Transcript[State, Event]) -> str:
        return self.save(without_secrets(transcript))

    def analyst(self, seed: int) -> CatanAnalyst:
        return CatanAnalyst(self._coach, seed, self._names)

    def _review(self, transcript: Transcript[State, Event], progress: Progress) -> Review:
        return self._coaching.review(record_of(without_secrets(transcript)), progress)

    def _why_not(self, question: Question[State, Event], _: Progress) -> str:
        move = self.decode(question.details)
        return why_not(question.state, move, question.names) if isinstance(move, Move) else ""

    def seats(self, state: State) -> int:
        return state.rules.seats

    def actor(self, state: State) -> int:
        return state.turn if state.to_move is None else state.to_move

    def moves(self, state: State) -> Sequence[Event]:
        moves = [move for move, _ in state.outcomes()] if state.is_chance else state.legal_moves()
        return [*moves, *(move for move in unlisted_moves(state) if move not in moves)]

    def after(self, state: State, move: Event) -> State:
        try:
            return state_after(state, move)
        except IllegalMove as error:
            raise IllegalMove(reason_words(state, error, self._names)) from None

    def again(self, state: State, move: Event) -> State:
        if isinstance(move, Resync):
            raise ValueError("it would bring back the position as it was before this correction")
        return self.after(state, move)

    def reflex(self, state: State, muted: bool) -> Event | None:
        return trading.reflex(state, muted)

    def result(self, state: State) -> BySeat | None:
        if not state.is_over:
            return None
        seats = range(state.rules.seats)
        return [1 / len(seats) if state.is_drawn else int(s == state.winner) for s in seats]

    def encode(self, state: State, move: Event) -> protocol.Move:
        if isinstance(move, Resync):
            return {"kind": "resync"}
        encoded: protocol.Move = {"kind": move.kind}
        if move.value is not None:
            encoded["value"] = move.value
        if any(move.give):
            encoded["give"] = move.give
        if any(move.take):
            encoded["take"] = move.take
        if move.seat is not None:
            encoded["seat"] = move.seat
        return encoded

    def decode(self, move: Json) -> Event:
        match move:
            case {"kind": "resync", "position": str(text)}:
                return Resync(parse_position(text))
        try:
            parts: Json = {k: tuple(v) if isinstance(v, list) else v for k, v in move.items()}
            return Move(**parts)
        except (TypeError, AttributeError):
            raise ValueError(f"{move!r:.80} is not a move") from None

    def words(self, state: State, move: Event, seat: int | None) -> str:
        if isinstance(move, Resync):
            if seat is not None and move.position == state.view(seat).position():
                return "the hidden cards are left open"
            return jump_words(state, move.position)
        seen = as_seen_by(state, move, seat)
        if seen.kind is Kind.REVEAL and not any(seen.take):
            return "hidden cards were settled"
        return event_words(state, seen, self._names)

    def scene(self, state: State, seat: int | None, past: Past) -> protocol.Scene:
        return scene_of(state if seat is None else state.view(seat), seat, past, self._names)

    def effects(self, state: State, move: Event) -> Sequence[tuple[int | None, str]]:
        if isinstance(move, Resync):
            return ()
        return results_of(effects_of(state, move, state_after(state, move)))

    def is_chance(self, state: State) -> bool:
        return state.is_chance

    def sample(self, state: State, rng: random.Random) -> Event:
        return state.sample_outcome(rng)

    def deal(self, state: State, rng: random.Random) -> Event | None:
        unknown = any(state.holdings(seat).unknown_cards for seat in range(state.rules.seats))
        return Dealer(rng.getrandbits(64)).next_event(state) if unknown else None

    def take_over(self, game: Transcript[State, Event], rng: random.Random) -> Event | None:
        record = record_of(game)
        return Dealer(rng.getrandbits(64)).deal_hands(record, record.states()[-1])

    def suppose(self, state: State, seat: int, move: Event) -> Event | None:
        if isinstance(move, Resync) or move.is_chance:
            return None
        seen = state.view(seat)
        return Resync(seen.position()) if needs_hidden_cards(state, seen, move) else None

    def is_routine(self, move: Event) -> bool:
        return isinstance(move, Move) and move.kind in _ROUTINE

    def seen(self, state: State, seat: int) -> State:
        return state.view(seat)

    def turn(self, state: State, ply: int) -> tuple[int, str]:
        return state.turn, str(turn_number(state) or "Setup")
