import pickle

import pytest
from catanatron import Color, Game, RandomPlayer

from catan.agent.catanatron_view import Island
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


def test_the_player_pickles():
    assert pickle.loads(pickle.dumps(NexusPlayer(Color.RED, "50"))).sims == 50
