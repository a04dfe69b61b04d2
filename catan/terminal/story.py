"""What has happened, as lines of text."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rich.text import Text

from catan.analysis.records.record import Event, Record, Resync, actor, hand_size
from catan.analysis.records.words import card_words, move_words, safe_names
from catan.engine import Kind, Move, Phase, Resource, State
from catan.engine.terms import NOTHING, Counts, name_of, spell
from catan.terminal.drawing import palette

_TALK = (Kind.OFFER, Kind.ACCEPT, Kind.DECLINE)
_SILENT = (Kind.ROLL, Kind.BUY_CARD, Kind.END_TURN, Kind.VICTIM, *_TALK)


def log_lines(
    record: Record, seat: int | None = None, states: Sequence[State] | None = None, last: int = 99
) -> list[Text]:
    """The `last` events, as `seat` saw them. Given `states`, the log stops where they do.

    An offer that is open is told with its answers, and one that is closed by how it ended.
    """
    states = states or record.states()
    teller, end = _Teller(safe_names(record.names), seat), len(states) - 1
    lines, discarded = [], NOTHING
    for i in range(max(end - last, 0), end):
        event, sequel = record.events[i], record.events[i + 1] if i + 1 < end else None
        if len(record.names) > 2 and isinstance(event, Move) and event.kind is Kind.DISCARD:
            discarded = tuple(a + b for a, b in zip(discarded, event.give, strict=True))
            if isinstance(sequel, Move) and (sequel.kind, sequel.seat) == (event.kind, event.seat):
                continue
            event, discarded = replace(event, give=discarded), NOTHING
        lines += teller.tell(states[i], event, states[i + 1])
    return lines + teller.open_offer(states[-1])


def recap(record: Record, states: Sequence[State], seat: int) -> Text:
    """What became of the hand of `seat` since its last turn, which the log may have lost."""
    names, got, parts = safe_names(record.names), NOTHING, list[Text]()
    for i in reversed(range(len(states) - 1)):
        before, move = states[i], record.events[i]
        if not isinstance(move, Move) or (before.turn == seat and move.kind is Kind.END_TURN):
            break
        change = _change(before, states[i + 1], seat)
        if move.kind is Kind.DICE or before.phase is Phase.SETUP_SETTLEMENT:
            got = tuple(a + b for a, b in zip(got, change, strict=True))
        elif move.kind in (Kind.STEAL, Kind.MONOPOLY) and min(change) < 0:
            verb = "stole" if move.kind is Kind.STEAL else "monopolised"
            lost = f" {verb} your {spell(tuple(-n for n in change))}"
            parts.insert(0, Text.assemble("; ", palette.seat_text(names, before.turn), lost))
    return Text.assemble(("This round ", "dim"), f"you got {spell(got)}", *parts, ".")


def refusal(record: Record, states: Sequence[State]) -> Text | None:
    """Each seat's answer, if the last move closed an offer that nobody could take."""
    if record.events[-1:] != (Move(Kind.WITHDRAW),) or len(states[-2].legal_moves()) > 1:
        return None
    names, state = safe_names(record.names), states[-2]
    return Text(", ").join(
        palette.seat_text(names, seat).append(f" {words}", "yellow")
        for seat in _round(state)[1:]
        if (words := answer_words(state, seat))
    )


def answer_words(state: State, seat: int) -> str | None:
    """What `seat` has said to the open offer, if anything."""
    own, offer = state.holdings(seat), state.holdings(state.turn).offer
    if own.offer is None:
        return "declines" if own.declined else None
    return "accepts" if own.offer[::-1] == offer else f"would give {terms_words(*own.offer)}"


def terms_words(give: Counts, take: Counts) -> str:
    return f"{spell(give)} for {spell(take)}"


