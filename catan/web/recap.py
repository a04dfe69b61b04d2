"""The last round in brief, for the lines under the island."""

from collections.abc import Sequence
from itertools import groupby

from catan.analysis.narration import BUILDING, Passage, narrate
from catan.analysis.records.record import Event, state_after
from catan.engine import Kind, Move, State
from catan.web.protocol import RecapMove, RecapTurn

Past = Sequence[tuple[State, Event]]


def recap(state: State, past: Past, viewer: int | None, names: Sequence[str]) -> list[RecapTurn]:
    """The last turn of each seat, as `viewer` saw it. `state` may be that seat's view."""
    seats = state.rules.seats
    recent = [
        (before, move, state_after(before, move))
        for before, move in past
        if before.turns_done >= state.turns_done - seats
        and isinstance(move, Move)
        and move.kind is not Kind.REVEAL
    ]
    turns: list[RecapTurn] = []
    for _, steps in groupby(recent, lambda step: step[0].turns_done):
        passages = [p for p in narrate(steps, viewer, brief=True) if _is_news(p, viewer)]
        if passages:
            turns.append({"seat": passages[0].state.turn, "moves": _moves(passages, names)})
    return turns[-seats:]


def _is_news(passage: Passage, viewer: int | None) -> bool:
    """Most offers come to nothing. That is told only to the seats that had a hand in it."""
    concerned = (passage.seat, *(seat for seat, _ in passage.results))
    return passage.kind is not Kind.WITHDRAW or viewer in concerned


def _moves(passages: Sequence[Passage], names: Sequence[str]) -> list[RecapMove]:
    """Another seat's discard is told as a result of the roll."""
    moves: list[RecapMove] = []
    for passage in passages:
        words, is_own = passage.text(names), passage.seat == passage.state.turn
        if is_own or not moves:
            moves.append(
                {
                    "words": words if is_own else "rolled 7",
                    "effects": list(passage.results),
                    "is_news": passage.kind not in (*BUILDING, Kind.ROBBER),
                    "is_theft": passage.kind is Kind.STEAL,
                }
            )
        if not is_own:
            moves[-1]["effects"].append((passage.seat, words))
    return moves
