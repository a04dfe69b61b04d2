"""What a game gives the board. `S` is its position, never changed once made, and `M` its move."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from types import MappingProxyType
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from search.web.library import Library

S = TypeVar("S")
M = TypeVar("M")
S_contra = TypeVar("S_contra", contravariant=True)
Json = Any
Progress = Callable[[int, int], None]
BySeat = Sequence[float]  # a number for each seat

SECONDS = 3.0  # of search for a position, so that an open page does not hold a core


class Setup(NamedTuple):
    """How a game was being played, so that it can go on in the same way."""

    opponent: str | None = None  # the level that it is or was played against
    engine: int | None = None  # the seat after the person's, while all others move by themselves
    seat: int | None = None  # through whose eyes it is seen; None for all
    hints: bool = True
    pick_chance: bool = False  # the person enters what chance does
    paced: bool = True
    cursor: tuple[int, int] | None = None  # if in a variation: its index, and the moves made
    muted: bool = False  # the person does not want to be asked about the engine's offers
    undone: int = 0  # how many of the last moves the person has stepped back over with Undo


@dataclass(frozen=True)
class Transcript(Generic[S, M]):
    """A game so far."""

    start: S
    moves: Sequence[M] = ()
    names: Sequence[str] = ("First player", "Second player")
    seat: int | None = None  # the seat whose secrets alone are known; None for all
    ending: str = ""  # why it stops where it does, if not by the rules
    notes: Sequence[str] = ()  # what the person should know about the file
    source: object = None  # what the view made it from; None once the moves are other ones
    variations: Sequence[Sequence[M]] = ()  # other lines that were tried, each from the start
    own: int | None = None  # the seat of the person who played it
    setup: Setup | None = None
    about: Mapping[str, str] = field(default_factory=dict)  # kept with it, such as "started"
    key: str | None = None  # in the view's library, if it is stored there


class Choice(NamedTuple, Generic[S, M]):
    """One of the games in a file."""

    title: str
    open: Callable[[], Transcript[S, M]]


class Question(NamedTuple, Generic[S, M]):
    """What a script's shell.ask() brings to one of the view's services."""

    state: S  # the position on the board, without what the person may not see
    seat: int  # whose knowledge the advice uses there
    names: Sequence[str]
    details: Json  # from the script
    moves: Sequence[M] = ()  # that led to the position, secrets included
    game: Transcript[S, M] | None = None  # the whole real game, likewise
    seed: int = 0  # for any chance in the answer, since the static site repeats a service's call


class Candidate(NamedTuple, Generic[M]):
    """A move, and what the search makes of it.

    Args:
        move: The move.
        visits: How many simulations began with it.
        prior: Its probability before any search.
        chances: Each seat's chance to win after it.
        line: What is expected after the move.
        why: Words to show under it.
        has_replies: Whether the search goes on below it, even if `line` is empty.
    """

    move: M
    visits: float
    prior: float
    chances: BySeat
    line: Sequence[M]
    why: str = ""
    has_replies: bool = False


class Report(NamedTuple, Generic[M]):
    """What the search has found so far about one position.

    Args:
        chances: Each seat's chance to win.
        simulations: How many lines have been tried.
        candidates: The moves, best first.
    """

    chances: BySeat
    simulations: int
    candidates: Sequence[Candidate[M]]


class Mistake(NamedTuple):
    step: int  # the index of the move in the transcript
    seat: int
    grade: str
    loss: float  # in win probability
    played: str
    best: str
    why: str = ""
    details: Json = None  # for the script


class Verdict(NamedTuple):
    sentence: str
    figures: Mapping[str, str]
    details: Json = None  # for the script


class Review(NamedTuple):
    chances: Sequence[BySeat]  # before the first move and after each
    luck: Mapping[int, BySeat]  # the change in those chances, by the index of the chance move
    mistakes: Sequence[Mistake]
    verdicts: Sequence[Verdict]  # by seat


class Analyst(Protocol[S_contra, M]):
    """One tab's search. Only stop() is called from a second thread."""

    def set_position(self, state: S_contra, seat: int) -> None:
        """Think about `state` from now on, with only what `seat` may see of it."""

    def run(self, seconds: float) -> None:
        """Search for `seconds` more. Returning much sooner says that the search is complete."""

    def stop(self) -> None:
        """End the run() that another thread is in."""

    def report(self, path: Sequence[M]) -> Report[M]:
        """What is known of the position that the moves of `path` lead to."""

    def estimate(self, state: S_contra, seat: int) -> BySeat:
        """Each seat's win chance in `state` without search, from what `seat` may see."""

    def choose(self, state: S_contra, level: str) -> M:
        """The move in `state` of an opponent of this `level`, who sees only the mover's side."""