@dataclass
class _Teller:
    names: Sequence[str]
    seat: int | None

    def tell(self, before: State, event: Event, after: State) -> list[Text]:
        if isinstance(event, Resync):
            if _is_a_deal(before, after):
                return [Text("(the unseen cards were dealt face up)", "dim")]
            return [Text("(some moves were not seen)", "dim")]
        lines = self._move(before, event, after)
        for award, old, new in (
            ("longest road", before.longest_road, after.longest_road),
            ("largest army", before.largest_army, after.largest_army),
        ):
            if new is not None and new != old:
                lines.append(_indented(new, f"took the {award}", "bold"))
        return lines

    def open_offer(self, state: State) -> list[Text]:
        offer = state.holdings(state.turn).offer
        if offer is None:
            return []
        answers = ((seat, answer_words(state, seat)) for seat in _round(state)[1:])
        return [
            _indented(state.turn, f"offers {terms_words(*offer)}"),
            *(_indented(seat, words) for seat, words in answers if words),
        ]

    def _move(self, before: State, move: Move, after: State) -> list[Text]:
        who, many = actor(before, move), len(self.names) > 2
        words = move_words(before.board, move)
        match move.kind:
            case Kind.DICE:
                name = (palette.seat_text if many else palette.name_text)(self.names, who)
                return [Text.assemble(name, " ", (words, "bold")), *self._gains(before, after)]
            case Kind.DRAW:
                seen = move.value is not None and self.seat in (None, who)
                words = f"bought a {card_words(move.value or 0) if seen else 'development'} card"
            case Kind.MONOPOLY:
                return [self._monopoly(before, words, after)]
            case Kind.STEAL if many:
                victim = before.position().victim or 0
                seen = move.value is not None and self.seat in (None, who, victim)
                card = name_of(Resource(move.value or 0)) if seen else "a card"
                return [self._between(who, f"stole {card} from", victim)]
            case Kind.PLAYER_TRADE if many:
                line = self._between(who, f"gave {spell(move.give)} to", move.value or 0)
                return [line.append(f" for {spell(move.take)}")]
            case Kind.WITHDRAW if offer := before.holdings(who).offer:
                return [_indented(who, f"no deal: {terms_words(*offer)}", "dim")]
            case Kind.REVEAL if self.seat not in (None, who):
                return []
        return [] if move.kind in _SILENT else [_indented(who, words)]

    def _gains(self, before: State, after: State) -> list[Text]:
        """With more than two seats, the others share a line."""
        lines, others = list[Text](), list[Text]()
        for seat in _round(before):
            if not any(gain := _change(before, after, seat)):
                continue
            if len(self.names) == 2 or seat == self.seat:
                style = "dim" if len(self.names) == 2 else "bold"
                lines.append(_indented(seat, f"got {spell(gain)}", style))
            else:
                others.append(_indented(seat, f"{'got ' * (not others)}{spell(gain)}", "dim"))
        return [*lines, Text("; ").join(others)] if others else lines

    def _monopoly(self, before: State, words: str, after: State) -> Text:
        lost = {
            seat: hand_size(before, seat) - hand_size(after, seat) for seat in _round(before)[1:]
        }
        line = _indented(before.turn, f"{words}: took {sum(lost.values())}")
        for seat, count in lost.items() if len(lost) > 1 else ():
            if count:
                line += Text.assemble(f", {count} from ", palette.seat_text(self.names, seat))
        return line

    def _between(self, seat: int, words: str, other: int) -> Text:
        line = Text.assemble(_indented(seat, f"{words} "), palette.seat_text(self.names, other))
        line.style = "bold" if self.seat in (seat, other) else ""
        return line


def _is_a_deal(before: State, after: State) -> bool:
    """Whether the only news is what the hands hold."""
    old, new = before.position(), after.position()
    seats = tuple(
        replace(own, hand=dealt.hand, unknown_resources=0)
        for own, dealt in zip(old.seats, new.seats, strict=True)
    )
    return any(old.unseen_resources) and new == replace(old, seats=seats, unseen_resources=NOTHING)


def _round(state: State) -> list[int]:
    """The seats in order of play, from the one on turn."""
    return [(state.turn + step) % state.rules.seats for step in range(state.rules.seats)]


def _change(before: State, after: State, seat: int) -> Counts:
    return tuple(b - a for a, b in zip(before.hand(seat), after.hand(seat), strict=True))


def _indented(seat: int, words: str, style: str = "") -> Text:
    return Text.assemble(palette.piece_text(seat), " ", (words, style))
