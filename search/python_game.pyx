"""Makes a Game of a plain Python class, and checks every answer before native code uses it.

The class has `num_actions` and the methods turn(), actions(), play(action) and shares(), named as
on Game. With one or two seats, value() may stand for shares(). docs/new-game.md lists the methods
that it may add.
"""

import copy
import hashlib
import operator

import numpy as np

from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from search.encoder cimport Encoder
from search.game cimport CHANCE, MOST_SEATS, TERMINAL, Game, award
from search.rng cimport Rng, mix, next_bits

REQUIRED = ("num_actions", "turn", "actions", "play")


class GameError(ValueError):
    """A game gave an answer that the contract does not allow."""


class NoEncoder(GameError, NotImplementedError):
    """A game that can be searched, but not shown to a net."""


cdef class PythonGame(Game):
    """`start()` gives the plain object at the start of a game: usually it is the class itself."""

    cdef readonly object position  # the plain object
    cdef public str name, how_to_win
    cdef object start
    cdef frozenset defined  # the names that the plain object has
    cdef int last_mover

    def __init__(self, start):
        self.start = start
        self.position = position = start()
        self.name = str(getattr(position, "name", type(position).__name__.lower()))
        self.how_to_win = str(getattr(position, "how_to_win", ""))
        self.defined = frozenset(dir(position))
        self.last_mover = 0
        seats = self.whole("num_seats", getattr(position, "num_seats", 2), 1, MOST_SEATS + 1)
        required = (*REQUIRED, "shares" if seats > 2 or "shares" in self.defined else "value")
        if lacking := [name for name in required if name not in self.defined]:
            raise GameError(f"{type(position).__name__} is not a game: no {', '.join(lacking)}")
        super().__init__(
            seats,
            self.whole("num_actions", position.num_actions, 1, 65536),
            self.whole("num_outcomes", getattr(position, "num_outcomes", 0), 0, 65536),
            self.whole("max_moves", getattr(position, "max_moves", 10000), 1, 2**31 - 1),
        )
        self.reset(0)

    cdef object fault(self, str source, answer, str wanted):
        return GameError(f"{self.name}: {source} gave {repr(answer)[:80]}, not {wanted}")

    cdef int whole(self, str source, answer, int low, int end) except -1:
        try:
            if low <= (number := operator.index(answer)) < end:
                return number
        except TypeError:
            pass
        raise self.fault(source, answer, f"a whole number from {low} to {end - 1}")

    cdef double real(self, str source, answer, double low) except? -2:
        cdef double number
        try:
            number = answer
            if low <= number <= 1:
                return number
        except (TypeError, OverflowError):
            pass
        raise self.fault(source, answer, f"a number from {low:.0f} to 1")

    cdef list items(self, str source, answer, int most):
        try:
            stream = iter(answer)
        except TypeError:
            raise self.fault(source, answer, "a list") from None
        cdef list items = []
        for item in stream:
            if len(items) == most:
                raise self.fault(source, answer, f"at most {most} items")
            items.append(item)
        return items

    cdef int write(self, str source, answer, int end, int* out) except -1:
        """Store distinct numbers below `end`, of which `out` has room for all."""
        cdef list numbers = [self.whole(source, n, 0, end) for n in self.items(source, answer, end)]
        if not numbers or len(set(numbers)) < len(numbers):
            raise self.fault(source, numbers, "one or more numbers, each listed once")
        cdef int i
        for i in range(len(numbers)):
            out[i] = numbers[i]
        return len(numbers)

    cdef object copied(self):
        if "copy" not in self.defined:
            return copy.deepcopy(self.position)
        twin = self.position.copy()
        if twin is self.position or type(twin) is not type(self.position):
            raise self.fault("copy()", twin, "a new object of the same class")
        return twin

    cdef int turn(self) except -1 with gil:
        turn = self.whole("turn()", self.position.turn(), 0, TERMINAL + 1)
        if self.num_seats <= turn < CHANCE:
            size = ("one", "two", "three")[self.num_seats - 1]
            wanted = f"a seat of this {size}-seat game, CHANCE_TURN or GAME_OVER"
            raise self.fault("turn()", turn, wanted)
        if turn == CHANCE and self.num_outcomes == 0:
            raise GameError(f"{self.name}: a game with chance must set num_outcomes")
        return turn

    cdef int actions(self, int* out) except -1 with gil:
        return self.write("actions()", self.position.actions(), self.num_actions, out)

    cdef int play(self, int action) except -1 with gil:
        cdef int status
        if self.num_outcomes and (status := self.turn()) < CHANCE:
            self.last_mover = status
        self.position.play(action)
        return 0

    cdef int copy_from(self, Game other) except -1 with gil:
        self.position = (<PythonGame?>other).copied()
        self.last_mover = (<PythonGame>other).last_mover
        return 0

    cdef int shares(self, float* out) except -1 with gil:
        if self.num_seats > 1 and self.turn() != TERMINAL:
            return award(self, -1, out)
        if "shares" in self.defined:
            found = self.items("shares()", self.position.shares(), self.num_seats)
            found = [self.real("shares()", share, 0) for share in found]
        else:
            first = (1 + self.real("value()", self.position.value(), -1)) / 2
            found = [first, 1 - first][:self.num_seats]
        if len(found) != self.num_seats or self.num_seats > 1 and abs(sum(found) - 1) > 1e-4:
            raise self.fault("shares()", found, "a share for each seat, with a sum of 1")
        cdef int seat
        for seat in range(self.num_seats):
            out[seat] = found[seat]
        return 0

    cdef int outcomes(self, int* outcomes, float* odds) except -1 with gil:
        cdef int count = 0, i
        if "outcomes" not in self.defined:
            return 0
        answer = self.position.outcomes()
        pairs = answer.items() if isinstance(answer, dict) else answer
        pairs = self.items("outcomes()", pairs, self.num_outcomes)
        if not pairs and "sample_outcome" in self.defined:
            return 0
        if not all([isinstance(pair, (tuple, list)) and len(pair) == 2 for pair in pairs]):
            raise self.fault("outcomes()", pairs, "(outcome, probability) pairs")
        self.write("outcomes()", [pair[0] for pair in pairs], self.num_outcomes, outcomes)
        shares = [self.real("outcomes()", pair[1], 0) for pair in pairs]
        if abs(sum(shares) - 1) > 1e-4:
            raise self.fault("outcomes()", shares, "odds that sum to 1")
        for i in range(len(shares)):
            outcomes[count], odds[count] = outcomes[i], shares[i]
            count += odds[count] > 0
        return count

    cdef int sample_outcome(self, Rng* rng) except -1 with gil:
        if "sample_outcome" in self.defined:
            outcome = self.position.sample_outcome(next_bits(rng))
            return self.whole("sample_outcome()", outcome, 0, self.num_outcomes)
        if "outcomes" not in self.defined:
            raise GameError(f"{self.name}: chance needs outcomes() or sample_outcome(seed)")
        return Game.sample_outcome(self, rng)

    cdef uint64_t digest(self, part, int depth) except? 0:
        # Not hash(): it differs between processes for text, and is the same for -1 and -2.
        cdef uint64_t bits = 1
        if isinstance(part, np.generic):
            part = part.item()
        if isinstance(part, int) and -2**62 < part < 2**62:
            return mix(<long long>part + 0x9E3779B97F4A7C15ULL)
        if isinstance(part, (tuple, list)) and depth < 32:
            for item in part:
                bits = mix(3 * bits + self.digest(item, depth + 1))
            return bits
        if part is None or isinstance(part, (int, float, str, bytes)):
            return int.from_bytes(hashlib.blake2b(ascii(part).encode(), digest_size=8).digest())
        raise self.fault("position_key()", part, "numbers, text, bytes, or tuples of them")

    cdef uint64_t position_key(self, int viewer) except? 0 with gil:
        if "position_key" not in self.defined:
            return 0
        if (answer := self.position.position_key(viewer)) is None:
            return 0
        return self.digest(answer, 0) or 1

    cdef int redeal(self, int viewer, Rng* rng) except -1 with gil:
        if "redeal" in self.defined:
            self.position.redeal(viewer, next_bits(rng))
        return 0

    cdef bint is_certain(self, int viewer) except -1 with gil:
        return "redeal" not in self.defined

    cdef bint private(self, int viewer) except -1 with gil:
        return "private" in self.defined and bool(self.position.private(viewer))

    cdef int possible_actions(self, int viewer, int* out) except -1 with gil:
        if "possible_actions" not in self.defined:
            return self.actions(out)
        answer = self.position.possible_actions(viewer)
        return self.write("possible_actions()", answer, self.num_actions, out)

    cdef int observed(self, int outcome, int viewer) except -1 with gil:
        if "observed" not in self.defined:
            return outcome
        seen = self.position.observed(outcome, viewer)
        return self.whole("observed()", seen, 0, self.num_outcomes)

    cdef object features(self, int seat, int viewer):
        if "observation" not in self.defined:
            raise NoEncoder(f"{self.name} has no observation(), so no net can play it")
        seats = [seat, viewer] if "redeal" in self.defined else [seat]
        answer = self.position.observation(*seats)
        try:
            features = np.ascontiguousarray(answer, np.float32)
            if features.size and np.isfinite(features).all():
                return features
        except (TypeError, ValueError, OverflowError):
            pass
        raise self.fault("observation()", answer, "an array of finite numbers")

    def copy(self):
        cdef PythonGame twin = PythonGame.__new__(PythonGame)
        Game.__init__(twin, self.num_seats, self.num_actions, self.num_outcomes, self.max_moves)
        twin.start, twin.name, twin.defined = self.start, self.name, self.defined
        twin.how_to_win = self.how_to_win
        twin.copy_from(self)
        return twin

    def reset(self, seed):
        self.position = self.start()
        self.last_mover = 0
        if "reset" in self.defined:
            self.position.reset(seed)

    def encoder(self, blocks=None):
        return PythonEncoder(self)

    def has_secrets(self):
        return "redeal" in self.defined

    def action_name(self, int action):
        return str(self.position.action_name(action) if "action_name" in self.defined else action)

    def summary(self):
        return dict(self.position.summary()) if "summary" in self.defined else {}

    def describe(self, viewer):
        return str(self.position.describe(viewer) if "describe" in self.defined else self)

    def __str__(self):
        return "" if type(self.position).__str__ is object.__str__ else str(self.position)


