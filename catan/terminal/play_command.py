"""What `python -m catan.play` does with its arguments, for a game that is played here."""

import json
import os
import random
from argparse import Namespace
from dataclasses import replace
from functools import cache
from pathlib import Path

from catan import agent
from catan.agent.level_names import DEFAULT_LEVEL, LEVEL_NAMES
from catan.analysis.records.folders import games_folder
from catan.analysis.records.game_file import GameFile
from catan.analysis.records.record import SEAT_NAMES, Record, first_of_turn
from catan.analysis.records.recorder import Recorder
from catan.analysis.records.resuming import unfinished_game
from catan.analysis.records.sources import Loader, is_logged, open_game
from catan.analysis.records.words import result_words, safe_text
from catan.analysis.reports.result import record_json
from catan.engine import Board, State
from catan.engine.position_text import parse_position
from catan.rule_options import chosen_rules
from catan.terminal.playing import Chooser, Game
from catan.terminal.screen import Screen, print_plain
from search.support import cli

LATEST = ""  # --resume without a file
BOARD_ONLY = ("at", "mode", "view")  # notes on where the web board was looking
PACE = {2: 0.5, 3: 0.3, 4: 0.3}  # seconds after an agent's move, by the number of seats


def run(args: Namespace, load: Loader) -> int:
    seed = random.randrange(10**9) if args.seed is None else args.seed
    source = unfinished_game() if args.resume == LATEST else args.resume or args.position
    if args.position is not None and not os.path.exists(args.position):
        parse_position(args.position)  # so that a bad text is not taken for a missing file
    own_file = GameFile(Path(source)) if source and is_logged(source) else None
    if source is None:
        past = Record(State(Board.generate(seed), chosen_rules(args)).position())
    else:
        past = _old_game(args, source, load)
    seats = past.start.rules.seats
    if args.checkpoint is not None:  # hints think with it too, whoever plays
        from catan.agent.players import load_native

        load_native(args.checkpoint, seats)
    players: list[Chooser | None]
    if args.watch is not None:
        specs = _filled("--watch", args.watch or [DEFAULT_LEVEL], seats, seats)
        players = [_player(s, seed + n, args.checkpoint, seats) for n, s in enumerate(specs)]
        names, title, info = _lettered(specs), " against ".join(dict.fromkeys(specs)), {}
    else:
        specs = _opponents(args, past)
        seat, mixed = _seat(args, past, source is None, seed), len(set(specs)) > 1
        players = [_player(s, seed + n, args.checkpoint, seats) for n, s in enumerate(specs)]
        players.insert(seat, None)
        names = _lettered([s if mixed or not _is_nexus(s) else "Nexus" for s in specs])
        names.insert(seat, args.name or (past.names[seat] if past.own_seat == seat else "You"))
        title = "" if mixed else specs[0]
        info = {"seat": str(seat), "opponent": specs[0]}
        info |= {"opponents": " ".join(specs)} if mixed else {}

    screen = Screen(stderr=args.json)
    if _goes_on_in_place(args, past) and own_file is not None:
        stale = (*BOARD_ONLY, "opponents")
        info = {key: note for key, note in past.info.items() if key not in stale} | info
        recorder = Recorder.resume(replace(past, names=tuple(names), info=info), own_file)
    else:
        if past.events and args.watch is None:
            info["played_from"] = str(len(past.events))
        past = replace(past, names=tuple(names), info=info, variations=())
        recorder = Recorder.resume(past, args.record)
    with recorder:
        game = Game(
            screen,
            recorder,
            players,
            seed=seed,
            pace=PACE[seats] if args.pace is None else args.pace,
            title=title and safe_text(title, 60),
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
    if states[end].winner is not None:  # one that is drawn ends at once, and is stored as a draw
        raise ValueError(f"that game is over. {result_words(record)} --turn N goes back to a turn")
    return replace(record, events=record.events[:end])


def _goes_on_in_place(args: Namespace, past: Record) -> bool:
    """Only an unfinished game against an agent is continued; any other file is left alone."""
    plain = args.turn is None and args.record is None and args.watch is None and args.seat is None
    return plain and "opponent" in past.info and past.winner is None


def _opponents(args: Namespace, past: Record) -> list[str]:
    """In order of play."""
    seats = len(past.names)
    if args.level or args.opponent:
        flag = "--level" if args.level else "--opponent"
        return _filled(flag, args.level or args.opponent, seats - 1, seats)
    stored, mix = past.info.get("opponent", ""), past.info.get("opponents", "").split()
    if len(mix) != seats - 1 or mix[0] != stored:  # the web board may have changed the level
        mix = [stored] * (seats - 1)
    # A file may be anyone's, so it can name a level, but no checkpoint or budget.
    return [spec if spec in LEVEL_NAMES else DEFAULT_LEVEL for spec in mix]


def _filled(flag: str, specs: list[str], count: int, seats: int) -> list[str]:
    """The last of `specs` takes the seats that are left."""
    if len(specs) > count:
        most = ("one player", "two players", "three players", "four players")[count - 1]
        raise ValueError(f"{flag} takes at most {most} in a game of {seats} seats")
    return specs + specs[-1:] * (count - len(specs))


def _lettered(names: list[str]) -> list[str]:
    """Namesakes get letters, since a number would run into their points."""
    return [
        f"{name} {'ABCD'[names[:n].count(name)]}" if names.count(name) > 1 else name
        for n, name in enumerate(names)
    ]


def _is_nexus(spec: str) -> bool:
    return spec in LEVEL_NAMES or spec.startswith("nexus")


def _seat(args: Namespace, past: Record, new: bool, seed: int) -> int:
    if args.seat is not None:
        if (seat := SEAT_NAMES.index(args.seat.title())) >= len(past.names):
            raise ValueError(f"a game of {len(past.names)} has no {args.seat} seat")
        return seat
    if past.own_seat is not None:
        return past.own_seat
    state = past.states()[-1]
    if new:
        return random.Random(f"{seed} seat").randrange(len(past.names))
    return state.turn if state.to_move is None else state.to_move


def _player(spec: str, seed: int, checkpoint: Path | None, seats: int) -> Chooser:
    """A level's net is known to fit the game, so the first prompt need not wait for it."""
    is_level = spec in LEVEL_NAMES

    @cache
    def load() -> "agent.Player":
        return agent.Player(spec, seed, checkpoint=checkpoint if is_level else None, seats=seats)

    if not is_level:
        load()
    return lambda state: load().choose(state)


def _say_where(recorder: Recorder) -> None:
    over = recorder.state.is_over
    sequel = "catan.replay --review" if over else "catan.play --resume"
    named = "" if recorder.path.parent == games_folder() else f' "{recorder.path}"'
    cli.note(f"Saved to {recorder.path}")
    if over or "opponent" in recorder.record.info:
        cli.note(f"{'Was it you or the dice?' if over else 'To go on:'} python -m {sequel}{named}")
