"""These games' parts of the board's messages. The page's types are made from these."""

from collections.abc import Mapping, Sequence
from typing import TypedDict


class TextScene(TypedDict):
    text: str
    summary: str  # of a game that is over


class TextConstants(TypedDict):
    how_to_win: str


class GomokuScene(TypedDict):
    board: Sequence[int | None]
    last: int | None
    row: Sequence[int]  # the squares that won


class GomokuConstants(TextConstants):
    size: int


class OnitamaMove(TypedDict):
    action: int
    card: str
    square: int | None  # None for a pass
    target: int | None


class OnitamaScene(TypedDict):
    board: str
    hands: Sequence[Sequence[str]]
    spare: str
    last: OnitamaMove | None


class OnitamaConstants(TextConstants):
    cards: Mapping[str, Sequence[Sequence[int]]]
