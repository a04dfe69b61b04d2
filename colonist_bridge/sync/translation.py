"""From what the site says has changed to the engine's moves.

The log says what happened and in which order, and the state says where. Replays, captures and
live play all come through here.
"""

from dataclasses import replace

from catan.analysis.records.record import Event, Resync, state_after
from catan.engine import Card, IllegalMove, Kind, Move, Phase, State
from catan.engine.terms import CARDS_PER_RESOURCE, Counts
from colonist_bridge.site.counts import CHOICES, Mismatch, audit, phase_of, read_seats
from colonist_bridge.site.fields import Fields, SiteError
from colonist_bridge.site.game import SiteGame
from colonist_bridge.site.protocol import FIRST_CARD, FIRST_RESOURCE, HIDDEN_RESOURCE, Log, Piece
from colonist_bridge.sync.snapshot import total_of

PIECES: dict[int, Kind] = {
    Piece.ROAD: Kind.ROAD,
    Piece.SETTLEMENT: Kind.SETTLEMENT,
    Piece.CITY: Kind.CITY,
}


class Translation:
    """The events that lead from `state` to the table's state, through these log entries.

    `choosing` is a card that has been played without its resources so far: the site's bots name
    them a diff later. Raises IllegalMove, or its kind Mismatch, or SiteError.
    """

    def __init__(
        self, state: State, choosing: Card | None, table: SiteGame, entries: list[Fields]
    ) -> None:
        self.state, self.choosing = state, choosing
        self.events: list[Event] = []
        self.guessed = False  # the log left the order of some pieces or cards open
        self._table = table
        self._shown = read_seats(table)
        self._robber_moved = False
        for entry in entries:
            if self.state.phase is not Phase.OVER:
                self._read(entry)
        self._finish()
        if self.choosing is None or not self._was_played(self.choosing):
            self.choosing = CHOICES.get(table.action_state)
        # What the site clears away as a game ends is no concern of the rules.
        if self.events or phase_of(table) is not Phase.OVER:
            audit(self.state, table, self._shown, self.choosing)

    def _read(self, entry: Fields) -> None:
        match entry.number("type", -1):
            case Log.ROLLED:
                self._begin(entry)
                self._add(Move(Kind.ROLL), Move(Kind.DICE, total_of(entry)))
            case Log.FREE_PIECE | Log.PAID_PIECE if entry.number("pieceEnum") in PIECES:
                self._begin(entry)
                self._build(PIECES[entry.number("pieceEnum")])
            case Log.BOUGHT_CARD:
                self._begin(entry)
                self._buy_card()
            case Log.PLAYED_CARD:
                self._play_card(entry)
            case Log.MONOPOLISED:
                self._choose(entry, Move(Kind.MONOPOLY, entry.item("cardEnum", FIRST_RESOURCE)))
            case Log.TOOK_PLENTY:
                self._choose(entry, Move(Kind.YEAR_OF_PLENTY, take=_cards(entry, "cardEnums")))
            case Log.MOVED_ROBBER:
                self._begin(entry)
                self.guessed |= self._robber_moved
                self._robber_moved = True
                self._move_robber()
            # A replay has both seats' copies of one steal.
            case Log.STOLE | Log.WAS_ROBBED if self.state.phase is Phase.STEAL:
                stolen, _ = entry.counts("cardEnums", FIRST_RESOURCE, HIDDEN_RESOURCE)
                if sum(stolen) == 1:
                    self._add(Move(Kind.STEAL, stolen.index(1)))
            case Log.DISCARDED:
                seat = self._table.seat(entry.number("playerColor"))
                self._add(Move(Kind.DISCARD, give=_cards(entry, "cardEnums"), seat=seat))
            case Log.TRADED_WITH_BANK:
                self._begin(entry)
                give, take = _cards(entry, "givenCardEnums"), _cards(entry, "receivedCardEnums")
                self._add(Move(Kind.TRADE, give=give, take=take))
            case Log.TRADED_WITH_PLAYER:
                give, take = _cards(entry, "givenCardEnums"), _cards(entry, "receivedCardEnums")
                if self._table.seat(entry.number("playerColor")) != self.state.turn:
                    give, take = take, give  # a counter-offer
                self._add(Move(Kind.PLAYER_TRADE, give=give, take=take))

    def _add(self, *events: Event) -> None:
        for event in events:
            try:
                self.state = state_after(self.state, event)
            except IllegalMove as error:
                raise IllegalMove(f"illegal move ({error})") from None
            self.events.append(event)

    def _begin(self, entry: Fields) -> None:
        """Finish what must come before a new move. The log has no entry for the end of a turn."""
        seat = self._table.seat(entry.number("playerColor"))
        self._settle_empty_monopoly()
        if entry.number("type") != Log.FREE_PIECE:
            self._give_up_free_roads()
        if seat != self.state.turn and self.state.turns_done < self._table.turns_done:
            self._end_turn()
        if seat != self.state.turn:
            raise IllegalMove(f"illegal move (seat {seat} moves on seat {self.state.turn}'s turn)")

    def _build(self, kind: Kind) -> None:
        ours, site = self.state.holdings(self.state.turn), self._shown[self.state.turn]
        if kind is Kind.ROAD:
            new = set(site.roads) - set(ours.roads)
        elif kind is Kind.CITY:
            new = set(site.cities) - set(ours.cities)
        else:
            new = {*site.settlements, *site.cities} - {*ours.settlements, *ours.cities}
        if not new:
            raise Mismatch(f"the log has a new {kind}, but the site's map does not")
        moves = [_placing(kind, place) for place in sorted(new)]
        if len(moves) > 1:
            moves = [move for move in moves if move in self.state.legal_moves()] or moves
        self.guessed |= len(moves) > 1
        self._add(moves[0])

    def _buy_card(self) -> None:
        ours, site = self.state.holdings(self.state.turn), self._shown[self.state.turn]
        new = [card for card in Card if site.cards[card] > ours.cards[card]]
        self.guessed |= len(new) > 1
        self._add(Move(Kind.BUY_CARD), Move(Kind.DRAW, int(new[0]) if new else None))

    def _play_card(self, entry: Fields) -> None:
        card = Card(entry.item("cardEnum", FIRST_CARD))
        if card is self.choosing:
            return
        self._begin(entry)
        if card in CHOICES.values():
            self.choosing = card
        elif card is not Card.POINT:
            self._add(Move(Kind.KNIGHT if card is Card.KNIGHT else Kind.ROAD_BUILDING))

    def _choose(self, entry: Fields, move: Move) -> None:
        self.choosing = None
        self._begin(entry)
        self._add(move)

    def _move_robber(self) -> None:
        self._add(_placing(Kind.ROBBER, self._table.robber))

    def _was_played(self, card: Card) -> bool:
        """Whether the site counts a card as played that the engine does not yet."""
        seat = self.state.turn
        return self._shown[seat].played[card] > self.state.holdings(seat).played[card]

    def _settle_empty_monopoly(self) -> None:
        """Play goes on with no result logged: the resource named was one that nobody lost."""
        if self.choosing is Card.MONOPOLY and self._was_played(Card.MONOPOLY):
            hand = self.state.hand(1 - self.state.turn)
            self.guessed |= hand.count(0) > 1
            if 0 in hand:
                self._add(Move(Kind.MONOPOLY, hand.index(0)))
                self.choosing = None

    def _give_up_free_roads(self) -> None:
        """The rules have no move for this, but the site's timer may cut Road Building short."""
        if self.state.phase is Phase.FREE_ROAD:
            position = self.state.position()
            phase = Phase.MAIN if position.rolled else Phase.ROLL
            self._add(Resync(replace(position, phase=phase, free_roads=0)))

    def _end_turn(self) -> None:
        self._settle_empty_monopoly()
        self._give_up_free_roads()
        self._add(Move(Kind.END_TURN))

    def _finish(self) -> None:
        """What the state shows and the log does not."""
        if self.state.phase is Phase.STEAL:
            self._find_steal()
        table = self._table
        if phase_of(table) in (Phase.ROLL, Phase.MAIN) and not table.bots[self.state.turn]:
            self._give_up_free_roads()  # a bot's roads may be yet to come
        passed = self.state.turn != table.turn and self.state.turns_done < table.turns_done
        if passed and self.state.phase in (Phase.MAIN, Phase.FREE_ROAD):
            self._end_turn()
        for seat in (1 - self.state.turn, self.state.turn):
            ours, site = self.state.holdings(seat), self._shown[seat]
            new = tuple(max(n - m, 0) for n, m in zip(site.cards, ours.cards, strict=True))
            if any(new) and ours.unknown_cards:
                self._add(Move(Kind.REVEAL, take=new, seat=seat))

    def _find_steal(self) -> None:
        for seat, site in enumerate(self._shown):
            ours = self.state.hand(seat)
            changed = [kind for kind in range(len(ours)) if ours[kind] != site.hand[kind]]
            if len(changed) == 1 and not site.hidden_resources:
                self._add(Move(Kind.STEAL, changed[0]))
                return


def _cards(entry: Fields, key: str) -> Counts:
    counts, _ = entry.counts(key, FIRST_RESOURCE)
    if max(counts) > CARDS_PER_RESOURCE:
        raise SiteError(f"{entry.path}.{key} holds more cards of a kind than there are")
    return counts


def _placing(kind: Kind, place: int) -> Move:
    try:
        return Move(kind, place)
    except ValueError as error:
        raise SiteError(f"the site's map has a {kind} off the board: {error}") from None
