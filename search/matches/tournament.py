"""Every player against every other with the seats swapped, or one against a table of another."""

import contextlib
import functools
import itertools
import operator
import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from search.evaluator import Evaluator, as_evaluator
from search.game import Game
from search.matches.referee import Played, play_game
from search.matches.scores import Sprt, Tally
from search.players import Player, Roster
from search.players.spec import PlayerSpec
from search.results import scores_of, value_of
from search.support.pool import in_order, usable_cores

Seating = tuple[int, ...]  # the entrant in each seat
RANDOM_OPENING = 2  # moves; without chance, two players might repeat one game for ever


class Round(NamedTuple):
    """Games on one seed: one with the first player in each seat, or alone one for each entrant."""

    seed: int
    seatings: list[Seating]


def one_against_the_rest(seats: int) -> list[Seating]:
    return [tuple(int(seat != own) for seat in range(seats)) for own in range(seats)]


def seated(players: Sequence[Player], seating: Seating) -> list[Player]:
    """The players by seat. An entrant's further seats go to the players after its own."""
    return [players[i + seating[:seat].count(i)] for seat, i in enumerate(seating)]


@dataclass
class RoundPlayer:
    """Plays rounds. A copy that is sent to another process loads its own game and players."""

    start: Callable[[], Game]
    specs: Sequence[str]
    roster: Roster
    opening: int | None
    judge: str | None

    def __reduce__(self) -> tuple[Any, ...]:
        return RoundPlayer, (self.start, self.specs, self.roster, self.opening, self.judge)

    @functools.cached_property
    def loaded(self) -> tuple[Game, list[Player], Evaluator | None]:
        game = self.start()
        # With more than two seats, each seat of the second entrant has a player of its own.
        specs = [*self.specs, *[self.specs[-1]] * (game.num_seats - 2)]
        players = [self.roster.player(spec, game) for spec in specs]
        return game, players, self.load_judge(self.judge, game) if self.judge else None

    def load_judge(self, name: str, game: Game) -> Evaluator:
        if not (game.num_outcomes and game.num_seats > 1):
            raise ValueError("luck can be subtracted only in a game with chance and several seats")
        try:
            judge = as_evaluator(self.roster.evaluator(name, game))
        except ValueError as error:
            raise ValueError(f"{name} cannot judge luck, so name another judge ({error})") from None
        if judge.noisy:
            raise ValueError(f"{name} is too noisy to judge luck: it would widen the interval")
        return judge

    def __call__(self, games: Round) -> list[tuple[Seating, Played]]:
        (game, players, judge), opening = self.loaded, self.opening
        if opening is None:
            opening = 0 if game.num_outcomes else RANDOM_OPENING
        return [
            (seats, play_game(game, seated(players, seats), games.seed, opening, judge=judge))
            for seats in games.seatings
        ]


class Tournament:
    """A match if there are two players. In a one-seat game all play the same seeds alone.

    With more than two seats, the first player takes each seat in turn, and the second the rest.

    After run(), `tallies[i, j]` holds the results of player `i` against player `j`, for i < j.

    Args:
        start: `start()` gives a Game. It must pickle if there are several workers.
        players: The players' specs, such as "rollout:800" or "mybot:MyBot".
        roster: Makes the players. The default offers those that need no net.
        seed: With budgets in simulations, it gives the same games on any number of workers.
        opening: Random moves that open each pair: by default 2, or 0 in a game with chance.
        sprt: A sequential test that ends the match as soon as it is decided.
        judge: An evaluator's name, such as "nexus". The luck that it sees is then subtracted in
            `tallies`, and `raw_tallies` holds the results as they fell.
    """

    def __init__(
        self,
        start: Callable[[], Game],
        players: Sequence[str],
        roster: Roster | None = None,
        *,
        seed: int | None = None,
        opening: int | None = None,
        sprt: Sprt | None = None,
        judge: str | None = None,
    ) -> None:
        self.players = list(players)
        self.seed = random.getrandbits(32) if seed is None else operator.index(seed)
        self.sprt, self.judge = sprt, judge
        self.play_round = RoundPlayer(start, self.players, roster or Roster(), opening, judge)
        self.game = self.play_round.loaded[0]  # a bad player is refused before any worker starts
        seats = self.game.num_seats
        if seats > 2 and len(players) != 2:
            raise ValueError(
                f"with {seats} seats, name two players: one of the first plays against "
                f"{seats - 1} of the second"
            )
        if len(players) < min(seats, 2):
            raise ValueError(f"{self.game.name} needs at least {seats} players")
        if sprt and (len(players), seats) != (2, 2):
            raise ValueError("an SPRT needs exactly two players, and a game with two seats")
        pairings = itertools.combinations(range(len(players)), 2)
        self.tallies = {pairing: Tally(seats - 1) for pairing in pairings if seats > 1}
        self.raw_tallies = {pairing: Tally(seats - 1) for pairing in self.tallies}
        self.figures = [defaultdict[str, list[float]](list) for _ in players]  # for one seat
        self.seconds = [0.0] * len(players)
        self.decisions = [0] * len(players)
        self.games = self.capped = 0
        self.seeds = random.Random(self.seed)

    def run(
        self,
        games: int,
        workers: int | None = None,
        keep: Callable[[list[str], Played], None] | None = None,
    ) -> None:
        """Play more games. What was counted before an interruption stays counted.

        Args:
            games: How many each pairing plays, unless the SPRT decides sooner.
            workers: How many processes play. The default is one for each core, and 0 is this one.
            keep: Called for each game, in order, with the players by seat and a Played.
        """
        if games < 1 or (workers is not None and workers < 0):
            raise ValueError("a tournament needs at least one game, and 0 workers or more")
        threads = max(PlayerSpec.parse(spec).threads for spec in self.players)
        rounds = len(self.tallies) * -(-games // self.game.num_seats) or games
        workers = max(1, min(usable_cores() // threads if workers is None else workers, rounds))
        results = in_order(self.play_round, self._rounds(games), workers)
        with contextlib.closing(results):
            for played in results:
                self._count(played)
                for seating, game in played:
                    if keep:
                        keep([self.players[i] for i in seating], game)
                if self.sprt and self.sprt.accepted(self.tallies[0, 1]) is not None:
                    return

    def _rounds(self, games: int) -> Iterator[Round]:
        for done in range(0, games, self.game.num_seats):
            if self.game.num_seats == 1:
                yield Round(self.seeds.getrandbits(48), [(i,) for i in range(len(self.players))])
            for pairing in self.tallies:
                seatings = [
                    tuple(pairing[i] for i in seating)
                    for seating in one_against_the_rest(self.game.num_seats)
                ]
                yield Round(self.seeds.getrandbits(48), seatings[: games - done])

    def _count(self, played: list[tuple[Seating, Played]]) -> None:
        for seating, game in played:
            self.games += 1
            self.capped += game.capped
            for seat, entrant in enumerate(seating):
                self.seconds[entrant] += game.seconds[seat]
                self.decisions[entrant] += game.decisions[seat]
            if len(seating) == 1:
                for name, figure in (game.summary or {"value": value_of(game.shares)}).items():
                    self.figures[seating[0]][name].append(figure)
        if self.tallies:
            first, second = min(played[0][0]), max(played[0][0])
            own = [(seating.index(first), game) for seating, game in played]
            scores = [scores_of(game.shares)[seat] for seat, game in own]
            self.tallies[first, second].add(*scores, luck=sum(g.luck[seat] for seat, g in own))
            self.raw_tallies[first, second].add(*scores)
