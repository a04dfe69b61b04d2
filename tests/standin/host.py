"""Runs the games for the socket's seat: the other seats, the clock, the faults and the score."""

import asyncio
import random
from collections import Counter
from dataclasses import dataclass, field

import msgpack

from catan.engine import Kind, Phase
from tests.standin import bot, log, traders, view
from tests.standin.game import CHATTER
from tests.standin.trades import UNDECIDED, YES

SERVER_ID = "0B9832"
NOT_MOVES = (*CHATTER, 50, 67)
# Ranked 1v1, in seconds.
CLOCKS = {Phase.SETUP_SETTLEMENT: 60, Phase.SETUP_ROAD: 15, Phase.ROLL: 3, Phase.MAIN: 30}
CLOCKS |= {Phase.DISCARD: 20, Phase.ROBBER: 15, Phase.FREE_ROAD: 40, Phase.OVER: 300}
# Ranked games of four.
LONG_CLOCKS = CLOCKS | {Phase.SETUP_SETTLEMENT: 120, Phase.SETUP_ROAD: 30, Phase.ROLL: 3.5}
LONG_CLOCKS |= {Phase.MAIN: 60, Phase.ROBBER: 20, Phase.VICTIM: 20}
ANSWER_TIME = 10  # seconds, after which the page says no, and an offer no longer waits
SECOND_THOUGHTS = 0.3  # seconds that a slow trader waits after the page's countdown has ended
ANSWER_TRAPS = ("lost answer", "slow answer")
STALL = 2.5  # seconds; longer than the bridge waits for a confirmation


@dataclass
class Ledger:
    """What the server saw of the socket's seat."""

    actions: list = field(default_factory=list)  # each that arrived, as (action, payload)
    wrong: list = field(default_factory=list)  # ignored as against the rules
    repeated: list = field(default_factory=list)  # sent before the last was answered, or undoing it
    lead_ups: list = field(default_factory=list)  # the latest actions at the time of each repeat
    timeouts: int = 0
    unanswered: int = 0  # offers that waited for the seat in vain
    taken_back: int = 0  # yeses that the page's countdown overruled
    timeouts_in_faults: int = 0  # on a clock that was running when a fault struck
    forced_reconnects: int = 0
    page_stalls: int = 0  # the page got an answer to a request for a snapshot that it had not made
    faults: Counter = field(default_factory=Counter)
    crashes: list = field(default_factory=list)  # of the stand-in itself

    def repeat(self, action, payload):
        self.repeated.append((action, payload))
        self.lead_ups.append(self.actions[-5:])


