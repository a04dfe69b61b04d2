import random
import statistics
import xml.etree.ElementTree as ET
from dataclasses import replace
from functools import cache

import pytest

from catan.agent import ROSTER, CatanGame, Limit, Player, Thinker, default_checkpoint
from catan.agent.levels import LEVELS
from catan.agent.players import load_native
from catan.agent.profile import PROFILE, ROLLOUTS
from catan.engine import Board, Holdings, Kind, Move, Phase, Position, Rules, State
from catan.engine.position_text import parse_position
from search.decide.race import Race
from search.decide.rollouts import Rollouts
from search.decide.thinker import Thinker as GenericThinker
from search.game import CHANCE_TURN, GAME_OVER
from search.players import ThinkerPlayer
from search.players.spec import PlayerSpec

SEATS = pytest.mark.parametrize("seats", [2, 3, 4])

# The first seat is about to win. The second can trade four grain for a lumber, and build a road.
LOST = (
    "catan1/W12L9O10O8B3B6O2L5DW8B4G11W6G5G4L9G10L3W11/G3W33OL3B/win=15,limit=9,friendly,balanced/"
    "s=5.41.50,c=8.10.47,r=4.5.8.9.10.11.16.17.53.57.64,h=1B4G4O,d=3V1M,p=8K1M1R1Y/"
    "s=6.15.17.22.52,r=7.13.18.19.20.21.30.61.62.66.68.69.71,h=1B2W4G,d=2V,p=6K1R1Y/"
    "deck=00124543111,recent=4.2.5.7.10,sevens=7.7,streak=1/"
    "done=89,seat=1,robber=15,road=1,army=0,rolled,phase=main"
)


def lost():
    return State.from_position(parse_position(LOST))


@pytest.mark.parametrize("spec", ["nexus:200", "nexus:2000", "expert"])
def test_without_hope_it_does_not_trade_for_nothing(spec):
    for seed in range(4):
        state, player, kinds = lost(), Player(spec, seed), []
        while state.to_move == 1:
            kinds.append((move := player.choose(state)).kind)
            state.apply(move)
        assert kinds[-2:] != [Kind.TRADE, Kind.END_TURN]


def test_a_thinker_reports_the_move_that_it_would_make_first():
    thinker = Thinker(seed=1)
    thinker.set_position(lost(), 1)
    thinker.run(1000)
    assert thinker.report().candidates[0].move == thinker.best_move() == Move(Kind.END_TURN)


def rollouts_of(net):
    return Rollouts(net, ROLLOUTS.settings, ROLLOUTS.simulations)


@cache
def decisions(seats, seed=0, turns=40):
    """The positions of the start of a game in which there is a choice."""
    state, rng, found = State(Board.generate(seed), Rules(seats=seats)), random.Random(seed), []
    player = Player("nexus:16", seed)
    while state.winner is None and state.turns_done < turns:
        if not state.is_chance and len(CatanGame(state).actions()) > 1:
            found.append(state.copy())
        state.apply(state.sample_outcome(rng) if state.is_chance else player.choose(state))
    return found


def thought(state, limit, lines=1, seed=1, **options):
    thinker = Thinker(seed=seed)
    thinker.set_position(state, state.to_move)
    thinker.think(limit, lines, **options)
    return thinker


@SEATS
@pytest.mark.parametrize(
    ("spec", "limit"),
    [("nexus:300", Limit(300, rollouts=False)), ("expert", LEVELS["expert"].limit)],
)
def test_a_player_makes_the_move_that_a_thinker_with_its_limit_names(seats, spec, limit):
    for state in decisions(seats)[4 * seats :: 13]:
        assert Player(spec, 1).choose(state) == thought(state, limit, offers=True).best_move()


@SEATS
def test_lines_and_steps_change_no_decision_and_figures_fall(seats):
    for state in decisions(seats)[3::11]:
        best, stepped = thought(state, Limit(1500)).best_move(), Thinker(seed=1)
        stepped.set_position(state, state.to_move)
        stepped.start(Limit(1500), lines=4)
        while stepped.step(0):
            stepped.report()
        first, *others = candidates = stepped.report().candidates
        assert first.move == stepped.best_move() == best
        chances = [candidate.win_chance for candidate in candidates[:4]]
        assert chances == sorted(chances, reverse=True)
        assert all(candidate.visits for candidate in others[:3])
        assert all(sum(c.chances) == pytest.approx(1, abs=0.02) for c in candidates)


