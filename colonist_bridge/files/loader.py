"""Tells the kinds of game file apart by their content."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TextIO

from catan.analysis.records.found import MAX_GAMES, Found
from catan.analysis.records.record_format import MAX_BYTES, is_record, records_in
from colonist_bridge.files import captures, strays
from colonist_bridge.files.replays import Replays, find_replay, read_replay
from colonist_bridge.site.fields import Fields, SiteError
from search.support import json_text, reading

HEAD = 100_000  # characters that show what a file is
JSON_START = re.compile(r'[\s\ufeff]*(\{\s*("|\}|$)|\[\s*([-\d"\[\]{]|$))')
HAR_START = re.compile(r'\s*\{\s*"log"\s*:\s*\{')


def load(data: reading.Data) -> list[Found]:
    try:
        with reading.open_text(data) as text:
            return _read(text)
    except reading.NotText as error:
        raise SiteError(f"{error}. {strays.WHAT_OPENS}") from None


def _read(text: TextIO) -> list[Found]:
    head = text.read(HEAD).rstrip(reading.PADDING)
    text.seek(0)
    if is_record(head):
        if len(whole := text.read(MAX_BYTES + 1)) > MAX_BYTES:
            raise reading.too_large(MAX_BYTES)
        return records_in(whole)
    if head.strip() and not JSON_START.match(head):
        raise SiteError(strays.explain_text(head))
    if HAR_START.match(head):
        return _read_lists(text, strays.explain_json(None))
    found = json_text.Entries(text, as_whole=True)
    try:
        first = next(entries := iter(found), None)
    except json_text.TooLong as error:
        return _read_lists(text, f"{error}; only a capture or a HAR export may be so long")
    if first is None:
        cut = f"line {found.cut_off}: the JSON that starts here is cut off; save the file again"
        raise SiteError(cut if found.cut_off else "the file is empty")
    if isinstance(first[1], dict) and "openhex" in first[1]:
        return _cut(_read_logs(first, entries), "file", found.cut_off)
    if replay := find_replay(first[1]):
        return _cut(_read_replays(first[0], replay, entries), "file", found.cut_off)
    if captures.is_message(first[1]):
        return _read_lines(text)
    refusal = f"{first[0]}: {strays.explain_json(first[1])}"
    del found, entries, first
    return _read_lists(text, refusal)


def _read_replays(place: str, first: Fields, rest: Iterator[tuple[str, object]]) -> list[Found]:
    if (second := next(rest, None)) is None:
        return [read_replay(first)]
    replays = Replays()
    replays.add(place, first)
    for place, value in itertools.chain([second], rest):
        if (replay := find_replay(value)) is None:
            raise SiteError(f"{place}: something other than a replay follows the game")
        replays.add(place, replay)
    return replays.read()


def _read_logs(first: tuple[str, object], rest: Iterator[tuple[str, object]]) -> list[Found]:
    from catan.openhex.log import read_log  # which alone needs pydantic

    logs = [first, *itertools.islice(rest, MAX_GAMES)]
    if len(logs) > MAX_GAMES:
        raise ValueError(f"a file may hold at most {MAX_GAMES} games")
    return [read_log(log).at(place) if logs[1:] else read_log(log) for place, log in logs]


def _read_lines(text: TextIO) -> list[Found]:
    """A capture. Its limits are checked first, which is much quicker than parsing it."""
    text.seek(0)
    lines = marks = 0
    for piece in json_text.pieces(text):
        if (lines := lines + piece.count("}\n{")) >= captures.MAX_LINES:
            raise captures.too_many_lines()
        if (marks := marks + sum(map(piece.count, "[{,"))) > captures.MAX_MARKS:
            raise SiteError(f"a capture has at most {captures.MAX_MARKS:,} brackets and commas")
    text.seek(0)
    found = json_text.Entries(text, as_whole=True)
    games = captures.read_capture(captures.capture_messages(found))
    return _cut(games, "capture", found.cut_off)


def _read_lists(text: TextIO, refusal: str) -> list[Found]:
    from colonist_bridge.files.documents import read_document  # which alone needs ijson

    text.seek(0)
    if games := read_document(text):
        return games
    raise SiteError(refusal)


def _cut(games: list[Found], what: str, line: int | None) -> list[Found]:
    if line is None:
        return games
    note = f"the {what} is cut off in line {line}: opened up to there"
    return [*games[:-1], replace(games[-1], notes=(*games[-1].notes, note))]
