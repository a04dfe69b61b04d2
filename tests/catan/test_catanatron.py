import pickle
import random
from collections import Counter

import pytest
from catanatron import Color, Game, RandomPlayer
from catanatron.players.weighted_random import WeightedRandomPlayer

from catan.agent.catanatron_mirror import LoggedGame
from catan.agent.catanatron_view import CARDS, RESOURCES, Island
from catan.catanatron import NexusPlayer
from catan.engine import Kind, Phase


class Checked(NexusPlayer):
    """Compares the engine's view with the referee's at every decision."""

    def decide(self, game, playable_actions):
        island, seat = Island(game.state.board.map), game.state.color_to_index[self.color]
        view = island.view(game, seat, False) if len(playable_actions) > 1 else None
        if view and view.phase in (Phase.MAIN, Phase.SETUP_SETTLEMENT, Phase.ROBBER):
            offered = {island.move(action, seat) for action in playable_actions}
            for kind in (Kind.SETTLEMENT, Kind.CITY, Kind.TRADE, Kind.ROBBER, Kind.BUY_CARD):
                assert {m for m in view.legal_moves() if m.kind is kind} == {
                    m for m in offered if m.kind is kind
                }
            assert view.points(seat) == game.state.player_state[f"P{seat}_ACTUAL_VICTORY_POINTS"]
            assert list(view.bank) == game.state.resource_freqdeck
            assert view.deck_size == len(game.state.development_listdeck)
        return super().decide(game, playable_actions)


@pytest.mark.parametrize("seed", range(1, 5))
def test_nexus_beats_random_play_and_agrees_with_the_referee(seed):
    game = Game([Checked(Color.RED, 40, seed=seed), RandomPlayer(Color.BLUE)], seed=seed)
    assert game.play() == Color.RED


def test_the_view_holds_no_hidden_card():
    game = Game([NexusPlayer(Color.RED, 10, seed=0), RandomPlayer(Color.BLUE)], seed=1)
    while game.state.num_turns < 8 or game.state.current_color() != Color.RED:
        game.play_tick()
    seat, island, views = game.state.color_to_index[Color.RED], Island(game.state.board.map), []
    for card in ("KNIGHT", "VICTORY_POINT"):
        twin = game.copy()
        twin.state.player_state[f"P{1 - seat}_{card}_IN_HAND"] += 1
        twin.state.player_state[f"P{1 - seat}_ACTUAL_VICTORY_POINTS"] += card != "KNIGHT"
        twin.state.development_listdeck.remove(card)
        views.append(island.view(twin, seat, False))
    assert views[0] == views[1]
    assert views[0].holdings(1 - seat).unknown_cards >= 1


def test_the_ages_of_cards_are_those_that_our_own_rules_count():
    oldest = 0
    # Catanatron's games follow the order of its sets, so a seed does not fix which cards grow old.
    for seed in range(20):
        game = table(WeightedRandomPlayer(Color.RED), 3, seed)
        island, seat = Island(game.state.board.map), game.state.color_to_index[Color.RED]
        mirror = LoggedGame(island, seat)
        while game.winning_color() is None and game.state.num_turns < 400:
            if game.state.current_color() == Color.RED and len(game.state.playable_actions) > 1:
                for other in {0, 1, 2} - {seat}:
                    ages = island.view(game, seat, False).holdings(other).card_ages
                    assert ages == mirror.view(game, False).holdings(other).card_ages
                    oldest = max(oldest, *ages, 0)
            game.play_tick()
        if oldest > 2:
            break
    assert oldest > 2


def table(first, seats, seed):
    others = [WeightedRandomPlayer(color) for color in (Color.BLUE, Color.WHITE, Color.ORANGE)]
    return Game([first, *others[: seats - 1]], seed=seed)


class Counting(NexusPlayer):
    """Compares what it has counted with the hands that the referee holds."""

    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)
        self.sure = self.held = self.doubts = 0

    def decide(self, game, playable_actions):
        action, state = super().decide(game, playable_actions), game.state
        if len(playable_actions) > 1:
            view = self._mirror.view(game, False)
            for seat in range(len(state.colors)):
                hand = tuple(state.player_state[f"P{seat}_{name}_IN_HAND"] for name in RESOURCES)
                assert hand in view.hand_odds(seat)
                self.doubts += len(view.hand_odds(seat)) > 1
                if state.colors[seat] != self.color:
                    self.sure, self.held = self.sure + sum(view.hand(seat)), self.held + sum(hand)
        return action


