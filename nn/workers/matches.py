"""The short matches that a run plays: against fixed opponents, and for the gatekeeper."""

import dataclasses
import random

from nn.config import Config, Gate, Progress
from nn.inference.evaluators import evaluator_of
from nn.model.checkpoint import Checkpoint
from search import games
from search.game import Game
from search.matches import Tally, play_game
from search.matches.tournament import RANDOM_OPENING
from search.players import Player, PolicyPlayer, Roster, SearchPlayer
from search.players.spec import PlayerSpec


def net_player(weights: Checkpoint, game: Game, config: Config, simulations: int) -> Player:
    evaluators = [evaluator_of(weights, game, config.device)]
    if not simulations:
        return PolicyPlayer(evaluators)
    settings = dataclasses.replace(config.search, noise=0)
    return SearchPlayer(evaluators, PlayerSpec("net", simulations), settings)


def play_match(
    config: Config,
    terms: Gate | Progress,
    weights: Checkpoint,
    opponent: str | Checkpoint,
    roster: Roster,
    seed: int,
) -> Tally:
    """Seat-swapped pairs. In a game of one seat both play the same seed, and the higher wins."""
    game, rng, tally = games.load(config.game), random.Random(seed), Tally()
    ours = net_player(weights, game, config, terms.simulations)
    if isinstance(opponent, str):
        theirs = roster.player(opponent, game)
    else:
        theirs = net_player(opponent, game, config, terms.simulations)
    opening = 0 if game.num_outcomes else RANDOM_OPENING
    while tally.games < terms.games:
        deal = rng.getrandbits(63)
        first, second = (
            play_game(game, seats[: game.num_seats], deal, opening).value
            for seats in ([ours, theirs], [theirs, ours])
        )
        margins = [first, -second] if game.num_seats == 2 else [first - second]
        tally.add(*(0.5 if margin == 0 else float(margin > 0) for margin in margins))
    return tally
