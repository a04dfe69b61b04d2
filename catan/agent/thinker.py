"""The thinker, in Catan's terms: states in, moves and win chances out."""

import math
import operator
import os
import random
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from catan.agent.appraiser import Appraiser
from catan.agent.game import CatanGame
from catan.agent.players import for_any_seats, load_native
from catan.agent.profile import PROFILE
from catan.engine import Move, Phase, State
from catan.engine.events import as_seen_by
from search import decide
from search.decide import Limit
from search.decide.limit import MOST_EFFORT
from search.evaluator import Evaluator
from search.results import Chances
from search.settings import Settings
from search.support.pool import usable_cores

MOST_THREADS = 8  # by default: every simulation passes the root, which one thread holds at a time
IN_NOTEBOOK = 8  # candidates, and moves of each line
PLAY_OFF = Limit(200_000)  # of play_off(), whose caller ends it sooner


@dataclass(frozen=True)
class Candidate:
    """A move, or an outcome of chance, and what the search makes of it.

    Args:
        move: The move or outcome.
        visits: The simulations that went through it.
        prior: The policy's probability for it before any search, or an outcome's odds.
        win_chance: The chance of winning after it.
        line: The likeliest play after it.
        chances: Every seat's chance of winning after it, as far as it has been searched.
    """

    move: Move
    visits: int
    prior: float
    win_chance: float
    line: tuple[Move, ...]
    chances: Chances = ()


@dataclass(frozen=True)
class Report:
    """What a search has found. Win chances are those of the seat that it is run for.

    Args:
        win_chance: The chance of winning from the position.
        simulations: The simulations behind that figure.
        candidates: The moves or outcomes that can follow, best first.
        chances: Every seat's chance of winning, as far as the position has been searched.
    """

    win_chance: float
    simulations: int
    candidates: tuple[Candidate, ...]
    chances: Chances = ()

    def _repr_html_(self) -> str:
        """For a notebook: a table of the best candidates."""
        rows = "".join(
            f'<tr><td>{each.move}</td><td><meter value="{each.win_chance:.3f}"></meter> '
            f"{each.win_chance:.1%}</td><td>{each.visits:,}</td><td>{each.prior:.1%}</td>"
            f'<td style="text-align: left">{"; ".join(map(str, each.line[:IN_NOTEBOOK]))}</td></tr>'
            for each in [c for c in self.candidates if c.visits][:IN_NOTEBOOK]
        )
        headings = "".join(f"<th>{h}</th>" for h in ("Move", "Wins", "Visits", "Prior", "Then"))
        caption = f"{self.win_chance:.1%} to win, after {self.simulations:,} simulations"
        return f"<table><caption>{caption}</caption><tr>{headings}</tr>{rows}</table>"


