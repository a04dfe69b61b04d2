"""What `python -m catan.replay` does with its arguments.

The review and the screen take far longer to import than a game takes to check, so they are
imported only when they are needed.
"""

import json
import os
from argparse import Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path

from catan.analysis.records.folders import games_folder, logged_games
from catan.analysis.records.found import Found
from catan.analysis.records.record import Record
from catan.analysis.records.sources import (
    Loader,
    game_files,
    open_games,
    split_number,
)
from catan.analysis.records.words import result_words, safe_text
from catan.analysis.reports.result import record_json
from catan.engine import IllegalMove
from search.support import cli

BREAKS_THE_RULES = 1

Named = Iterator[tuple[str, Found | Exception]]  # each game after its name, or a file's fault


def run(args: Namespace, load: Loader) -> int:
    if args.drill:
        from catan.terminal.review_command import drill

        return drill(args)
    source = args.file or _latest_game()
    if args.html and Path(args.html).is_dir():
        raise ValueError(f"--html needs a file's name, and {args.html} is a folder")
    if os.path.isdir(source):
        return _many_games(args, str(source), _in_folder(Path(source), load))
    files = args.html, split_number(source)[0]
    if args.html and all(map(os.path.exists, files)) and os.path.samefile(*files):
        raise ValueError("--html names the game's own file, which it would overwrite")
    try:
        games = open_games(source, load)
        record = games[0].open() if len(games) == 1 else None
    except IllegalMove as error:
        cli.note(f"error: {error}")
        return BREAKS_THE_RULES
    if record is not None:
        _one_game(args, record)
        return 0
    if source != "-":
        shown = safe_text(str(source), 200)
        cli.note(f"{shown} holds {len(games)} games. To open only the first, name {shown}#1")
    return _many_games(args, str(source), _numbered(Path(source).name, games))


def _latest_game() -> Path:
    for path in logged_games():
        cli.note(f"Opening your latest game, {path}")
        return path
    raise ValueError(f"name a file to open: there are no games in {games_folder()} yet")


def _one_game(args: Namespace, record: Record) -> None:
    reviewing = args.review or args.html or args.quiz or args.play_out
    if args.json and not reviewing:
        print(json.dumps(record_json(record)))
    elif args.check:
        print(f"{result_words(record)} All {len(record.events)} moves are legal.")
    else:
        from catan.terminal.review_command import review_game, step_through

        (review_game if reviewing else step_through)(args, record)


def _in_folder(folder: Path, load: Loader) -> Named:
    for path in game_files(folder):
        name = path.relative_to(folder).as_posix()
        try:
            yield from _numbered(name, open_games(path, load))
        except (ValueError, OSError) as error:
            yield name, error


def _numbered(name: str, games: Sequence[Found]) -> Named:
    return ((f"{name}#{n}" if len(games) > 1 else name, game) for n, game in enumerate(games, 1))


def _many_games(args: Namespace, source: str, games: Named) -> int:
    records: dict[str, Record] = {}
    faults: dict[str, Exception] = {}
    for name, found in games:
        try:
            if isinstance(found, Exception):
                raise found
            records[name] = found.open()
        except (ValueError, OSError) as error:
            faults[name] = error
            cli.note(f"{'error:' if args.check else 'warning: skipped'} {cli.explain(error)}")
    skipped = {name: str(error) for name, error in faults.items()}
    if not records and not (args.check and faults):
        raise ValueError(f"there are no games that can be opened in {source}")
    if not args.check:
        from catan.terminal.review_command import review_games

        review_games(args, source, records, skipped)
        return 0
    if args.json:
        results = {name: record_json(record) for name, record in records.items()}
        print(json.dumps({"games": results, "skipped": skipped}))
    else:
        for name, record in records.items():
            print(f"{safe_text(name, 200)}: {result_words(record)}")
    statuses = (
        BREAKS_THE_RULES if isinstance(e, IllegalMove) else cli.BAD_INPUT for e in faults.values()
    )
    return max(statuses, default=0)
