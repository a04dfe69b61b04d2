"""What `python -m catan.play` does with its arguments, for a game that is played here."""

import json
import os
import random
import warnings
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from catan.agent import Player
from catan.agent.levels import DEFAULT_LEVEL, LEVELS
from catan.analysis.records.folders import games_folder
from catan.analysis.records.game_file import GameFile
from catan.analysis.records.record import Record, RecordWarning, first_of_turn
from catan.analysis.records.record_format import read_record
from catan.analysis.records.recorder import Recorder
from catan.analysis.records.sources import Loader, is_logged, logged_games, open_game
from catan.analysis.records.words import result_words, safe_text
from catan.analysis.reports.json_report import record_json
from catan.engine import Board, State
from catan.engine.position_text import parse_position
from catan.engine.terms import require_two_seats
from catan.rule_options import chosen_rules
from catan.terminal.playing import Game
from catan.terminal.screen import Screen, print_plain
from search.support import cli

LATEST = ""  # --resume without a file
BOARD_ONLY = ("at", "mode", "view")  # notes on where the web board was looking


def run(args: Namespace, load: Loader) -> int:
    seed = random.randrange(10**9) if args.seed is None else args.seed
    source = _unfinished_game() if args.resume == LATEST else args.resume or args.position
    if args.position is not None and not os.path.exists(args.position):
        parse_position(args.position)  # so that a bad text is not taken for a missing file
    own_file = GameFile(Path(source)) if source and is_logged(source) else None
    if source is None:
        past = Record(State(Board.generate(seed), chosen_rules(args)).position())
        require_two_seats(past.start.rules)
    else:
        past = _old_game(args, source, load)
    players: list[Player | None]
    if args.watch is not None:
        specs = [*args.watch, *args.watch[-1:], DEFAULT_LEVEL, DEFAULT_LEVEL][:2]
        players = [_player(spec, seed + seat, args.checkpoint) for seat, spec in enumerate(specs)]
        names = list(specs)
        title, info = " against ".join(specs), {}
    else:
        # A file may be anyone's, so it can name a level, but no checkpoint or budget.
        stored = past.info.get("opponent", "")
        title = args.level or args.opponent or (stored if stored in LEVELS else DEFAULT_LEVEL)
        seat = _seat(args, past, source is None, seed)
        players = [None, None]
        players[1 - seat] = _player(title, seed, args.checkpoint)
        names = ["Nexus" if title in LEVELS or title.startswith("nexus") else title] * 2
        names[seat] = args.name or (past.names[seat] if past.own_seat == seat else "You")
        info = {"seat": str(seat), "opponent": title}

    screen = Screen(stderr=args.json)
    if _goes_on_in_place(args, past) and own_file is not None:
        info = {key: note for key, note in past.info.items() if key not in BOARD_ONLY} | info
        recorder = Recorder.resume(replace(past, names=(names[0], names[1]), info=info), own_file)
    else:
        if past.events and args.watch is None:
            info["played_from"] = str(len(past.events))
        past = replace(past, names=(names[0], names[1]), info=info, variations=())
        recorder = Recorder.resume(past, args.record)
    with recorder:
        game = Game(
            screen,
            recorder,
            players,
            seed=seed,
            pace=args.pace,
            title=safe_text(title, 60),
            checkpoint=args.checkpoint,
        )
        try:
            game.play()
        except KeyboardInterrupt:
            _say_where(recorder)
            raise
    if args.json:
        print(json.dumps(record_json(recorder.record) | {"record": str(recorder.path)}))
    else:
        if args.watch is not None or not screen.interactive:
            print_plain(screen.console, game.view())
        print(result_words(recorder.record))
    _say_where(recorder)
    return 0


def _old_game(args: Namespace, source: str | Path, load: Loader) -> Record:
    record = open_game(source, load)
    states = record.states()
    end = len(record.events) if args.turn is None else first_of_turn(states, args.turn)
    if states[end].winner is not None:
        raise ValueError(f"that game is over. {result_words(record)} --turn N goes back to a turn")
    return replace(record, events=record.events[:end])


def _unfinished_game() -> Path:
    """The newest. An older one is not opened in place of one that may be damaged."""
    damage = None
    for path in logged_games():
        try:
            with warnings.catch_warnings(action="ignore", category=RecordWarning):
                record = open_game(path, read_record)
        except (ValueError, OSError) as error:
            damage = damage or f"your latest game cannot be opened: {cli.explain(error)}"
            continue
        if record.winner is None and "opponent" in record.info:
            if damage:
                raise ValueError(f'{damage}. To go on with an older game, use --resume "{path}"')
            return path
    raise ValueError(damage or f"there is no unfinished game in {games_folder()}")


def _goes_on_in_place(args: Namespace, past: Record) -> bool:
    """Only an unfinished game against an agent is continued; any other file is left alone."""
    plain = args.turn is None and args.record is None and args.watch is None and args.seat is None
    return plain and "opponent" in past.info and past.winner is None


def _seat(args: Namespace, past: Record, new: bool, seed: int) -> int:
    if args.seat is not None:
        return ("first", "second").index(args.seat)
    if past.own_seat is not None:
        return past.own_seat
    state = past.states()[-1]
    if new:
        return random.Random(f"{seed} seat").randrange(2)
    return state.turn if state.to_move is None else state.to_move


def _player(spec: str, seed: int, checkpoint: Path | None) -> Player:
    return Player(spec, seed, checkpoint=checkpoint if spec in LEVELS else None)


def _say_where(recorder: Recorder) -> None:
    over = recorder.state.winner is not None
    sequel = "catan.replay --review" if over else "catan.play --resume"
    named = "" if recorder.path.parent == games_folder() else f' "{recorder.path}"'
    cli.note(f"Saved to {recorder.path}")
    if over or "opponent" in recorder.record.info:
        cli.note(f"{'Was it you or the dice?' if over else 'To go on:'} python -m {sequel}{named}")
