"""Version 2 of the record."""

import json
from dataclasses import replace

import pytest

from catan.analysis import Ending, Reason, RecordWarning, format_record, read_record
from catan.analysis.records import record_format
from catan.engine import IllegalMove, Kind, Move
from tests.catan.analysis.games import SAMPLES, middle, random_game

TEXT = (SAMPLES / "record-v2.jsonl").read_text(encoding="utf-8")
HEADER, *ENTRIES = map(json.loads, TEXT.splitlines())


def read(*entries):
    return read_record("\n".join(map(json.dumps, entries)).encode())


def places(line):
    return [move.value for move in line]


def test_the_sample_of_version_2_opens():
    record = read_record(TEXT.encode())
    assert places(record.events) == [39, 46, 27, 32]
    assert list(map(places, record.variations)) == [[39, 46, 45, 54], [39, 46, 45, 56], [27]]
    assert record.ending == Ending(Reason.INTERRUPTION)
    assert format_record(record) == TEXT


def test_a_variation_that_never_leaves_the_game_is_not_written():
    game = random_game(0)
    for variations in ((), (game.events[:9],)):
        assert format_record(replace(game, variations=variations)) == format_record(game)


def test_a_variation_does_not_decide_the_game():
    game = random_game(0)
    record = replace(game, events=game.events[:30], ending=None, variations=(game.events,))
    assert read_record(format_record(record).encode()) == record


def test_a_cut_in_the_variations_keeps_the_game():
    with pytest.warns(RecordWarning, match="variations up to there"):
        assert len(read_record(TEXT[:-9].encode()).events) == 4


def test_trades_name_their_seats():
    start = middle({"hand": (1, 0, 0, 0, 0)}, {"hand": (0, 0, 0, 0, 1)})
    header = json.loads(
        format_record(replace(random_game(0), start=start, events=())).split("\n")[0]
    )
    terms = {"give": {"lumber": 1}, "take": {"ore": 1}}
    entries = [
        header | {"version": 2, "seats": 2},
        {"seat": 0, "move": "offer", **terms},
        {"seat": 1, "move": "answer", "to": 0, "accept": True},
        {"seat": 0, "move": "player_trade", "partner": 1, **terms},
        {"variation": {"after": 2}},
        {"move": "end_turn"},
    ]
    record = read(*entries)
    assert record.states()[-1].hand(0) == (0, 0, 0, 0, 1)
    assert record.variations == ((Move(Kind.END_TURN),),)
    with pytest.raises(ValueError, match='line 4: "partner" must be a seat other than 0'):
        read(*entries[:3], entries[3] | {"partner": 0})


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ([HEADER | {"seats": 5, "players": list("abcde")}], "this game has 5 players"),
        ([HEADER | {"seats": 3}], '"seats" is 3, but "players" has 2'),
        ([HEADER, {"variation": {"after": 1}}], "line 2: .* from 0 to 0, not 1"),
        ([HEADER, {"variation": 0}], "must be an object"),
        ([HEADER, {"note": 1}], "line 2: expected an object with"),
        ([HEADER, *ENTRIES, {"end": "interruption"}], "before its variations"),
        ([HEADER, {"seat": 0, "move": "answer", "to": 1}], '"accept" is missing'),
        ([HEADER, {"move": "steal", "resource": "unknown"}], "both players see"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_is_named(entries, message):
    with pytest.raises(ValueError, match=message):
        read(*entries)


def test_a_variation_keeps_the_rules():
    with pytest.raises(IllegalMove, match="line 4: illegal move"):
        read(HEADER, ENTRIES[0], {"variation": {"after": 1}}, ENTRIES[0])


def test_variations_have_a_limit(monkeypatch):
    monkeypatch.setattr(record_format, "MAX_UNFOLDED", 4)
    with pytest.raises(ValueError, match="pass 4 moves"):
        read_record(TEXT.encode())
