"""Games small enough to solve, in plain Python, and their solver."""

import functools
import random

import numpy as np

from search.game import CHANCE_TURN, GAME_OVER
from search.python_game import PythonGame


class Race:
    """Step 1 for sure, or gamble on 0, 1 or 3; the first to the goal wins. Paths transpose.

    With a limit on the turns (a draw) no position repeats; without one, positions do.
    """

    num_actions, num_outcomes = 2, 4

    def __init__(self, goal=4, turns=5):
        self.goal, self.left = goal, turns
        self.places, self.mover, self.rolling = (0, 0), 0, False

    def copy(self):
        other = Race.__new__(Race)
        other.__dict__.update(self.__dict__)
        return other

    def turn(self):
        if max(self.places) >= self.goal or self.left == 0:
            return GAME_OVER
        return CHANCE_TURN if self.rolling else self.mover

    def actions(self):
        return [0, 1]

    def outcomes(self):
        return [(0, 0.5), (1, 0.2), (3, 0.3)]

    def play(self, action):
        if action == 1 and not self.rolling:
            self.rolling = True
            return
        step = action if self.rolling else 1
        self.places = tuple(p + step * (i == self.mover) for i, p in enumerate(self.places))
        self.mover, self.rolling = 1 - self.mover, False
        self.left = self.left and self.left - 1

    def value(self):
        return (self.places[0] >= self.goal) - (self.places[1] >= self.goal)

    def position_key(self, viewer):
        return self.places, self.mover, self.rolling, self.left


def expectimax(position):
    turn = position.turn()
    if turn == GAME_OVER:
        return position.value()

    def after(action):
        child = position.copy()
        child.play(action)
        return expectimax(child)

    if turn == CHANCE_TURN:
        return sum(odds * after(outcome) for outcome, odds in position.outcomes())
    return (min if turn else max)(map(after, position.actions()))


def endless_race_value(goal):
    """Value iteration, for the race in which positions repeat. Values are the mover's."""
    values = {(a, b): 0.0 for a in range(goal) for b in range(goal)}
    for _ in range(200):
        for a, b in values:
            after = functools.partial(
                lambda a, b, n: 1 if a + n >= goal else -values[b, a + n], a, b
            )
            values[a, b] = max(after(1), 0.5 * after(0) + 0.2 * after(1) + 0.3 * after(3))
    return values[0, 0]


class Ambush:
    """Seat 1 holds a hidden card: a point, a sword or a blank.

    Seat 0 settles for 0.2 or goes on. Seat 1 then builds, which wins at once with the point card
    and otherwise loses; or waits, for 0.5; or with the sword alone strikes, for -0.6.
    """

    POINT, SWORD, BLANK = range(3)
    SETTLE, GO_ON, BUILD, WAIT, STRIKE, FINISH, BLUNDER = range(7)
    num_actions = 7

    def __init__(self, odds=(0.4, 0.25, 0.35), card=0):
        self.odds, self.card, self.moves = odds, card, ()

    def copy(self):
        other = Ambush(self.odds, self.card)
        other.moves = self.moves
        return other

    def turn(self):
        if self.moves == (self.GO_ON,):
            return 1
        survived = self.moves == (self.GO_ON, self.BUILD) and self.card != self.POINT
        return 0 if survived or not self.moves else GAME_OVER

    def possible_actions(self, viewer):
        options = [[self.SETTLE, self.GO_ON], [self.BUILD, self.WAIT, self.STRIKE]]
        return [*options, [self.FINISH, self.BLUNDER]][len(self.moves)]

    def actions(self):
        return [a for a in self.possible_actions(0) if a != self.STRIKE or self.card == self.SWORD]

    def play(self, action):
        self.moves += (action,)

    def value(self):
        results = {self.SETTLE: 0.2, self.WAIT: 0.5, self.STRIKE: -0.6, self.FINISH: 1}
        return results.get(self.moves[-1], -1) if self.moves else 0

    def redeal(self, viewer, seed):
        self.card = random.Random(seed).choices(range(3), self.odds)[0]

    def private(self, viewer):
        return self.turn() == 1

    def position_key(self, viewer):
        return self.moves


