"""Typed access to the site's JSON, so that a malformed value is named and never trusted.

It is compiled because following one game reads tens of thousands of fields.
"""

cimport cython

import reprlib
from contextlib import contextmanager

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
def placed(place):
    """Say where in a file an error arose, and keep its kind."""
    try:
        yield
    except ValueError as error:
        raise type(error)(f"{place}: {error}") from None


cdef Fields inside(Fields parent, object key, object raw):
    cdef Fields fields = Fields.__new__(Fields)
    fields.raw, fields.parent, fields.key = raw, parent, key
    return fields


@cython.final
cdef class Fields:
    """A JSON object and the path that led to it. A null counts as absent."""

    cdef readonly dict raw
    cdef Fields parent
    cdef object key  # within the parent, or else the whole path

    def __init__(self, raw, path):
        if type(raw) is not dict:
            raise SiteError(f"{path} must be an object, not {reprlib.repr(raw)}")
        self.raw, self.key = raw, path

    @property
    def path(self):
        return self.key if self.parent is None else f"{self.parent.path}.{self.key}"

    def __contains__(self, key):
        return self.raw.get(str(key)) is not None

    def __getitem__(self, key):
        return inside(self, key, self.read(key, dict))

    cpdef Fields optional(self, key):
        return inside(self, key, self.read(key, dict, {}))

    cpdef read(self, key, kind, default=None):
        value = self.raw.get(key if type(key) is str else str(key))
        if value is None:
            if default is None:
                raise SiteError(f"{self.path}.{key} is missing")
            return default
        if type(value) is not kind:
            raise SiteError(f"{self.path}.{key} must be {KINDS[kind]}, not {reprlib.repr(value)}")
        return value

    cpdef number(self, key, default=None):
        return self.read(key, int, default)

    def flag(self, key):
        return self.read(key, bool, False)

    def seconds(self, key):
        value = self.raw.get(key)
        return float(value) if isinstance(value, (int, float)) and abs(value) < 1e9 else None

    cpdef list numbers(self, key):
        cdef list values = self.read(key, list, [])
        for value in values:
            if type(value) is not int:
                raise SiteError(f"{self.path}.{key} must hold numbers, not {reprlib.repr(values)}")
        return values

    def item(self, key, first):
        """A resource or a card, counted from the id `first`."""
        value = self.number(key)
        if not first <= value < first + 5:
            raise SiteError(f"{self.path}.{key} is {value}, which the base game does not have")
        return value - first

    def counts(self, key, int first, hidden=None):
        """A list of card ids as counts by kind, and the number of `hidden` ones."""
        cdef int[5] counts = [0, 0, 0, 0, 0]
        cdef int unseen = 0
        cdef list ids = self.numbers(key)
        for card in ids:
            if first <= card < first + 5:
                counts[<int>card - first] += 1
            elif card == hidden:
                unseen += 1
            else:
                raise SiteError(f"{self.path}.{key} holds an unknown card: {reprlib.repr(ids)}")
        return (counts[0], counts[1], counts[2], counts[3], counts[4]), unseen

    def numbered(self):
        """The objects under keys that are numbers, each after its number, in numerical order."""
        if len(self.raw) > MAX_NUMBERED:
            raise SiteError(f"{self.path} has more than {MAX_NUMBERED:,} entries")
        keys = [(int(key), key) for key in self.raw if is_number(key) and key in self]
        keys.sort()
        return [(number, self[key]) for number, key in keys]

    def having(self, field):
        """As numbered(), but only the objects with a whole number in `field`, and as they are."""
        keys = [
            (int(key), key)
            for key, value in self.raw.items()
            if type(value) is dict and type((<dict>value).get(field)) is int and is_number(key)
        ]
        keys.sort()
        return [(number, self.raw[key]) for number, key in keys]


cdef inline bint is_number(str key) except -1:
    return len(key) < 10 and key.isdecimal()


cpdef fold(dict state, dict diff):
    """Apply a diff in place: null deletes, maps merge, anything else replaces.

    Maps are copied and lists are never changed, so the diff stays as it was.
    """
    for key, value in diff.items():
        if value is None:
            state.pop(key, None)
        elif type(value) is dict:
            part = state.get(key)
            if type(part) is not dict:
                part = state[key] = {}
            fold(part, value)
        else:
            state[key] = value
