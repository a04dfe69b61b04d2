"""One game as the site's server runs it: actions in, messages out. No sockets and no clock."""

import random
from dataclasses import replace

from catan.engine import Kind, Move, Phase, State
from tests.standin import log, view
from tests.standin.trades import SIDES, Trades, counts

OPENERS = {10: (4, Kind.ROAD), 14: (6, Kind.SETTLEMENT), 17: (7, Kind.CITY)}
PLACERS = {11: (4, Kind.ROAD), 15: (6, Kind.SETTLEMENT), 18: (7, Kind.CITY)}
ONE_STEP = {12: Kind.ROAD, 16: Kind.SETTLEMENT, 19: Kind.CITY}
PLAIN = {2: Kind.ROLL, 6: Kind.END_TURN, 9: Kind.BUY_CARD}
CHOICES = {13: (33, Kind.MONOPOLY), 15: (32, Kind.YEAR_OF_PLENTY)}
LISTS = {
    1: (30, Kind.SETTLEMENT),
    6: (30, Kind.SETTLEMENT),
    7: (30, Kind.CITY),
    24: (33, Kind.ROBBER),
}
LISTS |= dict.fromkeys((3, 4, 30, 31), (31, Kind.ROAD))
FREE_ROAD_OWED = 31
CHATTER = (0, 8, 21, 53, 61, 62, 64, 66, 68)  # 21 places a ship, which the base game has none of


class Chance:
    """Outcomes by the engine's odds, after any that are given: pairs of dice, and site ids."""

    def __init__(self, seed=0, dice=(), draws=(), steals=(), offers=()):
        self.rng = random.Random(seed)
        self.given = {Phase.DICE: list(dice), Phase.DRAW: list(draws), Phase.STEAL: list(steals)}
        self.offers = list(offers)

    def outcome(self, state):
        """The outcome, and the two dice if it is a roll."""
        given = self.given[state.phase]
        if not given:
            move = state.sample_outcome(self.rng)
            if move.kind is not Kind.DICE:
                return move, None
            die = self.rng.randint(max(1, move.value - 6), min(6, move.value - 1))
            return move, (die, move.value - die)
        value = given.pop(0)
        if state.phase is Phase.DICE:
            return Move(Kind.DICE, sum(value)), value
        return (Move(Kind.DRAW, value - 11) if value > 10 else Move(Kind.STEAL, value - 1)), None

    def offer_id(self):
        return self.offers.pop(0) if self.offers else f"{self.rng.getrandbits(16):04x}"


