"""The parts of `python -m catan.replay` that need the net or the screen."""

import json
import random
from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich import progress as bars
from rich.console import Group, RenderableType
from rich.text import Text

from catan.analysis.records.record import Record
from catan.analysis.records.words import listed, safe_names
from catan.analysis.reports.html_report import advice_html, review_html, summary_html
from catan.analysis.reports.json_report import (
    advice_json,
    offers_json,
    review_json,
    summary_json,
)
from catan.analysis.reports.summary import outing_of, seat_of, seated, summarise, usual_player
from catan.analysis.review.advice import contenders
from catan.analysis.review.appraisal import OFFER_PHASES
from catan.analysis.review.coach import Coach
from catan.analysis.review.grades import SIMULATIONS, Decision
from catan.analysis.review.knowledge import is_shown
from catan.analysis.review.panel import Progress
from catan.analysis.review.practice import can_retry
from catan.analysis.review.verdicts import NO_ERRORS
from catan.engine import State
from catan.terminal.advice import NO_ROLLOUTS, offer_lines, option_lines, played_out_lines
from catan.terminal.drawing.palette import hanging
from catan.terminal.quiz import openings, past_mistakes, run_quiz
from catan.terminal.replaying import Replay
from catan.terminal.report import review_report, summary_report
from catan.terminal.screen import Screen, make_console, print_plain
from catan.terminal.story import log_lines
from search.support import cli, writing

_NAMES_LISTED = 20
_WIDEST = 110  # columns


def _coach(args: Namespace) -> Coach:
    return Coach(args.checkpoint, args.sims or SIMULATIONS, args.seed or 0, args.threads)


@contextmanager
def _progress(doing: str, parts: int = 1) -> Iterator[Progress]:
    """A bar on a terminal, for work in `parts` that each report their own progress."""
    console, finished = make_console(stderr=True), 0
    columns = (doing, bars.BarColumn(), bars.TaskProgressColumn(), bars.TimeRemainingColumn())
    with bars.Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(doing, total=parts)

        def progress(done: int, total: int) -> None:
            nonlocal finished
            bar.update(task, completed=finished + done / max(total, 1))
            finished += done == total

        yield progress


def _seats(record: Record, player: str | None) -> list[int]:
    """The seat of `player` in one game, or all if no player was named."""
    if player is None:
        return list(range(len(record.names)))
    if (seat := seat_of(record, player)) is None:
        names = listed(safe_names(record.names))
        raise ValueError(f"{player} did not play in this game: its players are {names}")
    return [seat]


def step_through(args: Namespace, record: Record) -> None:
    screen = Screen()
    replay = Replay(record, _coach(args), args.pace, _seats(record, args.player))
    if args.turn is not None:
        replay.go_to_turn(args.turn)
    if screen.interactive:
        replay.run(screen)
        return
    if args.turn is None:
        replay.index = len(record.events)
        _print(log_lines(record, last=len(record.events)))
    print_plain(screen.console, replay.view(keys=False))


def review_game(args: Namespace, record: Record) -> None:
    coach, seats = _coach(args), _seats(record, args.player)
    if not (record.events or args.quiz) and record.states()[0].to_move is not None:
        _position(args, record, record.states()[0])
        return
    with _progress("Reviewing") as progress:
        review = coach.review(record, progress)
    if args.play_out:
        with _progress("Playing out") as progress:
            review = coach.play_out_worst(record, review, seats, progress)
    if args.html:
        _write_html(args.html, review_html(record, review, seats))
    if args.quiz:
        seats = _seats(record, args.player or usual_player([record]))
        _quiz(args, [(record, error) for error in review.errors if error.seat in seats])
    elif args.json:
        chosen = {"seat": seats[0]} if args.player else {}
        print(json.dumps(review_json(record, review) | chosen))
    else:
        _print(review_report(record, review, seats))


