import random

import numpy as np
import pytest

from search.game import GAME_OVER
from search.games.onitama import Onitama

# The cards as they are printed: the middle rows of a 5x5 grid, from two steps forward.
PICTURES = {
    "tiger": "..x.. ..... ..o.. ..x..",
    "dragon": "..... x...x ..o.. .x.x.",
    "frog": "..... .x... x.o.. ...x.",
    "rabbit": "..... ...x. ..o.x .x...",
    "crab": "..... ..x.. x.o.x .....",
    "elephant": "..... .x.x. .xox. .....",
    "goose": "..... .x... .xox. ...x.",
    "rooster": "..... ...x. .xox. .x...",
    "monkey": "..... .x.x. ..o.. .x.x.",
    "mantis": "..... .x.x. ..o.. ..x..",
    "horse": "..... ..x.. .xo.. ..x..",
    "ox": "..... ..x.. ..ox. ..x..",
    "crane": "..... ..x.. ..o.. .x.x.",
    "boar": "..... ..x.. .xox. .....",
    "eel": "..... .x... ..ox. .x...",
    "cobra": "..... ...x. .xo.. ...x.",
}
STEPS = {
    name: [(i // 6 - 2, i % 6 - 2) for i, mark in enumerate(picture) if mark == "x"]
    for name, picture in PICTURES.items()
}
MIRRORS = {"frog": "rabbit", "goose": "rooster", "horse": "ox", "eel": "cobra"}
MIRRORS |= {right: left for left, right in MIRRORS.items()}
START = "PPMPP" + "." * 15 + "ppmpp"


def successors(board, hands, spare, seat):
    """The plain reference: {(card, from, to): position}, and nothing once the game is won."""
    if "m" not in board or "M" not in board or board[2] == "m" or board[22] == "M":
        return {}
    own, facing, boards = ("pm", "PM")[seat], 1 - 2 * seat, {}
    for card in hands[seat]:
        for square in (n for n in range(25) if board[n] in own):
            for down, right in STEPS[card]:
                row, column = square // 5 + facing * down, square % 5 + facing * right
                if 0 <= row < 5 and 0 <= column < 5 and board[row * 5 + column] not in own:
                    after = list(board)
                    after[square], after[row * 5 + column] = ".", board[square]
                    boards[card, square, row * 5 + column] = "".join(after)
    found = {}
    for move, after in (boards or {(card, None, None): board for card in hands[seat]}).items():
        swapped = [{spare if card == move[0] else card for card in hand} for hand in hands]
        found[move] = (after, swapped, move[0], 1 - seat)
    return found


def plain_perft(position, depth):
    following = successors(*position).values()
    return len(following) if depth == 1 else sum(plain_perft(p, depth - 1) for p in following)


def perft(game, depth):
    if depth == 1:
        return len(game.actions())
    total = 0
    for action in game.actions():
        child = game.copy()
        child.play(action)
        total += perft(child, depth - 1)
    return total


@pytest.mark.parametrize("first", range(0, 16, 4))
def test_perft_matches_the_reference_with_every_card(first):
    cards = (list(PICTURES) * 2)[first : first + 5]
    start = (START, [cards[:2], cards[2:4]], cards[4], 0)
    assert perft(Onitama(cards), 4) == plain_perft(start, 4) > 5000


def test_random_games_match_the_reference_and_end_both_ways():
    game, endings = Onitama(), set()
    for seed in range(150):
        game.reset(seed)
        position, rng = (START, game.hands, game.spare, 0), random.Random(seed)
        while moves := successors(*position):
            assert sorted(map(game.move, game.actions())) == sorted(moves)
            action = rng.choice(game.actions())
            position = moves[game.move(action)]
            game.play(action)
            assert (game.board, list(map(set, game.hands)), game.spare) == position[:3]
        assert (game.turn(), game.value()) == (GAME_OVER, 2 * position[3] - 1)
        endings.add((game.value(), game.board.lower().count("m")))
    assert endings == {(-1, 1), (-1, 2), (1, 1), (1, 2)}


def test_a_seat_with_no_move_passes_and_swaps_a_card():
    game = Onitama("ox tiger boar horse crab")
    line = (
        "ox a1a2, horse b5b4, crab c1a1, boar c5c4, tiger a2a4, crab c4e4, horse b1b2, "
        "tiger e4e2, crab d1b1, horse b4b5, tiger a1a3, crab b5b4, boar b1a1, tiger d5d3, "
        "horse b2a2, boar a5b5, tiger e1e3, horse b4b3, crab e3c3, ox d3d4, boar a4a5, "
        "crab b5d5, ox c3c4, tiger e5e3, crab c4a4, boar b3c3"
    )
    for name in line.split(", "):
        game.play(next(a for a in game.actions() if game.action_name(a) == name))
    seat, board, spare = game.turn(), game.board, game.spare
    kept, given = game.hands[seat]
    assert set(successors(board, game.hands, spare, seat)) == set(map(game.move, game.actions()))
    assert game.actions() == [1300, 1301]
    game.play(1301)
    assert (game.board, set(game.hands[seat]), game.spare) == (board, {kept, spare}, given)
    assert game.turn() == 1 - seat


def test_the_ten_planes():
    game = Onitama("tiger crab boar eel ox")
    game.play(22 * 52)  # the master, by the tiger's first step
    planes, seat = game.encoder().observation(game, 1)
    squares = [np.flatnonzero(plane).tolist() for plane in planes]
    assert (planes.shape, seat, game.num_actions) == ((10, 5, 5), 1, 5 * 5 * 52 + 2)
    assert squares[:4] == [[20, 21, 23, 24], [22], [0, 1, 3, 4], [12]]
    assert squares[4:9] == [[7, 11, 13], [6, 13, 16], [7, 10, 14], [7, 13, 17], [2, 17]]
    assert (planes[9] == -1).all()


@pytest.mark.parametrize("seed", range(10))
def test_the_mirror_is_the_game_played_with_mirrored_cards(seed):
    rng = random.Random(seed)
    cards = rng.sample(sorted(PICTURES), 5)
    game, mirrored = Onitama(cards), Onitama([MIRRORS.get(card, card) for card in cards])
    encoder = game.encoder()
    features, actions = encoder.symmetries()[1]
    while game.turn() != GAME_OVER:
        assert sorted(actions[mirrored.actions()]) == sorted(game.actions())
        ours = encoder.observation(game, 0)[0].ravel()[features].reshape(10, 25)
        theirs = encoder.observation(mirrored, 0)[0].reshape(10, 25)
        for planes in ([0], [1], [2], [3], [4, 5], [6, 7], [8], [9]):  # a hand has no order
            assert sorted(ours[planes].tolist()) == sorted(theirs[planes].tolist())
        game.play(action := rng.choice(game.actions()))
        mirrored.play(actions[action])
