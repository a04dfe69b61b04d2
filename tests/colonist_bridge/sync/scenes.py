"""Made-up positions on the stand-in, and the check that every seat can follow them."""

import json
from dataclasses import replace

from catan.analysis.records.record import Reason, Resync
from catan.analysis.records.record_format import format_record
from catan.engine import (
    Board,
    Holdings,
    Kind,
    Move,
    Phase,
    Position,
    Rules,
    State,
)
from catan.engine.geometry import HEX_CORNERS
from colonist_bridge import load_record
from colonist_bridge.site.wire import Message
from colonist_bridge.sync.follower import Follower
from tests.colonist_bridge import recorded
from tests.colonist_bridge.made_up import Taped
from tests.standin.soak import is_true

BOARD = Board.generate(3)
HEX = next(hex for hex in range(19) if BOARD.numbers[hex] == 2)  # the only hex with its number
MINE, THEIRS = HEX_CORNERS[HEX][0], HEX_CORNERS[HEX][3]
NEAR = {c for corners in HEX_CORNERS if {*corners} & {*HEX_CORNERS[HEX]} for c in corners}
FAR = [corner for corner in range(54) if corner not in NEAR][::9]
RULES = Rules(friendly_robber=False, balanced_dice=False)
LUMBER, BRICK, WOOL, GRAIN, ORE = (tuple(int(n == kind) for n in range(5)) for kind in range(5))


def midgame(mine=None, theirs=None, bots=(False, False), chance=None, **position):
    """The first two seats are on HEX. Any further `bots` are far from it."""
    seats = (
        replace(Holdings(settlements=(MINE,)), **mine or {}),
        replace(Holdings(settlements=(THEIRS,), hand=(0, 2, 0, 1, 0)), **theirs or {}),
        *(Holdings(settlements=(corner,)) for corner in FAR[: len(bots) - 2]),
    )
    rules = replace(RULES, seats=len(bots))
    start = {"board": BOARD, "rules": rules, "phase": Phase.ROLL, "turns_done": 2 * len(bots)}
    start |= position
    return Taped(
        State.from_position(Position(seats=seats, **start)), chance, bots, (None, *range(len(bots)))
    )


def table(*changes, bots=(False,) * 4, chance=None, **position):
    """Seats 1 to 3 are on HEX, and each seat has two of everything."""
    seats = [Holdings(settlements=(c,), hand=(2,) * 5) for c in (FAR[0], *HEX_CORNERS[HEX][::2])]
    for seat, change in enumerate(changes):
        seats[seat] = replace(seats[seat], **change)
    start = {"rules": Rules(seats=4), "phase": Phase.MAIN, "turns_done": 8, **position}
    state = State.from_position(Position(board=BOARD, seats=tuple(seats), **start))
    return Taped(state, chance, bots, (None, 0, 1, 2, 3))


def load(value):
    return load_record(json.dumps(value).encode())


def robbing(victim, **options):
    taped = table({"cards": (1, 0, 1, 0, 0), "hand": (0, 0, 1, 1, 1)}, **options)
    for move in (Move(Kind.KNIGHT), Move(Kind.ROBBER, HEX), Move(Kind.VICTIM, victim)):
        taped.game.play(move)
    return taped


def assert_every_view_opens(taped, jumps=0):
    """As a replay, and as each seat's masked replay and capture. Returns the first one's record."""
    game = taped.game
    if game.winner is None and len(game.seats) == 2:  # with more, a bot would play on
        game.resign(1)
    elif game.winner is None:
        game.concede(0)
    seats = [viewer for viewer in taped.first if viewer is not None]
    files = [*map(taped.replay, taped.first), *map(taped.capture, seats)]
    records = [load(value) for value in files]
    assert records[0].states()[-1] == game.state
    for record in records:
        last = record.states()[-1]
        assert sum(isinstance(event, Resync) for event in record.events) == jumps
        assert record.winner == game.winner
        assert record.ending.reason is (Reason.FORFEIT if game.state.winner is None else Reason.WIN)
        assert all(last.points(seat) == game.state.points(seat) for seat in game.seats)
        assert is_true(last.view(record.own_seat), game.state, record.own_seat)
        assert load_record(format_record(record).encode()) == record
    if len(game.seats) == 2:  # then no card is ever in doubt
        for record in records:
            assert all(record.states()[-1].hand(seat) == game.state.hand(seat) for seat in seats)
        for seat in seats:
            assert_joining_at_any_diff_is_as_good_as_following(taped.capture(seat), seat)
    return records[0]


def assert_joining_at_any_diff_is_as_good_as_following(lines, seat):
    follower = Follower()
    messages = recorded.inbound(lines, 4, 91)
    for message, snapshot in zip(messages, recorded.snapshots(lines), strict=True):
        joiner = Follower()
        joiner.read(Message(False, 4, snapshot, None))
        follower.read(Message(False, message["type"], message["payload"], None))
        assert (joiner.problem, follower.problem) == (None, None)
        # A card that a bot has announced is known to one who joins, if it was its last.
        assert joiner.mirror.state.view(seat) == follower.mirror.state
        assert joiner.mirror.choosing == follower.mirror.choosing
