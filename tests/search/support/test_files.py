import gzip
import json
import os

import pytest

from search.support import json_text, reading, writing

ROWS = [{"name": "Zoë ☃", "n": [1, -2.5e3, True, None]}, {"text": 'a "b" \\ }'}, {"last": False}]
TEXT = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-be"]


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
    for padding in (b"", bytes(3), bytes(10_000)):
        assert reading.decode(padding.join(members * 50) + padding) == TEXT * 50


def test_gzip_data_that_no_game_could_be_is_refused():
    with pytest.raises(ValueError, match="more than 100 times its size"):
        reading.decode(gzip.compress(b" " * (reading.SMALL_BYTES + 2), 6))


@pytest.mark.parametrize("indent", [None, 1])
def test_an_array_that_is_cut_keeps_its_whole_entries(indent):
    text = json.dumps(ROWS, indent=indent)
    assert json_text.json_values(text) == (ROWS, ["entry 1", "entry 2", "entry 3"], None)
    counts = set()
    for size in range(1, len(text)):
        for ending in ("", "\n"):
            found = json_text.json_values(text[:size] + ending)
            assert found.values == ROWS[: len(found.values)]
            assert found.cut_off
            counts.add(len(found.values))
    assert counts == {0, 1, 2, 3}


def test_values_of_any_length_are_read_and_only_marks_outside_strings_count(monkeypatch):
    monkeypatch.setattr(json_text, "MAX_PARTS", 60)
    rows = [*ROWS, 1234567.125e-3, {"script": '[{\\",:' * 200}, "\\" * 33, *ROWS]
    text = "\n".join(map(json.dumps, rows))
    for size in range(3, 40):
        monkeypatch.setattr(json_text, "WINDOWS", (size, 2 * size, 4000))
        monkeypatch.setattr(json_text, "COUNTING_STEP", size)
        assert [value for _, value in json_text.Entries(in_pieces(text, size))] == rows
    with pytest.raises(ValueError, match=r"line 2: .* more than 60 parts"):
        list(json_text.Entries("{}\n" + json.dumps({"lists": [[]] * 80})))


def in_pieces(text, size):
    return (text[at : at + size] for at in range(0, len(text), size))


@pytest.mark.parametrize("size", [1, 7, 5000])
def test_a_fault_has_the_same_place_however_the_text_is_divided(monkeypatch, size):
    monkeypatch.setattr(json_text, "WINDOWS", (size, 10_000))
    with pytest.raises(ValueError, match="line 3, column 12006"):
        list(json_text.Entries(in_pieces("\n\n[" + "{}, " * 3000 + '{"a"}]', size)))


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_character_or_a_line_end_may_lie_across_two_blocks(monkeypatch, encoding):
    monkeypatch.setattr(reading, "BLOCK", 3)
    assert reading.decode(TEXT.replace("\n", "\r\n").encode(encoding)) == TEXT


def test_limits_hold_before_and_after_unpacking(tmp_path):
    for data in (b" " * 5000, gzip.compress(b" " * 5000)):
        (tmp_path / "big").write_bytes(data)
        with pytest.raises(ValueError, match="big: larger than the limit of 1000 bytes"):
            reading.read_text(tmp_path / "big", limit=1000)


def test_layout_changes_only_the_line_numbers():
    assert json_text.json_values(TEXT) == (ROWS, ["line 1", "line 2", "line 3"], None)
    pretty = "\n\n".join(json.dumps(row, indent=2) for row in ROWS)
    assert json_text.json_values(pretty) == (ROWS, ["line 1", "line 11", "line 15"], None)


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
        found = json_text.json_values(text)
        assert found.values == ROWS[: len(found.values)]
        begun = ("\n" + text).count("\n{")
        assert len(found.values) + (found.cut_off is not None) == begun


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
        json_text.json_values(text)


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
