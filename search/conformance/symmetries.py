"""Checks a symmetry by playing the mirror image of a game beside it."""

import random
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from search.conformance.walk import Fault, after
from search.encoder import Encoder
from search.game import CHANCE_TURN, GAME_OVER, Game

SETUPS = 200  # tried in search of the image of a random setup
DEALS = 4  # tried to learn whether a move uncovers a secret

Order = NDArray[np.intp]


class TurnedGame:
    """Follows one game through one symmetry, for as long as its image can be found.

    The rules cannot be asked for the image of a setup or of a chance outcome, so it is looked for
    among the setups and outcomes that they offer.
    """

    def __init__(self, game: Game, encoder: Encoder, number: int, pair: tuple[Order, Order]):
        self.encoder, self.number, self.features = encoder, number, pair[0]
        self.image_of = np.argsort(pair[1]).tolist()
        self.image = next((image for image in _setups(game) if self.shows(game, image)), None)
        # A setup or an outcome that only looks like the image may differ in what no net sees.
        self.certain = self.shows(game, game)

    def shows(self, game: Game, image: Game) -> bool:
        """Whether every seat sees in `image` what the symmetry makes of `game`."""
        return game.turn() == image.turn() and all(
            np.allclose(self.seen(game, seat)[self.features], self.seen(image, seat), atol=1e-4)
            for seat in range(game.num_seats)
        )

    def seen(self, game: Game, seat: int) -> NDArray[np.float32]:
        return self.encoder.observation(game, seat)[0].ravel()

    def follow(self, game: Game, step: int) -> bool:
        """Take the image of a step from `game`. Returns whether it was checked."""
        image, moved = self.image, after(game, step)
        self.image = None
        if image is None or moved.turn() == GAME_OVER:
            return False
        if game.turn() == CHANCE_TURN:
            fitting = self.steps_to(moved, image, [outcome for outcome, _ in image.outcomes()])
            self.image, self.certain = after(image, fitting[0]) if fitting else None, False
            return False
        claimed, name = self.image_of[step], game.action_name(step)
        if claimed in image.actions() and self.shows(moved, following := after(image, claimed)):
            self.image = following
            return True
        if self.uncovers_a_secret(game, step):
            return False
        if fitting := self.steps_to(moved, image, image.actions()):
            raise Fault(
                f"symmetry {self.number} moves the board and the actions differently: its features "
                f"turn action {step} ({name}) into {fitting[0]}, but its actions into {claimed}"
            )
        if self.certain:
            raise Fault(
                f"symmetry {self.number} is not one of this game: "
                f"no move leads to its image of the position after action {step} ({name})"
            )
        return False

    def steps_to(self, moved: Game, image: Game, steps: list[int]) -> list[int]:
        return [step for step in steps if self.shows(moved, after(image, step))]

    def uncovers_a_secret(self, game: Game, action: int) -> bool:
        """The image of a face-down card is unknown, so such a move proves nothing."""
        mover, truth = game.turn(), after(game, action)
        for seed in range(DEALS):
            dealt = game.copy()
            dealt.redeal(mover, seed)
            dealt.play(action)
            if dealt.turn() != truth.turn() or not np.array_equal(
                self.seen(dealt, mover), self.seen(truth, mover)
            ):
                return True
        return False


def _setups(game: Game) -> Iterator[Game]:
    yield game.copy()
    seeds = random.Random(0)
    for _ in range(SETUPS):
        other = game.copy()
        other.reset(seeds.getrandbits(32))
        yield other


def mirrors(game: Game, encoder: Encoder) -> list[TurnedGame]:
    """A TurnedGame of a game at its start for each symmetry but the identity."""
    return [
        TurnedGame(game, encoder, number, pair)
        for number, pair in enumerate(encoder.symmetries())
        if any((np.diff(order) != 1).any() for order in pair)
    ]
