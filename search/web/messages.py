"""What the server tells the page. A chance is seat 0's, or with more seats a list by seat."""

from collections.abc import Collection, Sequence

from search.web.library import Library
from search.web.timeline import Node
from search.web.view import Analyst, Candidate, Figure, Json, M, Progress, Question, S, View
from search.web.workspace import Workspace

MOST_CANDIDATES = 12
MOST_REPLIES = 6
LONGEST_LINE = 8
SETTINGS = ("names", "seat", "engine", "level", "hints", "pick_chance", "paced", "muted", "live")
FACTS = ("own", "opponent", "is_over", "is_scratch", "can_change", "can_correct", "key", "unsaved")


def hello(view: View[S, M], token: str, largest_file: int, live: bool) -> Json:
    return {
        "type": "hello",
        "session": token,
        "title": view.title,
        "script": view.script,
        "levels": list(view.levels),
        "seat_names": list(view.seat_names),
        "seat_counts": list(view.seat_counts),
        "reviews": view.review is not None,
        "library": view.library is not None,
        "secrets": view.secrets,
        "constants": view.constants,
        "largest_file": largest_file,
        "live": live,
    }


def position(table: Workspace[S, M], previous: Workspace[S, M] | None) -> Json:
    view, timeline, node = table.teller, table.timeline, table.cursor
    state, result = node.state, view.result(node.state)
    moves = () if table.is_automatic(node) else view.moves(_seen(table, node))
    astray = node is not timeline.game[-1] if table.live else timeline.fork() is not None
    return {
        "type": "position",
        "game": timeline.root.id,
        "node": node.id,
        "scene": view.scene(state, table.seat if result is None else None, timeline.steps(node)),
        "actor": view.actor(state),
        "is_chance": view.is_chance(state),
        "result": result,
        "waiting": table.must_advance(),
        "moves": [{"move": view.encode(state, m), "words": table.words(node, m)} for m in moves],
        "history": _history(table),
        "astray": astray,
        "correction": _correction(table),
        "ending": table.original.ending if node is timeline.game[-1] else "",
        "verdicts": [verdict._asdict() for verdict in table.verdicts],
        "mistakes": _mistakes(table),
        "previous": previous.names if previous and len(previous.timeline.nodes) > 1 else None,
        "previous_is_stored": previous and previous.key and not previous.unsaved,
        "is_branch": previous is not None and previous is table.origin,
        **{name: getattr(table, name) for name in (*SETTINGS, *FACTS)},
    }


def entries(library: Library[S, M], keys: Sequence[object], progress: Progress) -> list[Json]:
    rows: list[Json] = []
    for key in keys:
        progress(len(rows), len(keys))
        rows.append(library.entry(str(key))._asdict())
    return rows


def question(table: Workspace[S, M], details: Json) -> Question[S, M]:
    node, moves = table.cursor, table.timeline.moves_to(table.cursor)
    return Question(_seen(table, node), table.viewer(node), table.names, details, moves)


def _correction(table: Workspace[S, M]) -> Json:
    if (correction := table.correction) is None:
        return None
    told = {"left": len(correction.later), "problem": correction.problem}
    for node in correction.later[:1]:
        assert node.parent and node.move is not None
        told["next"] = table.words(node.parent, node.move)
    return told


def _mistakes(table: Workspace[S, M]) -> list[Json]:
    found = []
    for mistake in table.mistakes():
        node = table.timeline.game[mistake.step]
        _, turn = table.view.turn(node.state, mistake.step)
        found.append({**mistake._asdict(), "from": node.id, "turn": turn})
    return found


def _seen(table: Workspace[S, M], node: Node[S, M]) -> S:
    return node.state if table.seat is None else table.view.seen(node.state, table.seat)


