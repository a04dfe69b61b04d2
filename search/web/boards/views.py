"""The games that the board draws, and the choice of a view for any game."""

from collections.abc import Sequence

from search import games
from search.games.gomoku import Gomoku
from search.games.onitama import CARDS, Onitama
from search.players import Roster
from search.web.boards import protocol
from search.web.boards.analyst import Position
from search.web.boards.any_game import BoardView

IN_A_ROW = 5


class GomokuView(BoardView):
    script = "gomoku.js"
    seat_names = ("Black", "White")

    def __init__(self, spec: str, roster: Roster, evaluator: str) -> None:
        super().__init__(spec, roster, evaluator)
        assert isinstance(self._game, Gomoku)
        self.constants = protocol.GomokuConstants(
            how_to_win=self._game.how_to_win, size=self._game.size
        )

    def scene(
        self, state: Position, seat: int | None, past: Sequence[tuple[Position, int]]
    ) -> protocol.GomokuScene:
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
    script = "onitama.js"
    seat_names = ("Red", "Blue")

    def __init__(self, spec: str, roster: Roster, evaluator: str) -> None:
        super().__init__(spec, roster, evaluator)
        self.constants = protocol.OnitamaConstants(how_to_win=self._game.how_to_win, cards=CARDS)

    def encode(self, state: Position, move: int) -> protocol.OnitamaMove:
        assert isinstance(state.game, Onitama)
        card, square, target = state.game.move(move)
        return {"action": move, "card": card, "square": square, "target": target}

    def scene(
        self, state: Position, seat: int | None, past: Sequence[tuple[Position, int]]
    ) -> protocol.OnitamaScene:
        game = state.game
        assert isinstance(game, Onitama)
        last = self.encode(*past[-1]) if past else None
        return {"board": game.board, "hands": game.hands, "spare": game.spare, "last": last}


def view_of(spec: str, roster: Roster, evaluator: str = "rollout") -> BoardView:
    """The view of a game such as `gomoku,size=9`, searched with one of the roster's evaluators."""
    drawn: dict[type, type[BoardView]] = {Gomoku: GomokuView, Onitama: OnitamaView}
    return drawn.get(type(games.load(spec)), BoardView)(spec, roster, evaluator)
