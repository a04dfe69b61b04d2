"""Any Game as a View, shown as its text. It opens and saves the game logs of search.matches."""

import dataclasses
import random
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

from search import games
from search.game import CHANCE_TURN, Game
from search.matches import console, logs
from search.players import Roster
from search.support import reading
from search.web.boards.analyst import LEVELS, GameAnalyst, Position
from search.web.boards.library import LogLibrary
from search.web.boards.protocol import TextConstants, TextScene
from search.web.view import BySeat, Json, Transcript, View
from search.web.workspace import LONGEST_NAME

SEAT_NAMES = tuple(f"{place} player" for place in ("First", "Second", "Third", "Fourth"))


class BoardView(View[Position, int]):
    static = Path(__file__).with_name("static")
    script = "text.js"
    levels = tuple(LEVELS)
    seat_names: Sequence[str] = SEAT_NAMES
    suffix = ".jsonl"

    def __init__(self, spec: str, roster: Roster, evaluator: str) -> None:
        self._spec, self._roster, self._evaluator = spec, roster, evaluator
        self._game = game = games.load(spec)
        self.title = game.name.capitalize()
        self.constants = TextConstants(how_to_win=game.how_to_win)
        self.library = LogLibrary(self, spec)
        self.secrets = game.has_secrets()
        self.seat_names = ("You",) if game.num_seats == 1 else self.seat_names[: game.num_seats]

    def start(self, options: Mapping[str, Json], rng: random.Random) -> Position:
        game, seed = games.load(self._spec), rng.getrandbits(32)
        game.reset(seed)
        return Position(self._spec, seed, game)

    def load(self, data: bytes) -> Transcript[Position, int]:
        with warnings.catch_warnings(record=True, action="always") as caught:
            entry, *others = logs.parse_log(reading.decode(data))
        # A log never chooses the code that is imported: it must name this board's own class.
        own = _class_of(entry.game) == _class_of(self._spec)
        if not own or _shape(game := entry.start(entry.game)) != _shape(self._game):
            raise ValueError(f"it is a log of {entry.game!r:.60}, and this board is {self._spec!r}")
        befores = entry.positions(entry.game)[:-1]
        if sum(before.turn() != CHANCE_TURN for before in befores) > game.max_moves:
            raise ValueError(f"a game is drawn at {game.max_moves} moves, and this one has more")
        notes = [str(warning.message) for warning in caught]
        if others:
            notes.append(f"This is the first of the log's {1 + len(others)} games.")
        names = [name[-LONGEST_NAME:] for name in entry.players]
        return Transcript(Position(entry.game, entry.seed, game), entry.steps, names, notes=notes)

    def save(self, transcript: Transcript[Position, int]) -> str:
        end = transcript.start
        for move in transcript.moves:
            end = self.after(end, move)
        value = end.game.value() if end.is_over else None
        return logs.Entry(end.spec, transcript.names, end.seed, end.actions, value).line()

    def backup(self, transcript: Transcript[Position, int]) -> str | None:
        return None if self.secrets else self.save(transcript)

    def analyst(self, seed: int) -> GameAnalyst:
        return GameAnalyst(self._roster, self._evaluator, self._game, seed)

    def actor(self, state: Position) -> int:
        return turn if (turn := state.game.turn()) < CHANCE_TURN else state.mover

    def moves(self, state: Position) -> Sequence[int]:
        if state.is_over:
            return []
        return state.game.actions() or [outcome for outcome, _ in state.game.outcomes()]

    def after(self, state: Position, move: int) -> Position:
        return state.after(move)

    def result(self, state: Position) -> BySeat | None:
        return state.game.shares() if state.is_over else None

    def is_chance(self, state: Position) -> bool:
        return state.game.turn() == CHANCE_TURN and not state.is_over

    def sample(self, state: Position, rng: random.Random) -> int:
        return state.game.sample_outcome(rng.getrandbits(64))

    def seen(self, state: Position, seat: int) -> Position:
        game = state.game.copy()
        game.redeal(seat, 0)
        return dataclasses.replace(state, game=game)

    def encode(self, state: Position, move: int) -> Json:
        return move

    def decode(self, move: Json) -> int:
        action = move.get("action") if isinstance(move, dict) else move
        end = max(self._game.num_actions, self._game.num_outcomes)
        if type(action) is not int or not 0 <= action < end:
            raise ValueError(f"{move!r:.80} is not a move")
        return action

    def words(self, state: Position, move: int, seat: int | None) -> str:
        if self.is_chance(state):
            return console.outcome_words(state.game, move, seat)
        return state.game.action_name(move)

    def scene(
        self, state: Position, seat: int | None, past: Sequence[tuple[Position, int]]
    ) -> Json:
        game = state.game
        summary = console.figures(game) if state.is_over else ""
        return TextScene(text=console.picture(game, seat), summary=summary)


def _shape(game: Game) -> tuple[int, int]:
    return game.num_actions, game.num_seats


def _class_of(spec: str) -> str:
    name = spec.partition(",")[0].strip()
    return games.KNOWN.get(name.lower(), name)
