"""A position as one word that survives a shell, a chat and a URL. See docs/formats.md."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from itertools import zip_longest
from urllib.parse import unquote

from catan.engine import Board, DiceState, Holdings, Phase, Position, Resource, Rules, State
from catan.engine.odds_text import PATTERN, RESOURCES, format_odds, parse_odds
from catan.engine.position import USUAL_AGE
from catan.engine.terms import Counts
from search.support.versions import check_version

VERSION = 3  # with ages or odds. Without them, two seats are written as version 1 and more as 2.
MAX_LENGTH = 20_000  # with the text around it
_CARDS = "KVMRYU"  # by Card, then unknown
_PHASES = {phase.name.lower(): phase for phase in Phase}
# Inside other text, the tag counts only if hexes follow, since a path may hold it too.
_TAG = re.compile(r"(?:^[\W_]*|(?=catan\d+/\s*(?:d|[lbwgo]\d\d?){3}))catan(\d{1,6})/", re.ASCII)
_END = re.compile(
    "(?:{})(?![a-z0-9])(?:,[\\w=]+)*".format(
        "|".join(r"[\s>]*".join(f"phase={name}") for name in _PHASES)
    ),
    re.ASCII,
)
_JSON = re.compile(r'[\s\ufeff]*\[?\s*\{\s*"')
_OTHER_FIELDS = 6  # the version, hexes, ports and rules before the seats, the dice and turn after
_SEATS = ("first seat", "second seat", "third seat", "fourth seat")


def is_position_text(text: str) -> bool:
    """Whether `text` is meant as a position, valid or not, alone or among other words."""
    start = text[:MAX_LENGTH]
    return not _JSON.match(start) and _TAG.search(_as_typed(start)) is not None


def format_position(position: Position) -> str:
    """`position` as one word, from which parse_position() gives it again."""
    p, board, rules, dice = position, position.board, position.rules, position.dice
    hexes = zip(board.terrain, board.numbers, strict=True)
    view_odds, seat_odds = format_odds(p)
    has_history = view_odds or any(seat_odds) or any(map(_ages, p.seats))
    fields = [
        f"catan{VERSION if has_history else 2 if rules.seats > 2 else 1}",
        "".join("D" if kind is None else f"{RESOURCES[kind]}{number}" for kind, number in hexes),
        "".join("3" if kind is None else RESOURCES[kind] for kind in board.ports),
        _join(
            seats=rules.seats if rules.seats > 2 else None,
            win=rules.points,
            limit=rules.discard_limit,
            friendly=rules.friendly_robber,
            balanced=rules.balanced_dice,
        ),
        *map(_format_seat, p.seats, seat_odds),
        "-"
        if dice == DiceState()
        else _join(
            deck="".join(map(str, dice.deck)),
            recent=_dotted(dice.recent),
            sevens=_dotted(dice.sevens),
            streak=dice.streak or None,
            by=dice.streak_seat if dice.streak_seat > 1 else None,
        ),
        _join(
            done=p.turns_done or None,
            seat=p.turn,
            robber=p.robber,
            road=p.longest_road,
            army=p.largest_army,
            free=p.free_roads or None,
            victim=p.victim,
            unseen=_lettered(p.unseen_resources, RESOURCES),
            odds=view_odds,
            rolled=p.rolled,
            played=p.card_played,
            phase=p.phase.name.lower(),
        ),
    ]
    return "/".join(fields)


def parse_position(text: str) -> Position:
    """The position in `text`; ValueError if it is malformed or breaks the rules.

    Words around it are ignored, and so is what phones, mail and word processors do to text.
    """
    if len(text) > MAX_LENGTH:
        raise ValueError(f"a position's text has at most {MAX_LENGTH:,} characters")
    found = _found_in(_as_typed(text))
    if not found:
        raise ValueError("a position's text starts with catan1/, catan2/ or catan3/")
    if len(found) > 1:
        raise ValueError(f"this text holds {len(found)} positions: copy only one of them")
    fields = found.pop().split("/")
    # A text that is cut short is first of all that, whatever else is wrong with its last field.
    whole = len(fields) >= _OTHER_FIELDS + 2
    rules = _parse_rules(fields[3], fields[0] != "catan1") if whole else Rules()
    if len(fields) != _OTHER_FIELDS + rules.seats:
        raise ValueError(
            f"a position's text has {_OTHER_FIELDS + rules.seats} fields divided by /, "
            f"not {len(fields)}: was all of it copied?"
        )
    _, hexes, ports, _, *seats, dice, turn = fields
    keys = "done seat robber road army free victim unseen odds phase"
    items = _Items("turn", turn, keys, "rolled played")
    if items.get("phase") not in _PHASES:
        raise ValueError(f"a position's text ends with phase= and one of {', '.join(_PHASES)}")
    holdings, seat_odds = zip(*map(_parse_seat, _SEATS, seats), strict=True)
    hands = tuple(own.hand for own in holdings)
    position = Position(
        board=_parse_board(hexes.upper(), ports.upper()),
        rules=rules,
        seats=holdings,
        dice=_parse_dice(dice),
        phase=_PHASES[items["phase"]],
        turn=items.number("seat") or 0,
        turns_done=items.number("done") or 0,
        rolled="rolled" in items,
        card_played="played" in items,
        free_roads=items.number("free") or 0,
        robber=items.number("robber"),
        longest_road=items.number("road"),
        largest_army=items.number("army"),
        victim=items.number("victim"),
        unseen_resources=items.counts("unseen", RESOURCES),
        beliefs=parse_odds(items.matching("odds", PATTERN), seat_odds, hands),
    )
    State.from_position(position)
    return position


def _as_typed(text: str) -> str:
    """In lower case, without typographic dashes, slashes and widths, or a link's escapes."""
    plain = []
    for c in unicodedata.normalize("NFKC", unquote(text)).lower():
        kind = unicodedata.category(c)
        if kind != "Cf":  # soft hyphens, and marks that have no width
            plain.append("-" if kind == "Pd" or c == "\N{MINUS SIGN}" else c)
    return "".join(plain).replace("\N{FRACTION SLASH}", "/").replace("\\_", "_")


