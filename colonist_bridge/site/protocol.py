"""The site's numbers, by name. Any other number is tolerated and ignored."""

from enum import IntEnum

GAME_STREAM = "130"
FIRST_RESOURCE = 1  # the site's ids run in the engine's order of Resource, from here
FIRST_CARD = 11  # and in the order of Card
HIDDEN_RESOURCE = 0
ANY_RESOURCE = 9  # in an offer
HIDDEN_CARD = 10
GENERIC_PORT = 1  # the 2:1 ports follow it
DESERT = 0
BALANCED_DICE = 1
BASE_RANDOM_MAP = 2  # the standard island, with its numbers shuffled


class Notice(IntEnum):
    """The type of a message from the server."""

    JOINED = 1
    SNAPSHOT = 4
    PAUSE = 5
    DISCARD_PROMPT = 13  # these two are not read, but a capture keeps them
    RESOURCE_PROMPT = 18
    LEGAL_CORNERS = 30
    LEGAL_EDGES = 31
    LEGAL_HEXES = 33
    SETTINGS = 44  # in 2024, ahead of a snapshot that lacked them
    RESULT = 45
    DIFF = 91


class Action(IntEnum):
    """The number of a message to the server."""

    CHAT = 0
    ROLL = 2
    MOVE_ROBBER = 3
    CHOOSE_VICTIM = 5
    END_TURN = 6
    SELECT_CARDS = 7
    SELECTION_SO_FAR = 8
    BUY_CARD = 9
    OPEN_ROAD = 10
    PLACE_ROAD = 11
    OPEN_SETTLEMENT = 14
    PLACE_SETTLEMENT = 15
    OPEN_CITY = 17
    PLACE_CITY = 18
    PLACE_SHIP = 21
    CANCEL = 47
    PLAY_CARD = 48
    TRADE = 49
    ANSWER_OFFER = 50
    CLOSE_DEAL = 51
    REQUEST_SNAPSHOT = 67


class Answer(IntEnum):
    """To an offer, as sent. The server stores answers under other numbers."""

    ACCEPT = 0
    DECLINE = 1  # from the seat on turn, it withdraws or dismisses the offer
    OPEN_EDITOR = 2  # for a counter-offer
    CLOSE_EDITOR = 3


class Stance(IntEnum):
    """An answer to an offer, as stored."""

    UNDECIDED = 0
    YES = 1
    NO = 2
    SHUT_OUT = 3  # by an embargo of the seat on turn


class TurnState(IntEnum):
    SETUP = 0
    ROLL = 1
    MAIN = 2
    OVER = 3


class ActionState(IntEnum):
    IDLE = 0
    SETUP_SETTLEMENT = 1
    SETUP_ROAD = 3
    PLACING_ROAD = 4
    PLACING_SETTLEMENT = 6
    PLACING_CITY = 7
    MOVING_ROBBER = 24
    CHOOSING_VICTIM = 27
    DISCARDING = 28
    FIRST_FREE_ROAD = 30
    SECOND_FREE_ROAD = 31
    CHOOSING_PLENTY = 32
    CHOOSING_MONOPOLY = 33


class Log(IntEnum):
    """The type of an entry in the game's log."""

    BOUGHT_CARD = 1
    FREE_PIECE = 4
    PAID_PIECE = 5
    ROLLED = 10
    MOVED_ROBBER = 11
    STOLE = 14
    WAS_ROBBED = 15
    SAW_STEAL = 16
    PLAYED_CARD = 20
    TOOK_PLENTY = 21
    WON = 45
    RECEIVED = 47
    DISCARDED = 55
    NO_VICTIM = 74
    MONOPOLISED = 86
    RESIGNED = 112
    TRADED_WITH_PLAYER = 115
    TRADED_WITH_BANK = 116
    EMPTY_VICTIM = 139


class Piece(IntEnum):
    """As the log names them."""

    ROAD = 0
    SETTLEMENT = 2
    CITY = 3


class Building(IntEnum):
    """As the map names them."""

    SETTLEMENT = 1
    CITY = 2


class PointSource(IntEnum):
    SETTLEMENTS = 0
    CITIES = 1
    CARDS = 2
    LARGEST_ARMY = 3
    LONGEST_ROAD = 4