@pytest.mark.parametrize("seats", [3, 4])
def test_nexus_plays_and_counts_cards_at_a_table_of_more(seats):
    player = Counting(Color.RED, 30, "heuristic", seed=1)
    assert [table(player, seats, seed).play() for seed in range(1, 7)].count(Color.RED) > 3
    assert player.doubts and player.sure > player.held / 2


def test_every_hand_is_known_until_one_rival_robs_another():
    """Also after a card that was played in the turn that it was bought."""
    checked = 0
    for seed in range(150):
        game = table(WeightedRandomPlayer(Color.RED), 3, seed)
        state = game.state
        mirror = LoggedGame(Island(state.board.map), state.color_to_index[Color.RED])
        while game.winning_color() is None:
            if state.current_color() == Color.RED and len(state.playable_actions) > 1:
                view, checked = mirror.view(game, False), checked + 1
                assert [len(view.hand_odds(seat)) for seat in range(3)] == [1, 1, 1]
            color, kind, value = game.play_tick()
            if kind.name == "MOVE_ROBBER" and color != Color.RED != (value[1] or Color.RED):
                break
    assert checked > 1000


class Hoarder(RandomPlayer):
    """Buys nothing but cities, and robs nobody but red."""

    def decide(self, game, playable_actions):
        def is_wanted(action):
            if action.action_type.name == "MOVE_ROBBER":
                return action.value[1] in (None, Color.RED)
            return action.action_type.name in ("BUILD_CITY", "END_TURN")

        return [playable_actions[0], *filter(is_wanted, playable_actions)][-1]


def test_every_hand_stays_known_when_the_bank_cannot_pay_a_roll():
    scarce = 0
    for seed in range(1, 11):
        game = Game([Hoarder(color) for color in list(Color)[:3]], seed=seed, discard_limit=95)
        state = game.state
        mirror = LoggedGame(Island(state.board.map), state.color_to_index[Color.RED])
        while state.num_turns < 120:
            if state.current_color() == Color.RED and len(state.playable_actions) > 1:
                view = mirror.view(game, False)
                for seat in range(3):
                    hand = tuple(state.player_state[f"P{seat}_{r}_IN_HAND"] for r in RESOURCES)
                    assert list(view.hand_odds(seat)) == [hand]
                scarce += 1 in state.resource_freqdeck
            game.play_tick()
    assert scarce > 20


def shuffled(game, seat, rng):
    """A copy with other cards in the other hands, and none in the log of steals between them."""
    twin, state = game.copy(), game.state
    others = [other for other in range(len(state.colors)) if other != seat]
    for names in (RESOURCES, CARDS):
        keys = {(other, name): f"P{other}_{name}_IN_HAND" for other in others for name in names}
        held = [pair for pair, key in keys.items() for _ in range(state.player_state[key])]
        cards = rng.sample([name for _, name in held], len(held))
        dealt = Counter((other, name) for (other, _), name in zip(held, cards, strict=True))
        twin.state.player_state.update({key: dealt[pair] for pair, key in keys.items()})
    own = state.colors[seat]
    for index, action in enumerate(twin.state.actions):
        kind, value = action.action_type.name, action.value
        if action.color != own and kind == "BUY_DEVELOPMENT_CARD":
            twin.state.actions[index] = action._replace(value=None)
        elif action.color != own and kind == "MOVE_ROBBER" and value[1] != own:
            twin.state.actions[index] = action._replace(value=(*value[:2], None))
    twin.state.development_listdeck = [None] * len(state.development_listdeck)
    return twin


@pytest.mark.parametrize("seats", [3, 4])
def test_its_choice_does_not_depend_on_the_hands_that_the_referee_exposes(seats):
    differences = 0
    for seed in (1, 2):
        game, rng = table(WeightedRandomPlayer(Color.RED), seats, seed), random.Random(1)
        players = [NexusPlayer(Color.RED, 20, seed=1) for _ in range(2)]
        while game.winning_color() is None and game.state.num_turns < 120:
            actions = game.state.playable_actions
            if game.state.current_color() == Color.RED and len(actions) > 1:
                twin = shuffled(game, game.state.color_to_index[Color.RED], rng)
                assert players[0].decide(game, actions) == players[1].decide(twin, actions)
                differences += twin.state.player_state != game.state.player_state
            game.play_tick()
    assert differences > 10


def test_the_player_pickles():
    assert pickle.loads(pickle.dumps(NexusPlayer(Color.RED, "50"))).sims == 50