class View(ABC, Generic[S, M]):
    """A game on the board. All tabs share one view, so it holds no game of its own.

    A method refuses bad input with a ValueError, whose message the page shows.
    """

    title: str
    static: Path  # a folder, served at /game/
    script = "view.js"  # the module in that folder that draws the game
    levels: Sequence[str]  # of the opponent, weakest first
    seat_names: Sequence[str] = ("First player", "Second player")  # for the most that can play
    seat_counts: Sequence[int] = ()  # if there is a choice: what start() takes as "seats"
    wanted_seats: int | None = None  # a stored game with other seats is not resumed unasked
    secrets = False  # whether a seat can have anything to hide
    constants: Json = None  # for the script, once
    suffix = ".json"  # of a saved game
    review: Callable[[Transcript[S, M], Progress], Review] | None = None
    library: Library[S, M] | None = None  # where games are stored as they are played
    saves_variations = False  # whether save() writes them; if not, it is given the current line
    # By topic. Each runs in a thread of its own, and its `progress` raises once it is not wanted.
    services: Mapping[str, Callable[[Question[S, M], Progress], Json]] = MappingProxyType({})

    @abstractmethod
    def start(self, options: Mapping[str, Json], rng: random.Random) -> S:
        """A new game, with the `options` that the script's forms gave, set up with `rng`."""

    @abstractmethod
    def load(self, data: bytes) -> Transcript[S, M]:
        """The game in `data`, the bytes of a file."""

    @abstractmethod
    def save(self, transcript: Transcript[S, M]) -> str:
        """The text of a file from which load() gives `transcript` again."""

    @abstractmethod
    def analyst(self, seed: int) -> Analyst[S, M]:
        """A search for one tab, whose random choices follow from `seed`."""

    @abstractmethod
    def actor(self, state: S) -> int:
        """The seat that decides in `state`, or else the one whose turn it is."""

    @abstractmethod
    def moves(self, state: S) -> Sequence[M]:
        """The legal moves in `state`, or the outcomes of chance; none after the end."""

    @abstractmethod
    def after(self, state: S, move: M) -> S:
        """The position that `move` leads to from `state`, which is left as it is."""

    @abstractmethod
    def result(self, state: S) -> BySeat | None:
        """Each seat's share of the win, if the game is over in `state`. A draw divides it."""

    @abstractmethod
    def encode(self, state: S, move: M) -> Json:
        """`move`, made in `state`, as the script sees it."""

    @abstractmethod
    def decode(self, move: Json) -> M:
        """The reverse of encode(), for a `move` that the script plays."""

    @abstractmethod
    def words(self, state: S, move: M, seat: int | None) -> str:
        """`move`, made in `state`, as `seat` sees it."""

    @abstractmethod
    def scene(self, state: S, seat: int | None, past: Sequence[tuple[S, M]]) -> Json:
        """What the script draws of `state`: only what `seat` may see, or with None everything.

        `past` has each move that led here, after the position that it was made in.
        """

    def games_in(self, data: bytes) -> Sequence[Choice[S, M]]:
        """For files that can hold several games: all of them, the newest last."""
        return [Choice("", lambda: self.load(data))]

    def options(self, state: S) -> Mapping[str, Json]:
        """What start() needs for another game by the rules of `state`."""
        return {}

    def seats(self, state: S) -> int:
        """How many play the game that `state` belongs to."""
        return len(self.seat_names)

    def among(self, names: Sequence[str]) -> "View[S, M]":
        """This view, for words that call the seats by these `names`."""
        return self

    def reflex(self, state: S, muted: bool) -> M | None:
        """The move in `state` of a person who plays the engine, if there is no need to ask."""
        return None

    def again(self, state: S, move: M) -> S:
        """As after(), for a `move` that is made again because an earlier one was corrected."""
        return self.after(state, move)

    def is_chance(self, state: S) -> bool:
        """Whether chance, and no seat, makes the next move in `state`."""
        return False

    def sample(self, state: S, rng: random.Random) -> M:
        """An outcome of chance in `state`, drawn with `rng` at its true odds."""
        raise NotImplementedError("a game with chance must define sample")

    def backup(self, transcript: Transcript[S, M]) -> str | None:
        """What Save gives if the connection is lost. The page holds it, so it has no secrets."""
        return None

    def effects(self, state: S, move: M) -> Sequence[tuple[int | None, str]]:
        """What everyone sees a move do, for the move list: the seat concerned, and the words."""
        return ()

    def deal(self, state: S, rng: random.Random) -> M | None:
        """A move that settles something that a file left unknown, so that play can go on."""
        return None

    def take_over(self, game: Transcript[S, M], rng: random.Random) -> M | None:
        """As deal(), once, when the engine joins `game`, for what only its moves can tell."""
        return None

    def suppose(self, state: S, seat: int, move: M) -> M | None:
        """If `move` needs cards that are hidden from `seat`: a jump to what that seat sees."""
        return None

    def is_routine(self, move: M) -> bool:
        """Whether the move list may leave this move out."""
        return False

    def seen(self, state: S, seat: int) -> S:
        """`state` without what is hidden from `seat`."""
        return state

    def turn(self, state: S, ply: int) -> tuple[int, str]:
        """The seat and label of the turn in `state`, after `ply` moves. It groups the move list."""
        return self.actor(state), str(ply + 1)
