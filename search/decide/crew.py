"""Shares rollouts out between threads. They need no common tree, so none waits for another."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import groupby

from search.decide.profile import RolloutProfile
from search.decide.rollouts import Rollouts
from search.evaluator import Evaluator
from search.game import Game
from search.results import Chances

Start = tuple[Game, int]  # a position, and the number of its rollout


class Crew:
    """One Rollouts for each of `evaluators`. With one thread, the caller's does the work."""

    def __init__(self, evaluators: Sequence[Evaluator], profile: RolloutProfile, seed: int) -> None:
        self._members = [
            Rollouts(e, profile.settings, profile.simulations, seed) for e in evaluators
        ]
        self._pool = ThreadPoolExecutor(len(evaluators), "rollouts")
        self.corrects = evaluators[0].corrects

    def correction(self, game: Game, viewer: int) -> Chances:
        return self._members[0].correction(game, viewer)

    def run(
        self, starts: Sequence[Start], viewer: int, horizon: int, corrected: int, threads: int
    ) -> list[list[Chances]]:
        """What Rollouts.run() gives for each of `starts`, in order."""

        def work(member: int) -> list[list[Chances]]:
            run = self._members[member].run
            return [
                rolls
                for game, same in groupby(starts[member::threads], key=lambda start: start[0])
                for rolls in run(game, viewer, [n for _, n in same], horizon, corrected)
            ]

        others = [self._pool.submit(work, member) for member in range(1, threads)]
        try:
            parts = [work(0), *(other.result() for other in others)]
        finally:
            wait(others)  # their evaluators are the tree's too
        return [parts[i % threads][i // threads] for i in range(len(starts))]
