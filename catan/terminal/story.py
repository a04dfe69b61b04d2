"""What has happened, as lines of text."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from catan.analysis.narration import Passage, answer_words, narrate, terms_words
from catan.analysis.records.record import Record
from catan.analysis.records.words import safe_names
from catan.engine import Kind, Move, State
from catan.engine.events import effects_of
from catan.engine.terms import NOTHING, count_up, spell
from catan.terminal.drawing import palette


def log_lines(
    record: Record, seat: int | None = None, states: Sequence[State] | None = None, last: int = 99
) -> list[Text]:
    """The `last` events, as `seat` saw them. Given `states`, the log stops where they do.

    An offer that is open is told with its answers, and one that is closed by how it ended.
    """
    states, names = states or record.states(), safe_names(record.names)
    first = max(len(states) - 1 - last, 0)
    steps = zip(states[first:], record.events[first:], states[first + 1 :], strict=False)
    lines = [line for passage in narrate(steps, seat) for line in _lines(passage, names, seat)]
    return lines + _open_offer(states[-1])


def recap(record: Record, states: Sequence[State], seat: int) -> Text:
    """What became of the hand of `seat` since its last turn, which the log may have lost."""
    names, got, parts = safe_names(record.names), NOTHING, list[Text]()
    for i in reversed(range(len(states) - 1)):
        before, move = states[i], record.events[i]
        if not isinstance(move, Move) or (before.turn == seat and move.kind is Kind.END_TURN):
            break
        effects = effects_of(before, move, states[i + 1], seat)
        paid, verb = effects.payouts[seat], "monopolised"
        if move.kind is Kind.STEAL and effects.other == seat and move.value is not None:
            paid, verb = tuple(-n for n in count_up(move.value)), "stole"
        if min(paid) < 0:
            lost = f" {verb} your {spell(tuple(-n for n in paid))}"
            parts.insert(0, Text.assemble("; ", palette.seat_text(names, before.turn), lost))
        else:
            got = tuple(a + b for a, b in zip(got, paid, strict=True))
    return Text.assemble(("This round ", "dim"), f"you got {spell(got)}", *parts, ".")


def refusal(record: Record, states: Sequence[State]) -> Text | None:
    """Each seat's answer, if the last move closed an offer that nobody could take."""
    if record.events[-1:] != (Move(Kind.WITHDRAW),) or len(states[-2].legal_moves()) > 1:
        return None
    names = safe_names(record.names)
    return Text(", ").join(
        palette.seat_text(names, seat).append(f" {words}", "yellow")
        for seat, words in _answers(states[-2])
    )


def _lines(passage: Passage, names: Sequence[str], viewer: int | None) -> Iterator[Text]:
    """What befell the viewer stands out, and what befell the others shares a line."""
    words = [w if isinstance(w, str) else palette.seat_text(names, w) for w in passage.words]
    if passage.kind is None:
        yield Text(f"({passage.text()})", "dim")
    elif passage.kind is Kind.DICE:
        yield Text.assemble(palette.seat_text(names, passage.seat), " ", (passage.text(), "bold"))
    else:
        line = Text.assemble(palette.piece_text(passage.seat), " ", *words)
        is_party = len(words) > 1 and viewer in (passage.seat, *passage.words)
        line.style = "bold" if is_party else "dim" if passage.kind is Kind.WITHDRAW else ""
        yield line
    others = []
    for seat, result in passage.results:
        if seat is not None and (seat == viewer or result.startswith("took")):
            yield _signed(seat, result, "bold")
        elif seat is not None:
            others.append(_signed(seat, result, "dim"))
    if others:
        yield Text("; ").join(others)


def _open_offer(state: State) -> list[Text]:
    if (offer := state.holdings(state.turn).offer) is None:
        return []
    said = [(state.turn, f"offers {terms_words(*offer)}"), *_answers(state)]
    return [_signed(seat, words) for seat, words in said]


def _answers(state: State) -> list[tuple[int, str]]:
    seats = state.rules.seats
    others = ((state.turn + later) % seats for later in range(1, seats))
    return [(seat, words) for seat in others if (words := answer_words(state, seat))]


def _signed(seat: int, words: str, style: str = "") -> Text:
    return Text.assemble(palette.piece_text(seat), " ", (words, style))
