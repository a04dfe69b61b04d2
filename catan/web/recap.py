"""What a move did for each player, and the last round in brief."""

from collections.abc import Sequence
from itertools import groupby

from catan.analysis.records.record import Event, hand_size, state_after
from catan.analysis.records.words import event_words, seat_words
from catan.engine import Kind, Move, Phase, Resource, State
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
_UNTOLD = (Kind.ROLL, Kind.END_TURN, Kind.DRAW, Kind.REVEAL, Kind.VICTIM)
_TALK = (Kind.OFFER, Kind.ACCEPT, Kind.DECLINE, Kind.WITHDRAW)


def as_seen_by(state: State, move: Move, seat: int | None) -> Move:
    """`move` without a card that `seat` did not see drawn or stolen."""
    if move.kind not in (Kind.DRAW, Kind.STEAL) or seat in (None, state.turn):
        return move
    is_robbed = move.kind is Kind.STEAL and state.position().victim in (None, seat)
    return move if is_robbed else Move(move.kind)


def effects(state: State, event: Event) -> list[tuple[int | None, str]]:
    """Who got what, what the robber kept from them, and who took an award. It is public."""
    if not isinstance(event, Move):
        return []
    after, told = state_after(state, event), list[tuple[int | None, str]]()
    seats = state.rules.seats
    for seat in [(state.turn + later) % seats for later in range(seats)]:
        paid = _paid(state, event, after, seat)
        if any(n > 0 for n in paid):
            told.append((seat, f"got {spell(paid)}"))
        elif any(paid) and seats > 2:
            told.append((seat, f"lost {spell(tuple(-n for n in paid))}"))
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


def recap(state: State, past: Past, viewer: int | None, names: Sequence[str]) -> list[Json]:
    """The last turn of each seat, as `viewer` saw it. Moves that are alike are told as one."""
    seats = state.rules.seats
    untold = {*_UNTOLD, *_TALK} | ({Kind.DISCARD} if seats == 2 else set())
    recent = [
        (before, move)
        for before, move in past
        if before.turns_done >= state.turns_done - seats
        and isinstance(move, Move)
        and move.kind not in untold
    ]
    turns = []
    for (_, seat), steps in groupby(recent, lambda step: (step[0].turns_done, step[0].turn)):
        runs = [list(run) for _, run in groupby(steps, lambda step: _sort_of(step[1]))]
        moves = [
            {
                "words": _run_words(run, viewer, names),
                "effects": [effect for step in run for effect in effects(*step)],
                "is_chance": run[0][1].is_chance,
                "is_theft": run[0][1].kind is Kind.STEAL and seats > 2,
            }
            for run in runs
        ]
        turns.append({"seat": seat, "moves": moves})
    return turns[-seats:]


def _sort_of(move: Move) -> object:
    return move.kind, move.value if move.kind is Kind.PLAYER_TRADE else move.seat


def _run_words(run: Sequence[tuple[State, Move]], viewer: int | None, names: Sequence[str]) -> str:
    (state, move), moves = run[0], [move for _, move in run]
    if move.kind in _BRIEF:
        return _BRIEF[move.kind][len(moves) > 1].format(len(moves))
    if move.kind in (Kind.TRADE, Kind.PLAYER_TRADE, Kind.DISCARD):
        give = tuple(map(sum, zip(*(m.give for m in moves), strict=True)))
        take = tuple(map(sum, zip(*(m.take for m in moves), strict=True)))
        if move.seat is not None:
            who = "" if move.seat == state.turn else f"made {seat_words(move.seat, names)} "
            return f"{who}discard{'ed' * (not who)} {spell(give)}"
        if move.value is not None and state.rules.seats > 2:
            return f"gave {seat_words(move.value, names)} {spell(give)} for {spell(take)}"
        return f"traded {spell(give)} for {spell(take)}"
    words = event_words(state, as_seen_by(state, move, viewer), names)
    if move.kind is Kind.ROBBER:
        return f"moved the {words}"
    return words if move.is_chance else f"played {words.removeprefix('play ')}"


def _paid(before: State, move: Move, after: State, seat: int) -> Counts:
    if move.kind is Kind.MONOPOLY:  # it settles unknown cards too, so only the sizes tell
        gain = hand_size(after, seat) - hand_size(before, seat)
        return tuple(gain * (kind == move.value) for kind in Resource)
    if move.kind is not Kind.DICE and before.phase is not Phase.SETUP_SETTLEMENT:
        return NOTHING
    return tuple(max(b - a, 0) for a, b in zip(before.hand(seat), after.hand(seat), strict=True))


def _blocked(state: State, move: Move, seat: int) -> str:
    board, held = state.board, state.holdings(seat)
    resource = board.terrain[state.robber]
    if move.kind is not Kind.DICE or board.numbers[state.robber] != move.value or resource is None:
        return ""
    count = sum(state.robber in CORNER_HEXES[c] for c in (*held.settlements, *held.cities * 2))
    return f"{count} {name_of(resource)}" if count else ""
