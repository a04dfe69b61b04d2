"""Plays one game between players, and rolls its dice."""

import operator
import random
import time
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from search.decide.lookahead import Lookahead
from search.evaluator import Evaluator
from search.game import CHANCE_TURN, GAME_OVER, Game
from search.players import Player, PlayerError
from search.results import Chances

SAME_OFFERS, ALL_OFFERS = 20, 500  # the most that a seat may make between two steps of chance


class Played(NamedTuple):
    """A game that is over. reset(seed), then play() of each step, goes through it again."""

    seed: int
    steps: list[int]  # actions and chance outcomes
    shares: Chances  # of the win
    capped: bool  # stopped at the game's max_moves
    seconds: list[float]  # of CPU time, by seat
    decisions: list[int]  # moves that had an alternative, by seat
    summary: dict[str, float]  # from the game's summary()
    luck: Chances  # the part of each share that chance gave, or 0 without a judge


class Repetitions:
    """Stops a player whose offers keep a game from going on. The rules set no limit to them."""

    def __init__(self) -> None:
        self._made = Counter[tuple[int, Hashable]]()
        self._in_all = Counter[int]()

    def clear(self) -> None:
        """The game has gone on."""
        self._made.clear()
        self._in_all.clear()

    def count(self, name: str, seat: int, offer: Hashable) -> None:
        """Raises PlayerError if this `offer` of the player `name` is one too many."""
        self._made[seat, offer] += 1
        self._in_all[seat] += 1
        if self._made[seat, offer] > SAME_OFFERS:
            fault = f"the same offer more than {SAME_OFFERS} times"
        elif self._in_all[seat] > ALL_OFFERS:
            fault = f"more than {ALL_OFFERS} offers"
        else:
            return
        raise PlayerError(
            f"player {name!r} made {fault} in one turn, as seat {seat}, so the game cannot go on"
        )


def play_game(
    game: Game,
    players: Sequence[Player],
    seed: int,
    opening: int = 0,
    watch: Callable[[Game, int], None] | None = None,
    judge: Evaluator | None = None,
) -> Played:
    """Reset a game and play it out.

    Args:
        game: The game, which is left at its end.
        players: One for each seat.
        seed: It alone decides the setup, the chance outcomes and the opening.
        opening: How many moves at the start are made at random.
        watch: Called as `watch(game, step)` before each step is taken.
        judge: The evaluator that measures the game's luck, if that is wanted.
    """
    if len(players) != game.num_seats:
        raise ValueError(f"{game.name} takes {game.num_seats} players, not {len(players)}")
    seed = operator.index(seed)
    rng = random.Random(seed)
    game.reset(seed)
    for player in players:
        player.start(rng.getrandbits(64))
    # Each seat has its own run of luck for each kind of chance. So in a seat-swapped pair, one
    # more card drawn in the second game does not shift every later roll.
    dice, drawn = rng.getrandbits(64), Counter[int]()
    steps: list[int] = []
    seconds, decisions = [0.0] * len(players), [0] * len(players)
    moves = seat = 0
    offers = Repetitions()
    luck, lookahead = (0.0,) * len(players), judge and Lookahead(judge)
    while (turn := game.turn()) != GAME_OVER and moves < game.max_moves:
        if turn == CHANCE_TURN:
            stream = game.chance_stream() or seat
            drawn[stream] += 1
            offers.clear()
            step = game.sample_outcome(dice + (stream << 32) + drawn[stream])
            if len(steps) > 1000 * (moves + 1000):
                raise ValueError(f"{game.name} never gets past its chance nodes")
            if lookahead:
                luck = tuple(map(operator.add, luck, lookahead.luck(game, seat, step)))
        else:
            seat, actions = turn, game.actions()
            moves += 1
            if moves <= opening:
                step = rng.choice(actions) if len(actions) > 1 else actions[0]
            elif len(actions) == 1 and not players[seat].trader:
                step = players[seat].choose(game)  # a bot may make a move that pruning hides
            else:
                began = time.process_time()
                step = players[seat].choose(game)
                seconds[seat] += time.process_time() - began
                decisions[seat] += actions != [step]
            if step not in actions:  # with the position, since one counter may meet many offers
                name = getattr(players[seat], "name", type(players[seat]).__name__)
                offers.count(name, seat, (game.position_key(seat), step))
        if watch:
            watch(game, step)
        game.play(step)
        steps.append(step)
    summary = {str(name): float(x) for name, x in game.summary().items()}
    shares, capped = tuple(game.shares()), turn != GAME_OVER
    return Played(seed, steps, shares, capped, seconds, decisions, summary, luck)
