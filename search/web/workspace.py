"""One tab's game and how it is being played or studied. It knows nothing of sockets or threads."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from enum import Enum, auto
from functools import reduce
from typing import Generic

from search.web.correction import Correction
from search.web.library import Slot
from search.web.timeline import Node, Timeline
from search.web.view import Json, M, Mistake, Review, S, Setup, Transcript, Verdict, View

ENGINE, PERSON = "nexus", "You"
LONGEST_NAME = 40


class Intent(Enum):
    """Why the cursor is where it is."""

    LOOK = auto()
    UNDO = auto()  # it came from the end of the real game, by undo and redo alone
    PICK = auto()  # the move before it was chosen from the list, so it may be a slip


class Workspace(Generic[S, M]):
    """The real game changes in four ways only: by a move at its end, by a move after an undo of
    the person's last turn, by a correction, and by promote(). Any other move is a variation.
    """

    def __init__(self, view: View[S, M], transcript: Transcript[S, M], rng: random.Random) -> None:
        self.view = view
        self.rng = rng
        self.original = transcript
        self.timeline = Timeline(view, transcript)
        self._recorded = self.timeline.game[-1]
        self.names = list(transcript.names)
        self.own = transcript.own  # the person's seat, if it is known
        self.seat = transcript.seat  # through whose eyes; None follows the player to move
        self.engine: int | None = None  # the seat after the person's; all but that one move
        self.opponent: str | None = None  # the level that the game was played against
        self.level = view.levels[-1]
        self.hints = True
        # A position that waits for chance comes back as it was copied.
        self.pick_chance = not transcript.moves and view.is_chance(transcript.start)
        self.paced = True
        self.muted = False
        self.live = False
        self._review: tuple[Node[S, M], Sequence[Verdict]] | None = None  # after its last position
        self.moving = False  # a move was just made, so chance and the engine answer it
        self.intent = Intent.LOOK
        self.origin: Workspace[S, M] | None = None  # the game that "Play from here" left
        self.correction: Correction[S, M] | None = None
        self.is_touched = False  # it holds the person's work, so it is worth storing
        self.is_scratch = False  # an exercise, which is never stored
        self.slot: Slot[S, M] | None = None
        self.unsaved = ""  # why the latest change could not be stored
        if transcript.setup is not None:
            self._restore(transcript.setup)
        self.stored = self.revision

    @classmethod
    def new(
        cls, view: View[S, M], options: Mapping[str, Json], rng: random.Random
    ) -> "Workspace[S, M]":
        state = view.start(options, rng)
        names = _names(options, view.seat_names[: view.seats(state)])
        table = cls(view, Transcript[S, M](state, names=names, about=_started()), rng)
        table.configure({"pick_chance": False, **options})
        table.own = table.seat
        table.moving = True
        table.is_scratch = options.get("scratch") is True
        return table

    def successor(self) -> "Workspace[S, M]":
        """A new game against the engine, at this level and by these rules."""
        kept = {"level": self.level, "hints": self.hints, "paced": self.paced, "muted": self.muted}
        engine = None if len(self.names) == 1 else 1
        rules = self.view.options(self.timeline.root.state)
        return Workspace.new(self.view, {**rules, **kept, "engine": engine}, self.rng)

    def _restore(self, setup: Setup) -> None:
        """A game comes back where it was left. One that cannot change is there to be studied."""
        timeline = self.timeline
        self.opponent, self.pick_chance = setup.opponent, setup.pick_chance
        if setup.opponent in self.view.levels:
            self.level = setup.opponent or self.level
        timeline.go(timeline.game[-1])
        if not self.can_change:
            return
        self.engine, self.seat = setup.engine, setup.seat
        self.hints, self.paced, self.muted = setup.hints, setup.paced, setup.muted
        if self.engine is not None:
            self.opponent = self.level
        if 0 < setup.undone < len(timeline.game):
            self.go(timeline.game[-1 - setup.undone], Intent.UNDO)
        elif node := timeline.find(setup.cursor):
            timeline.go(node)

    @property
    def cursor(self) -> Node[S, M]:
        return self.timeline.cursor

    @property
    def teller(self) -> View[S, M]:
        """The view, for all that it says in words."""
        return self.view.among(self.names)

    @property
    def key(self) -> str | None:
        return self.slot.key if self.slot else None

    @property
    def ending(self) -> str:
        """The file's words for how the game ended, while it is still that game."""
        return self.original.ending if self.timeline.game[-1] is self._recorded else ""

    @property
    def is_over(self) -> bool:
        """Whether the real game has ended, wherever the cursor is."""
        return self.view.result(self.timeline.game[-1].state) is not None or bool(self.ending)

    @property
    def can_change(self) -> bool:
        """Whether the real game may grow, or take another course.

        Where the person moves for all sides, the move that ended it may have been a slip.
        """
        is_own = self.opponent is None and (self.original.setup or not self.original.moves)
        may_be_slip = is_own and self.view.result(self.timeline.game[-1].state) is not None
        return not self.live and (not self.is_over or bool(may_be_slip))

    @property
    def is_played(self) -> bool:
        """Whether the game goes on at its end, and is not only there to be studied."""
        is_open = not self.is_over or self.undone > 0
        return self.live or (is_open and self.can_change and self.setup() is not None)

    @property
    def can_correct(self) -> bool:
        """Whether the game is entered by hand, and the cursor is after one of its moves."""
        is_entered = self.pick_chance and self.engine is None and not self.is_scratch
        is_free = self.correction is None and self.can_change
        return is_entered and is_free and self.cursor in self.timeline.game[1:]

    @property
    def undone(self) -> int:
        """How many moves of the real game the person has stepped back over with Undo."""
        if self.intent is not Intent.UNDO or not self.can_change or self.setup() is None:
            return 0
        return len(self.timeline.game) - 1 - self.timeline.branch_point()

    @property
    def takes_back(self) -> bool:
        """Whether a move here replaces what was undone, which is at most the person's last turn."""
        if not self.undone:
            return False
        game, start = self.timeline.game, self.timeline.branch_point()
        move = game[start + 1].move
        if self.engine is None and move is not None and self.view.is_routine(move):
            start += 1  # a roll that is entered ends the turn before it too
        own = (ply for ply in range(start, len(game) - 1) if not self.is_automatic(game[ply]))
        return len({self.view.turn(game[ply].state, ply) for ply in own}) <= 1

    @property
    def is_blank(self) -> bool:
        """Whether it is new, and holds no work of the person: no move, and no entered board."""
        forks = (node for node in self.timeline.nodes.values() if node.children)
        is_new = self.original.setup is None and self.original.source is None
        return is_new and not self.pick_chance and all(map(self.is_automatic, forks))

    @property
    def revision(self) -> object:
        """Differs after any change that is worth storing. Looking at the past is none."""
        timeline = self.timeline
        place = self.undone, self.cursor in timeline.game
        return len(timeline.nodes), timeline.game[-1].id, self.can_change and (self.setup(), place)

    def configure(self, options: Mapping[str, Json]) -> None:
        flags, seats = (True, False), range(len(self.names))
        allowed: dict[str, Sequence[object]] = {
            "seat": (None, *seats),
            "engine": (None, *seats),
            "level": self.view.levels,
            "hints": flags,
            "pick_chance": flags,
            "paced": flags,
            "muted": flags,
        }
        changes = {name: options[name] for name in allowed if name in options}
        for name, value in changes.items():
            if not any(value == ok and type(value) is type(ok) for ok in allowed[name]):
                raise ValueError(f"{name} cannot be {value!r}")
        for name, value in changes.items():
            setattr(self, name, value)
        if self.engine is not None:
            self.own = self.seat = (self.engine - 1) % len(seats)
            if self.opponent is None:
                plain = self.view.seat_names  # a bot takes no real player's name
                bots = self.names if {*self.names} <= {*plain} else plain
                bots = [ENGINE] * 2 if len(seats) == 2 else bots
                self.names = [PERSON if seat == self.own else bots[seat] for seat in seats]
            self.opponent = self.level
        if "engine" in changes:
            self.moving, self.intent = self.engine is not None, Intent.LOOK
        elif changes.get("pick_chance") is False and self.cursor.next is None:
            self.moving = True

    def configured(self, options: Mapping[str, Json]) -> "Workspace[S, M]":
        """This table, or a new game if the engine is given a side that was somebody else's."""
        table, engine = self, options.get("engine")
        same_side = self.own is None or engine == (self.own + 1) % len(self.names)
        goes_on = self.opponent is not None and same_side and self.can_change
        if engine is not None and not goes_on:
            moves = self.cursor.moves
            about = _started() | ({"played_from": str(len(moves))} if moves else {})
            start = Transcript(self.timeline.root.state, moves, self.names, about=about)
            table = Workspace(self.view, start, self.rng)
            table.hints, table.paced, table.level = self.hints, self.paced, self.level
            table.pick_chance, table.origin, table.is_touched = self.pick_chance, self, True
            table.go(table.timeline.game[-1])
        table.configure(options)
        if engine is not None:
            moves = table.cursor.moves
            so_far = replace(table.original, moves=moves, source=None)
            if (move := self.view.take_over(so_far, self.rng)) is not None:
                table.play([move])
        return table

    def amended(self, options: Mapping[str, Json]) -> "tuple[Workspace[S, M], int]":
        """This game from a corrected start, and how many of its moves no longer fit."""
        start, old = self.view.start(options, self.rng), self.transcript()
        lines = [self._legal_part(start, line) for line in (old.moves, *old.variations)]
        if self.view.seats(start) != len(self.names):
            raise ValueError(f"the moves so far are those of {len(self.names)} players")
        new = replace(old, start=start, moves=lines[0], variations=lines[1:], source=None)
        new = replace(new, names=_names(options, self.names), setup=self.setup(), ending="")
        table = Workspace(self.view, new, self.rng)
        if "seat" in options:
            table.configure({"seat": options["seat"]})
            table.own = table.seat
        table.is_touched, table.stored = True, None
        table.go(table.timeline.game[-1])
        if not (lost := len(self.timeline.nodes) - len(table.timeline.nodes)):
            table.take_slot(self)  # otherwise the old game stays, beside the corrected one
        return table, lost

    def take_slot(self, other: "Workspace[S, M]") -> None:
        """Be stored in its place. If it is played on after all, it gets a new one."""
        self.slot, other.slot, other.is_touched = other.slot, None, False

    def _legal_part(self, state: S, moves: Sequence[M]) -> Sequence[M]:
        for count, move in enumerate(moves):
            try:
                state = self.view.after(state, move)
            except ValueError:
                return moves[:count]
        return moves

    def viewer(self, node: Node[S, M]) -> int:
        """The seat whose knowledge the analysis of this position may use."""
        return self.view.actor(node.state) if self.seat is None else self.seat

    def is_automatic(self, node: Node[S, M]) -> bool:
        """Whether chance or the engine, and not the person, makes the next move."""
        if self.view.result(node.state) is not None:
            return False
        if self.view.is_chance(node.state):
            return not self.pick_chance
        return self.is_engine(self.view.actor(node.state)) or self.reflex(node) is not None

    def is_engine(self, seat: int) -> bool:
        return self.engine is not None and seat != self.own

    def reflex(self, node: Node[S, M]) -> M | None:
        """The move that is made for the person here, if there is one."""
        if self.engine is None or self.view.actor(node.state) != self.own:
            return None
        return self.view.reflex(node.state, self.muted)

    def must_advance(self) -> bool:
        """Stepping through old moves never starts new ones, nor does the end of a recording."""
        node = self.cursor
        stops = node is self.timeline.game[-1] and (self.engine is None or not self.can_change)
        return self.is_automatic(node) and (self.moving or (node.next is None and not stops))

    def play(self, moves: Sequence[M]) -> None:
        """Make all of these moves, or none."""
        timeline, state, line = self.timeline, self.cursor.state, list[M]()
        for move in moves:
            for step in (*self._supposed(state, move), move):
                state = self.teller.after(state, step)
                line.append(step)
        goes_on = self.cursor is timeline.game[-1] and not self.is_over and not self.live
        is_real = (goes_on or self.takes_back or self.is_scratch) and len(line) == len(moves)
        for move in line:
            timeline.play(move)
        if self.correction is not None:
            self.cursor.chosen = None
        elif is_real and self.cursor not in timeline.game:
            timeline.commit()
        if not (is_real and self.undone):
            self.intent = Intent.LOOK
        self.moving = True

    def _supposed(self, state: S, move: M) -> list[M]:
        """To try a move with cards that the person cannot see must tell nothing of those cards."""
        is_at_table = self.pick_chance and self.opponent is None
        if self.seat is None or self.engine is not None or is_at_table:
            return []
        jump = self.view.suppose(state, self.seat, move)
        return [] if jump is None else [jump]

    def promote(self) -> None:
        """Make the current line the real game. The page has asked the person first."""
        self._check_free(None)
        self.timeline.promote()

    def correct(self, way: str, moves: Sequence[M] = ()) -> None:
        """Start to "change", "remove" or "add" a move; then "resume", "skip" or "cancel".

        A change that names its `moves` is made at once.
        """
        timeline, correction = self.timeline, self.correction
        if self.can_correct and way in ("change", "remove", "add"):
            if moves:
                reduce(self.teller.after, moves, next(timeline.behind(self.cursor)).state)
            correction = self.correction = Correction(self.teller, timeline, way)
            self.play(moves)
        elif correction is None or way not in ("resume", "skip", "cancel"):
            raise ValueError(f"there is nothing to {way:.20} here")
        elif way == "cancel":
            self.correction = None
            self.go_in_game(timeline.game[-1])
        elif way == "skip" and correction.later:
            correction.skip()
        if moves or way in ("remove", "resume", "skip"):
            correction.resume()
            if not correction.later:
                self.correction = None
                timeline.commit()

    def _check_free(self, node: Node[S, M] | None) -> None:
        if self.correction and (node is None or not self.correction.allows(node)):
            raise ValueError("first finish the correction with Done, or cancel it")

    def settle(self) -> None:
        """Deal what a file left unknown and let chance have its say, so no dice are in the air."""
        while self.engine is not None and (self.moving or self.cursor.next is None):
            if (move := self.view.deal(self.cursor.state, self.rng)) is None:
                break
            self.play([move])
        while self.must_advance() and self.view.is_chance(self.cursor.state):
            node = self.cursor  # undo and the same move again meet the same dice
            known = next(reversed(node.children), None) if node.chosen is None else node.chosen
            self.play([self.view.sample(node.state, self.rng) if known is None else known])

    def go(self, node: Node[S, M], intent: Intent = Intent.LOOK) -> None:
        self._check_free(node)
        self.timeline.go(node)
        self.moving, self.intent = False, intent if node in self.timeline.game else Intent.LOOK

    def go_in_game(self, node: Node[S, M]) -> None:
        """As go(), with the real game as the line ahead."""
        self._check_free(None)
        self.timeline.rejoin()
        self.go(node)

    def follow(self, transcript: Transcript[S, M]) -> None:
        """Take the news of a live game. Whoever is looking elsewhere is left there."""
        timeline = self.timeline
        watching = self.cursor is timeline.game[-1]
        timeline.record(transcript)
        self.original, self._recorded = transcript, timeline.game[-1]
        self.names = list(transcript.names)
        if watching:
            self.go(timeline.game[-1])

    def setup(self, with_cursor: bool = False) -> Setup | None:
        """None for a game from elsewhere that is only being studied."""
        original, timeline = self.original, self.timeline
        is_as_found = original.moves and timeline.game[-1] is self._recorded
        if is_as_found and not (original.setup or self.opponent or self.pick_chance):
            return None
        flags = self.hints, self.pick_chance, self.paced
        setup = Setup(self.opponent, self.engine, self.seat, *flags, muted=self.muted)
        if not with_cursor or self.correction is not None:
            return setup
        return setup._replace(cursor=timeline.place(self.cursor), undone=self.undone)

    def transcript(self) -> Transcript[S, M]:
        """The real game, with its variations."""
        timeline, original = self.timeline, self.original
        same = timeline.game[-1] is self._recorded and list(original.names) == self.names
        return replace(
            original,
            moves=timeline.game[-1].moves,
            names=self.names,
            seat=self.seat,
            ending=self.ending,
            source=original.source if same else None,
            variations=[end.moves for end in timeline.variations()],
            own=self.own,
            setup=self.setup(),
        )

    def to_save(self) -> Transcript[S, M]:
        """Where the view's files hold no variations, that is the current line."""
        whole, line = self.transcript(), self.timeline.line()
        if self.view.saves_variations or line == self.timeline.game:
            return whole
        moves = line[-1].moves
        return replace(whole, moves=moves, ending="", source=None, variations=())

    def annotate(self, line: Sequence[Node[S, M]], review: Review) -> None:
        for node in self.timeline.nodes.values():
            node.reviewed = node.luck = node.mistake = None
        for node, chance in zip(line, review.chances, strict=True):
            node.reviewed = chance
        for step, luck in review.luck.items():
            line[step + 1].luck = luck
        for mistake in review.mistakes:
            line[mistake.step + 1].mistake = mistake
        self._review = line[-1], review.verdicts
        if self.slot is None:  # a game from a file is kept once it is reviewed
            self.is_touched, self.stored = True, None

    @property
    def verdicts(self) -> Sequence[Verdict]:
        """None once the game has ended since its review, or has taken another course."""
        game = self.timeline.game
        end, verdicts = self._review or (None, ())
        return verdicts if end is game[-1] or (end in game and not self.is_over) else ()

    def mistake_at(self, node: Node[S, M]) -> Mistake | None:
        """The engine's would give its cards away while the game lasts."""
        mistake = node.mistake
        return None if mistake and self.is_engine(mistake.seat) and not self.is_over else mistake

    def mistakes(self) -> list[Mistake]:
        """Those of the real game, in order of play."""
        return [mistake for node in self.timeline.game if (mistake := self.mistake_at(node))]

    def words(self, node: Node[S, M], move: M) -> str:
        key = (move, self.seat)
        if key not in node.words:
            node.words[key] = self.teller.words(node.state, move, self.seat)
        return node.words[key]


def _names(options: Mapping[str, Json], default: Sequence[str]) -> Sequence[str]:
    if (names := options.get("names")) is None:
        return default
    fits = isinstance(names, list) and all(isinstance(name, str) and name for name in names)
    if not fits or len(names) != len(default) or len(set(names)) < len(names):
        raise ValueError(f"the {len(default)} players need a different name each")
    return [name[:LONGEST_NAME] for name in names]


def _started() -> dict[str, str]:
    return {"started": datetime.now().astimezone().isoformat(timespec="seconds")}