@SEATS
def test_a_hidden_card_changes_no_report(seats):
    def report(cards):
        mine = Holdings(settlements=(18, 2), roads=(30, 1), hand=(1, 1, 1, 4, 2))
        other = Holdings(settlements=(41, 52), roads=(49, 68), cards=cards)
        held = (mine, other, *[Holdings()] * (seats - 2))
        start = Position(
            board=Board.generate(1),
            rules=Rules(seats=seats),
            seats=held,
            turns_done=8,
            phase=Phase.MAIN,
        )
        game = CatanGame(State.from_position(start))
        thinker = ROSTER.thinker(PlayerSpec("nexus"), game)
        thinker.set_position(game)
        thinker.think(Limit(3000), 3)
        return thinker.branches(), rollouts_of(load_native(seats=seats)).run(game, 0, range(4), 5)

    assert report((2, 0, 0, 0, 0)) == report((0, 1, 1, 0, 0))


def test_rollouts_judge_each_deal_face_up_and_agree_with_the_view_on_average():
    mine = Holdings(settlements=(18, 2), roads=(30, 1), hand=(0, 0, 0, 0, 6))
    other = Holdings(settlements=(41, 52), roads=(49, 68), hand=(1, 1, 1, 2, 0), unknown_cards=1)
    start = Position(board=Board.generate(1), seats=(mine, other), turns_done=8, phase=Phase.MAIN)
    game, net = CatanGame(State.from_position(start)), load_native()
    game.play(game.action(Move(Kind.END_TURN)))
    game.play(game.action(Move(Kind.ROLL)))
    values = [round(rolls[0][0], 4) for rolls in rollouts_of(net).run(game, 0, range(400), 1)]
    assert len(set(values)) == 5  # one for each kind of card
    assert min(values) < statistics.median(values) - 0.05  # a monopoly would take the ore
    assert statistics.fmean(values) == pytest.approx(net.chances(game, 0)[0], abs=0.02)


def test_a_purchase_leaves_the_horizon_of_its_turn_as_it_was():
    mine = Holdings(settlements=(18, 2), roads=(30, 1), hand=(0, 0, 0, 4, 6))
    seats = (mine, Holdings(settlements=(41, 52), roads=(49, 68)))
    start = Position(board=Board.generate(1), seats=seats, turns_done=8, phase=Phase.MAIN)
    state = State.from_position(start)
    built = state.after(Move(Kind.CITY, 18)).after(Move(Kind.CITY, 2))
    before, after, rolling = (
        ROLLOUTS.terms(CatanGame(each)).within(ROLLOUTS.spending.usual, ROLLOUTS.spending).horizon
        for each in (state, built, built.after(Move(Kind.END_TURN)))
    )
    assert before == after > 2 * rolling


def test_the_tree_for_the_setup_finds_better_placements_than_the_usual_one():
    def thinker(terms):
        rollouts = replace(ROLLOUTS, terms=terms, spending=replace(ROLLOUTS.spending, price=1e9))
        return GenericThinker(CatanGame(), [net], replace(PROFILE, rollouts=rollouts))

    def chance(board, seat):
        game = CatanGame(State(Board.generate(board)))
        while game.turn() != CHANCE_TURN:
            mover = special if game.turn() == seat else usual
            mover.restart(0)
            mover.set_position(game)
            mover.think(Limit(6000, average=True))
            game.play(mover.best_action())
        return net.chances(game, seat)[seat]

    net = load_native()
    special = thinker(ROLLOUTS.terms)
    usual = thinker(lambda game: replace(ROLLOUTS.terms(game), settings=None))
    assert statistics.fmean(chance(board, seat) for board in range(30) for seat in (0, 1)) > 0.502


def test_the_setup_gets_more_of_an_average_but_no_more_of_a_cap():
    def work(terms, average):
        profile = replace(PROFILE, rollouts=replace(ROLLOUTS, terms=terms))
        thinker, total = GenericThinker(CatanGame(), [load_native()], profile), 0
        for board in range(12):
            thinker.restart(0)  # or the debts of one setup would hold back the next
            thinker.set_position(CatanGame(State(Board.generate(board))))
            thinker.think(Limit(1000, average=average))
            total += thinker.bank.work
        return total

    def plain(game):
        return replace(ROLLOUTS.terms(game), weight=1)

    assert work(ROLLOUTS.terms, True) > 1.5 * work(plain, True)
    assert work(ROLLOUTS.terms, False) == work(plain, False)


def test_a_block_of_rollouts_is_steadier_than_as_many_separate_ones():
    game = CatanGame(next(state for state in decisions(2) if state.turns_done >= 12))
    while game.turn() != CHANCE_TURN:
        game.play(game.actions()[0])
    values = [rolls[1][0] for rolls in rollouts_of(load_native()).run(game, 0, range(640), 2)]
    blocks = [statistics.fmean(values[first : first + 16]) for first in range(0, 640, 16)]
    assert statistics.variance(blocks) < 0.6 * statistics.variance(values) / 16


