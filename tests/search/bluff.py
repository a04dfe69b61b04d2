"""A small game with a secret, in plain Python."""

import random

from search.game import CHANCE_TURN, GAME_OVER


class Bluff:
    """Seat 0 draws one of three cards face down and raises or folds. Seat 1 may guess the card."""

    num_actions = 3
    num_outcomes = 3

    def __init__(self):
        self.card, self.moves = None, []

    def turn(self):
        if self.card is None:
            return CHANCE_TURN
        return GAME_OVER if self.moves == [0] or len(self.moves) == 2 else len(self.moves)

    def actions(self):
        return [0, 1, 2] if self.moves else [0, 1]

    def outcomes(self):
        return [(card, 1 / 3) for card in range(3)]

    def play(self, action):
        if self.card is None:
            self.card = action
        else:
            self.moves.append(action)

    def value(self):
        return -1 if self.moves == [0] or self.moves[1] == self.card else 1

    def observed(self, outcome, viewer):
        return outcome if viewer == 0 else 0

    def redeal(self, viewer, seed):
        if viewer == 1 and self.card is not None:
            self.card = random.Random(seed).randrange(3)

    def position_key(self, viewer):
        return self.card is None, self.card if viewer == 0 else None, self.moves

    def observation(self, seat, viewer):
        return [seat, len(self.moves), *(viewer == 0 and self.card == n for n in range(3))]

    def describe(self, viewer):
        return f"card {self.card if viewer == 0 else '?'}"

    def __str__(self):
        return self.describe(0)
