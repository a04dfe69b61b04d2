import xml.etree.ElementTree as ET

import pytest

from catan.engine import Board, Holdings, Phase, Position, Rules, State

BOARD = Board.generate(1)


def table(seats):
    first = Holdings(settlements=(2,), cities=(20,), roads=(1, 2), hand=(1, 0, 0, 0, 2))
    held = (first, Holdings(cards=(0, 0, 1, 0, 0)), *[Holdings()] * (seats - 2))
    return State.from_position(
        Position(board=BOARD, rules=Rules(seats=seats), seats=held, phase=Phase.MAIN, turns_done=8)
    )


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_the_text_shows_every_hex_port_and_piece_and_only_what_the_view_knows(seats):
    island, _, rest = str(table(seats)).partition("s0 is")
    counted = [island.count(each) for each in ("s0", "C0", "-0-", "robber", "2:1", "3:1", "ore")]
    assert counted == [1, 1, 2, 1, 5, 4, 4]
    assert "seat 0: points 3; hand 1 lumber, 2 ore\n" in rest
    assert ("1 monopoly" in rest, "monopoly" in str(table(seats).view(0))) == (True, False)


@pytest.mark.parametrize(("shown", "pieces", "lines"), [(BOARD, 0, 0), (table(3), 2, 3)])
def test_a_notebook_gets_a_picture(shown, pieces, lines):
    classes = [part.get("class", "").split()[:1] for part in ET.fromstring(shown._repr_svg_())]
    assert [classes.count([name]) for name in ("hex", "building", "legend")] == [19, pieces, lines]
