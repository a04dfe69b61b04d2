"""The shape of a net: what it reads of its game, and how large it is."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from search.encoder import Encoder
from search.game import Game
from search.support.classes import names_class

KINDS = ("mlp", "conv")
POLICIES = ("main", "soft", "optimistic")
SIZES = ("width", "depth", "inner", "embedding", "place_width", "rounds")  # which can grow
MAX_SIZE = 4096  # of any one dimension that a config or a checkpoint chooses
SUM_SCALE = 1 / 16  # of the sums over places
MOST_SUMMARY = 7.9  # a larger input would make the native first layer round all more coarsely
PLACE_LANES, MOST_PLACE_WIDTH, MOST_ROUNDS = 16, 256, 16


@dataclass(frozen=True, kw_only=True)
class Architecture:
    # From the game and its encoder.
    game: str
    actions: int
    shape: tuple[int, ...]
    blocks: tuple[tuple[str, int], ...]
    scorers: tuple[int, ...]
    move_size: int
    aux_size: int
    links: tuple[tuple[int, ...], ...] = ()  # of the places, if the last block describes any
    # From the config.
    kind: str = "mlp"
    width: int = 128
    depth: int = 2
    inner: int = 64
    embedding: int = 32  # the numbers from which an MLP's policy is computed
    horizons: int = 0  # short-term value heads
    error: bool = False  # whether the error head is trained
    policies: tuple[str, ...] = ("main",)
    policy: str = "main"  # the head that plays
    batch_norm: bool = False
    place_width: int = 32
    rounds: int = 2  # in which places hear from their neighbours

    def __post_init__(self) -> None:
        for name, kind in [("game", str), ("actions", int), ("error", bool), ("batch_norm", bool)]:
            if type(getattr(self, name)) is not kind:
                raise ValueError(f"a net's {name} cannot be {getattr(self, name)!r:.40}")
        if min(self.shape, default=0) < 1:
            raise ValueError(f"a net cannot read observations of shape {list(self.shape)}")
        if self.is_own and not (names_class(str(self.kind)) and ".py:" not in self.kind):
            raise ValueError(
                f"unknown kind of net {self.kind!r:.80}: use mlp, conv or module:Class"
            )
        if self.kind == "conv" and (len(self.shape) != 3 or self.move_size):
            raise ValueError(
                f"a conv net needs planes [channels, rows, columns] and no move features; "
                f"{self.game} has observations of shape {list(self.shape)}"
            )
        for name in ("width", "inner", "embedding", "depth", "horizons", "move_size", "aux_size"):
            value, least = getattr(self, name), int(name in ("width", "inner", "embedding"))
            if type(value) is not int or not least <= value <= MAX_SIZE:
                raise ValueError(f"a net's {name} must be {least} to {MAX_SIZE}, not {value!r}")
        if not self.scorers or not all(0 <= scorer < MAX_SIZE for scorer in self.scorers):
            raise ValueError(f"a net needs slots, with scorers numbered below {MAX_SIZE}")
        if self.policy not in self.policies or not set(self.policies) <= set(POLICIES):
            raise ValueError(f"policy head {self.policy!r} is not among {list(self.policies)}")
        if self.links:
            self._check_places()

    def _check_places(self) -> None:
        count = len(self.links)
        if self.kind == "conv" or not self.blocks or self.blocks[-1][1] % count:
            raise ValueError(f"only an mlp can read {count} places, from its last feature block")
        if not all(0 <= place < count for near in self.links for place in near):
            raise ValueError("a net's links must lead to its places")
        widths = range(PLACE_LANES, MOST_PLACE_WIDTH + 1, PLACE_LANES)
        if type(self.place_width) is not int or self.place_width not in widths:
            raise ValueError(
                f"a net's place_width must be a multiple of {PLACE_LANES}, up to {MOST_PLACE_WIDTH}"
            )
        if type(self.rounds) is not int or not 1 <= self.rounds <= MOST_ROUNDS:
            raise ValueError(f"a net's rounds must be 1 to {MOST_ROUNDS}, not {self.rounds!r}")

    @classmethod
    def of(cls, game: Game, encoder: Encoder, **choices: Any) -> Self:
        """The architecture that reads `game` through `encoder`."""
        return cls(
            game=game.name,
            actions=game.num_actions,
            shape=encoder.shape,
            blocks=tuple((name, width) for name, width in encoder.blocks),
            scorers=encoder.scorers,
            move_size=encoder.move_size,
            aux_size=encoder.aux_size,
            links=encoder.links,
            **choices,
        )

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        tuples: dict[str, Any] = {
            "shape": tuple(int(length) for length in fields["shape"]),
            "blocks": tuple((str(name), int(width)) for name, width in fields["blocks"]),
            "scorers": tuple(int(scorer) for scorer in fields["scorers"]),
            "policies": tuple(fields["policies"]),
            "links": tuple(tuple(int(place) for place in near) for near in fields.get("links", ())),
        }
        return cls(**fields | tuples)

    @property
    def is_own(self) -> bool:
        """Whether the trunk is a user's torch module, which `kind` then names."""
        return self.kind not in KINDS

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def place_size(self) -> int:
        return self.blocks[-1][1] // len(self.links) if self.links else 0

    @property
    def rest(self) -> int:
        """How many features are not those of places."""
        return self.size - self.place_size * len(self.links)

    @property
    def inputs(self) -> int:
        """Of an MLP's first layer: those features, and the summary of the places."""
        return self.rest + 4 * self.place_width * bool(self.links)

    @property
    def slots(self) -> int:
        return len(self.scorers)

    @property
    def plain_moves(self) -> bool:
        """Whether the policy head has one output per action and reads no move features."""
        return self.move_size == 0 and self.slots == self.actions

    def encoder(self, game: Game) -> Encoder:
        """The encoder that this net was trained with. Raises ValueError if the game has none."""
        if game.name != self.game:
            raise ValueError(f"the net was trained for {self.game}, not {game.name}")
        names = [name for name, _ in self.blocks]
        try:
            encoder = game.encoder(names)
        except (ValueError, KeyError) as error:
            raise ValueError(f"the net does not fit this game: {error}") from error
        self.check(encoder)
        if game.num_actions != self.actions:
            raise ValueError(f"the net knows {self.actions} actions, the game {game.num_actions}")
        return encoder

    def check(self, encoder: Encoder) -> None:
        """Raise ValueError unless `encoder` writes what this net reads."""
        for what, expected, found in [
            ("feature blocks", list(self.blocks), [tuple(block) for block in encoder.blocks]),
            ("observation shape", self.shape, encoder.shape),
            ("number of move features", self.move_size, encoder.move_size),
            ("number of policy slots", self.slots, len(encoder.scorers)),
            ("move scorers", self.scorers, encoder.scorers),
            ("links between places", self.links, encoder.links),
        ]:
            if expected != found:
                raise ValueError(
                    f"mismatch in {what}: the net has {expected}, the {self.game} encoder {found}"
                )


def columns_of(part: Sequence[tuple[str, int]], whole: Sequence[tuple[str, int]]) -> list[int]:
    """Where the features of some blocks stand among those of more."""
    ends = dict(zip(whole, itertools.accumulate(width for _, width in whole), strict=True))
    return [column for block in part for column in range(ends[block] - block[1], ends[block])]
