"""Reviews as one HTML file that loads nothing and runs nothing."""

from collections.abc import Iterable, Sequence
from html import escape
from importlib import resources

from catan.analysis.records.record import Record
from catan.analysis.records.words import (
    cards_words,
    line_words,
    move_words,
    result_words,
    turn_words,
)
from catan.analysis.reports.pictures import board_svg, graph_svg
from catan.analysis.review.grades import Decision, Review
from catan.analysis.review.summary import HABIT_HEADINGS, Summary
from catan.analysis.review.verdicts import NO_ERRORS, figures, swings
from catan.engine import State
from catan.engine.position_text import format_position
from catan.engine.terms import spell


def review_html(record: Record, review: Review) -> str:
    states, board = record.states(), record.start.board
    names = [
        f'<span class="name seat{seat}">{escape(player.name)}</span>'
        for seat, player in enumerate(review.players)
    ]
    players = "".join(
        f'<section class="card player seat{seat}"><h3>{names[seat]}</h3><dl>'
        + "".join(f"<div><dt>{k}</dt><dd>{v}</dd></div>" for k, v in figures(player).items())
        + f"</dl><p>{escape(player.verdict)}</p></section>"
        for seat, player in enumerate(review.players)
    )
    luck = (
        (turn_words(c.turn), names[c.seat], move_words(board, c.move), f"{c.luck:+.1%}")
        for c in swings(review, 5)
    )
    errors = "".join(
        _error(states[error.index].view(error.seat), error, names)
        for error in sorted(review.errors, key=lambda error: -error.loss)
    )
    return _page(
        result_words(record),
        '<p class="dim">Luck and loss are in win chance. Each move is judged on what its player '
        f'could see.</p><div class="pair">{players}</div>'
        f'<h2>Win chance of {names[0]}</h2><div class="card">{graph_svg(review, states)}</div>'
        "<h2>The biggest swings of luck</h2>"
        f"{_table(('when', 'for', 'what happened', 'luck'), luck)}"
        f"<h2>Errors, the costliest first</h2>{errors or NO_ERRORS}",
    )


def summary_html(summary: Summary) -> str:
    rows = ([escape(cell) for cell in row] for row in summary.rows())
    table = _table(HABIT_HEADINGS, rows) if summary.habits else NO_ERRORS
    return _page(summary.title, f"<p>{summary.averages}</p><h2>Recurring errors</h2>{table}")


def _error(state: State, error: Decision, names: Sequence[str]) -> str:
    board, own = state.board, state.holdings(error.seat)
    plan = error.plan
    sequel = line_words(board, error.line[len(plan) :])
    score = ", ".join(f"{names[seat]} {state.points(seat)}" for seat in (0, 1))
    cards = f"<br>Cards: {cards_words(own.cards)}" if any(own.cards) else ""
    return (
        f'<section class="card pair error seat{error.seat}" id="move-{error.index}">'
        f"{board_svg(state, error.move, error.plan)}<div>"
        f"<h3>{names[error.seat]}, {turn_words(error.turn)} "
        f'<span class="grade {error.severity}">{error.severity}, -{error.loss:.1%}</span></h3>'
        f'<p class="dim">{error.topic.capitalize()}. The win chance fell from '
        f"{error.win_chance:.0%} to {error.win_chance - error.loss:.0%}.</p>"
        f'<p><b class="played">Played</b> {move_words(board, error.move)}</p>'
        f'<p><b class="best">Best</b> {line_words(board, plan)}</p>'
        + (f'<p class="dim">Play might go on: {sequel}</p>' if sequel else "")
        + f"<p>Points: {score}<br>Hand: {spell(own.hand)}{cards}</p>"
        '<details><summary class="dim">Position text</summary>'
        f"<code>{format_position(state.position())}</code></details></div></section>"
    )


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    head = "".join(f"<th>{heading}</th>" for heading in headings)
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    return f'<div class="card"><table><tr>{head}</tr>{body}</table></div>'


def _page(title: str, body: str) -> str:
    style = resources.files(__package__).joinpath("report.css").read_text(encoding="utf-8")
    title = escape(title.removesuffix("."))
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        '<meta http-equiv="Content-Security-Policy" '
        "content=\"default-src 'none'; style-src 'unsafe-inline'\">"
        f"<title>{title}</title><style>{style}</style></head>\n"
        f"<body><h1>{title}</h1>{body}</body></html>\n"
    )
