"""Catan's parts of the board's messages. The page's types are made from these.

After a change, `python -m tests.typescript` writes static/protocol.d.ts again.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NotRequired, TypedDict

from catan.analysis.counting import Count
from catan.analysis.reports.summary import Habit
from catan.analysis.reports.tallies import Roll
from catan.engine import Board, Holdings, Kind, Rules
from catan.engine.terms import Counts

Point = tuple[int, int]


class Constants(TypedDict):
    hexes: Sequence[Point]
    corners: Sequence[Point]
    edges: Sequence[Sequence[int]]  # the corners at the ends of each
    ports: Sequence[int]  # their edges
    spiral: Sequence[int]
    hexes_per_resource: Counts
    rules: Mapping[int, Rules]  # the defaults, by the number of seats
    costs: Mapping[Kind, Counts]


class Move(TypedDict):
    """The engine's Move without the fields that it does not use, or a jump to `position`."""

    kind: Kind | Literal["resync"]
    value: NotRequired[int]
    give: NotRequired[Counts]
    take: NotRequired[Counts]
    seat: NotRequired[int]
    position: NotRequired[str]


@dataclass(frozen=True, kw_only=True)
class Seat(Holdings):
    points: int
    visible_points: int
    road_length: int
    rates: Counts
    production: Counts
    change: Counts  # to the hand, since the viewer last acted
    count: Count | None


class LastRoll(TypedDict):
    seat: int
    total: int


class Piece(TypedDict):
    kind: Kind
    value: int


class RecapMove(TypedDict):
    words: str
    effects: list[tuple[int | None, str]]
    is_news: bool  # even to the seat that made it
    is_theft: bool


class RecapTurn(TypedDict):
    seat: int
    moves: Sequence[RecapMove]


class Scene(TypedDict):
    board: Board
    rules: Rules
    phase: str
    robber: int
    turn: int
    victim: int | None
    seats: Sequence[Seat]
    longest_road: int | None
    largest_army: int | None
    bank: Counts
    deck: int
    odds: Sequence[float]  # of the totals from 2 to 12
    roll: LastRoll | None
    just_rolled: bool  # nothing has happened since
    recent: Sequence[Piece]
    recap: Sequence[RecapTurn]
    refusals: Mapping[str, str]  # by the kind of move
    from_start: bool
    text: str


class Place(TypedDict):
    """A decision as its seat saw it. When two owe a discard, the text alone does not say whose."""

    position: str
    seat: int


class PlayedOut(TypedDict):
    verdict: str
    rows: Sequence[tuple[str, str, str]]


class MistakeDetails(Place):
    lines: Sequence[Sequence[Move]] | None
    played_out: PlayedOut | None


class ReviewedTrade(TypedDict):
    step: int
    turn: int
    words: str
    gains: Sequence[tuple[int, float]]  # for each of its two seats


class VerdictDetails(TypedDict):
    ledger: Mapping[str, str]
    cards: Mapping[str, str]
    rolls: Sequence[Roll]
    trades: Sequence[ReviewedTrade]
    basis: str


class Lines(TypedDict):
    lines: Sequence[Sequence[Move]]
    position: NotRequired[str]
    seat: NotRequired[int]


class ProgressAsked(TypedDict):
    review: bool


class ReviewedGame(TypedDict):
    key: str
    date: str | None
    result: str
    rate: float
    phases: Mapping[str, float]


class Trend(TypedDict):
    title: str
    averages: str
    bands: Mapping[str, float]
    phases: Mapping[str, str]
    habits: Sequence[Habit]
    games: Sequence[ReviewedGame]


class ProgressFound(TypedDict):
    waiting: int  # games, for their review
    trend: Trend | None


class Lesson(TypedDict):
    """The review's verdict on a mistake, by which a second try is marked."""

    better: Sequence[Move]
    played: Sequence[Move]
    loss: float
    why: str


class Exercise(Place):
    task: str
    played: str  # in the game that it is from, if any
    names: Sequence[str] | None
    lesson: Lesson | None


class Attempt(Place):
    give_up: NotRequired[bool]
    lesson: NotRequired[Lesson | None]


class Mark(TypedDict):
    best: str
    solved: NotRequired[bool]
    grade: NotRequired[str]
    words: NotRequired[str]
    why: NotRequired[str]


class Unfinished(TypedDict):
    unfinished: str  # what the answer still lacks


class Terms(TypedDict):
    partner: int
    give: Counts
    take: Counts


class Suggestion(Terms):
    gain: float
    odds: float
    words: str


class TradeAdvice(TypedDict):
    accept: bool
    words: str


class Hand(TypedDict):
    seat: int
    hand: Counts
    unknown: int  # cards beside those


class Link(TypedDict):
    """The fragment of an address, without the players' names and with them."""

    plain: str
    named: str


class Links(TypedDict):
    position: Link
    game: Link


class RatedBoard(TypedDict):
    board: Board
    text: str  # of the position before the first placement
    opening: Sequence[tuple[int, Move]]  # each placement, after its seat
    chances: Sequence[float]
    rollouts: int
    is_fair: bool


# By topic, the type of the details and that of the answer.
SERVICES = {
    "why_not": (Move, str),
    "links": (None, Links),
    "daily": (str, Exercise),
    "fair_board": (Mapping[str, int | bool], RatedBoard),
    "with_hand": (Hand, str),
    "play_out": (Lines, PlayedOut),
    "progress": (ProgressAsked, ProgressFound),
    "past_mistakes": (None, Sequence[Exercise]),
    "opening": (None, Exercise),
    "mark": (Attempt, Mark | Unfinished | None),
    "offers": (None, Sequence[Suggestion]),
    "judge_trade": (Terms, TradeAdvice),
}