def averaging(simulations, seats=2):
    thinker = ROSTER.thinker(PlayerSpec("nexus"), CatanGame(seats=seats))
    return ThinkerPlayer(thinker, Limit(simulations, average=True))


@pytest.mark.parametrize("seats", [2, 4])
def test_an_average_of_work_is_kept_and_repeats(seats):
    def played(seed):
        game, rng, player = CatanGame(seats=seats), random.Random(seed), averaging(400, seats)
        other, works, moves = ROSTER.player("nexus:0", game), [], []
        while game.turn() != GAME_OVER:
            before = player.thinker.bank.work
            if game.turn() == CHANCE_TURN:
                moves.append(game.sample_outcome(rng.getrandbits(60)))
            else:
                moves.append((other if game.turn() else player).choose(game))
            game.play(moves[-1])
            if work := player.thinker.bank.work - before:
                works.append(work)
        return works, moves

    games = [played(seed) for seed in range(8)]  # a short game can end in debt for its setup
    works = [work for spent, _ in games for work in spent]
    assert 200 < sum(works) / len(works) < 500
    assert min(works) <= 100 and max(works) > 1200
    assert played(0) == games[0]


def test_sixteen_times_the_budget_buys_about_sixteen_times_the_work():
    def work(budget):
        player, total = averaging(budget), 0
        for state in [state for seed in range(4) for state in decisions(2, seed)[8::2]]:
            player.start(1)  # so that nothing is saved or owed
            player.choose(CatanGame(state))
            total += player.thinker.bank.work
        return total

    assert 11 < work(6400) / work(400) < 32


@SEATS
def test_a_cap_is_kept_in_the_setup_and_after_it(seats):
    player = averaging(1, seats)
    player.limit = Limit(8000)
    for state in decisions(seats)[::9]:
        player.start(1)
        player.choose(CatanGame(state))
        assert player.thinker.bank.work < 1.5 * 8000


@pytest.mark.parametrize(
    ("spec", "seats", "plays_out"),
    [
        ("nexus:50ms", 2, True),
        ("nexus:50ms,threads=2", 2, True),
        ("nexus:50ms", 4, True),
        ("nexus:50", 2, False),
        ("nexus:50,5ms", 2, False),
        ("heuristic:5ms", 2, False),
        ("rollout:5ms", 2, False),
    ],
)
def test_which_players_play_close_decisions_out(spec, seats, plays_out, monkeypatch):
    races = []
    monkeypatch.setattr(Race, "advance", lambda race, *_: races.append(race))
    player = ROSTER.player(spec, game := CatanGame(seats=seats))
    assert player.choose(game) in game.actions()
    assert bool(races) == plays_out


@SEATS
def test_a_report_takes_in_what_play_off_finds(seats):
    thinker, state = Thinker(seed=0), State(Board.generate(3), Rules(seats=seats))
    thinker.set_position(state, 0, only=state.legal_moves()[10:16])
    thinker.run(2000)
    before = thinker.report()
    thinker.play_off(0)
    assert thinker.report().candidates[0].visits >= before.candidates[0].visits
    for _ in range(30):
        thinker.play_off(0)
    report = thinker.report()
    assert report.candidates[0].move == thinker.best_move()
    assert {c.move for c in report.candidates} == {c.move for c in before.candidates}
    assert [c.win_chance for c in report.candidates] != [c.win_chance for c in before.candidates]
    thinker.set_position(state, 1)
    with pytest.raises(ValueError, match="is to move"):
        thinker.play_off(0)


def test_a_net_for_other_seats_is_refused_at_once():
    with pytest.raises(ValueError, match="does not fit"):
        Thinker(default_checkpoint(2), seats=4)
    with pytest.raises(ValueError, match="does not fit"):
        Player("casual", checkpoint=default_checkpoint(4), seats=2)


def test_a_notebook_gets_a_table_of_the_best_candidates():
    thinker = Thinker(seed=1)
    thinker.set_position(State(Board.generate(1)), 0)
    thinker.think(Limit(60), lines=3)
    best, rows = thinker.report().candidates[0], ET.fromstring(thinker.report()._repr_html_())
    cells = ["".join(cell.itertext()).strip() for cell in rows.findall("tr")[1]]
    assert cells[:2] == [str(best.move), f"{best.win_chance:.1%}"]


def test_a_move_that_is_searched_only_for_its_figure_keeps_its_prior():
    thinker = Thinker(seed=1)
    thinker.set_position(State(Board.generate(1)), 0)
    thinker.think(Limit(300, rollouts=False), lines=8)
    assert sum(each.prior for each in thinker.report().candidates) == pytest.approx(1, abs=1e-3)