def _found_in(text: str) -> set[str]:
    """Each position, without the line breaks and the > of a quoted mail."""
    tags, found = list(_TAG.finditer(text)), set()
    for tag, following in zip_longest(tags, tags[1:]):
        check_version("position", int(tag[1]), VERSION)
        rest = text[tag.end() : following and following.start()]
        end = _END.search(rest)
        found.add(re.sub(r"[\s>]", "", f"catan{int(tag[1])}/{rest[: end and end.end()]}"))
    return found


def _join(**items: str | int | None) -> str:
    """True is written as the bare key; None, False and "" are left out."""
    given = {k: v for k, v in items.items() if v is not None and v is not False and v != ""}
    return ",".join(k if v is True else f"{k}={v}" for k, v in given.items()) or "-"


def _dotted(numbers: Iterable[int]) -> str:
    return ".".join(map(str, numbers))


def _lettered(counts: Counts, letters: str) -> str:
    return "".join(f"{n}{letter}" for n, letter in zip(counts, letters, strict=False) if n)


def _ages(seat: Holdings) -> str:
    ages = seat.card_ages or ()
    return _dotted(ages) if set(ages) - {USUAL_AGE} else ""


def _format_seat(seat: Holdings, odds: str) -> str:
    return _join(
        s=_dotted(seat.settlements),
        c=_dotted(seat.cities),
        r=_dotted(seat.roads),
        h=_lettered((*seat.hand, seat.unknown_resources), RESOURCES + "U"),
        d=_lettered((*seat.cards, seat.unknown_cards), _CARDS),
        n=_lettered((*seat.new_cards, seat.new_unknown_cards), _CARDS),
        a=_ages(seat),
        p=_lettered(seat.played, _CARDS),
        x=seat.discards_owed or None,
        give=seat.offer and _lettered(seat.offer[0], RESOURCES),
        take=seat.offer and _lettered(seat.offer[1], RESOURCES),
        odds=odds,
        declined=seat.declined,
    )


