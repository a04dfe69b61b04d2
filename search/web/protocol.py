"""The messages between the server and the page. The page's types are made from these.

After a change, `python -m tests.typescript` writes static/protocol.d.ts again.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from typing import Annotated, Literal, NotRequired, TypedDict

from search.web.view import BySeat, Json

# Each game gives these their shape, under the name in the annotation.
Move = Annotated[Json, "move"]
Scene = Annotated[Json, "scene"]
Constants = Annotated[Json, "constants"]
MistakeDetails = Annotated[Json, "mistake"]
VerdictDetails = Annotated[Json, "verdict"]


class Hello(TypedDict):
    type: Literal["hello"]
    session: str
    title: str
    script: str
    levels: Sequence[str]
    seat_names: Sequence[str]
    seat_counts: Sequence[int]
    reviews: bool
    library: bool
    secrets: bool
    constants: Constants
    largest_file: int  # bytes
    live: bool


class Idle(TypedDict):
    type: Literal["idle"]


class LegalMove(TypedDict):
    move: Move
    words: str


class Variation(TypedDict):
    node: int
    words: str


class Mistake(TypedDict):
    before: int  # the position in which it was made
    turn: str
    seat: int
    grade: str
    loss: float
    played: str
    best: str
    why: str
    details: MistakeDetails


class Verdict(TypedDict):
    sentence: str
    figures: Mapping[str, str]
    details: VerdictDetails


class Step(TypedDict):
    """A move of the current line, which leads from the position `before` to `node`."""

    before: int
    node: int
    seat: int  # whose turn it is
    turn: str
    words: str
    actor: NotRequired[int]  # if it is not that seat
    routine: NotRequired[bool]
    others: NotRequired[Sequence[Variation]]
    luck: NotRequired[BySeat]
    mistake: NotRequired[Mistake]
    effects: NotRequired[Sequence[tuple[int | None, str]]]
    move: NotRequired[Move]  # only of the decision on the board


class Correction(TypedDict):
    left: int
    problem: str
    next: str


class Detour(TypedDict):
    """The board is not at the end of the real game. Only after an "undo" does a move replace it."""

    kind: Literal["past", "undo", "variation"]
    turn: str  # that is on the board
    first_turn: str  # of the real moves that are not
    last_turn: str


class Position(TypedDict):
    type: Literal["position"]
    game: int  # the first position
    node: int
    scene: Scene
    actor: int
    is_chance: bool
    result: BySeat | None
    waiting: bool
    moves: Sequence[LegalMove]
    history: Sequence[Step]
    astray: bool
    detour: Detour | None
    is_picked: bool  # the move that led here, to be corrected
    is_played: bool
    correction: Correction | None
    ending: str
    verdicts: Sequence[Verdict]
    mistakes: Sequence[Mistake]
    previous: Sequence[str] | None  # the names in the game that this one replaced
    previous_is_stored: bool
    is_branch: bool
    names: Sequence[str]
    seat: int | None
    engine: int | None
    level: str
    hints: bool
    pick_chance: bool
    paced: bool
    muted: bool
    live: bool
    own: int | None
    opponent: str | None
    is_over: bool
    is_scratch: bool
    can_change: bool
    can_correct: bool
    key: str | None
    unsaved: str


class LineMove(TypedDict):
    move: Move
    words: str
    seat: int
    is_chance: bool


class Candidate(LineMove):
    chances: BySeat
    visits: int
    prior: float
    why: str
    line: Sequence[LineMove]
    has_replies: bool
    replies: Sequence["Candidate"]  # none unless the page has opened this move


class Analysis(TypedDict):
    type: Literal["analysis"]
    node: int
    chances: BySeat
    simulations: int
    candidates: Sequence[Candidate]
    running: bool


class Graph(TypedDict):
    type: Literal["graph"]
    chances: Mapping[int, BySeat]  # by position


class Reviewing(TypedDict):
    type: Literal["review"]
    progress: float | None  # None once no review is running


class Opened(TypedDict):
    type: Literal["opened"]
    notes: Sequence[str]


class Choices(TypedDict):
    """The file holds several games, so the page must pick one."""

    type: Literal["choices"]
    titles: Sequence[str]


class Download(TypedDict):
    name: str
    text: str


class File(Download):
    type: Literal["file"]


class Backup(TypedDict):
    type: Literal["backup"]
    file: Download | None


class Note(TypedDict):
    type: Literal["note"]
    message: str


class Refusal(TypedDict):
    type: Literal["error"]
    message: str


class Working(TypedDict):
    type: Literal["progress"]
    id: int
    progress: float


class Answer(TypedDict):
    type: Literal["answer"]
    id: int
    value: NotRequired[Json]
    problem: NotRequired[str]


class Entry(TypedDict):
    key: str
    date: str
    names: Sequence[str]
    level: str | None
    result: str
    is_over: bool


Message = (
    Hello
    | Idle
    | Position
    | Analysis
    | Graph
    | Reviewing
    | Opened
    | Choices
    | File
    | Backup
    | Note
    | Refusal
    | Working
    | Answer
)
Send = Callable[[Message], None]
# What the page may ask about any game: by topic, the type of the details and that of the answer.
SERVICES = {"games": (None, Sequence[str]), "entries": (Sequence[str], Sequence[Entry])}


@dataclass
class Plain:
    type: Literal["previous", "watch", "promote", "think", "stop", "review", "stop_review", "save"]


@dataclass
class WithOptions:
    type: Literal["new", "amend", "configure"]
    options: dict[str, Json]


@dataclass
class WithGame:
    type: Literal["resume", "delete"]
    key: str


@dataclass
class Choose:
    type: Literal["choose"]
    number: int  # of the title


@dataclass
class Play:
    type: Literal["play"]
    node: int
    moves: list[Move]


@dataclass
class Go:
    type: Literal["go"]
    node: int
    in_game: bool = False
    pick: bool = False


@dataclass
class Walk:
    type: Literal["step"]
    way: str
    seat: int | None = None


@dataclass
class Correct:
    type: Literal["correct"]
    way: str
    moves: list[Move] | None = None


@dataclass
class Explore:
    type: Literal["explore"]
    path: list[Move]
    open: bool


@dataclass
class Ask:
    type: Literal["ask"]
    id: int
    topic: str
    details: Json = None


@dataclass
class Cancel:
    type: Literal["cancel"]
    id: int


Command = (
    Plain | WithOptions | WithGame | Choose | Play | Go | Walk | Correct | Explore | Ask | Cancel
)


@cache
def _checker() -> Callable[[object], Command]:
    from pydantic import Field, TypeAdapter  # here, since the static site does without it

    adapter: TypeAdapter[Command] = TypeAdapter(Annotated[Command, Field(discriminator="type")])
    return adapter.validate_python


def read_command(text: str) -> Command:
    try:
        return _checker()(json.loads(text))
    except (json.JSONDecodeError, RecursionError):
        raise ValueError("a command must be a JSON object") from None
    except ValueError:
        raise ValueError("the board does not know this command; reload the page") from None


def write_message(message: Message) -> str:
    """A game's own data may hold dataclasses."""
    return json.dumps(message, default=asdict)
