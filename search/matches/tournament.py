"""Every player against every other, in pairs of games with the seats swapped."""

import contextlib
import itertools
import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from search.game import Game
from search.matches.referee import Played, play_game
from search.matches.scores import Sprt, Tally
from search.matches.workers import in_order, usable_cores
from search.player_spec import PlayerSpec
from search.players import Player, Roster

Seating = tuple[int, ...]  # the entrant in each seat
RANDOM_OPENING = 2  # moves; without chance, two players might repeat one game for ever


class Round(NamedTuple):
    """Games on one seed: a seat-swapped pair, or in a one-seat game one for each entrant."""

    seed: int
    seatings: list[Seating]


class RoundPlayer:
    """Plays rounds. A copy that is sent to another process loads its own game and players."""

    def __init__(
        self, start: Callable[[], Game], specs: Sequence[str], roster: Roster, opening: int | None
    ) -> None:
        self.recipe = (start, specs, roster, opening)
        self.loaded: tuple[Game, list[Player]] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return RoundPlayer, self.recipe

    def load(self) -> tuple[Game, list[Player]]:
        if self.loaded is None:
            start, specs, roster, _ = self.recipe
            game = start()
            self.loaded = game, [roster.player(spec, game) for spec in specs]
        return self.loaded

    def __call__(self, games: Round) -> list[tuple[Seating, Played]]:
        (game, players), opening = self.load(), self.recipe[3]
        if opening is None:
            opening = 0 if game.num_outcomes else RANDOM_OPENING
        return [
            (seating, play_game(game, [players[i] for i in seating], games.seed, opening))
            for seating in games.seatings
        ]


class Tournament:
    """A match if there are two players. In a one-seat game all play the same seeds alone.

    `start()` gives a Game, and must pickle if there are several workers. With budgets in
    simulations, a seed gives the same games whatever the number of workers.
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
    ) -> None:
        self.players = list(players)
        self.seed = random.getrandbits(32) if seed is None else seed
        self.sprt = sprt
        self.table = RoundPlayer(start, self.players, roster or Roster(), opening)
        self.game = self.table.load()[0]  # a bad player is refused before any worker starts
        if len(players) < self.game.num_seats:
            raise ValueError(f"{self.game.name} needs at least {self.game.num_seats} players")
        if sprt and (len(players), self.game.num_seats) != (2, 2):
            raise ValueError("an SPRT needs exactly two players, and a game with two seats")
        pairings = itertools.combinations(range(len(players)), 2)
        self.tallies = {pairing: Tally() for pairing in pairings if self.game.num_seats == 2}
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
        """Add `games` for each pairing, or fewer if the SPRT decides.

        `keep(players by seat, game)` is called for each game, in order. By default there is a
        worker for each core. What was counted before an interruption stays counted.
        """
        if games < 1 or (workers is not None and workers < 1):
            raise ValueError("a tournament needs at least one game and one worker")
        threads = max(PlayerSpec.parse(spec).threads for spec in self.players)
        rounds = len(self.tallies) * ((games + 1) // 2) or games
        workers = min(workers or max(1, usable_cores() // threads), rounds)
        with contextlib.closing(in_order(self.table, self._rounds(games), workers)) as results:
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
                seatings: list[Seating] = [pairing, pairing[::-1]]
                yield Round(self.seeds.getrandbits(48), seatings[: games - done])

    def _count(self, played: list[tuple[Seating, Played]]) -> None:
        for seating, game in played:
            self.games += 1
            self.capped += game.capped
            for seat, entrant in enumerate(seating):
                self.seconds[entrant] += game.seconds[seat]
                self.decisions[entrant] += game.decisions[seat]
            if len(seating) == 1:
                for name, figure in (game.summary or {"value": game.value}).items():
                    self.figures[seating[0]][name].append(figure)
        if self.tallies:
            first, second = played[0][0]
            values = [game.value if seats[0] == first else -game.value for seats, game in played]
            self.tallies[first, second].add(*[(1 + (v > 0) - (v < 0)) / 2 for v in values])
