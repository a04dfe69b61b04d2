"""Where undo, redo and the other keys of the timeline lead."""

from collections.abc import Iterable

from search.web.timeline import Node
from search.web.view import M, S
from search.web.workspace import Intent, Workspace


def step(table: Workspace[S, M], way: str, seat: int | None = None) -> None:
    """Move the cursor. `seat` limits the mistakes to that player's."""
    timeline, here = table.timeline, table.cursor
    if way == "game":
        fork = None if table.is_played else timeline.fork()
        table.go_in_game(fork or timeline.game[-1])
        return
    if way in ("previous_mistake", "next_mistake"):
        _to_mistake(table, way == "next_mistake", seat)
        return
    ahead, behind = list(timeline.ahead(here)), list(timeline.behind(here))
    end = ahead[-1] if ahead else here
    ways: dict[str, Iterable[Node[S, M]]] = {
        "first": [timeline.root],
        "last": [end],
        "back": _stops(table, behind),
        "forward": [*_stops(table, ahead), end],
        "previous_turn": [*_turns(table, behind), timeline.root],
        "next_turn": [*_turns(table, ahead), end],
    }
    if way not in ways:
        raise ValueError(f"there is no way to step {way!r}")
    is_undo = way in ("back", "forward") and (here is timeline.game[-1] or table.undone > 0)
    table.go(next(iter(ways[way]), here), Intent.UNDO if is_undo else Intent.LOOK)


def _to_mistake(table: Workspace[S, M], forward: bool, seat: int | None) -> None:
    """They are in the real game, so the count starts from where a variation left it."""
    timeline = table.timeline
    ply = timeline.branch_point()
    plies = [mistake.step for mistake in table.mistakes() if seat in (None, mistake.seat)]
    earlier = [p for p in plies if p < ply + (timeline.game[ply] is not table.cursor)]
    if found := [p for p in plies if p > ply] if forward else earlier[::-1]:
        table.go_in_game(timeline.game[found[0]])


def _stops(table: Workspace[S, M], nodes: Iterable[Node[S, M]]) -> list[Node[S, M]]:
    return [node for node in nodes if not table.is_automatic(node)]


def _turns(table: Workspace[S, M], nodes: Iterable[Node[S, M]]) -> list[Node[S, M]]:
    line = table.timeline.line()
    turns = [table.view.turn(node.state, ply) for ply, node in enumerate(line)]
    starts = {line[ply] for ply in range(1, len(line)) if turns[ply] != turns[ply - 1]}
    return [node for node in _stops(table, nodes) if node in starts]
