"""Reviews as one HTML file that loads nothing and runs nothing."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from importlib import resources

from catan.analysis.records.record import Record
from catan.analysis.records.words import (
    cards_words,
    line_words,
    listed,
    result_words,
    safe_names,
    turn_words,
)
from catan.analysis.reports.pictures import anchor, dice_svg, graph_svg, progress_svg
from catan.analysis.reports.summary import HABIT_HEADINGS, HISTORY_HEADINGS, Summary
from catan.analysis.reports.tallies import tally
from catan.analysis.review.advice import Option
from catan.analysis.review.grades import SETUP, Decision, GameReview, PlayedOut
from catan.analysis.review.judge import ready_for
from catan.analysis.review.market import Suggestion
from catan.analysis.review.reasons.lines import counted
from catan.analysis.review.verdicts import (
    NO_ERRORS,
    PLAYED_OUT_HEADINGS,
    TRADES_TITLE,
    basis_words,
    chance_words,
    figures,
    gain_words,
    ledger_columns,
    most_affected,
    played_out_rows,
    played_out_words,
    played_words,
    swings,
    trade_words,
)
from catan.engine import Board, State
from catan.engine.picture import BOARD_STYLE, board_svg
from catan.engine.position_text import format_position
from catan.engine.terms import spell

_NUMBERS = "①②③④"


def review_html(record: Record, review: GameReview, seats: Sequence[int] | None = None) -> str:
    """Given `seats`, only their errors are listed."""
    states, names, tallies = record.states(), _names(record), tally(record)
    plain = safe_names(record.names)
    if review.viewer is not None:
        states = [state.view(review.viewer) for state in states]
    players = "".join(
        f'<section class="card player seat{seat}"><h3>{names[seat]}</h3><dl>'
        + "".join(f"<div><dt>{k}</dt><dd>{v}</dd></div>" for k, v in figures(player).items())
        + f"</dl><p>{escape(player.verdict)}</p></section>"
        for seat, player in enumerate(review.players)
    )
    luck = (
        (
            turn_words(c.turn),
            names[seat],
            escape(chance_words(states[c.index], c, plain)),
            f"{luck:+.1%}",
        )
        for c in swings(review, 5)
        for seat, luck in [most_affected(c)]
    )
    shown = [error for error in review.errors if seats is None or error.seat in seats]
    errors = "".join(
        _error(ready_for(states[error.index], error.seat).view(error.seat), error, names, plain)
        for error in sorted(shown, key=lambda error: -error.loss)
    )
    ledger = _by_seat("The ledger", names, ledger_columns(review))
    cards = _by_seat("Resource cards", names, [cards.rows() for cards in tallies.cards])
    graph = graph_svg(review.win_chances, shown, states)
    return _page(
        result_words(record),
        '<p class="dim">Luck and loss are in win chance. Each move is judged on what its player '
        f"could see. {escape(basis_words(review))}</p>"
        f'<div class="pair">{players}</div>'
        f'<h2>Win chances of {listed(names)}</h2><div class="card">{graph}</div>'
        f"{_trades(review, names, plain)}"
        f'<div class="pair">{ledger}{cards}</div>'
        "<h2>The rolls against their odds</h2>"
        f'<div class="card">{dice_svg(tallies.rolls)}'
        '<p class="dim">A bar shows how often a total came, and a line what its odds promised.</p>'
        "</div><h2>The biggest swings of luck</h2>"
        f"{_table(('when', 'for', 'what happened', 'luck'), luck)}"
        f"<h2>Errors, the costliest first</h2>{errors or NO_ERRORS}",
    )


def advice_html(
    record: Record,
    options: Sequence[Option],
    played_out: PlayedOut | None,
    offers: Sequence[Suggestion] = (),
) -> str:
    """For a record that is one position."""
    (state,) = record.states()
    seat, board = state.to_move or 0, state.board
    plain = safe_names(record.names)
    rows = (
        (f"{o.win_chance:.1%}", _text(line_words(board, o.line, plain)), _text(o.why))
        for o in options
    )
    return _page(
        f"Advice for {plain[seat]}",
        f'<section class="card pair error">{board_svg(state, None, options[0].run)}'
        f"<div>{_position(state.view(seat), _names(record))}</div></section>"
        + _table(("wins", "line", "why"), rows)
        + (_table(("offers worth making",), ([_text(o.words)] for o in offers)) if offers else "")
        + (_played_out(board, played_out, plain) if played_out else ""),
    )


def summary_html(summary: Summary) -> str:
    def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
        return _table(headings, ([escape(cell) for cell in row] for row in rows))

    return _page(
        summary.title,
        f"<p>{summary.averages}</p><h2>Loss a decision, game by game</h2>"
        f'<div class="card">{progress_svg(summary)}</div>'
        f"<h2>By phase of the game</h2>{table(HISTORY_HEADINGS, summary.history_rows())}"
        "<h2>Recurring errors</h2>"
        + (table(HABIT_HEADINGS, summary.habit_rows()) if summary.habits else NO_ERRORS),
    )


def _names(record: Record) -> list[str]:
    """Each has the number that it bears in the pictures."""
    return [
        f'<span class="name seat{seat}">{_NUMBERS[seat]}&nbsp;{escape(name)}</span>'
        for seat, name in enumerate(safe_names(record.names))
    ]


def _text(words: str) -> str:
    return escape(words, quote=False)


def _trades(review: GameReview, names: Sequence[str], plain: Sequence[str]) -> str:
    rows = [
        (
            turn_words(trade.turn),
            _text(trade_words(trade, plain)),
            _text(gain_words(trade, plain)),
            *(f"{gain:+z.1%}" for gain in trade.gains),
        )
        for trade in review.trades
    ]
    table = _table(("when", "trade", "who gained", *names), rows, "trades")
    return f"<h2>{TRADES_TITLE}</h2>{table}" if rows else ""


def _error(view: State, error: Decision, names: Sequence[str], plain: Sequence[str]) -> str:
    board = view.board
    return (
        f'<section class="card pair error seat{error.seat}" id="{anchor(error)}">'
        f"{board_svg(view, error.move, error.better)}<div>"
        f"<h3>{names[error.seat]}, {turn_words(error.turn)} "
        f'<span class="grade {error.severity}">{error.severity}, -{error.loss:.1%}</span></h3>'
        f'<p class="dim">{error.topic.capitalize()}. The win chance fell from '
        f"{error.win_chance:.0%} to {error.win_chance - error.loss:.0%}.</p>"
        f'<p><b class="played">Played</b> {_text(played_words(view, error, plain))}</p>'
        f'<p><b class="best">Best</b> {_text(line_words(board, error.compared[0], plain))}</p>'
        f"<p><b>Why</b> {_text(error.why)}</p>"
        + (f"<p>{played_out_words(error.played_out)}</p>" if error.played_out else "")
        + f"{_position(view, names)}</div></section>"
    )


def _position(view: State, names: Sequence[str]) -> str:
    """Every hand, the odds of the next roll, and the text that opens the position on the board."""
    hands = []
    for seat, name in enumerate(names):
        own = view.holdings(seat)
        parts = [counted(view.points(seat), "point"), f"hand: {spell(own.hand)}"]
        if own.unknown_resources:
            sure = f"{spell(own.hand)} and " * any(own.hand)
            parts[-1] = f"hand: {sure}{own.unknown_resources} unseen"
        parts += [f"cards: {cards_words(own.cards)}"] * any(own.cards)
        parts += [f"cards: {own.unknown_cards} unseen"] * bool(own.unknown_cards)
        hands.append(f"{name} {'; '.join(parts)}")
    odds = view.dice_odds()
    dice = _rows(
        ["next roll", *map(str, odds)], [["%", *(f"{100 * p:.0f}" for p in odds.values())]]
    )
    return (
        f'<p class="hands">{"<br>".join(hands)}</p>'
        + ("" if view.phase in SETUP else f'<table class="odds">{dice}</table>')
        + '<details><summary class="dim">Position, to paste into the board</summary>'
        f"<code>{format_position(view.position())}</code></details>"
    )


def _played_out(board: Board, found: PlayedOut, plain: Sequence[str]) -> str:
    rows = ([*map(_text, row)] for row in played_out_rows(board, found, plain))
    table = _table(PLAYED_OUT_HEADINGS, rows)
    return f"<h2>Played out</h2><p>{played_out_words(found)}</p>{table}"


def _by_seat(title: str, names: Sequence[str], columns: Sequence[Mapping[str, str]]) -> str:
    rows = ([heading, *(column[heading] for column in columns)] for heading in columns[0])
    return _table((f"<b>{title}</b>", *names), rows, "figures")


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]], style: str = "") -> str:
    return f'<div class="card {style}"><table>{_rows(headings, rows)}</table></div>'


def _rows(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    head = "".join(f"<th>{heading}</th>" for heading in headings)
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    return f"<tr>{head}</tr>{body}"


def _page(title: str, body: str) -> str:
    style = resources.files(__package__).joinpath("report.css").read_text(encoding="utf-8")
    title = escape(title.removesuffix("."))
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        '<meta http-equiv="Content-Security-Policy" '
        "content=\"default-src 'none'; style-src 'unsafe-inline'\">"
        f"<title>{title}</title><style>{style}{BOARD_STYLE}</style></head>\n"
        f"<body><h1>{title}</h1>{body}</body></html>\n"
    )
