from catan.analysis.reports.html_report import review_html
from catan.engine import Kind, Move
from tests.catan.analysis.games import FOUR
from tests.catan.analysis.review.reviews import (
    LAVISH,
    LUMBER,
    reviewed,
)


def test_names_are_escaped_in_the_page():
    names = [f"<i>{name}" for name in FOUR]
    made = Move(Kind.PLAYER_TRADE, 1, LAVISH, LUMBER)
    page = review_html(*reviewed(made, names=tuple(names)))
    assert "<i>" not in page and "Giving &lt;i&gt;Bo" in page and "Ann gave &lt;i&gt;Bo" in page
