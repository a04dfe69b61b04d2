"""Gomoku and Onitama as Views. They open and save the game logs of search.matches."""

import random
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

from search import games
from search.games.gomoku import Gomoku
from search.games.onitama import CARDS, Onitama
from search.matches import logs
from search.players import Roster
from search.results import chance_of
from search.support import reading
from search.web.boards.analyst import LEVELS, GameAnalyst, Position
from search.web.view import Json, Transcript, View

LONGEST_NAME = 40
IN_A_ROW = 5


class BoardView(View[Position, int]):
    static = Path(__file__).with_name("static")
    levels = tuple(LEVELS)
    suffix = ".jsonl"

    def __init__(self, spec: str, roster: Roster, evaluator: str) -> None:
        self._spec, self._roster, self._evaluator = spec, roster, evaluator
        self._game = games.load(spec)

    def start(self, options: Mapping[str, Json], rng: random.Random) -> Position:
        game, seed = games.load(self._spec), rng.getrandbits(32)
        game.reset(seed)
        return Position(self._spec, seed, game)

    def load(self, data: bytes) -> Transcript[Position, int]:
        with warnings.catch_warnings(record=True, action="always") as caught:
            entry, *others = logs.parse_log(reading.decode(data))
        kind, own = entry.game.partition(",")[0].strip().lower(), self._game
        if kind != own.name or (game := entry.positions()[0]).num_actions != own.num_actions:
            raise ValueError(f"it is a log of {entry.game!r:.60}, and this board is {self._spec!r}")
        if len(entry.steps) > game.max_moves:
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

    def analyst(self, seed: int) -> GameAnalyst:
        return GameAnalyst(self._roster, self._evaluator, self._game, seed)

    def actor(self, state: Position) -> int:
        return len(state.actions) % 2

    def moves(self, state: Position) -> Sequence[int]:
        return [] if state.is_over else state.game.actions()

    def after(self, state: Position, move: int) -> Position:
        if state.is_over:
            raise ValueError("the game is over")
        game = state.game.copy()
        game.play(move)
        return Position(state.spec, state.seed, game, (*state.actions, move))

    def result(self, state: Position) -> float | None:
        return chance_of(state.game.value()) if state.is_over else None

    def decode(self, move: Json) -> int:
        action = move.get("action") if isinstance(move, dict) else move
        if type(action) is not int or not 0 <= action < self._game.num_actions:
            raise ValueError(f"{move!r:.80} is not a move")
        return action

    def words(self, state: Position, move: int, seat: int | None) -> str:
        return state.game.action_name(move)


class GomokuView(BoardView):
    title = "Gomoku"
    script = "gomoku.js"
    seat_names = ("Black", "White")

    def __init__(self, spec: str, roster: Roster, evaluator: str) -> None:
        super().__init__(spec, roster, evaluator)
        assert isinstance(self._game, Gomoku)
        self.constants = {"size": self._game.size}

    def encode(self, state: Position, move: int) -> Json:
        return move

    def scene(
        self, state: Position, seat: int | None, past: Sequence[tuple[Position, int]]
    ) -> Json:
        game = state.game
        assert isinstance(game, Gomoku)
        return {"board": game.board, "last": game.last_move, "row": _winning_row(game)}


def _winning_row(game: Gomoku) -> list[int]:
    board, size, last = game.board, game.size, game.last_move
    if last is None:
        return []
    for down, right in ((0, 1), (1, 0), (1, 1), (1, -1)):
        row = [last]
        for way in (1, -1):
            y, x = divmod(last, size)
            while 0 <= (y := y + way * down) < size and 0 <= (x := x + way * right) < size:
                if board[y * size + x] != board[last]:
                    break
                row.append(y * size + x)
        if len(row) >= IN_A_ROW:
            return sorted(row)
    return []


class OnitamaView(BoardView):
    title = "Onitama"
    script = "onitama.js"
    seat_names = ("Red", "Blue")
    constants = CARDS

    def encode(self, state: Position, move: int) -> Json:
        assert isinstance(state.game, Onitama)
        card, square, target = state.game.move(move)
        return {"action": move, "card": card, "from": square, "to": target}

    def scene(
        self, state: Position, seat: int | None, past: Sequence[tuple[Position, int]]
    ) -> Json:
        game = state.game
        assert isinstance(game, Onitama)
        last = self.encode(*past[-1]) if past else None
        return {"board": game.board, "hands": game.hands, "spare": game.spare, "last": last}


def view_of(spec: str, roster: Roster, evaluator: str = "rollout") -> BoardView:
    """The view of a game such as `gomoku,size=9`, searched with one of the roster's evaluators."""
    views: dict[str, type[GomokuView | OnitamaView]] = {
        "gomoku": GomokuView,
        "onitama": OnitamaView,
    }
    kind = views.get(spec.partition(",")[0].strip().lower())
    if kind is None:
        raise ValueError(f"the web board plays {' and '.join(views)}, not {spec!r}")
    return kind(spec, roster, evaluator)