class Thinker:
    """Analyses one position at a time, and shows what it finds.

    Args:
        checkpoint: The net's file, or a training run's folder. The default is nexus.
        seed: Makes the search repeatable. By default it differs from run to run.
        settings: The search's constants. The default is those that nexus plays with.
        threads: How many threads a timed or endless search uses. None is one for each core, up
            to eight. A search for a number of simulations alone uses one, and repeats exactly.
        seats: If given, a net that cannot play so many seats is refused at once.
    """

    def __init__(
        self,
        checkpoint: str | os.PathLike[str] | None = None,
        *,
        seed: int | None = None,
        settings: Settings | None = None,
        threads: int | None = 1,
        seats: int | None = None,
    ) -> None:
        threads = min(usable_cores(), MOST_THREADS) if threads is None else threads
        if threads < 1:
            raise ValueError(f"a search needs at least one thread, not {threads}")
        self._seed = random.getrandbits(64) if seed is None else operator.index(seed)
        self._checkpoint, self._threads = checkpoint, threads
        self._profile = replace(PROFILE, settings=settings or PROFILE.settings)
        self._equipped: dict[int, tuple[Evaluator, decide.Thinker]] = {}
        _, (_, self._thinker) = for_any_seats(self._for, seats)
        self._game: CatanGame | None = None
        self._is_playing_off = False

    def _for(self, seats: int) -> tuple[Evaluator, decide.Thinker]:
        """A net of its own, so that it can judge while a search runs, and the thinker."""
        if seats not in self._equipped:
            judge, *nets = (load_native(self._checkpoint, seats) for _ in range(self._threads + 1))
            thinker = decide.Thinker(CatanGame(seats=seats), nets, self._profile, self._seed)
            self._equipped.setdefault(seats, (judge, thinker))
        return self._equipped[seats]

    def restart(self, seed: int | None = None) -> None:
        """Forget everything, and go on as a new Thinker would with this `seed`, or the last."""
        self._seed = self._seed if seed is None else operator.index(seed)
        self._game = None
        for _, thinker in self._equipped.values():
            thinker.restart(self._seed)

    def set_position(self, state: State, seat: int, only: Collection[Move] | None = None) -> None:
        """Think about `state` as `seat` sees it, keeping what is known from earlier positions.

        `only` limits that seat's present choice to these moves.
        """
        view = _checked(state).view(seat)
        game, actions = CatanGame(view), None
        if only is not None:
            actions = {game.action(move) for move in only}
            if actions.isdisjoint(game.actions()):
                game = CatanGame(view, pruning=())
        _, thinker = self._for(game.num_seats)
        thinker.set_position(game, seat, actions)
        self._game, self._thinker, self._is_playing_off = game, thinker, False

    @property
    def _position(self) -> CatanGame:
        if self._game is None:
            raise RuntimeError("the thinker has no position: call set_position first")
        return self._game

    @property
    def _ready(self) -> decide.Thinker:
        return self._position and self._thinker

    def think(self, limit: Limit, lines: int = 1, offers: bool = False) -> None:
        """Decide within `limit`, as every player, hint and review of nexus does.

        Args:
            limit: How much it may take.
            lines: How many of the best moves need a figure. Those after the first are searched on
                top of the limit, and change no decision.
            offers: Whether the best move may be a new offer to other seats.
        """
        self.start(limit, lines, offers)
        self.step(math.inf)

    def start(self, limit: Limit, lines: int = 1, offers: bool = False) -> None:
        """As think(), but step() does the work. An earlier decision stands until this one ends."""
        is_answering = self._position.state.phase is Phase.ANSWER  # a counter-offer is an answer
        self._thinker.start(limit, lines, offers or is_answering)

    def step(self, seconds: float) -> bool:
        """Go on for about so many `seconds`, or until stop(). Returns whether work is left."""
        return self._ready.step(seconds)

    def run(self, simulations: int | None = None, seconds: float | None = None) -> int:
        """Search for so many `simulations` or `seconds`, whichever ends first, or until stop().

        This grows the tree alone. Returns the number of simulations made.
        """
        return self._ready.run(simulations, seconds)

    def play_off(self, seconds: float) -> bool:
        """Compare the best moves by rollouts, for about so many `seconds` more.

        best_move() and report() take the results in. Returns False once more rollouts are not
        worth making. The seat must be the one that is to move.
        """
        if self._position.turn() != self._thinker.seat:
            raise ValueError("only the moves of the seat that is to move can be played off")
        if not self._is_playing_off:
            self.start(PLAY_OFF)
            self._is_playing_off = True
        return self.step(seconds)

    def stop(self) -> None:
        """End the thinking that another thread is in."""
        self._thinker.stop()

    def note(self, state: State, move: Move) -> None:
        """Learn that the seat to move in `state` makes `move`, so that no offer is repeated."""
        game = CatanGame(_checked(state))
        if trader := self._for(game.num_seats)[1].trader:
            trader.note(game, game.action(move))

    @property
    def is_settled(self) -> bool:
        """After start(): whether the move is a certain win, a trade or forced, and so known."""
        return self._ready.is_settled

    @property
    def work(self) -> float:
        """What its decisions have taken so far, with rollouts counted as simulations."""
        return sum(thinker.bank.work for _, thinker in self._equipped.values())

    def best_move(self) -> Move:
        """The move that it prefers so far."""
        return self._position.move(self._thinker.best_action())

    def outlook(self) -> Chances:
        """Each seat's chance in the position, as far as it has thought."""
        return self._ready.chances()

    def report(self, path: Sequence[Move] = ()) -> Report:
        """What it makes of the position, or of the one that `path` leads to."""
        state, actions, thinker = self._position.state, list[int](), self._thinker
        chances = thinker.chances()
        for move in path:
            seen = as_seen_by(state, move, thinker.seat)
            action = CatanGame(state).action(seen)
            known = [b for b in thinker.branches(actions) if b.action == action and b.visits]
            state.apply(seen)
            chances = known[0].chances if known else self.chances(state, thinker.seat)
            actions.append(action)
        game = CatanGame(state)
        candidates = tuple(
            Candidate(
                game.move(branch.action),
                round(branch.visits),
                branch.prior,
                branch.chances[thinker.seat],
                self._line(game, [*actions, branch.action]) if branch.visits else (),
                branch.chances,
            )
            for branch in thinker.branches(actions)
        )
        if thinker.win is not None and not path:
            candidates = (replace(candidates[0], line=_winning_line(game)[1:]), *candidates[1:])
        visits = sum(candidate.visits for candidate in candidates)
        return Report(chances[thinker.seat], visits, candidates, chances)

    def chances(self, state: State, viewer: int) -> Chances:
        """Each seat's chance in `state`, as the net sees it for `viewer` without any search."""
        game = CatanGame(_checked(state))
        return tuple(self._for(game.num_seats)[0].chances(game, viewer))

    def trading_chances(self, state: State, viewer: int) -> Chances:
        """The same after rollouts of the turn, as it rates a position before or after a trade."""
        game = CatanGame(_checked(state))
        appraiser = Appraiser(self._for(game.num_seats)[0])
        appraiser.effort = MOST_EFFORT
        return appraiser.chances(game, viewer)

    def win_chance(self, state: State, seat: int) -> float:
        """The chance that `seat` wins from `state`, as the net sees it without any search."""
        return self.chances(state, seat)[seat]

    def _line(self, game: CatanGame, actions: list[int]) -> tuple[Move, ...]:
        return tuple(game.moves_along([actions[-1], *self._thinker.search.line(actions)])[1:])


def _winning_line(game: CatanGame) -> tuple[Move, ...]:
    """The moves of a certain win, up to any chance."""
    game, moves = game.copy(), []
    while (action := game.winning_action()) is not None:
        moves.append(game.move(action))
        game.play(action)
    return tuple(moves)


def _checked(state: State) -> State:
    """CatanGame would take None for an empty board."""
    if not isinstance(state, State):
        raise TypeError(f"expected a State, not {state!r:.80}")
    return state
