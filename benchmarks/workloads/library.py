"""The board with many games, or with many variations. A cost is CPU seconds, without imports."""

import asyncio
import functools
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import aiohttp

from catan.analysis import Ending, Reason, Record, format_record, read_record
from catan.analysis.records.folders import games_folder
from catan.engine import Board, Move, Rules, State
from catan.web import CatanView
from search.web.server import Server
from search.web.view import Question

FIRST_PAGE, DISTINCT = 12, 20
NAMES = ("You", "Blue", "White", "Orange")


def _play_on(state: State, length: int, rng: random.Random) -> tuple[Move, ...]:
    events = []
    while len(events) < length or state.is_chance:
        moves = state.legal_moves()
        events.append(rng.choice(moves) if moves else state.sample_outcome(rng))
        if (state := state.after(events[-1])).winner is not None:
            return tuple(events[:-1])
    return tuple(events)


def _game(seed: int, seats: int, **info: str) -> Record:
    start = State(Board.generate(seed), Rules(seats=seats))
    events = _play_on(start, 200 * seats, random.Random(seed))
    return Record(start.position(), NAMES[:seats], events, info={"seat": "0", **info})


@functools.cache
def _home_with(games: int) -> Path:
    """Every fourth game has four seats. The only unfinished one is the oldest."""
    os.environ["CATAN_NEXUS_HOME"] = home = tempfile.mkdtemp(dir=Path.cwd())
    notes = {"opponent": "beginner", "started": "2026-05-06T12:00:00+00:00"}
    records = [_game(seed, 4 if seed % 4 == 3 else 2, **notes) for seed in range(DISTINCT)]
    texts = [format_record(replace(each, ending=Ending(Reason.FORFEIT, 0))) for each in records]
    games_folder().mkdir()
    for number in range(games):
        path = games_folder() / f"{number:05}.jsonl"
        path.write_text(texts[number % DISTINCT] if number else format_record(records[0]), "utf-8")
        os.utime(path, (1e9 + number, 1e9 + number))
    return Path(home)


def many_games(_: int, job: str, games: int) -> float:
    """In a new process. Only the first page is of games that were never seen before."""
    home = _home_with(games)
    command, env = [sys.executable, __file__, job], os.environ | {"CATAN_NEXUS_HOME": str(home)}
    if job == "first page":
        shutil.rmtree(home / "cache", ignore_errors=True)
    elif hasattr(CatanView(read_record).library, "facts"):  # without them, nothing is kept
        subprocess.run(command, env=env, check=True, capture_output=True)
    return float(subprocess.check_output(command, env=env))


def _measure(job: str) -> float:
    view, state = CatanView(read_record, simulations=1), State(Board.generate(0), Rules())
    try:
        from catan.analysis.records.resuming import unfinished_game
    except ImportError:
        from catan.terminal.play_command import _unfinished_game as unfinished_game
    is_paged = hasattr(view.library, "facts")  # or it shows nothing until it has all
    began = time.process_time()
    if job == "resume":
        assert unfinished_game().stem == "00000"
    elif job == "progress":
        asked = Question(state, 0, ("You", "nexus"), {})
        json.dumps(view.services["progress"](asked, lambda done, total: None), default=vars)
    else:
        keys = view.library.keys()[: FIRST_PAGE if job == "first page" and is_paged else None]
        json.dumps([view.library.entry(key)._asdict() for key in keys])
    return time.process_time() - began


async def _play(url: str, moves: int) -> list[float]:
    home, _, query = url.partition("/?")
    home = home.rstrip("/")
    async with (
        aiohttp.ClientSession(headers={"Origin": home}) as http,
        http.ws_connect(f"{home}/socket?{query}", max_msg_size=0) as socket,
    ):

        async def position() -> dict:
            while (message := await socket.receive_json())["type"] != "position":
                assert message["type"] != "error", message
            return message

        began = time.process_time()
        shown = await position()
        times = [time.process_time() - began]
        for _ in range(moves):
            offered = [entry["move"] for entry in shown["moves"]]
            move = next((m for m in offered if m["kind"] in ("roll", "end_turn")), offered[0])
            began = time.process_time()
            await socket.send_json({"type": "play", "node": shown["node"], "moves": [move]})
            shown = await position()
            times.append(time.process_time() - began)
            assert shown["key"] and not shown["unsaved"]
    return times


def variations(seed: int, seats: int, count: int) -> float:
    """From sending a move to having the new position, with the game stored and the advice off."""
    rng, record = random.Random(seed), _game(seed, seats, mode="analysis", view="0", advice="off")
    states, lines = record.states(), {}
    while len(lines) < count:
        at = rng.randrange(len(record.events))
        line = record.events[:at] + _play_on(states[at], rng.randint(1, 20), rng)
        is_new = not any(line[:end] in lines for end in range(at, len(line)))
        if is_new and line != record.events[: len(line)]:
            lines[line] = None
    with tempfile.TemporaryDirectory() as home:
        os.environ["CATAN_NEXUS_HOME"] = home
        games_folder().mkdir()
        text = format_record(replace(record, variations=tuple(lines)))
        (games_folder() / "game.jsonl").write_text(text, "utf-8")
        with Server(CatanView(read_record), seed=1) as server:
            return statistics.median(asyncio.run(_play(server.url, 3))[1:])


if __name__ == "__main__":
    print(_measure(sys.argv[1]))
