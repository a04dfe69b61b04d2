"""The features that the shipped nets read, and the opponents that they are measured against."""

import random

import numpy as np
import pytest

from search.conformance import check
from search.conformance.overwrite import overwrite
from search.game import GAME_OVER
from search.games.board import turns_and_mirrors
from search.games.gomoku import Gomoku
from search.games.onitama import Onitama
from search.games.reference import alpha_beta_scores, threat_scores

SHAPES = [
    "dead",
    "one",
    "open one",
    "two",
    "open two",
    "three",
    "open three",
    "four",
    "open four",
    "five",
]


def gomoku(moves):
    game = Gomoku()
    squares = {game.action_name(square): square for square in game.actions()}
    for name in moves.split():
        game.play(squares[name])
    return game, squares


@pytest.mark.parametrize(
    ("moves", "square", "made", "denied"),
    [
        ("h8 a15 i8 o15", "j8", "open three", "open one"),
        ("h8 a15 i8 o15", "k8", "open three", "open one"),
        ("h8 g8 i8 o15", "j8", "three", "open one"),
        ("h8 a15 i9 o1 j10", "k11", "open one", "open four"),
        ("a1 a15 a2 o15 a3", "a4", "one", "four"),
        ("h8 a15 i7 o15 k5 o1 l4 a1", "j6", "five", "open one"),
        ("h8 g8 i8 l8 j8 o15", "k8", "open one", "two"),
    ],
)
def test_a_gomoku_move_is_known_by_the_shapes_that_it_makes_and_denies(moves, square, made, denied):
    game, squares = gomoku(moves)
    (slot,), _ = game.encoder(["lines"]).moves(game, 0, [squares[square]])
    assert [SHAPES[shape] for shape in divmod(slot, len(SHAPES))] == [made, denied]


def test_gomokus_lines_are_the_same_in_every_image_of_the_board():
    middle = [row * 9 + column for row in range(1, 8) for column in range(7)]
    stones, seen = random.Random(1).sample(middle, 24), []
    for image in turns_and_mirrors(9):
        game = Gomoku(9)
        for square in stones[:-6]:
            game.play(image[square])
        encoder = game.encoder(["lines"])
        slots, features = encoder.moves(game, 0, image[stones[-6:]].tolist())
        seen.append([*encoder.observation(game, 0)[0], *slots, *features.ravel()])
    assert np.array_equal(seen, [seen[0]] * 8)


@pytest.mark.parametrize(("kind", "block"), [(Gomoku, "lines"), (Onitama, "tactics")])
def test_the_features_conform_and_leave_the_planes_as_the_default(kind, block):
    class WithBlock(kind):
        def copy(self):
            other = WithBlock()
            overwrite(other, self)
            return other

        def encoder(self, blocks=None):
            return super().encoder([block])

    assert check(WithBlock(), games=1).faults == {}
    assert len(kind().encoder().shape) == len(kind().encoder(["board"]).shape) == 3


def onitama_positions(count):
    rng, game = random.Random(0), Onitama()
    while count:
        game.reset(rng.getrandbits(32))
        while count and game.turn() != GAME_OVER:
            yield game
            game.play(rng.choice(game.actions()))
            count -= 1


def after(game, action):
    child = game.copy()
    child.play(action)
    return child


def test_an_onitama_move_shows_whether_it_wins_or_allows_a_win():
    wins = losses = 0
    for game in onitama_positions(150):
        _, features = game.encoder(["tactics"]).moves(game, 0, game.actions())
        for action, move in zip(game.actions(), features, strict=True):
            child = after(game, action)
            won = child.turn() == GAME_OVER
            lost = any(after(child, reply).turn() == GAME_OVER for reply in child.actions())
            assert (move[0] > 0, not won and move[20:22].any()) == (won, lost)
            wins, losses = wins + won, losses + lost
    assert min(wins, losses) > 0


def minimax(game, seat, depth):
    if game.turn() == GAME_OVER:
        return -100 - depth
    if not depth:
        pieces = [sum(mark in own for mark in game.board) for own in ("pm", "PM")]
        return pieces[seat] - pieces[1 - seat]
    return max(-minimax(after(game, action), 1 - seat, depth - 1) for action in game.actions())


def test_alpha_beta_gives_what_minimax_does_at_depth_four():
    for number, game in enumerate(onitama_positions(24)):
        if number % 8 == 7:
            other = 1 - game.turn()
            exact = {action: -minimax(after(game, action), other, 3) for action in game.actions()}
            assert alpha_beta_scores(game) == exact


@pytest.mark.parametrize(
    ("moves", "best"),
    [
        ("h8 a1 i8 a2 j8 a3 k8 a4", {"g8", "l8"}),
        ("h8 a1 i8 a2 j8 a3 o15 a4", {"a5"}),
        ("h8 a1 i8 a3 j8", {"g8", "k8"}),
        ("h8 c3 i8 d3 j8 e3", {"g8", "k8"}),
    ],
    ids=["wins", "blocks a four", "blocks an open three", "is faster than an open three"],
)
def test_gomokus_reference_knows_what_comes_first(moves, best):
    game, _ = gomoku(moves)
    scores = threat_scores(game)
    assert game.action_name(max(scores, key=scores.get)) in best
