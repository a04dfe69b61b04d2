"""The short matches that a run plays: against fixed opponents, and for the gatekeeper."""

import dataclasses
import random

from nn.config import Config, Gate, Progress
from nn.inference.evaluators import evaluator_of
from nn.model.checkpoint import Checkpoint
from search import games
from search.game import Game
from search.matches import Tally, play_game
from search.matches.tournament import RANDOM_OPENING, one_against_the_rest, seated
from search.players import Player, PolicyPlayer, Roster, SearchPlayer
from search.players.spec import PlayerSpec
from search.players.thinking import negotiator_for


def net_player(weights: Checkpoint, game: Game, config: Config, simulations: int) -> Player:
    evaluators = [evaluator_of(weights, game, config.device)]
    player: Player = PolicyPlayer(evaluators)
    if simulations:
        settings = dataclasses.replace(config.search, noise=0)
        player = SearchPlayer(evaluators, PlayerSpec("net", simulations), settings)
    player.negotiator = negotiator_for(game, evaluators[0])
    return player


def play_match(
    config: Config,
    terms: Gate | Progress,
    weights: Checkpoint,
    opponent: str | Checkpoint,
    roster: Roster,
    seed: int,
) -> Tally:
    """Our net takes each seat in turn. Alone, both play the same seed, and the higher wins."""
    game, rng = games.load(config.game), random.Random(seed)
    tally = Tally(max(1, game.num_seats - 1))
    players = [net_player(weights, game, config, terms.simulations)]
    for _ in range(tally.rivals):
        if isinstance(opponent, str):
            players.append(roster.player(opponent, game))
        else:
            players.append(net_player(opponent, game, config, terms.simulations))
    opening = 0 if game.num_outcomes else RANDOM_OPENING
    while tally.games < terms.games:
        deal = rng.getrandbits(63)
        if game.num_seats > 2:
            tally.add(
                *(
                    play_game(game, seated(players, seating), deal, opening).shares[own]
                    for own, seating in enumerate(one_against_the_rest(game.num_seats))
                )
            )
            continue
        first, second = (
            play_game(game, seats[: game.num_seats], deal, opening).value
            for seats in (players, players[::-1])
        )
        margins = [first, -second] if game.num_seats == 2 else [first - second]
        tally.add(*(0.5 if margin == 0 else float(margin > 0) for margin in margins))
    return tally
