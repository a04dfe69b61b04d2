import gzip
import io
import json
import os
import sys
import tarfile
import threading
import zipfile

import pytest

from search.support import json_stream, json_text, reading, writing
from search.support.json_stream import Choice

ROWS = [{"name": "Zoë ☃", "n": [1, -2.5e3, True, None]}, {"text": 'a "b" \\ }'}, {"last": False}]
TEXT = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-be"]


def read(text):
    """The values, their places, and the line of a cut."""
    entries = list(found := json_text.Entries(text))
    return [value for _, value in entries], [place for place, _ in entries], found.cut_off


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_every_encoding_gives_the_same_text(tmp_path, encoding, pack):
    path = tmp_path / "mön jeu.jsonl"
    path.write_bytes(pack(TEXT.replace("\n", "\r\n").encode(encoding)))
    assert reading.read_text(path) == TEXT


def test_windows_text_is_read_and_binary_data_is_not():
    assert reading.decode('{"name": "Zoë"}'.encode("cp1252")) == '{"name": "Zoë"}'
    with pytest.raises(ValueError, match="not a text file"):
        reading.decode(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    with pytest.raises(ValueError, match="gzip data is damaged"):
        reading.decode(b"\x1f\x8bnonsense, and more of it")


@pytest.mark.parametrize("encoding", [*ENCODINGS, "utf-32-le", "cp1252"])
@pytest.mark.parametrize("name", ["Ann", "Zoë “Ærø”"])
def test_a_file_that_a_crash_cut_or_padded_keeps_its_text(encoding, name):
    text = json.dumps({"players": [name, "Second"], "version": 1}, ensure_ascii=False) + "\n"
    for padding in (b"\0", b"\0" * 4096):
        assert reading.decode(text.encode(encoding) + padding) == text
    assert reading.decode((text + "ë").encode(encoding)[:-1]) == text


def test_gzip_data_that_was_appended_to_or_padded_is_read_whole():
    members = [gzip.compress(line.encode()) for line in TEXT.splitlines(keepends=True)]
    for padding in (b"", bytes(3), bytes(100)):
        assert reading.decode(padding.join(members * 50) + bytes(50_000)) == TEXT * 50


def test_gzip_data_in_too_many_parts_is_refused():
    for data in (gzip.compress(b"") * 300_000, gzip.compress(b"{}") + bytes(1 << 20)):
        with pytest.raises(ValueError, match="parts"):
            reading.decode(data)


def test_an_archive_is_called_one():
    zipped, tarred = io.BytesIO(), io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as archive:
        archive.writestr("game.jsonl", TEXT)
    with tarfile.open(fileobj=tarred, mode="w") as archive:
        archive.addfile(tarfile.TarInfo("game.jsonl"))
    for data in (zipped.getvalue(), tarred.getvalue(), gzip.compress(tarred.getvalue())):
        with pytest.raises(ValueError, match="an archive: unpack it"):
            reading.decode(data)


@pytest.mark.parametrize("indent", [None, 1])
def test_an_array_that_is_cut_keeps_its_whole_entries(indent):
    text = json.dumps(ROWS, indent=indent)
    assert read(text) == (ROWS, ["entry 1", "entry 2", "entry 3"], None)
    counts = set()
    for size in range(1, len(text)):
        for ending in ("", "\n"):
            values, _, cut_off = read(text[:size] + ending)
            assert values == ROWS[: len(values)] and cut_off
            counts.add(len(values))
    assert counts == {0, 1, 2, 3}


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize("size", [3, 7, 40, 5000])
def test_values_and_faults_keep_their_places_however_the_text_is_divided(monkeypatch, size, indent):
    text = "\n\n".join(json.dumps(row, indent=indent) for row in ROWS * 9)
    whole, last = read(text), text.count("\n") + 2
    monkeypatch.setattr(json_text, "BLOCK", size)
    assert read(io.StringIO(text)) == whole and whole[0] == ROWS * 9
    with pytest.raises(ValueError, match=f"line {last}, column 5"):
        read(text + '\n{"a"}\n' + text)
    with pytest.raises(ValueError, match="not valid JSON"):
        read(text + '\n{"a": {}\n' + text)


def test_a_stream_gives_the_chosen_parts_and_tells_of_a_cut():
    def choose(path):
        if path[:1] == ("skipped",):
            return Choice.SKIP
        return Choice.TAKE if len(path) == 2 else Choice.ENTER

    text = json.dumps({"skipped": ROWS, "rows": ROWS})
    parts = [(("rows", number), row) for number, row in enumerate(ROWS, 1)]
    assert list(json_stream.parts(io.StringIO(text), choose)) == parts
    for size in range(1, len(text)):
        with pytest.raises(EOFError):
            list(json_stream.parts(io.StringIO(text[:size]), choose))
    with pytest.raises(ValueError, match="not valid JSON"):
        list(json_stream.parts(io.StringIO(text.replace(":", "")), choose))


def test_limits_hold_before_and_after_unpacking(tmp_path):
    for data in (b" " * 5000, gzip.compress(b" " * 5000)):
        (tmp_path / "big").write_bytes(data)
        with pytest.raises(ValueError, match="big: larger than the limit of 1000 bytes"):
            reading.read_text(tmp_path / "big", limit=1000)


def test_layout_changes_only_the_line_numbers():
    assert read(TEXT) == (ROWS, ["line 1", "line 2", "line 3"], None)
    pretty = "\n\n".join(json.dumps(row, indent=2) for row in ROWS)
    assert read(pretty) == (ROWS, ["line 1", "line 11", "line 15"], None)


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode(),
        TEXT.encode("utf-16"),
        gzip.compress(TEXT.encode()),
        "\n".join(json.dumps(row, indent=1) for row in ROWS).encode(),
    ],
)
def test_a_cut_at_any_byte_keeps_the_whole_values(data):
    for size in range(4, len(data)):
        text = reading.decode(data[:size])
        values, _, cut_off = read(text)
        assert values == ROWS[: len(values)]
        begun = ("\n" + text).count("\n{")
        assert len(values) + (cut_off is not None) == begun


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{}\n{"a": 1,,}\n{}', "line 2, column 9"),
        ('{}\n{"a": "cut\n{}', "line 2"),
        ("\n<!DOCTYPE html>", "line 2: this is a web page"),
        ("[{},\n{} {}]", "line 2, column 4"),
        ("```json\n{}\n```", "line 1: this is a Markdown fence"),
        ("hello", "line 1, column 1"),
        ("[NaN]", "not a number"),
        ("[1e999]", "too large"),
        ("9" * 5000, "too large"),
        ("[" * 201 + "]" * 201, "nested more than 200"),
        ("[" * 100_000, "nested more than 200"),
    ],
    ids=range(11),
)
def test_faults_name_the_cause_and_the_place(text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


def test_a_failed_write_keeps_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "new folder" / "file"
    writing.write_atomic(path, "öld")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space") as caught:
        writing.write_atomic(path, b"new")
    assert caught.value.filename == str(path)
    assert list(path.parent.iterdir()) == [path]
    assert path.read_text(encoding="utf-8") == "öld"


def test_a_file_is_replaced_once_its_reader_has_closed_it(tmp_path, monkeypatch):
    monkeypatch.setattr(writing, "PATIENCE", 120)
    (path := tmp_path / "file").write_bytes(b"old")
    with path.open("rb") as reader:
        (closing := threading.Timer(0.1, reader.close)).start()
        writing.write_atomic(path, b"new")
        closing.join()
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"new"]


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows keeps an open file in place")
def test_a_file_that_stays_open_is_named_and_left_as_it_was(tmp_path, monkeypatch):
    monkeypatch.setattr(writing, "PATIENCE", 0.05)
    (path := tmp_path / "file").write_bytes(b"old")
    with path.open("rb"), pytest.raises(OSError, match="Another program has") as caught:
        writing.write_atomic(path, b"new")
    assert caught.value.filename == str(path)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]
