"""With more than two seats, nothing that an agent does depends on a card that it cannot see."""

import random
from collections import Counter, defaultdict
from functools import cache

import pytest

from catan.agent import ROSTER, CatanGame, Player, Thinker
from catan.agent.features.seats_encoder import EVERY_BLOCK
from catan.agent.players import load_native
from catan.engine import Phase, Rules
from tests.catan.engine.setups import hands, look_alikes, random_game, random_steps, seen_by

PHASES = {Phase.MAIN, Phase.ROBBER, Phase.VICTIM, Phase.DISCARD, Phase.ANSWER, Phase.PARTNER}
MOST_WORLDS, OF_EACH_PHASE = 6, 4


@cache
def twins(seats):
    """A seat, a true game, and one in which other cards were stolen and drawn out of its sight."""
    found, rng, rules = defaultdict(list), random.Random(0), Rules(seats=seats, discard_limit=4)
    for seed in range(6):
        seat, worlds = seed % seats, list(random_game(seed, rules, limit=1))
        for state, move in random_steps(seed, rules, limit=1000, offers=seed % 2):
            others = [world for world in worlds if hands(world) != hands(state)]
            if move is None:
                break
            if others:
                found[state.phase, state.to_move == seat].append((seat, state, rng.choice(others)))
            seen, after = seen_by(seat, state, move), state.after(move)
            worlds = [new for old in worlds for new, _ in look_alikes(old, seen, after)]
            worlds = [after, *rng.sample(worlds, min(len(worlds), MOST_WORLDS))]
            worlds = list({(*hands(world), world.unseen_cards): world for world in worlds}.values())
    for seat, *states in found[Phase.ROBBER, True]:  # a choice of victim is rare in random play
        for move in states[0].legal_moves():
            if states[0].after(move).phase is Phase.VICTIM:
                found[Phase.VICTIM, True].append((seat, *(state.after(move) for state in states)))
    assert {phase for phase, own in found if own} >= PHASES
    return [
        pair for sort in found.values() for pair in rng.sample(sort, min(len(sort), OF_EACH_PHASE))
    ]


@pytest.fixture(params=[3, 4])
def pairs(request):
    return twins(request.param)


def test_the_twins_differ_in_development_cards_too(pairs):
    cards = [[[held.cards for held in s.position().seats] for s in states] for _, *states in pairs]
    assert sum(first != second for first, second in cards) > 10


def test_the_view_and_the_input_of_the_net_are_the_same(pairs):
    seats = pairs[0][1].rules.seats
    encoder, net = CatanGame(seats=seats).encoder(EVERY_BLOCK), load_native(None, seats)

    def known(state, seat):
        game, view = CatanGame(state), state.view(seat)
        actions = game.possible_actions(seat)
        return (
            view.position(),
            [list(view.hand_odds(other).items()) for other in range(seats)],
            game.position_key(seat),
            sorted(actions),
            encoder.sides(game, seat).tolist(),
            encoder.moves(game, seat, sorted(actions))[1].tolist(),
            net.chances(game, seat),
        )

    for seat, state, twin in pairs:
        assert known(state, seat) == known(twin, seat) == known(state.view(seat), seat)
        assert any(known(state, other) != known(twin, other) for other in range(seats))


@pytest.mark.parametrize(
    "spec", ["nexus:30", "nexus:lookahead", "nexus:0", "heuristic:30", "casual"]
)
def test_a_player_in_a_match_makes_the_same_move_offer_or_answer(pairs, spec):
    """A match hands its players the true game, and not a view of it."""
    player, kinds = ROSTER.player(spec, CatanGame(pairs[0][1])), Counter()
    for seat, *states in pairs:
        if states[0].to_move == seat:
            moves = set()
            for game in map(CatanGame, states):
                player.start(1)
                moves.add(game.move(player.choose(game)))
            assert len(moves) == 1
            kinds[moves.pop().kind] += 1
    assert len(kinds) > 5


def test_so_does_a_player_of_states_and_a_thinker_reports_the_same(pairs):
    for seat, *states in pairs[::8]:
        if states[0].to_move == seat:
            assert len({Player("nexus:20", seed=1).choose(state) for state in states}) == 1
        reports = []
        for state in states:
            thinker = Thinker("heuristic", seed=1)
            thinker.set_position(state, seat)
            thinker.run(100)
            reports.append(thinker.report())
        assert reports[0] == reports[1]
