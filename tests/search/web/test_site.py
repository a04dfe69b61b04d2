"""The static site's helpers and folder, without a browser."""

import asyncio
import io
import zipfile
from functools import partial

import pytest

from search.support import errands
from search.web.site.folder import MOST_IMPORTED, Folder
from search.web.site.helpers import Helpers, answer

SQUARED, STARTS = [], []


class LocalHelper:
    is_closed = False

    async def ask(self, request, progress):
        await asyncio.sleep(0)
        return answer(request, progress)

    def close(self):
        self.is_closed = True


def square(number):
    if number < 0:
        raise ValueError("too small")
    SQUARED.append(number)
    return number**2


@errands.errand
def fourth_powers(numbers, progress=None):
    for _ in range(2):
        numbers = errands.dispatcher.map([lambda n=n: square(n) for n in numbers], progress)
    return numbers


@pytest.mark.parametrize("count", range(5))
def test_helpers_do_each_task_once_and_keep_the_order(count):
    def work():
        return fourth_powers(
            [2, 3, 5], lambda done, total: shares.append(done / total)
        ), fourth_powers([7, 11])

    shares = []
    SQUARED.clear()
    assert asyncio.run(Helpers(LocalHelper, count).run(work)) == ([16, 81, 625], [2401, 14641])
    assert sorted(SQUARED) == [2, 3, 4, 5, 7, 9, 11, 25, 49, 121]
    assert shares and all(0 <= share <= 1 for share in shares)
    assert errands.dispatcher is None


@errands.errand
def squares_in_rounds(rounds, progress=None):
    STARTS.append(rounds)
    return [errands.dispatcher.map([partial(square, n) for n in r], progress) for r in rounds]


def test_helpers_start_again_only_after_tasks_that_they_share():
    rounds = [[2], [], [3, 4], [5], [6]]
    STARTS.clear()
    SQUARED.clear()
    found = asyncio.run(Helpers(LocalHelper, 2).run(lambda: squares_in_rounds(rounds)))
    assert found == [[4], [], [9, 16], [25], [36]]
    assert (len(STARTS), sorted(SQUARED)) == (4, [2, 2, 3, 4, 5, 5, 6, 6])


def test_an_error_comes_back_and_cancelling_ends_the_helpers():
    async def main():
        started = [LocalHelper() for _ in range(4)]
        helpers = Helpers(iter(started).__next__, 2)
        with pytest.raises(ValueError, match="too small"):
            await helpers.run(lambda: fourth_powers([1, -1]))
        task = asyncio.create_task(helpers.run(lambda: fourth_powers([1, 2])))
        await asyncio.sleep(0)
        task.cancel()
        await asyncio.wait([task])
        return [helper.is_closed for helper in started]

    assert asyncio.run(main()) == [True] * 4


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path, tmp_path / "games", ".jsonl")


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def test_each_change_is_reported_once_with_the_revision_that_it_replaces(folder, tmp_path):
    folder.take([{"name": "games/a.jsonl", "data": b"old", "time": 5000, "revision": "r"}])
    game = tmp_path / "games/a.jsonl"
    assert (folder.changes(), game.stat().st_mtime) == ([], 5)
    game.write_bytes(b"newer")
    (change,) = folder.changes()
    assert (change["name"], change["data"], change["base"]) == ("games/a.jsonl", b"newer", "r")
    game.unlink()
    assert [(gone["data"], gone["base"]) for gone in folder.changes()] == [
        (None, change["revision"])
    ]
    assert folder.changes() == []


def test_an_import_replaces_nothing_and_stays_in_the_games_folder(folder, tmp_path):
    assert folder.add("a.jsonl", b"one") == "1 game was added."
    files = {"../a.jsonl": b"two", "x\\B.JSONL": b"three", "c.jsonl": b"one"}
    others = {"__MACOSX/._a.jsonl": b"mac", "notes.txt": b"text"}
    assert (
        folder.add("all.zip", zipped(files | others)) == "2 games were added. 1 was here already."
    )
    with zipfile.ZipFile(io.BytesIO(folder.export())) as archive:
        found = {name: archive.read(name) for name in archive.namelist()}
    assert found == {"a.jsonl": b"one", "a_2.jsonl": b"two", "B.jsonl": b"three"}
    assert [path.name for path in tmp_path.iterdir()] == ["games"]


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: zipped({"a.jsonl": b"one"})[:-30], "it is damaged"),
        (lambda: zipped({"notes.txt": b""}), "holds no .jsonl files"),
        (lambda: zipped({f"{n}.jsonl": b"" for n in range(MOST_IMPORTED + 1)}), "more than 10,000"),
    ],
)
def test_a_bad_archive_is_refused_whole(folder, make, words):
    with pytest.raises(ValueError, match=words):
        folder.add("all.zip", make())
    assert folder.changes() == []