class Game:
    """`outbox[viewer]` gathers (type, payload) for each viewer: a seat, or None for a replay."""

    def __init__(self, state, chance=None, colours=(1, 2), bots=(False, False), viewers=(0, 1)):
        self.state, self.chance, self.colours, self.bots = state, chance or Chance(), colours, bots
        self.seats = range(len(colours))
        self.left = set()  # the seats that a bot has taken over, which are not marked as bots
        self.trades = Trades(self)
        self.header = {}  # laid over the snapshot, for games that the bridge must refuse
        self.opened = 0  # the actionState while a place or resources are being chosen
        self.announced = None  # a card that a bot has played, ahead of naming its resources
        self.last_sent = [None for _ in colours]  # (action, payload), for those that prepare one
        self.turn_state = 0 if state.turns_done < 2 * len(colours) else 1 + state.position().rolled
        self.dice = (1, 1)
        self.scored = [set() for _ in colours]  # a count of points stays on as 0
        self.chat = {}
        self.log = [{"text": {"type": 2, "isDiscord": False}}, log.SEPARATOR]
        if len(colours) > 2:  # a game that is set up by hand still has a log of its cards
            self.log += log.payouts(self, State(state.board, state.rules), 0)
        self.winner = None
        self.history = [state]
        self.outbox = {viewer: [] for viewer in viewers}
        self._shown = {viewer: view.game_state(self, viewer) for viewer in viewers}
        self._logged = len(self.log)
        self._free_roads = 1  # placed since Road Building was played

    def snapshot(self, viewer):
        rules = self.state.rules
        settings = {
            "id": "secret-room",
            "gameType": 2 if any(self.bots) else 3,
            "maxPlayers": len(self.seats),
        }
        settings |= dict.fromkeys(
            ("modeSetting", "extensionSetting", "scenarioSetting", "mapSetting"), 0
        )
        settings |= {
            "victoryPointsToWin": rules.points,
            "cardDiscardLimit": rules.discard_limit,
            "friendlyRobber": rules.friendly_robber,
            "diceSetting": int(rules.balanced_dice),
        }
        users = [
            {
                "userId": 7770001 + seat,
                "username": f"Secret{seat}",
                "selectedColor": colour,
                "isBot": bot,
            }
            for seat, (colour, bot) in enumerate(zip(self.colours, self.bots, strict=True))
        ]
        return {
            "playerColor": self.colours[viewer or 0],
            "playOrder": self.header.get("playOrder", list(self.colours)),
            "gameState": self._shown[viewer] | {"gameLogState": self._log(viewer, 0)},
            "playerUserStates": users[::-1],
            "gameDetails": {"isRanked": False, "isDiscord": False},
            "gameSettings": settings | self.header.get("gameSettings", {}),
        }

    def result(self):
        players = {
            str(colour): {
                "color": colour,
                "victoryPoints": view.point_counts(self.state, seat),
                "winningPlayer": seat == self.winner,
            }
            for seat, colour in enumerate(self.colours)
        }
        return {"endGameState": {"players": players}, "rankedUserStates": [{"userId": 7770001}]}

    def is_bot(self, seat):
        return self.bots[seat] or seat in self.left

    def awaits(self, seat):
        if self.state.phase is Phase.DISCARD and self.winner is None:
            return self.state.holdings(seat).discards_owed > 0
        return self.winner is None and self.state.to_move == seat

    def prompts(self, seat):
        """What a seat is asked, ahead of the diff that makes it so."""
        if seat is None or not self.awaits(seat):
            return []
        step, held = view.action_state(self), self.state.holdings(seat)
        if step in LISTS:
            kind, piece = LISTS[step]
            return [(kind, [move.value for move in self.state.legal_moves() if move.kind is piece])]
        if self.state.phase is Phase.VICTIM:
            victims = [self.colours[move.value] for move in self.state.legal_moves()]
            form = {"playersToSelect": victims, "allowableActionState": step}
            after_knight = self.turn_state == 2 or not self.state.position().rolled
            return [(20, {"selectPlayerFormat": form}) if after_knight else (29, form)]
        if step not in (28, 32, 33):
            return []
        amount = {28: held.discards_owed, 32: 2, 33: 1}[step]
        valid = view.ids(held.hand) if step == 28 else [1, 2, 3, 4, 5]
        form = {"amountOfCardsToSelect": amount, "validCardsToSelect": valid}
        return [
            (13 if step == 28 else 18, {"selectCardFormat": form | {"allowableActionState": step}})
        ]

    def act(self, seat, action, payload):
        """False for a wrong move, which changes nothing and gets no answer."""
        before, self.last_sent[seat] = self.last_sent[seat], (action, payload)
        if action in (61, 66, 68):  # the page sends these by itself, at any time
            self.last_sent[seat] = before
        if not is_prepared(action, payload, before):
            return False
        if action in CHATTER or (action == 47 and not self.opened):
            return True
        try:
            trading = {50: self.trades.answer, 51: self.trades.deal, 52: self.trades.embargo}
            if action == 49 and payload["creator"] != self.colours[seat]:
                return False
            if action == 49 and not payload["isBankTrade"]:
                trading[49] = self.trades.offer
            if action in trading:
                return self.winner is None and trading[action](self.colours[seat], payload)
            return self.awaits(seat) and self._act(seat, action, payload)
        except (ValueError, TypeError, KeyError):
            return False

    def play(self, move):
        """Make a move, with the chance outcome that follows it. Bots take two diffs for some."""
        bot = self.is_bot(self.state.turn)
        self.state.after(move)
        if bot and move.kind in (Kind.MONOPOLY, Kind.YEAR_OF_PLENTY):
            self.announced = log.CARDS[move.kind]
            self.note(log.entry(20, self.colours[self.state.turn], cardEnum=self.announced))
        first_road = self.state.phase is Phase.FREE_ROAD and self._free_roads == 0
        self._free_roads = 0 if move.kind is Kind.ROAD_BUILDING else self._free_roads + 1
        self.apply(move)
        self.opened, self.announced = 0, None
        # No recording shows whether a purchase closes the offers, so with more seats it does not.
        if move.kind is not Kind.BUY_CARD or len(self.seats) == 2:
            self.trades.open = {}
        # No recording shows a second free road that has no place, so this assumes the worst.
        if first_road and not bot and self.state.phase in (Phase.ROLL, Phase.MAIN):
            self.opened = FREE_ROAD_OWED
        if move.kind is Kind.END_TURN:
            self.trades.of_this_turn = {}
        if self.state.is_chance:
            if bot and move.kind is Kind.ROBBER:
                self._publish()
            outcome, dice = self.chance.outcome(self.state)
            self.dice = dice or self.dice
            self.apply(outcome)
        self._publish(prompt=move.kind is not Kind.DISCARD or self.state.phase is not Phase.DISCARD)
        if self.state.winner is not None:
            self._end(self.state.winner)
        return True

    def waste(self, card):
        """Play Monopoly or Year of Plenty, by its site id, and never name a resource."""
        self.announced, self.opened, self.trades.open = card, CHOICES[card][0], {}
        self.note(log.entry(20, self.colours[self.state.turn], cardEnum=card))
        self.spend(card)

    def spend(self, card, taken=(0, 0, 0, 0, 0)):
        position, one = self.state.position(), view.one_of(card - 11)
        held, seats = position.seats[position.turn], list(position.seats)
        seats[position.turn] = replace(
            held,
            hand=tuple(n + m for n, m in zip(held.hand, taken, strict=True)),
            cards=tuple(n - m for n, m in zip(held.cards, one, strict=True)),
            played=tuple(n + m for n, m in zip(held.played, one, strict=True)),
        )
        self.announced = None
        self._jump(replace(position, seats=tuple(seats), card_played=True))

    def skip_choice(self):
        """Leave the robber, the steal or the free roads unmade. The next move shows it."""
        position = self.state.position()
        phase = Phase.MAIN if position.rolled else Phase.ROLL
        self._jump(replace(position, phase=phase, free_roads=0, victim=None))

    def _jump(self, position):
        self.state, self.opened = State.from_position(position), 0
        self.history.append(self.state)

    def time_out(self, seat, move):
        """The server moves for a player."""
        self.log.append(
            log.entry(self.chance.rng.choice((58, 64, 72, 87, 141)), self.colours[seat])
        )
        self.play(move)

    def resign(self, seat):
        """With more than two seats a bot plays on."""
        if len(self.seats) > 2:
            self.left.add(seat)
            self.note(log.entry(24, self.colours[seat]), log.entry(22, self.colours[seat]))
        else:
            self.log.append(log.entry(112, self.colours[seat]))
            self._end(1 - seat)
        return True

    def concede(self, winner):
        """All the other seats give up."""
        for seat in set(self.seats) - {winner}:
            self.resign(seat)
        if self.winner is None:
            self._end(winner)

    def note(self, *entries):
        self.log += entries
        self._publish(prompt=False)

    def _act(self, seat, action, payload):
        phase, opened = self.state.phase, self.opened
        if action == 56:
            return self.resign(seat)
        if action == 47:
            return opened != FREE_ROAD_OWED and self._open(0)
        if action in PLACERS:
            needed, kind = PLACERS[action]
            return (phase is not Phase.MAIN or opened == needed) and self.play(Move(kind, payload))
        if action == 7 and phase is Phase.DISCARD:
            whole = len(payload) == self.state.holdings(seat).discards_owed
            return whole and self.play(Move(Kind.DISCARD, give=counts(payload), seat=seat))
        if action == 7 and opened == 33:
            return len(payload) == 1 and self.play(Move(Kind.MONOPOLY, payload[0] - 1))
        if action == 7 and opened == 32:
            return self.play(Move(Kind.YEAR_OF_PLENTY, take=counts(payload)))
        if opened:
            return False
        if action in OPENERS or (action == 48 and payload in CHOICES):
            step, kind = CHOICES[payload] if action == 48 else OPENERS[action]
            possible = any(move.kind is kind for move in self.state.legal_moves())
            return possible and phase in (Phase.ROLL, Phase.MAIN) and self._open(step)
        if action == 48:
            return self.play(Move({11: Kind.KNIGHT, 14: Kind.ROAD_BUILDING}[payload]))
        if action in PLAIN:
            return payload is True and self.play(Move(PLAIN[action]))
        if action in ONE_STEP:
            return phase is Phase.MAIN and self.play(Move(ONE_STEP[action], payload))
        if action == 3:
            return self.play(Move(Kind.ROBBER, payload))
        if action == 5:
            return self.play(Move(Kind.VICTIM, self.colours.index(payload)))
        if action == 49:
            return self.play(Move(Kind.TRADE, None, *(counts(payload[side]) for side in SIDES)))
        return False

    def _open(self, step):
        self.opened = step
        self._publish()
        return True

    def apply(self, move):
        before, self.state = self.state, self.state.after(move)
        self.history.append(self.state)
        self.log += log.entries(self, before, move)
        if self.state.phase in (Phase.ROLL, Phase.MAIN):
            self.turn_state = 1 if self.state.phase is Phase.ROLL else 2
        for seat in self.seats:
            self.scored[seat] |= view.point_counts(self.state, seat).keys()

    def _end(self, winner):
        self.winner, self.turn_state = winner, 3
        self.log += [log.SEPARATOR, log.entry(45, self.colours[winner]), log.SEPARATOR]
        self._publish()
        for messages in self.outbox.values():
            messages += [(6, False), (45, self.result())]

    def _publish(self, prompt=True):
        for viewer, messages in self.outbox.items():
            shown = view.game_state(self, viewer)
            diff = view.difference(self._shown[viewer], shown)
            if entries := self._log(viewer, self._logged):
                diff["gameLogState"] = entries
            self._shown[viewer] = shown
            messages += [*(self.prompts(viewer) if prompt else []), (91, {"diff": diff})]
        self._logged = len(self.log)

    def _log(self, viewer, start):
        colours = set(self.colours) if viewer is None else {self.colours[viewer]}
        return {
            str(key): entry
            for key, entry in enumerate(self.log[start:], start)
            if colours & set(entry.get("specificRecipients", colours))
        }


def is_prepared(action, payload, before):
    """No recording shows the server taking these without what the client sends before them."""
    if action == 7:
        return before == (8, payload)
    if action == 49 and isinstance(payload, dict) and payload.get("isBankTrade"):
        return before is not None and before[0] in (47, 49)  # the window for trades is open
    return True