class _Items(dict[str, str]):
    """One field's comma-separated items: key=value, or a bare flag."""

    def __init__(self, field: str, text: str, keys: str, flags: str = "") -> None:
        self._field = field
        for item in [] if text in ("", "-") else text.split(","):
            key, equals, value = item.partition("=")
            if key not in (keys if equals else flags).split() or key in self:
                raise ValueError(f"the position's {field} has an unknown or repeated {item!r:.40}")
            self[key] = value

    def matching(self, key: str, pattern: str) -> str:
        if key in self and not re.fullmatch(pattern, self[key], re.ASCII):
            raise ValueError(f"the position's {self._field} has a bad {key}: {self[key]!r:.40}")
        return self.get(key, "")

    def number(self, key: str) -> int | None:
        text = self.matching(key, r"-?\d{1,12}")
        return int(text) if text else None

    def numbers(self, key: str) -> tuple[int, ...]:
        return tuple(int(n) for n in self.matching(key, r"\d{1,4}(\.\d{1,4})*").split(".") if n)

    def counts(self, key: str, letters: str) -> Counts:
        found = re.findall(
            r"(\d+)(\D)", self.matching(key, rf"(?i)(\d{{1,2}}[{letters}])+").upper()
        )
        return tuple(sum(int(n) for n, seen in found if seen == letter) for letter in letters)


def _parse_board(hexes: str, ports: str) -> Board:
    if not re.fullmatch(rf"(D|[{RESOURCES}]\d\d?)+", hexes, re.ASCII):
        raise ValueError("the position's hexes must be D, or one of L B W G O and a number, each")
    if not re.fullmatch(f"[3{RESOURCES}]+", ports):
        raise ValueError("the position's ports must be 3, or one of L B W G O, each")
    kinds: Mapping[str, Resource] = dict(zip(RESOURCES, Resource, strict=True))
    tiles = re.findall(r"(\D)(\d*)", hexes)
    return Board(
        tuple(kinds.get(letter) for letter, _ in tiles),
        tuple(int(number or 0) for _, number in tiles),
        tuple(kinds.get(letter) for letter in ports),
    )


def _parse_rules(text: str, counts_seats: bool) -> Rules:
    items = _Items("rules", text, "win limit" + " seats" * counts_seats, "friendly balanced")
    points, limit = items.number("win"), items.number("limit")
    if points is None or limit is None:
        raise ValueError("the position's rules need win= and limit=")
    seats = items.number("seats")
    return Rules(
        seats=2 if seats is None else seats,
        points=points,
        discard_limit=limit,
        friendly_robber="friendly" in items,
        balanced_dice="balanced" in items,
    )


def _parse_seat(field: str, text: str) -> tuple[Holdings, str]:
    """With the text of its odds."""
    items = _Items(field, text, "s c r h d n a p x give take odds", "declined")
    *hand, unknown_resources = items.counts("h", RESOURCES + "U")
    offer = items.counts("give", RESOURCES), items.counts("take", RESOURCES)
    *cards, unknown = items.counts("d", _CARDS)
    *new_cards, new_unknown = items.counts("n", _CARDS)
    holdings = Holdings(
        settlements=items.numbers("s"),
        cities=items.numbers("c"),
        roads=items.numbers("r"),
        hand=tuple(hand),
        cards=tuple(cards),
        new_cards=tuple(new_cards),
        unknown_cards=unknown,
        new_unknown_cards=new_unknown,
        played=items.counts("p", _CARDS[:-1]),
        discards_owed=items.number("x") or 0,
        unknown_resources=unknown_resources,
        offer=offer if any(map(any, offer)) else None,
        declined="declined" in items,
        card_ages=items.numbers("a") or None,
    )
    return holdings, items.matching("odds", PATTERN)


def _parse_dice(text: str) -> DiceState:
    items = _Items("dice", text, "deck recent sevens streak by")
    sevens = items.matching("sevens", r"\d{1,12}(\.\d{1,12}){1,3}") or "0.0"
    return DiceState(
        deck=tuple(map(int, items.matching("deck", r"\d{11}"))) or DiceState().deck,
        recent=items.numbers("recent"),
        sevens=tuple(map(int, sevens.split("."))),
        streak=items.number("streak") or 0,
        streak_seat=items.number("by") or 1,
    )
