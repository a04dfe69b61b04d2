"""What has happened, as lines of text."""

from collections.abc import Sequence

from rich.text import Text

from catan.analysis.records.record import Event, Record, Resync, actor
from catan.analysis.records.words import card_words, move_words, safe_names
from catan.engine import Kind, State
from catan.engine.terms import spell
from catan.terminal.drawing import palette


def log_lines(
    record: Record, seat: int | None = None, states: Sequence[State] | None = None, last: int = 30
) -> list[Text]:
    """The `last` events, as `seat` saw them. Given `states`, the log stops where they do."""
    states = states or record.states()
    names, end = safe_names(record.names), len(states) - 1
    return [
        line
        for i in range(max(end - last, 0), end)
        for line in _tell(states[i], record.events[i], states[i + 1], names, seat)
    ]


def _tell(
    before: State, event: Event, after: State, names: tuple[str, str], seat: int | None
) -> list[Text]:
    if isinstance(event, Resync):
        return [Text("(some moves were not seen)", "dim")]
    who = actor(before, event)
    secret = event.kind is Kind.REVEAL and seat not in (None, who)
    lines, words = [], move_words(before.board, event)
    if event.kind is Kind.DICE:
        lines.append(Text.assemble(palette.name_text(names, who), " ", (words, "bold")))
        for gainer in (who, 1 - who):
            if any(gain := _gain(before, after, gainer)):
                lines.append(_indented(gainer, f"got {spell(gain)}", "dim"))
    elif event.kind is Kind.DRAW:
        seen = event.value is not None and seat in (None, who)
        card = card_words(event.value or 0) if seen else "development"
        lines.append(_indented(who, f"bought a {card} card"))
    elif event.kind is Kind.MONOPOLY:
        lines.append(_indented(who, f"{words}: took {sum(_gain(before, after, who))}"))
    elif event.kind not in (Kind.ROLL, Kind.BUY_CARD, Kind.END_TURN) and not secret:
        lines.append(_indented(who, words))
    for award, old, new in (
        ("longest road", before.longest_road, after.longest_road),
        ("largest army", before.largest_army, after.largest_army),
    ):
        if new is not None and new != old:
            lines.append(_indented(new, f"took the {award}", "bold"))
    return lines


def _gain(before: State, after: State, seat: int) -> tuple[int, ...]:
    return tuple(b - a for a, b in zip(before.hand(seat), after.hand(seat), strict=True))


def _indented(seat: int, words: str, style: str = "") -> Text:
    return Text.assemble(palette.piece_text(seat), " ", (words, style))
