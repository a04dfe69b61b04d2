"""From what the site says has changed to the engine's moves.

The log says what happened and in which order, and the state says where. Replays, captures and
live play all come through here.
"""

from functools import lru_cache

from catan.analysis.records.record import Event, state_after
from catan.engine import Card, IllegalMove, Kind, Move, Phase, State
from catan.engine.terms import CARDS_PER_RESOURCE, NOTHING, Counts
from colonist_bridge.site.fields import Fields, SiteError
from colonist_bridge.site.game import STEAL_ENTRIES
from colonist_bridge.site.protocol import FIRST_CARD, FIRST_RESOURCE, HIDDEN_RESOURCE, Log, Piece
from colonist_bridge.sync.audit import IDLE, Mismatch, audit
from colonist_bridge.sync.snapshot import MOVES, total_of
from colonist_bridge.sync.table import CHOICES, ROBBING, Table
from colonist_bridge.sync.trading import Trading
from colonist_bridge.sync.unmade import OPEN_CHOICES, with_card_spent, without_choice

PIECES: dict[int, Kind] = {
    Piece.ROAD: Kind.ROAD,
    Piece.SETTLEMENT: Kind.SETTLEMENT,
    Piece.CITY: Kind.CITY,
}
_move = lru_cache(maxsize=1024)(Move)  # checking a move's values takes longer than making it
# The usual moves that change no piece, development card or award.
OF_HANDS = {Kind.ROLL, Kind.DICE, Kind.END_TURN, Kind.TRADE, Kind.OFFER, Kind.ACCEPT, Kind.DECLINE}
ANSWERS: dict[int, Phase] = {Log.FREE_PIECE: Phase.FREE_ROAD, Log.MOVED_ROBBER: Phase.ROBBER}


