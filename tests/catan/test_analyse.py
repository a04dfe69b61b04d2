import io
import json
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from catan.agent import Limit, Thinker
from catan.analysis import format_position, read_record
from catan.commands import analyse
from catan.engine import Board, Card, Holdings, Phase, Position, Rules, State
from catan.engine.terms import count_up

ROOT = Path(__file__).parents[2]
RECORD = ROOT / "tests/samples/record-v2.jsonl"


def start(seats=2):
    return format_position(State(Board.generate(1), Rules(seats=seats)).position())


@pytest.fixture
def ask(monkeypatch, capsys):
    def run(*queries):
        lines = [q if isinstance(q, bytes) else json.dumps(q).encode() for q in queries]
        stdin = SimpleNamespace(buffer=io.BytesIO(b"\r\n".join(lines)), isatty=lambda: False)
        monkeypatch.setattr(sys, "stdin", stdin)
        monkeypatch.setattr(sys, "argv", ["analyse", "--threads=1"])
        assert analyse.main() == 0
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return run


def test_the_manuals_program_gets_each_answer_before_it_asks_again(monkeypatch):
    script = re.findall(r"```python\n(.*?)```", (ROOT / "docs/api.md").read_text("utf-8"), re.S)[1]
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert re.fullmatch(r"settlement .+\nroad .+\n", done.stdout), done.stderr


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_an_answer_is_the_thinkers_whatever_was_asked_before(seats, ask):
    query = {"id": "a", "position": start(seats), "simulations": 60, "lines": 3, "seed": 5}
    first, _, again = ask(query, {"position": start(2), "simulations": 9}, query)
    thinker = Thinker(seed=5)
    thinker.set_position(State(Board.generate(1), Rules(seats=seats)), 0)
    thinker.think(Limit(60))
    best, *others = first["candidates"]
    assert (first, first["id"], len(others), len(best["chances"])) == (again, "a", 2, seats)
    assert best["move"] == {"seat": 0, "move": "settlement", "corner": thinker.best_move().value}
    assert (best["line"][0], all(each["why"] for each in first["candidates"])) == (best["move"], 1)


def table(*seats):
    held = [replace(each, settlements=(12 * i + 2,)) for i, each in enumerate(seats)]
    rules, board = Rules(seats=len(seats)), Board.generate(1)
    return Position(board=board, rules=rules, seats=tuple(held), phase=Phase.MAIN, turns_done=8)


def test_a_game_is_given_as_a_file_as_text_or_as_json(ask):
    text, state = RECORD.read_text("utf-8"), read_record(RECORD.read_bytes()).states()[3]
    games = {"file": str(RECORD)}, {"game": text}, {"game": [*map(json.loads, text.splitlines())]}
    first, *others = ask(*(game | {"at": 3, "simulations": 20} for game in games))
    assert others == [first, first]
    assert first["position"] == format_position(state.view(state.to_move).position())


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_an_answer_does_not_depend_on_the_cards_of_the_others(seats, ask):
    tables = [
        table(Holdings(hand=(1, 1, 1, 1, 1)), *[Holdings(cards=count_up(card))] * (seats - 1))
        for card in (Card.KNIGHT, Card.POINT)
    ]
    first, second = ask(*({"position": format_position(t), "simulations": 40} for t in tables))
    assert (first, "candidates" in first) == (second, True)


def test_a_seat_is_asked_for_its_answer_out_of_turn(ask):
    position = table(Holdings(hand=(0, 0, 0, 2, 3)), *[Holdings(hand=(1, 0, 0, 0, 0))] * 3)
    offer = {"seat": 0, "move": "offer", "give": {"grain": 2, "ore": 3}, "take": {"lumber": 1}}
    query = {"position": format_position(position), "moves": [offer], "simulations": 20, "seat": 3}
    best = ask(query)[0]["candidates"][0]
    assert best["move"] == {"seat": 3, "move": "answer", "to": 0, "accept": True}


BAD = [
    (b"{'position': 1}", "not JSON"),
    (b"\xff\xfe{", "not JSON"),
    (b"[" * 100_000, "not JSON"),
    (b"x" * (analyse.MOST_BYTES + 9), "at most 16 MB"),
    ([], "is an object"),
    ({}, "exactly one of position, game and file"),
    ({"position": start(), "sims": 5}, "no key 'sims': use id, position"),
    ({"position": start(), "seconds": -1}, "seconds: Input should be greater than 0"),
    ({"position": start(), "seat": 1}, "seat 1 owes no move"),
    ({"position": start(), "at": 4}, "the game has 0 moves"),
    ({"position": start(), "moves": [{"move": "roll"}]}, "moves, entry 1: illegal move"),
    ({"position": start(), "moves": [{}]}, "moves, entry 1"),
    ({"position": "catan1/x"}, "position"),
    ({"file": "absent.jsonl"}, "absent.jsonl: No such file"),
    (
        {"position": format_position(replace(table(Holdings(), Holdings()), phase=Phase.DICE))},
        "chance is next",
    ),
    ({"game": "hello"}, "is not a game or a position"),
]


def test_a_bad_line_gets_an_error_and_the_next_is_served(ask):
    good = b"\xef\xbb\xbf" + json.dumps({"id": 7, "position": start(), "seconds": 0.01}).encode()
    *errors, named, last = ask(*(query for query, _ in BAD), b"", {"id": 6}, good)
    assert [c for (_, c), e in zip(BAD, errors, strict=True) if c not in e["error"]] == []
    assert (named["id"], last["id"], len(last["candidates"])) == (6, 7, 5)
