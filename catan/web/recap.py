"""What a move did for each player, and the last two turns in brief. All of it is public."""

from collections.abc import Sequence
from itertools import groupby

from catan.analysis.records.record import Event, state_after
from catan.analysis.records.words import move_words
from catan.engine import Kind, Move, State
from catan.engine.geometry import CORNER_HEXES
from catan.engine.terms import NOTHING, Counts, name_of, spell
from search.web.view import Json

Past = Sequence[tuple[State, Event]]

_BRIEF = {  # once, and several times
    Kind.ROAD: ("built a road", "built {} roads"),
    Kind.SETTLEMENT: ("built a settlement", "built {} settlements"),
    Kind.CITY: ("built a city", "built {} cities"),
    Kind.BUY_CARD: ("bought a card", "bought {} cards"),
}
_UNTOLD = (Kind.ROLL, Kind.END_TURN, Kind.DRAW, Kind.REVEAL, Kind.DISCARD)
_PAYING = (Kind.DICE, Kind.MONOPOLY, Kind.SETTLEMENT)


def effects(state: State, event: Event) -> list[tuple[int | None, str]]:
    """Who got what, what the robber kept from them, and who took an award."""
    if not isinstance(event, Move):
        return []
    after, told = state_after(state, event), list[tuple[int | None, str]]()
    for seat in (state.turn, 1 - state.turn):
        if any(paid := _paid(state, event, after, seat)):
            told.append((seat, f"got {spell(paid)}"))
        if blocked := _blocked(state, event, seat):
            told.append((seat, f"lost {blocked} to the robber"))
    if event.kind is Kind.DICE and event.value != 7 and not told:
        told.append((None, "nobody got anything"))
    for award, old, new in (
        ("longest road", state.longest_road, after.longest_road),
        ("largest army", state.largest_army, after.largest_army),
    ):
        if new is not None and new != old:
            told.append((new, f"took the {award}"))
    return told


def recap(state: State, past: Past) -> list[Json]:
    """The last two turns in which something happened. Moves that are alike are told as one."""
    recent = [
        (before, move)
        for before, move in past
        if before.turns_done >= state.turns_done - 2
        and isinstance(move, Move)
        and move.kind not in _UNTOLD
    ]
    turns = []
    for (_, seat), steps in groupby(recent, lambda step: (step[0].turns_done, step[0].turn)):
        runs = [list(run) for _, run in groupby(steps, lambda step: step[1].kind)]
        moves = [
            {
                "words": _run_words(state, [move for _, move in run]),
                "effects": [effect for step in run for effect in effects(*step)],
                "is_chance": run[0][1].is_chance,
            }
            for run in runs
        ]
        turns.append({"seat": seat, "moves": moves})
    return turns[-2:]


def _run_words(state: State, moves: Sequence[Move]) -> str:
    move = moves[0]
    if move.kind in _BRIEF:
        return _BRIEF[move.kind][len(moves) > 1].format(len(moves))
    if move.kind in (Kind.TRADE, Kind.PLAYER_TRADE):
        give = tuple(map(sum, zip(*(m.give for m in moves), strict=True)))
        take = tuple(map(sum, zip(*(m.take for m in moves), strict=True)))
        return f"traded {spell(give)} for {spell(take)}"
    words = move_words(state.board, move)
    if move.kind is Kind.ROBBER:
        return f"moved the {words}"
    return words if move.is_chance else f"played {words.removeprefix('play ')}"


def _paid(before: State, move: Move, after: State, seat: int) -> Counts:
    if move.kind not in _PAYING:
        return NOTHING
    return tuple(max(b - a, 0) for a, b in zip(before.hand(seat), after.hand(seat), strict=True))


def _blocked(state: State, move: Move, seat: int) -> str:
    board, held = state.board, state.holdings(seat)
    resource = board.terrain[state.robber]
    if move.kind is not Kind.DICE or board.numbers[state.robber] != move.value or resource is None:
        return ""
    count = sum(state.robber in CORNER_HEXES[c] for c in (*held.settlements, *held.cities * 2))
    return f"{count} {name_of(resource)}" if count else ""
