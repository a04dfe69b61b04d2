"""The short matches that a run plays: against fixed opponents, and for the gatekeeper."""

import dataclasses
import random

from nn.config import Config, Gate, Progress
from nn.inference.evaluators import evaluator_of
from nn.model.checkpoint import Checkpoint
from search import games
from search.decide import Limit, Profile, Thinker
from search.game import Game
from search.matches import Tally, play_game
from search.matches.tournament import RANDOM_OPENING, one_against_the_rest, seated
from search.players import Player, PolicyPlayer, Roster, ThinkerPlayer
from search.results import scores_of


def net_player(weights: Checkpoint, game: Game, config: Config, simulations: int) -> Player:
    evaluator = evaluator_of(weights, game, config.device)
    if not simulations:
        return PolicyPlayer(game, evaluator)
    profile = Profile(dataclasses.replace(config.search, noise=0))
    return ThinkerPlayer(Thinker(game, [evaluator], profile), Limit(simulations))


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
        if game.num_seats == 1:
            ours, theirs = (play_game(game, [each], deal, opening).shares[0] for each in players)
            tally.add(0.5 if ours == theirs else float(ours > theirs))
            continue
        tally.add(
            *(
                scores_of(play_game(game, seated(players, seating), deal, opening).shares)[own]
                for own, seating in enumerate(one_against_the_rest(game.num_seats))
            )
        )
    return tally