class Translation:
    """The events that lead from `state` to the site's state, through these log entries.

    `choosing` is a card that has been played without its resources so far: the site's bots name
    them a diff later, or never. `trading` holds the offers that are still open. Raises IllegalMove,
    or its kind Mismatch, or SiteError.
    """

    def __init__(
        self,
        state: State,
        choosing: Card | None,
        trading: Trading,
        table: Table,
        entries: list[Fields],
    ) -> None:
        self.state, self.choosing, self.trading = state, choosing, trading
        self.events: list[Event] = []
        self.guessed = False  # the log left the order of some pieces or cards open
        self._table, self._site, self._shown = table, table.site, table.seats
        self._hands_only, self._robber_moved = True, False
        self._stole = False  # the log tells of a steal, and has not named the card
        for entry in entries:
            if self.state.phase is not Phase.OVER:
                self._read(entry)
        self._finish()
        if self.choosing is None or not self._was_played(self.choosing):
            self.choosing = CHOICES.get(table.action)
        # What the site clears away as a game ends is no concern of the rules.
        if self.events or not (table.is_over or table.is_only_chatter):
            audit(self.state, table, self.choosing, self._hands_only and not table.are_holdings_new)

    def _read(self, entry: Fields) -> None:
        kind = entry.number("type", -1)
        if kind in MOVES and kind not in STEAL_ENTRIES:
            self._steal_unseen()
            if kind != Log.TRADED_WITH_PLAYER:
                self._end_trading()
        match kind:
            case Log.ROLLED:
                self._begin(entry)
                self._add(_move(Kind.ROLL), _move(Kind.DICE, total_of(entry)))
            case Log.FREE_PIECE | Log.PAID_PIECE if entry.number("pieceEnum") in PIECES:
                self._begin(entry)
                self._build(PIECES[entry.number("pieceEnum")])
            case Log.BOUGHT_CARD:
                self._begin(entry)
                self._buy_card()
            case Log.PLAYED_CARD:
                self._play_card(entry)
            case Log.MONOPOLISED:
                self._choose(entry, self._monopoly(entry))
            case Log.TOOK_PLENTY:
                self._choose(entry, _move(Kind.YEAR_OF_PLENTY, take=_cards(entry, "cardEnums")))
            case Log.MOVED_ROBBER:
                self._begin(entry)
                self.guessed |= self._robber_moved
                self._robber_moved = True
                self._move_robber()
            # A replay has every seat's copy of one steal.
            case Log.STOLE | Log.WAS_ROBBED | Log.SAW_STEAL if self.state.phase in ROBBING:
                self._steal(entry)
            case Log.DISCARDED:
                seat = self._site.seat(entry.number("playerColor"))
                self._add(_move(Kind.DISCARD, give=_cards(entry, "cardEnums"), seat=seat))
            case Log.TRADED_WITH_BANK:
                self._begin(entry)
                give, take = _cards(entry, "givenCardEnums"), _cards(entry, "receivedCardEnums")
                self._add(_move(Kind.TRADE, give=give, take=take))
            case Log.TRADED_WITH_PLAYER:
                self._trade(entry)

    def _add(self, *events: Event) -> None:
        for event in events:
            try:
                self.state = state_after(self.state, event)
            except IllegalMove as error:
                raise IllegalMove(f"illegal move ({error})") from None
            self.events.append(event)
            self._hands_only &= isinstance(event, Move) and event.kind in OF_HANDS

    def _end_trading(self, trade: Move | None = None) -> None:
        self.trading, moves = self.trading.close(self.state, trade)
        self._add(*moves)

    def _trade(self, entry: Fields) -> None:
        give, take = _cards(entry, "givenCardEnums"), _cards(entry, "receivedCardEnums")
        seat, partner = self._site.seat(entry.number("playerColor")), None
        if self.state.rules.seats > 2:
            partner = self._site.seat(entry.number("acceptingPlayerColor"))
            if self.state.turn not in (seat, partner):
                raise IllegalMove(f"illegal move (seats {seat} and {partner} trade out of turn)")
        if seat != self.state.turn:  # a counter-offer
            give, take, partner = take, give, None if partner is None else seat
        trade = _move(Kind.PLAYER_TRADE, partner, give, take)
        self._leave_unmade()
        self._end_trading(trade)
        self._add(trade)

    def _begin(self, entry: Fields) -> None:
        """Finish what must come before a new move. The log has no entry for the end of a turn."""
        seat = self._site.seat(entry.number("playerColor"))
        if self.state.phase is not ANSWERS.get(entry.number("type")):
            self._leave_unmade()
        if seat != self.state.turn and self.state.turns_done < self._table.turns_done:
            self._end_turn()
        if seat != self.state.turn:
            raise IllegalMove(f"illegal move (seat {seat} moves on seat {self.state.turn}'s turn)")

    def _build(self, kind: Kind) -> None:
        ours, seen = self.state.holdings(self.state.turn), self._shown[self.state.turn]
        if kind is Kind.ROAD:
            new = set(seen.roads) - set(ours.roads)
        elif kind is Kind.CITY:
            new = set(seen.cities) - set(ours.cities)
        else:
            new = {*seen.settlements, *seen.cities} - {*ours.settlements, *ours.cities}
        if not new:
            raise Mismatch(f"the log has a new {kind}, but the site's map does not")
        moves = [_placing(kind, place) for place in sorted(new)]
        if len(moves) > 1:
            legal = self.state.legal_moves()
            moves = [move for move in moves if move in legal] or moves
        self.guessed |= len(moves) > 1
        self._add(moves[0])

    def _buy_card(self) -> None:
        ours, seen = self.state.holdings(self.state.turn), self._shown[self.state.turn]
        new = [card for card, count in enumerate(seen.cards) if count > ours.cards[card]]
        self.guessed |= len(new) > 1
        self._add(_move(Kind.BUY_CARD), _move(Kind.DRAW, new[0] if new else None))

    def _play_card(self, entry: Fields) -> None:
        card = Card(entry.item("cardEnum", FIRST_CARD))
        if card is self.choosing:
            return
        self._begin(entry)
        if card in CHOICES.values():
            self.choosing = card
        elif card is Card.KNIGHT:
            self._add(_move(Kind.KNIGHT))
        elif card is Card.ROAD_BUILDING:
            try:
                self._add(_move(Kind.ROAD_BUILDING))
            except IllegalMove:  # with no piece or no room, the card is merely spent
                self._add(with_card_spent(self.state, card))

    def _monopoly(self, entry: Fields) -> Move:
        """The log has only the sum that was taken. Each seat's share is what its hand has lost."""
        state, kind = self.state, entry.item("cardEnum", FIRST_RESOURCE)
        seats, taker = range(state.rules.seats), self._site.seat(entry.number("playerColor"))
        if all(len({hand[kind] for hand in state.hand_odds(seat)}) == 1 for seat in seats):
            return _move(Kind.MONOPOLY, kind)
        held = [(state.hand_size(s) - self._shown[s].hand_size) * (s != taker) for s in seats]
        held[taker] = CARDS_PER_RESOURCE - state.bank[kind] - sum(held)
        if min(held) < 0:
            raise Mismatch("the sizes of the hands do not fit the log's Monopoly")
        return _move(Kind.MONOPOLY, kind, take=(*held, *NOTHING[len(held) :]))

    def _choose(self, entry: Fields, move: Move) -> None:
        self.choosing = None
        self._begin(entry)
        short = move.kind is Kind.YEAR_OF_PLENTY and sum(move.take) < 2
        if short and move not in self.state.legal_moves():
            self._add(with_card_spent(self.state, Card.YEAR_OF_PLENTY, move.take))
        else:
            self._add(move)

    def _move_robber(self) -> None:
        self._add(_placing(Kind.ROBBER, self._table.robber))

    def _steal(self, entry: Fields) -> None:
        if self.state.phase is Phase.VICTIM:
            key = "playerColor" if entry.number("type") == Log.STOLE else "playerColorVictim"
            named = [entry.number(key)] if key in entry else entry.numbers("specificRecipients")
            self._rob([self._site.seat(colour) for colour in named])
        stolen, _ = entry.counts("cardEnums", FIRST_RESOURCE, HIDDEN_RESOURCE)
        self._stole = sum(stolen) != 1
        if not self._stole:
            self._add(_move(Kind.STEAL, stolen.index(1)))

    def _rob(self, named: list[int]) -> None:
        """Choose the victim: the one seat that is named, or else the one whose hand has shrunk."""
        victims = named if len(named) == 1 else self._shrunk()
        if len(victims) != 1:
            raise Mismatch("the log has a steal, but does not show who was robbed")
        self._add(_move(Kind.VICTIM, victims[0]))

    def _shrunk(self) -> list[int]:
        seats = enumerate(self._shown)
        return [seat for seat, seen in seats if seen.hand_size < self.state.hand_size(seat)]

    def _steal_unseen(self) -> None:
        if self._stole and self.state.phase is Phase.STEAL and self.state.rules.seats > 2:
            self._add(_move(Kind.STEAL))
        self._stole = False

    def _was_played(self, card: Card) -> bool:
        """Whether the site counts a card as played that the engine does not yet."""
        seat = self.state.turn
        return self._shown[seat].played[card] > self.state.holdings(seat).played[card]

    def _leave_unmade(self) -> None:
        """Play has gone on, so a choice that is still open will never be made."""
        if self.choosing is not None and self._was_played(self.choosing):
            self._add(with_card_spent(self.state, self.choosing))
            self.choosing = None
        if self.state.phase in OPEN_CHOICES:
            self._add(without_choice(self.state))

    def _end_turn(self) -> None:
        self._end_trading()
        self._leave_unmade()
        self._add(_move(Kind.END_TURN))

    def _finish(self) -> None:
        """What the state shows and the log does not."""
        if self.state.phase in ROBBING:
            self._find_steal()
        site, table = self._site, self._table
        idle = table.phase in IDLE
        if idle and self.state.phase is Phase.FREE_ROAD and not site.may_be_bot(self.state.turn):
            self._leave_unmade()  # the timer cut it short; a bot's roads may be yet to come
        passed = self.state.turn != table.turn and self.state.turns_done < table.turns_done
        if passed and self.state.phase in (Phase.MAIN, *OPEN_CHOICES):
            self._end_turn()
        if table.are_offers_new:
            self.trading, closed = self.trading.hear(self.state, table.offers)
            self._add(*closed)
        for seat in turn_last(self.state) if table.are_cards_new else ():
            if not any((seen := self._shown[seat]).cards):
                continue
            ours = self.state.holdings(seat)
            new = tuple(max(n - m, 0) for n, m in zip(seen.cards, ours.cards, strict=True))
            if any(new) and ours.unknown_cards:
                self._add(_move(Kind.REVEAL, take=new, seat=seat))

    def _find_steal(self) -> None:
        """A hand that is shown tells which card it was."""
        self._stole |= bool(self._shrunk())
        if self._stole and self.state.phase is Phase.VICTIM:
            self._rob([])
        for seat, seen in enumerate(self._shown):
            ours = self.state.holdings(seat)
            changed = [kind for kind, count in enumerate(ours.hand) if count != seen.hand[kind]]
            if len(changed) == 1 and not (seen.hidden_resources or ours.unknown_resources):
                self._add(_move(Kind.STEAL, changed[0]))
                return
        self._steal_unseen()


def turn_last(state: State) -> list[int]:
    """The seats in the order in which to reveal cards, since those of the seat on turn may win."""
    return sorted(range(state.rules.seats), key=lambda seat: seat == state.turn)


def _cards(entry: Fields, key: str) -> Counts:
    counts, _ = entry.counts(key, FIRST_RESOURCE)
    if max(counts) > CARDS_PER_RESOURCE:
        raise SiteError(f"{entry.path}.{key} holds more cards of a kind than there are")
    return counts


def _placing(kind: Kind, place: int) -> Move:
    try:
        return _move(kind, place)
    except ValueError as error:
        raise SiteError(f"the site's map has a {kind} off the board: {error}") from None
