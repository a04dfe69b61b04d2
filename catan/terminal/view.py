"""One screenful: the island, the players, the log and a panel, fitted to the console."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import dropwhile

from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.segment import Segment
from rich.text import Text

from catan.analysis.records.record import DEFAULT_NAMES, SEAT_NAMES, turn_number
from catan.analysis.records.words import safe_names
from catan.engine import Move, State
from catan.terminal.drawing import palette
from catan.terminal.drawing.island import Island
from catan.terminal.drawing.scale import LARGE, MEDIUM, SMALL
from catan.terminal.drawing.scores import Scores
from catan.terminal.drawing.standings import Standings

Lines = list[list[Segment]]

_SIDE, _NARROW_SIDE, _WIDEST_SIDE = 36, 28, 56  # columns beside the island
_BELOW = 8  # rows that the title, the panel and the keys need under it


@dataclass
class GameView:
    """Only what `seat` knows is shown; None shows all that `state` knows.

    The panel lies under the island, or beside it on a small screen. It is rendered with the
    height that is left, and cropped to that.
    """

    state: State
    names: Sequence[str] = DEFAULT_NAMES
    seat: int | None = None
    marks: Mapping[Move, str] = field(default_factory=dict)
    chosen: Move | None = None
    log: Sequence[Text] = ()
    panel: RenderableType = ""
    title: str = ""
    keys: Sequence[tuple[str, str]] = ()  # each key, and what it does
    since: State | None = None  # pieces that are newer stand out
    # On a small screen, the log and then the scores yield to what the panel shows without a height.
    wordy: bool = False

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        width, height = options.max_width, options.height or options.size.height

        def render(item: RenderableType, columns: int, rows: int | None = None) -> Lines:
            return console.render_lines(item, options.update(width=columns, height=rows))

        state = self.state if self.seat is None else self.state.view(self.seat)
        roomy = [
            scale
            for scale in (LARGE, MEDIUM)
            if width > scale.width + _SIDE and height >= scale.height + _BELOW
        ]
        scale = roomy[0] if roomy else MEDIUM if width > MEDIUM.width + _SIDE else SMALL
        side = min(width - scale.width - 2, _WIDEST_SIDE)
        if side < _NARROW_SIDE or height < scale.height - 2:
            needed = f"{SMALL.width + 2 + _NARROW_SIDE}x{SMALL.height - 2}"
            yield Text(f"The board needs a window of at least {needed}; this is {width}x{height}.")
            return
        island = render(Island(state, self.marks, self.chosen, scale, self.since), scale.width)
        seats = state.rules.seats
        names = safe_names(SEAT_NAMES[:seats] if self.names is DEFAULT_NAMES else self.names)
        standings = Standings(state, names, self.seat, hands_only=self.wordy and not roomy)
        column = render(Scores(state, names) if seats == 2 else standings, side)
        if (
            roomy and seats > 2
        ):  # so much happens between turns that the log runs on beside the panel
            keys = render(self._keys(width), width)
            rows = height - 1 - len(keys)
            left = min(rows, scale.height + 2 * _BELOW) - len(column)
            column += render(self._log(side, left), side, left)
            island += render(self.panel, scale.width, rows - len(island))
            lines = render(self._heading(width), width) + _beside(island, column) + keys
        elif roomy:
            column += render("", side)
            column += render(self._log(side, scale.height - len(column)), side)
            lines = render(self._heading(width), width) + _beside(island, column)
            keys = render(self._keys(width), width)
            lines += render(self.panel, width, height - len(lines) - len(keys)) + keys
        else:
            keys = render(self._keys(side), side)
            wanted = len(render(self.panel, side)) if self.wordy else 0
            if (spare := height - wanted - len(keys) - 2) < len(column) and self.wordy:
                column = column[-seats - 1 :] if spare > seats else []  # the hands, or nothing
                keys = keys if spare >= 0 else keys[-1:]
            column = render(self._heading(side), side) + column
            left = max(height - len(column) - len(keys), 0)
            panel = render(self.panel, side, max(left - (3 if seats == 2 else 1), wanted, 1))
            while panel and not "".join(segment.text for segment in panel[-1]).strip():
                panel.pop()
            column += render(self._log(side, left - len(panel)), side, left - len(panel))
            lines = _beside(island, column + panel + keys)
        for line in lines[:height]:
            for text, style, _ in line:
                yield Segment(palette.to_ascii(text) if options.ascii_only else text, style)
            yield Segment.line()

    def _heading(self, width: int) -> Text:
        turn = turn_number(self.state)
        heading = Text.assemble((f"Turn {turn}" if turn else "Setup", "bold"))
        deck = f"{self.state.deck_size} cards in the deck" if width > _WIDEST_SIDE else ""
        heading.append(f"  {self.title}", "dim")
        heading.truncate(width - len(deck), overflow="ellipsis", pad=True)
        return heading.append(deck, "dim")

    def _log(self, width: int, rows: int) -> Text:
        lines = [part for line in self.log[-rows:] for part in palette.hanging(line, width)]
        shown = dropwhile(
            lambda line: line.plain[:1] == " ", lines[max(len(lines) - rows + 1, 0) :]
        )
        return Text("\n").join([Text("─" * width, "dim"), *shown])

    def _keys(self, width: int) -> Text:
        lines = [Text()]
        for key, job in self.keys:
            item = Text.assemble((key, "bold"), " ", (job, "dim"))
            if lines[-1] and len(lines[-1]) + 2 + len(item) > width:
                lines.append(Text())
            lines[-1] += Text("  " if lines[-1] else "") + item
        return Text("\n").join(lines)


def _beside(island: Lines, column: Lines) -> Lines:
    blank = [Segment(" " * Segment.get_line_length(island[0]))]
    return [
        [
            *(island[i] if i < len(island) else blank),
            Segment("  "),
            *(column[i] if i < len(column) else []),
        ]
        for i in range(max(len(island), len(column)))
    ]
