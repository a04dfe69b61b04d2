import pytest

from catan.engine import Kind, Move
from catan.terminal.offers import OfferForm, parse_terms, terms_text
from tests.catan.analysis.games import table
from tests.catan.terminal.test_view import draw

TWO_WOOL_FOR_ORE = (0, 0, 2, 0, 0), (0, 0, 0, 0, 1)


@pytest.mark.parametrize(
    "text",
    [
        "ww o",
        "2w o",
        "2w f o",
        "2 wool for 1 ore",
        "2 wool 1 ore",
        " 2 Sheep for an ore ",
        "a wool and a wool for stone",
        "woo, woo for ore",
        terms_text(*TWO_WOOL_FOR_ORE),
    ],
)
def test_the_ways_to_type_an_offer(text):
    assert parse_terms(text) == TWO_WOOL_FOR_ORE


def test_a_number_counts_only_the_card_after_it():
    assert parse_terms("2lb3g for 2 ores") == ((2, 1, 0, 3, 0), (0, 0, 0, 0, 2))


def typed(text):
    state = table((0, 0, 2, 0, 0), (0, 0, 0, 0, 1), (1, 0, 0, 0, 0))
    form = OfferForm("Offer:", state.view(0), 0)
    assert not any(form.press("space" if key == " " else key) for key in text)
    return form


def test_the_form_shows_who_has_the_cards_and_sends_the_offer():
    form = typed("2 wool for ore")
    assert "△ yes  ◆ no" in draw(form)
    assert form.press("enter") == Move(Kind.OFFER, None, *TWO_WOOL_FOR_ORE, seat=0)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "Type"),
        ("w", "Type"),
        ("0w o", "Type"),
        ("www o", "You do not have 3 wool"),
        ("w w", "both sides"),
        ("w b o", 'one "for"'),
        ("w for b for o", 'one "for"'),
        ("w gold", '"gold" is no resource'),
        ("w ²o", "is no resource"),
        ("w 20o", "only 19"),
        ("w o 2", 'one "for"'),
        ("w for o2", '"2" needs a resource'),
    ],
)
def test_a_bad_offer_is_not_sent_and_says_why(text, reason):
    form = typed(text)
    assert form.press("enter") is None and form.typed == text
    assert reason in draw(form)
