"""What `python -m catan.replay` does with its arguments."""

import json
import os
from argparse import Namespace
from collections.abc import Callable, Iterable
from pathlib import Path

from rich.console import Group, RenderableType
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from catan.analysis.records.folders import games_folder
from catan.analysis.records.record import Record
from catan.analysis.records.sources import Loader, game_files, logged_games, open_game
from catan.analysis.records.words import result_words, safe_names, safe_text
from catan.analysis.reports.html_report import review_html, summary_html
from catan.analysis.reports.json_report import record_json, review_json, summary_json
from catan.analysis.review.game_review import review_game
from catan.analysis.review.grades import SIMULATIONS, Review
from catan.analysis.review.judge import Judge
from catan.analysis.review.summary import Reviewed, seats_of, summarise, usual_player
from catan.analysis.review.verdicts import NO_ERRORS
from catan.engine import IllegalMove
from catan.terminal.quiz import run_quiz
from catan.terminal.replaying import Replay
from catan.terminal.report import review_report, summary_report
from catan.terminal.screen import Screen, make_console, print_plain
from catan.terminal.story import log_lines
from search.support import cli, writing

BREAKS_THE_RULES = 1


def run(args: Namespace, load: Loader) -> int:
    source = args.file or _latest_game()
    reviewing = args.review or args.html or args.quiz
    if args.html and Path(args.html).is_dir():
        raise ValueError(f"--html needs a file's name, and {args.html} is a folder")
    if os.path.isdir(source):
        return _folder(args, Path(source), load)
    try:
        record = open_game(source, load)
    except IllegalMove as error:
        cli.note(f"error: {error}")
        return BREAKS_THE_RULES
    if (
        args.html
        and os.path.exists(args.html)
        and os.path.exists(source)
        and os.path.samefile(args.html, source)
    ):
        raise ValueError("--html names the game's own file, which it would overwrite")
    if reviewing:
        _game(args, record)
    elif args.json:
        print(json.dumps(record_json(record)))
    elif args.check:
        print(f"{result_words(record)} All {len(record.events)} moves are legal.")
    else:
        _step_through(args, record)
    return 0


def _latest_game() -> Path:
    for path in logged_games():
        cli.note(f"Opening your latest game, {path}")
        return path
    raise ValueError(f"name a file to open: there are no games in {games_folder()} yet")


def _review(args: Namespace, record: Record, progress: Callable[[int, int], object]) -> Review:
    simulations = args.sims or SIMULATIONS
    return review_game(
        record, args.checkpoint, simulations=simulations, seed=args.seed or 0, progress=progress
    )


def _review_all(args: Namespace, records: dict[str, Record]) -> list[Reviewed]:
    console = make_console(stderr=True)
    columns = (
        TextColumn("{task.description}"),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
    )
    games: list[Reviewed] = []
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("Reviewing", total=len(records))

        def progress(done: int, total: int) -> None:
            bar.update(task, completed=len(games) + done / max(total, 1))

        for file, record in records.items():
            games.append(Reviewed(file, record, _review(args, record, progress)))
    return games


def _step_through(args: Namespace, record: Record) -> None:
    screen = Screen()
    replay = Replay(
        record, args.checkpoint, lambda report: _review(args, record, report), args.pace
    )
    if args.turn is not None:
        replay.go_to_turn(args.turn)
    if screen.interactive:
        replay.run(screen)
        return
    if args.turn is None:
        replay.index = len(record.events)
        _print(log_lines(record, last=len(record.events)))
    print_plain(screen.console, replay.view(keys=False))


def _game(args: Namespace, record: Record) -> None:
    if not seats_of(record, args.player):
        names = " and ".join(safe_names(record.names))
        raise ValueError(f"{args.player} did not play in this game: its players are {names}")
    games = _review_all(args, {"": record})
    review = games[0].review
    if args.html:
        _write_html(args.html, review_html(record, review))
    if args.quiz:
        _quiz(args, games, args.player or usual_player([record]))
    elif args.json:
        print(json.dumps(review_json(record, review)))
    else:
        _print(review_report(record, review))


def _folder(args: Namespace, folder: Path, load: Loader) -> int:
    records: dict[str, Record] = {}
    faults: dict[str, Exception] = {}
    for path in game_files(folder):
        name = path.relative_to(folder).as_posix()
        try:
            records[name] = open_game(path, load)
        except (ValueError, OSError) as error:
            faults[name] = error
            cli.note(f"{'error:' if args.check else 'warning: skipped'} {cli.explain(error)}")
    skipped = {name: str(error) for name, error in faults.items()}
    if not records and not (args.check and faults):
        raise ValueError(f"there are no games that can be opened in {folder}")
    if args.check:
        if args.json:
            games = {name: record_json(record) for name, record in records.items()}
            print(json.dumps({"games": games, "skipped": skipped}))
        else:
            for name, record in records.items():
                print(f"{safe_text(name, 200)}: {result_words(record)}")
        statuses = (
            BREAKS_THE_RULES if isinstance(e, IllegalMove) else cli.BAD_INPUT
            for e in faults.values()
        )
        return max(statuses, default=0)

    player = args.player or usual_player(records.values())
    records = {name: record for name, record in records.items() if seats_of(record, player)}
    if not records:
        raise ValueError(f"{player} played in none of the games in {folder}")
    reviewed = _review_all(args, records)
    summary = summarise(reviewed, player)
    if args.html:
        _write_html(args.html, summary_html(summary))
    if args.quiz:
        _quiz(args, reviewed, player)
    elif args.json:
        print(json.dumps(summary_json(summary, skipped)))
    else:
        _print(summary_report(summary))
    return 0


def _quiz(args: Namespace, games: list[Reviewed], player: str | None) -> None:
    questions = [
        (record, error)
        for _, record, review in games
        for error in review.errors
        if error.seat in seats_of(record, player)
    ]
    questions.sort(key=lambda question: -question[1].loss)
    judge = Judge(args.checkpoint, args.sims or SIMULATIONS, args.seed or 0)
    solved, asked = run_quiz(Screen(stderr=args.json), questions, judge) if questions else (0, 0)
    if args.json:
        print(json.dumps({"questions": len(questions), "asked": asked, "solved": solved}))
    elif questions:
        print(f"Solved {solved} of {asked} at the first try.")
    else:
        print(f"{NO_ERRORS} There is nothing to retry.")


def _write_html(path: str, page: str) -> None:
    writing.write_atomic(path, page)
    cli.note(f"Wrote {path}")


def _print(items: Iterable[RenderableType]) -> None:
    console = make_console()
    console.width = min(console.width, 110)
    print_plain(console, Group(*items))