cdef class PythonEncoder(Encoder):
    """Reads observation(): from the mover's side, and at a chance node from the last mover's."""

    cdef PythonGame start

    def __init__(self, PythonGame game not None):
        self.start = game.copy()
        super().__init__(game, game.features(0, 0).shape)

    cpdef check(self, Game game):
        Encoder.check(self, game)
        if game.name != self.start.name or game.num_actions != self.start.num_actions:
            raise TypeError(f"this encoder reads {self.start.name}, not {game.name}")

    cdef int encode(self, Game game, int viewer, float* out) except -1 with gil:
        cdef int seat = game.turn()
        if seat >= CHANCE:
            seat = (<PythonGame?>game).last_mover
        self.encode_sides(game, viewer, 1 << seat, out, self.size)
        return seat

    cdef int encode_sides(
        self, Game game, int viewer, int sides, float* out, int stride
    ) except -1 with gil:
        cdef const float[::1] flat
        cdef int seat
        plain = <PythonGame?>game
        for seat in range(game.num_seats):
            if sides >> seat & 1:
                features = plain.features(seat, viewer)
                if features.shape != self.shape:
                    raise plain.fault("observation()", features.shape, f"the shape {self.shape}")
                flat = features.ravel()
                memcpy(out, &flat[0], self.size * sizeof(float))
                out += stride
        return 0

    def symmetries(self):
        if "symmetries" not in self.start.defined:
            return []
        pairs = []
        for features, actions in self.start.position.symmetries():
            pairs.append((np.ravel(features).astype(np.intp), np.ravel(actions).astype(np.intp)))
            for order, size in zip(pairs[len(pairs) - 1], (self.size, self.start.num_actions)):
                if not np.array_equal(np.sort(order), np.arange(size)):
                    raise self.start.fault("symmetries()", order, f"an order of range({size})")
        return pairs
