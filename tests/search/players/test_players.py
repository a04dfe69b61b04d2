import pytest

from search import games
from search.matches import play_game
from search.players import Roster
from search.players.spec import PlayerSpec
from search.python_game import PythonGame
from tests.search.bluff import Bluff

SPECS = [
    "rollout:40",
    "rollout:lookahead",
    "rollout:40,threads=2",
    "uniform:0",
    "batch:40",
    "batch:0",
    "batch:lookahead",
]


class Batch:
    """Likes high actions."""

    def evaluate_batch(self, leaves):
        return [(0.5, 0.5)] * len(leaves), [[a / 10 for a in leaf.actions] for leaf in leaves], None


ROSTER = Roster(lambda name, game: Batch())


@pytest.mark.parametrize(
    ("text", "spec"),
    [
        ("nexus", PlayerSpec("nexus")),
        ("nexus:0", PlayerSpec("nexus", 0)),
        ("nexus:50ms", PlayerSpec("nexus", seconds=0.05)),
        ("nexus:lookahead", PlayerSpec("nexus", lookahead=True)),
        ("nexus:800, c_puct=1.5", PlayerSpec("nexus", 800, settings={"c_puct": 1.5})),
        ("a:reuse=off,threads=2", PlayerSpec("a", threads=2, settings={"reuse": False})),
        (r"C:\my nets\a,b.safetensors", PlayerSpec(r"C:\my nets\a,b.safetensors")),
        (r"C:\nets\a.safetensors:9,1.5s", PlayerSpec(r"C:\nets\a.safetensors", 9, 1.5)),
        ("runs/12:30/best.safetensors", PlayerSpec("runs/12:30/best.safetensors")),
    ],
)
def test_specs_are_parsed(text, spec):
    assert PlayerSpec.parse(text) == spec


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (":800", "no name"),
        ("rollout:-5", "'-5' is not a budget"),
        ("rollout:5,6", "given twice"),
        ("rollout:cpuct=2", "unknown setting 'cpuct': use c_puct"),
        ("rollout:c_puct=nan", "c_puct must be 0 or more"),
        ("rollout:reuse=maybe", "true or false"),
        ("rollout:threads=0", "from 1 to"),
        ("rollout:lookahead,9", "takes no budget"),
        ("random:9", "takes no budget"),
        ("batch:9,threads=2", "runs in batches"),
    ],
)
def test_a_bad_spec_says_why(text, message):
    with pytest.raises(ValueError, match=message):
        ROSTER.player(text, games.load("pig"))


@pytest.mark.parametrize("spec", ["uniform:300", "uniform:lookahead", "batch:300", "batch:300,60s"])
@pytest.mark.parametrize("seat", [0, 1])
def test_either_seat_takes_a_win_in_one(spec, seat):
    game = games.load("gomoku,size=5")
    for action in [[0, 24, 1, 17, 2, 15, 3, 13], [11, 0, 24, 1, 17, 2, 15, 3, 13]][seat]:
        game.play(action)
    assert ROSTER.player(spec, game).choose(game) == 4


@pytest.mark.parametrize("spec", SPECS)
def test_a_hidden_card_changes_no_move(spec):
    guesses = []
    for card in range(3):
        game = PythonGame(Bluff)
        game.play(card)
        game.play(1)
        guesses.append([ROSTER.player(spec, game, seed).choose(game) for seed in range(6)])
    assert guesses[0] == guesses[1] == guesses[2]


@pytest.mark.parametrize("spec", SPECS)
def test_a_game_does_not_depend_on_the_one_before(spec):
    game = games.load("pig,target=20")
    players = [ROSTER.player(spec, game), ROSTER.player("random", game)]
    first, other, again = (play_game(game, players, seed).steps for seed in (1, 2, 1))
    assert first == again != other


def test_the_tree_is_kept_between_moves():
    game = games.load("pig")
    player = ROSTER.player("uniform:500", game)
    for step in (0, 3, 0, 3):
        game.play(step)
        if len(game.actions()) > 1:
            player.choose(game)
    assert sum(branch.visits for branch in player.thinker.branches()) > 501


@pytest.mark.parametrize("spec", ["rollout:1ms", "batch:0ms"])
def test_a_time_budget_gives_a_legal_move(spec):
    game = games.load("onitama")
    assert ROSTER.player(spec, game).choose(game) in game.actions()
