from dataclasses import replace

import pytest

from catan.engine import Resource
from catan.terminal import GameView
from catan.terminal.details import Details
from catan.terminal.story import log_lines, recap
from tests.catan.engine.setups import seen_by
from tests.catan.terminal.games import robbery, wild_game
from tests.catan.terminal.test_view import draw


def screens(record, seat):
    state, log = record.states()[-1], log_lines(record, seat)
    view = GameView(state, record.names, seat, log=log)
    return draw(view) + draw(view, 80, 24) + draw(Details(state, record.names, seat, log))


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


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_a_seat_never_sees_more_than_its_view_of_the_game(seats):
    game, viewer = wild_game(seats), seats - 1
    seen = [seen_by(viewer, *step) for step in zip(game.states(), game.events, strict=False)]
    secrets = [i + 1 for i, move in enumerate(seen) if move.is_chance and move.value is None]
    assert len(secrets) > 5
    for end in secrets[::4]:
        whole, part = (replace(game, events=tuple(line[:end])) for line in (game.events, seen))
        assert screens(whole, viewer) == screens(part, viewer)
