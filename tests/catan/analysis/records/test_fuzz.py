"""Damaged input opens or raises ValueError."""

import json
import random
import re
from dataclasses import replace

import pytest

from catan.analysis import format_position, format_record, parse_position, read_record
from catan.engine import Phase, State
from tests.catan.analysis.games import SAMPLES, random_game
from tests.catan.engine import setups
from tests.fuzzing import SCALE

CASES = 600 * SCALE
ODD = [None, True, -1, 0, 1, 2, 19, 255, 2**31, 10**30, 1.5, "", "ore", "²", [], [[]], {"ore": 300}]
NUMBERS = ["0", "1", "2", "5", "-1", "19", "53", "72", "99", "256", "999999", "9" * 12, "٣"]
TOKENS = [
    *NUMBERS,
    *"KUO=,/.x",
    "",
    "free",
    "give",
    "declined",
    *(phase.name.lower() for phase in Phase),
]

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def damaged_value(value, rng):
    if not isinstance(value, dict | list) or not value or rng.random() < 0.1:
        return rng.choice(ODD)
    key = rng.choice(list(value)) if isinstance(value, dict) else rng.randrange(len(value))
    value = value.copy()
    if rng.random() < 0.15:
        del value[key]
    else:
        value[key] = damaged_value(value[key], rng)
    return value


def damaged_record(sample, rng):
    entries = [json.loads(line) for line in sample.splitlines()]
    at = rng.choice([0, rng.randrange(len(entries))])
    match rng.randrange(4):
        case 0:
            data, at = bytearray(sample), rng.randrange(len(sample))
            data[at : at + rng.randrange(4)] = rng.randbytes(rng.randrange(4))
            return bytes(data)
        case 1:
            entries.insert(at, rng.choice(entries))
        case _:
            entries[at] = damaged_value(entries[at], rng)
    return "\n".join(map(json.dumps, entries)).encode()


@pytest.mark.parametrize("version", ["1", "2", "2-four-seats"])
def test_damaged_records(version):
    sample = (SAMPLES / f"record-v{version}.jsonl").read_bytes()
    rng, opened = random.Random(0), 0
    for _ in range(CASES):
        try:
            record = read_record(damaged_record(sample, rng))
        except ValueError:
            continue
        opened += 1
        again = read_record(format_record(record).encode())
        assert replace(again, variations=record.variations) == record
        assert format_record(again) == format_record(record)
    assert 0 < opened < CASES


@pytest.mark.parametrize("seats", [2, 4])
def test_damaged_positions_are_refused_or_can_be_played_on(seats):
    rng, opened = random.Random(0), 0
    states = [state for seed in range(3) for state in random_game(seed).states()]
    if seats > 2:
        states = [state.view(0) for state in setups.random_game(0, setups.FOUR, offers=True)]
    for _ in range(3 * CASES):
        parts = re.findall(r"\d+|[a-z_]+|.", format_position(rng.choice(states).position()))
        for _ in range(rng.randint(1, 2)):
            parts[rng.randrange(rng.choice([0, 55]), len(parts))] = rng.choice(TOKENS)
        try:
            state = State.from_position(parse_position("".join(parts)))
        except ValueError:
            continue
        opened += 1
        for _ in range(20):
            assert State.from_position(parse_position(format_position(state.position()))) == state
            if state.winner is not None:
                break
            state.apply(
                state.sample_outcome(rng) if state.is_chance else rng.choice(state.legal_moves())
            )
    assert 0 < opened < 3 * CASES
