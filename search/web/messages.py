"""What the server tells the page."""

import random
from collections.abc import Collection, Sequence

from search.web import protocol
from search.web.library import Library
from search.web.timeline import Node
from search.web.view import Analyst, Candidate, Json, M, Mistake, Progress, Question, S, View
from search.web.workspace import Intent, Workspace

MOST_CANDIDATES = 12
MOST_REPLIES = 6
LONGEST_LINE = 8


def hello(view: View[S, M], token: str, largest_file: int, live: bool) -> protocol.Hello:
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


def position(table: Workspace[S, M], previous: Workspace[S, M] | None) -> protocol.Position:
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
        "detour": _detour(table),
        "is_picked": table.intent is Intent.PICK and table.can_correct,
        "is_played": table.is_played,
        "correction": _correction(table),
        "ending": table.ending if node is timeline.game[-1] else "",
        "verdicts": [
            {"sentence": v.sentence, "figures": v.figures, "details": v.details}
            for v in table.verdicts
        ],
        "mistakes": [_mistake(table, timeline.game[m.step], m) for m in table.mistakes()],
        "previous": previous.names if previous and len(previous.timeline.nodes) > 1 else None,
        "previous_is_stored": bool(previous and previous.key and not previous.unsaved),
        "is_branch": previous is not None and previous is table.origin,
        "names": table.names,
        "seat": table.seat,
        "engine": table.engine,
        "level": table.level,
        "hints": table.hints,
        "pick_chance": table.pick_chance,
        "paced": table.paced,
        "muted": table.muted,
        "live": table.live,
        "own": table.own,
        "opponent": table.opponent,
        "is_over": table.is_over,
        "is_scratch": table.is_scratch,
        "can_change": table.can_change,
        "can_correct": table.can_correct,
        "key": table.key,
        "unsaved": table.unsaved,
    }


def entries(
    library: Library[S, M], keys: Sequence[object], progress: Progress
) -> list[protocol.Entry]:
    rows: list[protocol.Entry] = []
    for done, asked in enumerate(keys):
        progress(done, len(keys))
        key, date, names, level, result, is_over = library.entry(str(asked))
        rows.append(
            protocol.Entry(
                key=key, date=date, names=names, level=level, result=result, is_over=is_over
            )
        )
    return rows


def question(table: Workspace[S, M], details: Json) -> Question[S, M]:
    node, game, seed = table.cursor, table.transcript(), random.getrandbits(32)
    state, seat = _seen(table, node), table.viewer(node)
    return Question(state, seat, table.names, details, node.moves, game, seed)


def _detour(table: Workspace[S, M]) -> protocol.Detour | None:
    game, ply = table.timeline.game, table.timeline.branch_point()
    if table.is_scratch or table.cursor is game[-1]:
        return None
    return {
        "kind": "undo" if table.takes_back else "past" if table.cursor in game else "variation",
        "turn": table.view.turn(table.cursor.state, len(table.cursor.moves))[1],
        "first_turn": table.view.turn(game[ply].state, ply)[1],
        "last_turn": table.view.turn(game[-1].state, len(game) - 1)[1],
    }


def _correction(table: Workspace[S, M]) -> protocol.Correction | None:
    if (correction := table.correction) is None:
        return None
    words = ""
    for node in [correction.next] if correction.later else ():
        assert node.parent and node.move is not None
        words = table.words(node.parent, node.move)
    return {"left": len(correction.later), "problem": correction.problem, "next": words}


def _mistake(table: Workspace[S, M], before: Node[S, M], mistake: Mistake) -> protocol.Mistake:
    return {
        "before": before.id,
        "turn": table.view.turn(before.state, mistake.step)[1],
        "seat": mistake.seat,
        "grade": mistake.grade,
        "loss": mistake.loss,
        "played": mistake.played,
        "best": mistake.best,
        "why": mistake.why,
        "details": mistake.details,
    }


def _seen(table: Workspace[S, M], node: Node[S, M]) -> S:
    return node.state if table.seat is None else table.view.seen(node.state, table.seat)


def _history(table: Workspace[S, M]) -> list[protocol.Step]:
    steps = []
    for ply, node in enumerate(table.timeline.line()):
        if node.chosen is None:
            break
        after, words = node.children[node.chosen], table.words(node, node.chosen)
        seat, label = table.view.turn(node.state, ply)
        step = protocol.Step(before=node.id, node=after.id, seat=seat, turn=label, words=words)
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
            step["mistake"] = _mistake(table, node, mistake)
        if after.effects is None:
            after.effects = table.teller.effects(node.state, node.chosen)
        if after.effects:
            step["effects"] = after.effects
        if node is table.cursor and not table.view.is_chance(node.state):
            step["move"] = table.view.encode(node.state, node.chosen)
        steps.append(step)
    return steps


def graph(
    table: Workspace[S, M], line: Sequence[Node[S, M]], analyst: Analyst[S, M]
) -> protocol.Graph:
    chances = {}
    for node in line:
        viewer = table.viewer(node)
        if (known := table.view.result(node.state) or node.reviewed) is None:
            if viewer not in node.estimates:
                node.estimates[viewer] = analyst.estimate(node.state, viewer)
            known = node.estimates[viewer]
        chances[node.id] = [round(chance, 4) for chance in known]
    return {"type": "graph", "chances": chances}


def analysis(
    view: View[S, M],
    node: Node[S, M],
    viewer: int,
    analyst: Analyst[S, M],
    opened: Collection[tuple[M, ...]],
) -> protocol.Analysis:
    """The search so far, with the replies to each path of moves that the page has opened."""

    def branch(state: S, path: tuple[M, ...], candidate: Candidate[M]) -> protocol.Candidate:
        move, here = candidate.move, (*path, candidate.move)
        line = _line(view, state, (move, *candidate.line[:LONGEST_LINE]), viewer)[1:]
        row: protocol.Candidate = {
            **_step(view, state, move, viewer),
            "chances": candidate.chances,
            "visits": round(candidate.visits),
            "prior": candidate.prior,
            "why": candidate.why,
            "line": line,
            "has_replies": candidate.has_replies or bool(line),
            "replies": (),
        }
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
        "chances": report.chances,
        "simulations": report.simulations,
        "candidates": [
            branch(state, (), c) for c in (*report.candidates[:MOST_CANDIDATES], *played)
        ],
        "running": True,
    }


def _step(view: View[S, M], state: S, move: M, viewer: int) -> protocol.LineMove:
    return {
        "move": view.encode(state, move),
        "words": view.words(state, move, viewer),
        "seat": view.actor(state),
        "is_chance": view.is_chance(state),
    }


def _line(view: View[S, M], state: S, moves: Sequence[M], viewer: int) -> list[protocol.LineMove]:
    steps = []
    for move in moves:
        try:
            after = view.after(state, move)
        except ValueError:  # a line can join steps that rest on different guesses at hidden cards
            break
        steps.append(_step(view, state, move, viewer))
        state = after
    return steps
