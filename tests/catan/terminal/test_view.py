import io
from dataclasses import replace

import pytest
from rich.cells import cell_len
from rich.console import Console

from catan.engine import Kind, Move, Phase, State
from catan.terminal import GameView, Island
from catan.terminal.drawing import palette
from catan.terminal.drawing.scale import LARGE, MEDIUM, SMALL
from catan.terminal.menu import Menu, move_menu
from catan.terminal.story import log_lines
from tests.catan.analysis.games import FOUR, middle, random_game, table
from tests.catan.terminal.games import (
    BRICK,
    HANDS,
    ORE,
    WOOL,
    offer,
    wild_game,
)

GAME = random_game(3)
STATES = GAME.states()


def draw(item, width=100, height=35, encoding="utf-8", **options):
    file = io.TextIOWrapper(io.BytesIO(), encoding)
    Console(file=file, width=width, height=height, **options).print(item)
    return file.buffer.getvalue().decode(encoding)


def beside_island(screen):
    """The words of a small screen's right-hand column, without their line breaks."""
    return " ".join(" ".join(line[SMALL.width :] for line in screen.splitlines()).split())


def moves_in(menu):
    for choice in menu.choices:
        yield from moves_in(choice.result) if isinstance(choice.result, Menu) else [choice.result]


@pytest.mark.parametrize("size", [(80, 24), (79, 23), (100, 24), (80, 50), (100, 35), (160, 60)])
def test_everything_fits_the_window(size):
    for index in range(0, len(STATES) - 1, 97):
        state = next(s for s in STATES[index:] if not s.is_chance)
        menu = move_menu(state)
        view = GameView(
            state, ("王" * 30, "Bob"), marks=menu.marks, panel=menu, keys=[("q", "quit")]
        )
        text = draw(replace(view, log=log_lines(GAME, None, STATES[: index + 1])), *size)
        lines = text.splitlines()
        assert len(lines) <= size[1] and max(map(cell_len, lines)) <= size[0]
        assert all(words in text for words in (menu.question, "q quit", "Bob", "ROB"))


def test_a_window_that_is_too_small_says_so():
    assert "needs a window of at least" in draw(GameView(STATES[0]), 60, 20)


@pytest.mark.parametrize("scale", [SMALL, MEDIUM, LARGE])
def test_without_colour_every_piece_shows_whose_it_is(scale):
    state = STATES[-1]
    text = draw(Island(state, scale=scale))
    for seat, (settlement, city) in enumerate([("(▲)", "[■]"), ("(△)", "[□]")]):
        assert text.count(settlement) == len(state.holdings(seat).settlements)
        assert text.count(city) == len(state.holdings(seat).cities)
    assert "●" in text and "○" in text and text.count("2:1") == 5 and "\x1b" not in text


@pytest.mark.parametrize("scale", [SMALL, MEDIUM, LARGE])
def test_every_choice_of_place_can_be_read_on_the_board(scale):
    for state in STATES[:8]:
        marks = move_menu(state).marks
        text = draw(Island(state, marks, scale=scale))
        assert len(marks) == len(state.legal_moves())
        assert all(f"<{label}>" in text for label in marks.values())


def test_the_board_is_painted_only_where_it_can_be():
    terminal = {"force_terminal": True, "no_color": False}
    assert "▄" in draw(Island(STATES[-1]), color_system="256", **terminal)
    assert "▄" not in draw(Island(STATES[-1]), color_system="standard", **terminal)
    assert "(S)" in draw(GameView(STATES[9], log=log_lines(GAME)), encoding="ascii")


def test_a_seat_sees_neither_the_others_cards_nor_its_draws():
    state = State.from_position(middle({"cards": (1, 0, 0, 0, 0)}, {"cards": (0, 2, 0, 0, 0)}))
    text = draw(GameView(state, seat=0))
    assert "1 knight" in text and "2 hidden" in text and "4/15" not in text
    for seat, glyph in enumerate("△▲"):
        bought = {str(t) for t in log_lines(GAME, seat, last=9999) if f"{glyph} bought" in t}
        assert bought == {f"{glyph} bought a development card"}


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_the_menus_lead_to_every_legal_move_and_no_other(seats):
    rich = middle({"hand": (5, 5, 5, 5, 5), "cards": (1, 0, 1, 1, 1)})
    for state in [State.from_position(rich), *wild_game(seats).states()]:
        if state.to_move is not None:
            menu = move_menu(state)
            assert set(moves_in(menu)) == set(state.legal_moves())
            assert len({choice.label for choice in menu.choices}) == len(menu.choices)


def test_a_number_that_is_no_choice_plays_nothing():
    menu = move_menu(STATES[0])
    assert [menu.press(key) for key in ("9", "9", "enter")] == [None] * 3
    assert [menu.press(key) for key in ("1", "9", "backspace", "2")] == [None] * 4
    move = menu.press("enter")
    assert isinstance(move, Move) and menu.marks[move] == "12"


@pytest.mark.parametrize("size", [(80, 24), (100, 35), (160, 60)])
@pytest.mark.parametrize("seats", [2, 3, 4])
def test_every_kind_of_question_fits_the_window(seats, size):
    game, names = wild_game(seats), ("王" * 30, *FOUR[1:seats])
    states = game.states()
    last = {state.phase: i for i, state in enumerate(states) if state.to_move is not None}
    assert set(last) >= {
        Phase.ROBBER,
        *[Phase.DISCARD, Phase.VICTIM, Phase.ANSWER, Phase.PARTNER] * (seats > 2),
    }
    for index in last.values():
        state = states[index]
        menu, log = move_menu(state, FOUR, offers=True), log_lines(game, 0, states[: index + 1])
        view = GameView(state, names, state.to_move, log=log, panel=menu, keys=[("q", "quit")])
        text = draw(view, *size)
        lines = text.splitlines()
        assert len(lines) <= size[1] and max(map(cell_len, lines)) <= size[0]
        assert all(words in text for words in (menu.question[:12], "q quit", *names[1:]))
        assert ("to move" if seats == 2 else f"›{palette.SIGNS[state.turn]} ") in text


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


def test_a_small_screen_shows_the_whole_of_each_counter_offer():
    state = table(*HANDS)
    for move in (offer(0, WOOL, ORE), offer(1, ORE, HANDS[0]), offer(2, BRICK, WOOL)):
        state.apply(move)
    state.apply(Move(Kind.DECLINE, seat=3))
    text = draw(GameView(state, seat=0, panel=move_menu(state, ("Nexus A",) * 4)), 80, 24)
    column = " ".join(" ".join(line[48:] for line in text.splitlines()).split())
    assert "would give 1 ore for 2 wool" in column and "would give 1 brick for 1 wool" in column
