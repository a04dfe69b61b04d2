from catan.analysis.records.cache import Cache
from search.support.folders import user_folder

VALUES = {"a": [1, 2.5], "b": {"name": "Zo\u00eb \udcff"}, "c": "x\ny"}


def filled():
    cache = Cache("test", 1)
    for key, value in VALUES.items():
        cache.put(key, value)
    return user_folder() / "cache" / "test.txt"


def read(version=1):
    cache = Cache("test", version)
    return {key: cache.get(key) for key in VALUES if cache.get(key) is not None}


def test_values_come_back_in_a_later_run_of_the_same_version():
    filled()
    assert read() == VALUES and not read(version=2)


def test_a_wrong_byte_never_gives_a_wrong_value():
    path = filled()
    data = path.read_bytes()
    for at in range(len(data)):
        path.write_bytes(data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :])
        found = read()
        assert all(VALUES[key] == value for key, value in found.items())
        assert len(found) == 2 or data[at] == ord("\n")


def test_a_line_that_was_cut_off_does_not_spoil_the_next():
    path = filled()
    path.write_bytes(path.read_bytes()[:-3])
    Cache("test", 1).put("c", VALUES["c"])
    assert read() == VALUES


def test_what_is_forgotten_leaves_the_file():
    path = filled()
    Cache("test", 1).keep_only(["a"])
    assert read() == {"a": VALUES["a"]} and b"name" not in path.read_bytes()


def test_a_cache_that_cannot_be_stored_still_serves_the_run():
    (user_folder() / "cache").write_text("in the way")
    cache = Cache("test", 1)
    cache.put("a", 1)
    assert cache.get("a") == 1
