"""What is drawn and asked with three and four seats."""

import io
import random
from dataclasses import replace
from functools import cache
from itertools import combinations

import numpy as np
import pytest
from rich.cells import cell_len
from rich.color import Color

from catan.analysis import Record, Recorder, Resync
from catan.analysis.dealer import Dealer
from catan.engine import Board, Kind, Move, Phase, Resource, Rules, State
from catan.engine.terms import count_up
from catan.terminal import GameView, Island
from catan.terminal.details import Details
from catan.terminal.drawing import palette
from catan.terminal.drawing.scale import LARGE, MEDIUM, SMALL
from catan.terminal.menu import move_menu
from catan.terminal.playing import Game
from catan.terminal.screen import Screen
from catan.terminal.story import log_lines, recap
from tests.catan.analysis.games import FOUR, table
from tests.catan.terminal.test_view import draw, moves_in

LUMBER, BRICK, WOOL, GRAIN, ORE = map(count_up, Resource)
HANDS = (0, 0, 2, 0, 0), (0, 0, 0, 0, 2), (0, 1, 0, 0, 1), (1, 0, 0, 0, 0)
# Machado, Oliveira and Fernandes (2009): protanopia, deuteranopia and tritanopia.
SIGHTS = [
    [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
]


@cache
def wild_game(seats):
    """Random moves, offers and answers."""
    rng, state, moves = random.Random(seats), State(Board.generate(1), Rules(seats=seats)), []
    start = state.position()
    while state.winner is None and len(moves) < 1500:
        legal = state.legal_moves()
        keen = [move for move in legal if move.kind in (Kind.CITY, Kind.SETTLEMENT)]
        if state.phase is Phase.ROBBER:
            keen = [move for move in legal if state.after(move).phase is Phase.VICTIM]
        give, take = rng.sample(list(Resource), 2)
        if state.phase in (Phase.MAIN, Phase.ANSWER) and state.hand(state.to_move)[give]:
            legal.append(Move(Kind.OFFER, None, count_up(give), count_up(take), state.to_move))
        moves.append(state.sample_outcome(rng) if state.is_chance else rng.choice(keen or legal))
        state.apply(moves[-1])
    return Record(start, FOUR[:seats], tuple(moves))


def robbery(stolen):
    """Bo robs Cy, who has one brick and one ore."""
    state = table(*HANDS, turn=1, phase=Phase.ROBBER)
    robber = next(move for move in state.legal_moves() if state.after(move).position().victim == 2)
    return Record(state.position(), FOUR, (robber, Move(Kind.STEAL, stolen)))


def screens(record, seat):
    state, log = record.states()[-1], log_lines(record, seat)
    view = GameView(state, record.names, seat, log=log)
    return draw(view) + draw(view, 80, 24) + draw(Details(state, record.names, seat, log))


@pytest.mark.parametrize("size", [(80, 24), (100, 35), (160, 60)])
@pytest.mark.parametrize("seats", [3, 4])
def test_every_kind_of_question_fits_the_window(seats, size):
    game, names = wild_game(seats), ("王" * 30, *FOUR[1:seats])
    states = game.states()
    last = {state.phase: i for i, state in enumerate(states) if state.to_move is not None}
    assert {Phase.VICTIM, Phase.ANSWER, Phase.PARTNER, Phase.DISCARD} <= set(last)
    for index in last.values():
        state = states[index]
        menu, log = move_menu(state, FOUR, offers=True), log_lines(game, 0, states[: index + 1])
        view = GameView(state, names, state.to_move, log=log, panel=menu, keys=[("q", "quit")])
        text = draw(view, *size)
        lines = text.splitlines()
        assert len(lines) <= size[1] and max(map(cell_len, lines)) <= size[0]
        assert all(words in text for words in (menu.question[:12], "q quit", *names[1:]))
        assert f"›{palette.SIGNS[state.turn]} " in text


def test_the_menus_lead_to_every_legal_move_and_no_other():
    for state in wild_game(4).states():
        if state.to_move is not None:
            assert set(moves_in(move_menu(state))) == set(state.legal_moves())


@pytest.mark.parametrize("scale", [SMALL, MEDIUM, LARGE])
@pytest.mark.parametrize("colours", [None, "256"])
def test_every_building_has_the_sign_of_its_seat(scale, colours):
    state = wild_game(4).states()[-1]
    text = draw(Island(state, scale=scale), color_system=colours, force_terminal=True)
    for seat, sign in enumerate(palette.SIGNS):
        own = state.holdings(seat)
        assert text.count(f"({sign})") == len(own.settlements)
        assert text.count(f"[{sign}]") == len(own.cities)
        assert text.count(sign) > len(own.settlements) + len(own.cities)
    assert len(set(palette.to_ascii(palette.SIGNS))) == 4


@pytest.mark.parametrize("colours", [palette.SEATS, palette.ROAD_PAINT])
@pytest.mark.parametrize("sight", [np.eye(3), *SIGHTS])
def test_the_colour_blind_can_tell_the_seats_apart(colours, sight):
    def lab(colour):
        rgb = np.array(Color.parse(colour).get_truecolor().normalized)
        light = np.clip(
            sight @ np.where(rgb < 0.04, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4), 0, 1
        )
        white_is_1 = [[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]]
        x, y, z = np.cbrt(white_is_1 @ light)
        return np.array([116 * y, 500 * (x - y), 200 * (y - z)])

    assert min(np.linalg.norm(a - b) for a, b in combinations(map(lab, colours), 2)) > 20


def test_only_the_thief_and_the_victim_see_what_was_stolen():
    brick, ore = robbery(Resource.BRICK), robbery(Resource.ORE)
    for onlooker in (0, 3):
        assert screens(brick, onlooker) == screens(ore, onlooker)
    shown = screens(ore, 0)
    assert all(
        words in shown for words in ("stole a card from ◆ Cy", "2+50%", "brick 50%, ore 50%")
    )
    assert all("stole ore from ◆ Cy" in screens(ore, seat) for seat in (1, 2))
    assert "△ Bo stole your 1 ore" in recap(ore, ore.states(), 2)


def test_a_seat_never_sees_more_than_its_view_of_the_game():
    game = wild_game(4)
    states, seen = game.states(), []
    for state, move in zip(states, game.events, strict=False):
        involved = 3 in (state.turn, state.position().victim if move.kind is Kind.STEAL else None)
        seen.append(
            Move(move.kind) if move.kind in (Kind.STEAL, Kind.DRAW) and not involved else move
        )
        if move.kind is Kind.MONOPOLY:
            seen[-1] = replace(move, take=(*(state.hand(s)[move.value] for s in range(4)), 0))
    steals = [i + 1 for i, move in enumerate(seen) if move == Move(Kind.STEAL)]
    assert len(steals) > 5
    for end in steals[::4]:
        whole, part = (replace(game, events=tuple(line[:end])) for line in (game.events, seen))
        assert screens(whole, 3) == screens(part, 3)


def test_hands_that_a_record_hides_are_dealt_to_fit_it():
    record, hands = robbery(None), set()
    for seed in range(20):
        deal = Dealer(seed).deal_hands(record, record.states()[-1])
        dealt = replace(record, events=(*record.events, deal))
        assert isinstance(deal, Resync) and not Dealer(seed).deal_hands(dealt, dealt.states()[-1])
        hands.add(tuple(own.hand for own in deal.position.seats[1:3]))
    assert hands == {((0, 1, 0, 0, 2), ORE), ((0, 0, 0, 0, 3), BRICK)}
    assert "dealt face up" in log_lines(dealt)[-1]
    assert Dealer(0).deal_hands(robbery(Resource.ORE), record.states()[-1]) is None


class Scripted:
    """Makes its moves, and then declines, closes its offers and ends its turns."""

    def __init__(self, *moves):
        self.moves = list(moves)

    def choose(self, state):
        idle = (Kind.DECLINE, Kind.WITHDRAW, Kind.END_TURN, Kind.ROLL)
        legal = state.legal_moves()
        return self.moves.pop(0) if self.moves else next(m for m in legal if m.kind in idle)


@pytest.fixture
def play(monkeypatch, capsys):
    """Ann types `typed` against three scripts. Returns the moves, and what she was shown."""

    def run(typed, *scripts, turn=0):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        monkeypatch.setattr("catan.terminal.hints.SIMULATIONS", 50)
        players = [None, *(Scripted(*moves) for moves in (*scripts, [], [], [])[:3])]
        with Recorder(table(*HANDS, turn=turn).position(), FOUR) as recorder:
            Game(Screen(), recorder, players, seed=1, pace=0, title="", checkpoint=None).play()
        return recorder.record.events, capsys.readouterr().out

    return run


def offer(seat, give, take):
    return Move(Kind.OFFER, give=give, take=take, seat=seat)


def test_a_person_offers_sees_each_answer_and_picks_a_partner(play):
    answers = [offer(1, ORE, HANDS[0])], [Move(Kind.ACCEPT, seat=2)]
    moves, shown = play("o 1 wool for 1 ore\n\n", *answers)
    assert all(
        said in shown for said in ("Bo would give 1 ore for 2 wool", "Cy accepts", "○ declines")
    )
    assert moves[-1] == Move(Kind.PLAYER_TRADE, 2, WOOL, ORE)
    assert "gave 1 wool to ◆ Cy for 1 ore" in shown
    assert play("o w o\n2\n", *answers)[0][-1] == Move(Kind.PLAYER_TRADE, 1, HANDS[0], ORE)


def test_a_small_screen_shows_the_whole_of_each_counter_offer():
    state = table(*HANDS)
    for move in (offer(0, WOOL, ORE), offer(1, ORE, HANDS[0]), offer(2, BRICK, WOOL)):
        state.apply(move)
    state.apply(Move(Kind.DECLINE, seat=3))
    text = draw(GameView(state, seat=0, panel=move_menu(state, ("Nexus A",) * 4)), 80, 24)
    column = " ".join(" ".join(line[48:] for line in text.splitlines()).split())
    assert "would give 1 ore for 2 wool" in column and "would give 1 brick for 1 wool" in column


def test_enter_takes_no_counter_offer_and_new_terms_replace_the_old(play):
    counter = [offer(1, ORE, HANDS[0])]
    assert play("o w o\n\n", counter)[0][-1] == Move(Kind.WITHDRAW)
    moves, _ = play("o w o\no w b\n", counter)
    assert moves[4:6] == (Move(Kind.WITHDRAW), offer(0, WOOL, BRICK))


def test_an_offer_that_all_decline_closes_itself_and_undo_goes_back_before_it(play):
    moves, shown = play("o w o\n")
    assert moves[-1] == Move(Kind.WITHDRAW)
    assert "△ Bo declines, ◆ Cy declines, ○ Di declines" in shown
    assert play("o w o\nu\n")[0] == ()


def test_a_bad_offer_can_be_typed_again_or_left(play):
    moves, shown = play("o ore for wool\nw b\no\nescape\n")
    assert "You do not have 1 ore" in shown
    assert [move for move in moves if move.kind is Kind.OFFER] == [offer(0, WOOL, BRICK)]


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("a\n", Move(Kind.ACCEPT, seat=0)),
        ("d\n", Move(Kind.DECLINE, seat=0)),
        ("\n", Move(Kind.DECLINE, seat=0)),
        ("c w ll\n", offer(0, WOOL, (2, 0, 0, 0, 0))),
    ],
)
def test_a_person_answers_an_offer(play, typed, answer):
    moves, shown = play(typed, [], [], [offer(3, LUMBER, WOOL)], turn=3)
    assert "○ Di offers 1 lumber for your 1 wool" in shown and moves[1] == answer


def test_offers_that_are_muted_or_cannot_be_paid_are_declined_unasked(play):
    close = Move(Kind.WITHDRAW)
    script = [
        offer(3, LUMBER, GRAIN),
        close,
        offer(3, LUMBER, WOOL),
        close,
        offer(3, LUMBER, HANDS[0]),
    ]
    moves, shown = play("x\nu\n", [], [], script, turn=3)
    assert moves.count(Move(Kind.DECLINE, seat=0)) == 3 and shown.count("for your") == 1
    assert "offers muted" in shown and "no move of yours" in shown


def test_hints_cover_answers_and_the_count_is_a_key_away(play):
    moves, shown = play("i\nh\n1\n", [], [], [offer(3, LUMBER, WOOL)], turn=3)
    assert "surely  1 brick, 1 ore" in shown
    assert "agree to give Di 1 wool for 1 lumber" in shown and moves[1].seat == 0
    assert "end turn" in play("h\n")[1].split("would choose")[1]