class Host:
    """`games` yields (Game, seat). `faults(host)` may name a fault each time the game changes."""

    def __init__(self, games, faults, clock_scale, tell_person):
        self._games, self._faults, self._scale = iter(games), faults, clock_scale
        self._tell_person = tell_person
        self.ledger, self.played = Ledger(), []
        self.game = self.seat = self.line = None
        self.rng = random.Random(0)
        self.pause_between_games = 0.2
        self.opponent_delay = 0
        self.waits_for_answers = False  # to the opponent's offers, however long they take
        self.trap = None  # a fault that waits for the seat's next move
        self.forgetfulness = 0  # the chance that the bot leaves a card or a choice unmade
        self.slowness = 0  # the chance that a trader outwaits the page's countdown over our yes
        self.lost_requests = 0  # how many of the next requests for a snapshot get no answer
        self._outwaited = set()  # the ids of offers
        self._first_snapshot = None
        self._declined_by_page = set()  # the ids of offers
        self._timers = {}
        self._clock = self._deadline = None
        self._disturbed = self._timer_moved = False
        self._arrived = self._handled = self._answered = 0

    @property
    def time_left(self):
        return max(self._deadline - asyncio.get_running_loop().time(), 0)

    @property
    def answer_time(self):
        return ANSWER_TIME * self._scale

    @property
    def others(self):
        return [seat for seat in self.game.seats if seat != self.seat]

    def stop(self):
        for timer in self._timers.values():
            timer.cancel()

    def hurry(self, clock_scale):
        """Start the clock again, at another speed."""
        self._scale, self._clock = clock_scale, None
        self._wind_clock()

    def drop(self):
        if self.line:
            self.line.joined = False
            self.line.write(None)
            self.line = None

    def arrive(self, line, action, payload):
        self.ledger.actions.append((action, payload))
        opens_a_trade = action == 47 and not (self.game and self.game.opened)
        counters = action == 49 and payload.get("counterOfferInResponseToTradeId")
        is_move = action not in NOT_MOVES and not opens_a_trade and not counters
        if is_move and line is self.line:
            if self._answered < self._arrived and not self._timer_moved:
                self.ledger.repeat(action, payload)
            self._arrived += 1
        line.inbound.put_nowait((action, payload, is_move))

    async def serve(self, line):
        while True:
            action, payload, is_move = await line.inbound.get()
            if action == 67 and line is self.line and self.lost_requests:
                self.lost_requests -= 1
                self._disturbed = True
            elif action == 67:
                self._join(line)
            elif line is self.line:
                await self._handle(action, payload, is_move)
            self.advance()

    def advance(self):
        """Send what has happened, and set going whatever is next."""
        game = self.game
        if game is None or not game.outbox[self.seat]:
            return
        self._wind_clock()
        messages, game.outbox[self.seat] = game.outbox[self.seat], []
        calm = self.line and self.line.joined and not self.trap and game.winner is None
        fault = self._faults(self) if self._faults and calm else None
        if fault == "offer" and (game.state.phase is not Phase.MAIN or game.awaits(self.seat)):
            fault = None
        if fault == "page declines" and not self._answered_with(UNDECIDED):
            fault = None
        if fault in (*ANSWER_TRAPS, "page declines") and len(game.seats) == 2:
            fault = None
        if fault:
            self.ledger.faults[fault] += 1
            self._disturbed = True
        self._deliver(messages, fault)
        if game.winner is not None:
            self._later("next game", self.pause_between_games, self._next_game)
        elif any(map(game.awaits, self.others)) or game.trades.open:
            # Either discard may come first, or both at once.
            both = game.state.phase is Phase.DISCARD and game.awaits(self.seat)
            delay = self.rng.choice((0, 0.01, 0.1)) if both else self.opponent_delay
            waits = game.trades.open and len(game.seats) == 2
            self._later("opponent", 0.3 if waits else delay, self._opponent_moves)
        self.advance()

    async def _handle(self, action, payload, is_move):
        trap, trades = None, self.game.trades
        answers = action == 50 and payload["response"] in (0, 1)
        if countdown := answers and payload.get("countdown"):
            self._judge_countdown(payload["id"], countdown)
        if answers if self.trap in ANSWER_TRAPS else is_move:
            trap, self.trap = self.trap, None
            self._disturbed |= trap is not None
            if trap in ("slow move", "slow answer") and self.time_left > 3 * STALL:
                await asyncio.sleep(STALL)
        self._handled += is_move
        if trap == "timer":
            self._move_for(self.seat)
        elif trap not in ("lost move", "lost answer"):
            undoes = trades.undoes(self.game.colours[self.seat], action, payload)
            if undoes and payload["id"] not in self._declined_by_page:
                self.ledger.repeat(action, payload)
            accepted = self.game.act(self.seat, action, payload)
            # A move may cross the timer's, an offer's end or the game's on its way.
            crossed = self._timer_moved or self.game.winner is not None
            if not (accepted or crossed or countdown or trades.has_crossed(action, payload)):
                self.ledger.wrong.append((action, payload))
            self._timer_moved &= not accepted or not is_move

    def _judge_countdown(self, key, how):
        self._declined_by_page.add(key)
        if not self._disturbed:
            self.ledger.taken_back += key in self._answered_with(YES)
            self.ledger.unanswered += how == "ran out" and key in self._answered_with(UNDECIDED)

    def _join(self, line):
        if self.line is not line:
            self.drop()
            self._handled = self._arrived
        self.line = line
        if self.game is None:
            line.joined = True
            return self._next_game()
        line.joined, line.sequence = True, 0  # as in every recorded answer
        after = [(48, []), (5, {"paused": False}), (6, False), (91, {"diff": {}})]
        first, *prompts = self._snapshot()
        return self._deliver([self._greeting(True), (69, None), first, *after, *prompts])

    def _greeting(self, again):
        payload = {"serverId": SERVER_ID, "isReconnectingSession": again}
        return 1, payload | {"gameSettingId": "secret-room", "reconnectToken": "secret-token"}

    def _snapshot(self):
        game = self.game
        result = [] if game.winner is None else [(45, game.result())]
        return [(4, game.snapshot(self.seat)), *game.prompts(self.seat), *result]

    def _next_game(self):
        if not (self.line and self.line.joined):
            return self._later("next game", 0.1, self._next_game)
        if following := next(self._games, None):
            self.played.append(following)
            self.game, self.seat = following
            self._first_snapshot = self.game.snapshot(self.seat)
            self.line.sequence, self._clock, self.trap = 0, None, None
            self.game.outbox[self.seat] += [(6, False), self._greeting(False), *self._snapshot()]
        return None

    def _deliver(self, messages, fault=None):
        line = self.line
        if fault in ("lost move", "slow move", "timer", *ANSWER_TRAPS):
            self.trap = fault
        if fault == "early drop":
            self.drop()
        if not (line and line.joined):
            return
        timed = {"timeLeftInState": round(self.time_left, 2)}
        messages = [(kind, load | timed if kind in (4, 91) else load) for kind, load in messages]
        self.lost_requests += fault == "lost request"  # which the wrong count will bring about
        if fault in ("wrong count", "lost request") and messages[-1][0] == 91:
            diff = messages[-1][1]["diff"] | {"bankState": {"resourceCards": {"1": 20}}}
            messages[-1] = (91, timed | {"diff": diff})
        if fault in ("lost frame", "late frame"):
            messages.append((59, []))
        if fault == "stale snapshot":
            messages.append((4, self._first_snapshot | timed))
        if fault == "unknown types":
            messages = [(95, {"text": "secret-notice"}), (76, None), *messages]
            line.write(msgpack.packb({"id": "133", "data": {"type": 4, "payload": "secret-name"}}))
        frames = [line.frame(*message) for message in messages]
        if fault == "lost frame":
            del frames[-2]
        elif fault == "late frame":
            frames[-2:] = frames[-1], self.rng.choice((0.05, 0.7)), frames[-2]
        elif fault == "repeated frames":
            frames += frames
        for item in [lambda told=self._handled: self._mark_answered(told), *frames]:
            line.write(item)
        self._after_delivery(fault)

    def _mark_answered(self, handled):
        self._answered = max(self._answered, handled)

    def _after_delivery(self, fault):
        game = self.game
        other = game.state.turn if game.state.turn in self.others else self.others[0]
        if fault == "drop":
            self.drop()
        elif fault == "reload":
            self.line.joined, self.line = False, None  # so that the game is still in this phase
            self._tell_person("reload")
        elif fault == "resignation":
            game.resign(other)
        elif fault == "page declines":  # as the site's does for a player who seems idle
            self._tell_person({"expire": self._answered_with(UNDECIDED)[0]})
        elif fault == "unknown types":
            game.chat = {str(len(game.log)): {"text": {"type": 0, "message": "secret-chat"}}}
            game.note(log.entry(999, game.colours[other], username="Secret1", mood="secret-mood"))
        elif fault == "offer":
            cards = {
                "offeredResources": view.ids(game.state.hand(other))[:1],
                "wantedResources": [5],
            }
            game.act(other, 49, {"creator": game.colours[other], "isBankTrade": False, **cards})

    def _answered_with(self, answer):
        """The ids of the others' offers on which the seat has that stored answer."""
        colour, offers = self.game.colours[self.seat], self.game.trades.open
        theirs = (key for key, offer in offers.items() if offer["creator"] != colour)
        return [key for key in theirs if offers[key]["playerResponses"].get(str(colour)) == answer]

    def _wind_clock(self):
        state, now = self.game.state, asyncio.get_running_loop().time()
        clock = (state.turns_done, state.phase)
        if clock != self._clock:
            held = state.phase is Phase.ROLL and any(state.holdings(state.turn).cards)
            clocks = CLOCKS if len(self.game.seats) == 2 else LONG_CLOCKS
            self._deadline = now + (8 if held else clocks[state.phase]) * self._scale
            self._clock, self._disturbed = clock, not (self.line and self.line.joined)
        elif state.phase is Phase.MAIN:
            self._deadline = min(self._deadline + 5 * self._scale, now + 65 * self._scale)
        self._later("clock", self._deadline - now, self._time_is_up)

    def _time_is_up(self):
        if self.game.awaits(self.seat):
            self.ledger.timeouts_in_faults += self._disturbed
            self.ledger.timeouts += not self._disturbed
            self._timer_moved = True
        self._clock = None
        for seat in [seat for seat in self.game.seats if self.game.awaits(seat)]:
            self._move_for(seat)

    def _move_for(self, seat):
        if self.game.awaits(seat):
            self.game.time_out(seat, bot.least_move(self.game.state, seat, self.rng))

    def _opponent_moves(self, patient=True):
        game = self.game
        if self._outwaits_a_yes() or traders.speak(game, self.others, self.rng):
            return
        movers = [seat for seat in self.others if game.awaits(seat)]
        if not movers or (self._answered_with(UNDECIDED) and self.waits_for_answers):
            return
        if len(game.seats) > 2 and game.state.phase is Phase.MAIN:
            if traders.is_waiting(game) and patient and self.rng.random() < 0.9:
                self._later("opponent", self.answer_time, self._stop_waiting)
                return
            if traders.settle(game, self.rng):
                return
        seat = self.rng.choice(movers) if movers[1:] else movers[0]
        move = bot.whole_move(game.state, seat, self.rng)
        named = move.kind in (Kind.MONOPOLY, Kind.YEAR_OF_PLENTY)
        optional = named or game.state.phase in (Phase.ROBBER, Phase.VICTIM, Phase.FREE_ROAD)
        if optional and self.forgetfulness and self.rng.random() < self.forgetfulness:
            self.ledger.faults["unmade choice"] += 1
            game.waste(log.CARDS[move.kind]) if named else game.skip_choice()
            move = bot.least_move(game.state, seat, self.rng)
        game.play(move)

    def _outwaits_a_yes(self):
        """The page's countdown is cut short, so that the soak need not wait for it."""
        key = next((key for key in self._answered_with(YES) if key not in self._outwaited), None)
        if key is None or not self.slowness:
            return False
        self._outwaited.add(key)
        if slow := self.rng.random() < self.slowness:
            self.ledger.faults["slow trader"] += 1
            self._tell_person({"expire": key})
            self._later("opponent", SECOND_THOUGHTS, self._opponent_moves)
        return slow

    def _stop_waiting(self):
        self.ledger.unanswered += not self._disturbed
        self._opponent_moves(patient=False)

    def _later(self, name, seconds, function):
        """One timer of each name."""
        if name in self._timers:
            self._timers[name].cancel()

        def run():
            function()
            self.advance()

        self._timers[name] = asyncio.get_running_loop().call_later(seconds, run)