def _history(table: Workspace[S, M]) -> list[Json]:
    steps = []
    for ply, node in enumerate(table.timeline.line()):
        if node.chosen is None:
            break
        after = node.children[node.chosen]
        seat, label = table.view.turn(node.state, ply)
        step: Json = {"from": node.id, "node": after.id, "seat": seat, "turn": label}
        step["words"] = table.words(node, node.chosen)
        if (actor := table.view.actor(node.state)) != seat:
            step["actor"] = actor
        if table.view.is_routine(node.chosen):
            step["routine"] = True
        if len(node.children) > 1:
            others = ((m, child) for m, child in node.children.items() if child is not after)
            step["others"] = [{"node": c.id, "words": table.words(node, m)} for m, c in others]
        if after.luck is not None:
            step["luck"] = after.luck
        if mistake := table.mistake_at(after):
            step["mistake"] = mistake._asdict()
        if after.effects is None:
            after.effects = table.teller.effects(node.state, node.chosen)
        if after.effects:
            step["effects"] = after.effects
        if node is table.cursor and not table.view.is_chance(node.state):
            step["move"] = table.view.encode(node.state, node.chosen)
        steps.append(step)
    return steps


def graph(table: Workspace[S, M], line: Sequence[Node[S, M]], analyst: Analyst[S, M]) -> Json:
    chances = {}
    for node in line:
        viewer = table.viewer(node)
        if (known := table.view.result(node.state)) is None:
            known = node.reviewed
        if known is None and viewer not in node.estimates:
            node.estimates[viewer] = for_seat(analyst.estimate(node.state, viewer), viewer)
        chances[node.id] = _rounded(node.estimates[viewer] if known is None else known)
    return {"type": "graph", "chances": chances}


def _rounded(chance: Figure) -> Figure:
    return [round(c, 4) for c in chance] if isinstance(chance, Sequence) else round(chance, 4)


def for_seat(chance: Figure, seat: int) -> Figure:
    """Of two seats: seat 0's chance as `seat`'s, or the other way round. A list stays as it is."""
    return 1 - chance if seat and not isinstance(chance, Sequence) else chance


def analysis(
    view: View[S, M],
    node: Node[S, M],
    viewer: int,
    analyst: Analyst[S, M],
    opened: Collection[tuple[M, ...]],
) -> Json:
    """The search so far, with the replies to each path of moves that the page has opened."""

    def branch(state: S, path: tuple[M, ...], candidate: Candidate[M]) -> Json:
        move, here = candidate.move, (*path, candidate.move)
        row = {
            **_step(view, state, move, viewer),
            "chance": for_seat(candidate.win_chance, viewer),
            "visits": round(candidate.visits),
            "prior": candidate.prior,
            "why": candidate.why,
            "line": _line(view, state, (move, *candidate.line[:LONGEST_LINE]), viewer)[1:],
        }
        row["has_replies"] = candidate.has_replies or bool(row["line"])
        if here in opened and row["has_replies"]:
            after = view.after(state, move)
            replies = analyst.report(here).candidates
            shown = replies if view.is_chance(after) else replies[:MOST_REPLIES]
            row["replies"] = [branch(after, here, reply) for reply in shown]
        return row

    state = view.seen(node.state, viewer)
    report = analyst.report(())
    played = [c for c in report.candidates[MOST_CANDIDATES:] if c.move == node.chosen]
    return {
        "type": "analysis",
        "node": node.id,
        "chance": for_seat(report.win_chance, viewer),
        "simulations": report.simulations,
        "candidates": [
            branch(state, (), c) for c in (*report.candidates[:MOST_CANDIDATES], *played)
        ],
    }


def _step(view: View[S, M], state: S, move: M, viewer: int) -> Json:
    return {
        "move": view.encode(state, move),
        "words": view.words(state, move, viewer),
        "seat": view.actor(state),
        "is_chance": view.is_chance(state),
    }


def _line(view: View[S, M], state: S, moves: Sequence[M], viewer: int) -> list[Json]:
    steps = []
    for move in moves:
        try:
            after = view.after(state, move)
        except ValueError:  # a line can join steps that rest on different guesses at hidden cards
            break
        steps.append(_step(view, state, move, viewer))
        state = after
    return steps