class Urn:
    """One seat draws a ball from an urn that it cannot see, or takes 0.1."""

    num_seats, num_actions, num_outcomes = 1, 2, 2

    def __init__(self):
        self.good, self.moves = 0.0, ()

    def turn(self):
        return {(): 0, (1,): CHANCE_TURN}.get(self.moves, GAME_OVER)

    def actions(self):
        return [0, 1]

    def outcomes(self):
        return [(0, 1 - self.good), (1, self.good)]

    def play(self, action):
        self.moves += (action,)

    def value(self):
        return {(1, 0): -1, (1, 1): 1}.get(self.moves, 0.1)

    def redeal(self, viewer, seed):
        self.good = 0.9 if random.Random(seed).random() < 0.75 else 0.1

    def private(self, viewer):
        return self.turn() == CHANCE_TURN


class Council:
    """Seats move in turn, a die falls after the second move, and each line has its own shares."""

    num_actions = num_outcomes = 3

    def __init__(self, seats=3, seed=0):
        self.num_seats, self.seed, self.steps = seats, seed, ()

    def copy(self):
        other = Council(self.num_seats, self.seed)
        other.steps = self.steps
        return other

    def turn(self):
        return [0, 1, CHANCE_TURN, *range(2, self.num_seats), GAME_OVER][len(self.steps)]

    def actions(self):
        return range(3)

    def outcomes(self):
        return [(0, 0.7), (2, 0.3)]

    def play(self, action):
        self.steps += (action,)

    def shares(self):
        return _shares(self.num_seats, self.seed, self.steps)

    def position_key(self, viewer):
        return self.steps


@functools.cache
def _shares(seats, seed, steps):
    rng = random.Random(f"{seed} {steps}")
    weights = [rng.random() ** 2 for _ in range(seats)]
    return [weight / sum(weights) for weight in weights]


def max_n(position):
    """Each seat's share if every mover takes what is best for itself, and the closest call.

    That is the least that a mover on the way gains by its best move over its second best.
    """
    turn = position.turn()
    if turn == GAME_OVER:
        return position.shares(), 1

    def after(action):
        child = position.copy()
        child.play(action)
        return max_n(child)

    if turn == CHANCE_TURN:
        ends = [(*after(step), odds) for step, odds in position.outcomes()]
        mean = sum(odds * np.array(shares) for shares, _, odds in ends)
        return mean.tolist(), min(call for _, call, _ in ends)
    *_, (second, _), (best, call) = sorted(
        map(after, position.actions()), key=lambda end: end[0][turn]
    )
    return best, min(call, best[turn] - second[turn])


class Sleeper:
    """Three seats. Seat 0 goes on or gives up, and then seat 1 shows whether it holds the win.

    If it does not, seat 2 gives the win to seat 0 or takes it.
    """

    num_seats, num_actions, ODDS = 3, 2, 0.3

    def __init__(self):
        self.holds, self.moves = False, ()

    def turn(self):
        ends = self.moves == (1,) or (len(self.moves) == 2 and self.holds) or len(self.moves) == 3
        return GAME_OVER if ends else len(self.moves)

    def actions(self):
        return [0] if self.turn() == 1 else [0, 1]

    def play(self, action):
        self.moves += (action,)

    def shares(self):
        return [0, 1, 0] if len(self.moves) < 3 else [1 - self.moves[2], 0, self.moves[2]]

    def redeal(self, viewer, seed):
        self.holds = len(self.moves) < 2 and random.Random(seed).random() < self.ODDS


def council(seats, seed=0, *steps):
    game = PythonGame(lambda: Council(seats, seed))
    for step in steps:
        game.play(step)
    return game