def _position(args: Namespace, record: Record, state: State) -> None:
    """A position has no moves to grade, so it gets advice."""
    coach, board, found = _coach(args), state.board, None
    names, seat = safe_names(record.names), state.to_move or 0
    if not is_shown(state, seat):
        raise ValueError(
            f"{names[seat]} is to move, and the position lacks some of that seat's cards"
        )
    if args.play_out and state.phase in OFFER_PHASES:
        raise ValueError(NO_ROLLOUTS)
    options, offers = coach.advise(state, names), coach.offers(state, names)
    if args.play_out:
        with _progress("Playing out") as progress:
            found = coach.play_out(state, contenders(state, options), progress)
    if args.html:
        _write_html(args.html, advice_html(record, options, found, offers))
    if args.json:
        review = review_json(record, coach.review(record))
        print(json.dumps(review | advice_json(board, options, found, names) | offers_json(offers)))
        return
    heading = Text(f"Advice for {names[seat]}", "bold")
    rollouts = [Text(), *played_out_lines(board, found, names)] if found else []
    lines = [
        heading,
        *option_lines(board, options, len(options), names),
        *offer_lines(offers),
        *rollouts,
    ]
    _print(part for line in lines for part in hanging(line, min(make_console().width, _WIDEST)))


def review_games(
    args: Namespace, source: str, records: dict[str, Record], skipped: dict[str, str]
) -> None:
    if args.play_out:
        raise ValueError(f"--play-out takes one game or position, and {source} holds several")
    player, names = args.player or usual_player(records.values()), seated(records.values())
    seats = {file: seat_of(record, player) for file, record in records.items() if player}
    own = {file: seat for file, seat in seats.items() if seat is not None}
    if not player or not own:
        shown = [f"{name} ({games})" for name, games in names.most_common(_NAMES_LISTED)]
        if len(names) > len(shown):
            shown.append(f"and {len(names) - len(shown)} more")
        fault = f"{player} played in none of" if player else "no one player stands out in"
        raise ValueError(
            f"{fault} the games in {source}: give --player one of these names, which are shown "
            f"with their number of games: {', '.join(shown)}"
        )
    coach, outings, errors = _coach(args), [], []
    with _progress("Reviewing", len(own)) as progress:
        for file, seat in own.items():
            review = coach.review(records[file], progress)
            outings.append(outing_of(file, records[file], review, seat))
            errors += [(records[file], error) for error in review.errors if error.seat == seat]
    spellings = (name for name in names if name.casefold() == player.casefold())
    summary = summarise(next(spellings, player), outings)
    if args.html:
        _write_html(args.html, summary_html(summary))
    if args.quiz:
        _quiz(args, errors)
    elif args.json:
        print(json.dumps(summary_json(summary, skipped)))
    else:
        _print(summary_report(summary))


def _quiz(args: Namespace, errors: Sequence[tuple[Record, Decision]]) -> None:
    found = len(errors)
    errors = [(game, e) for game, e in errors if can_retry(game.states()[e.index], e)]
    errors.sort(key=lambda item: -item[1].loss)
    questions = past_mistakes(errors, _coach(args))
    solved, asked = run_quiz(Screen(stderr=args.json), questions) if errors else (0, 0)
    if errors or args.json:
        _print_score(args, len(errors), asked, solved)
    else:
        cause = "No error here can be put as a question." if found else NO_ERRORS
        print(f"{cause} There is nothing to retry.")


def drill(args: Namespace) -> int:
    seed = random.getrandbits(32) if args.seed is None else args.seed
    questions = openings(_coach(args), seed, args.seats or 2)
    solved, asked = run_quiz(Screen(stderr=args.json), questions)
    _print_score(args, asked, asked, solved)
    return 0


def _print_score(args: Namespace, questions: int, asked: int, solved: int) -> None:
    if args.json:
        print(json.dumps({"questions": questions, "asked": asked, "solved": solved}))
    else:
        print(f"Solved {solved} of {asked} at the first try.")


def _write_html(path: str, page: str) -> None:
    writing.write_atomic(path, page)
    cli.note(f"Wrote {path}")


def _print(items: Iterable[RenderableType]) -> None:
    console = make_console()
    console.width = min(console.width, _WIDEST)
    print_plain(console, Group(*items))
