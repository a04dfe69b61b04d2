"""Typed access to the site's JSON, so that a malformed value is named and never trusted."""

import reprlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from catan.engine.terms import Counts

T = TypeVar("T")
MAX_NUMBERED = 50_000  # the log of a long game has about 1,000 entries
KINDS = {
    bool: "true or false",
    int: "a whole number",
    str: "text",
    list: "a list",
    dict: "an object",
}


class SiteError(ValueError):
    """Data from the site that is malformed, or describes a game that is not supported."""


@contextmanager
def placed(place: str) -> Iterator[None]:
    """Say where in a file an error arose, and keep its kind."""
    try:
        yield
    except ValueError as error:
        raise type(error)(f"{place}: {error}") from None


class Fields:
    """A JSON object and the path that led to it. A null counts as absent."""

    def __init__(self, raw: object, path: str) -> None:
        if not isinstance(raw, dict):
            raise SiteError(f"{path} must be an object, not {reprlib.repr(raw)}")
        self.raw: dict[str, Any] = raw
        self.path = path

    def __contains__(self, key: str | int) -> bool:
        return self.raw.get(str(key)) is not None

    def __getitem__(self, key: str | int) -> "Fields":
        return Fields(self.read(key, dict), f"{self.path}.{key}")

    def optional(self, key: str | int) -> "Fields":
        return Fields(self.read(key, dict, {}), f"{self.path}.{key}")

    def read(self, key: str | int, kind: type[T], default: T | None = None) -> T:
        value = self.raw.get(str(key))
        if value is None:
            if default is None:
                raise SiteError(f"{self.path}.{key} is missing")
            return default
        if type(value) is not kind:
            raise SiteError(f"{self.path}.{key} must be {KINDS[kind]}, not {reprlib.repr(value)}")
        return value

    def number(self, key: str | int, default: int | None = None) -> int:
        return self.read(key, int, default)

    def flag(self, key: str) -> bool:
        return self.read(key, bool, False)

    def seconds(self, key: str) -> float | None:
        value = self.raw.get(key)
        return float(value) if isinstance(value, int | float) and abs(value) < 1e9 else None

    def numbers(self, key: str) -> list[int]:
        values: list[Any] = self.read(key, list, [])
        if any(type(value) is not int for value in values):
            raise SiteError(f"{self.path}.{key} must hold numbers, not {reprlib.repr(values)}")
        return values

    def item(self, key: str, first: int) -> int:
        """A resource or a card, counted from the id `first`."""
        value = self.number(key)
        if not first <= value < first + 5:
            raise SiteError(f"{self.path}.{key} is {value}, which the base game does not have")
        return value - first

    def counts(self, key: str, first: int, hidden: int | None = None) -> tuple[Counts, int]:
        """A list of card ids as counts by kind, and the number of `hidden` ones."""
        ids = self.numbers(key)
        counts = tuple(ids.count(first + kind) for kind in range(5))
        unseen = 0 if hidden is None else ids.count(hidden)
        if sum(counts) + unseen != len(ids):
            raise SiteError(f"{self.path}.{key} holds an unknown card: {reprlib.repr(ids)}")
        return counts, unseen

    def numbered(self) -> Iterator[tuple[int, "Fields"]]:
        """The objects under keys that are numbers, in numerical order."""
        if len(self.raw) > MAX_NUMBERED:
            raise SiteError(f"{self.path} has more than {MAX_NUMBERED:,} entries")
        keys = [key for key in self.raw if key.isdecimal() and len(key) < 10 and key in self]
        return ((int(key), self[key]) for key in sorted(keys, key=int))
