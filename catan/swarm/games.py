"""Many games that move in step, on a GPU or, for tests, on the CPU. See tables.pxd."""

import dataclasses
import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from catan.agent.game import CatanGame
from catan.engine.board import GENERIC_PORTS, HEXES_PER_RESOURCE, SPIRAL
from catan.engine.geometry import NUM_CORNERS
from catan.swarm import kernels
from catan.swarm.actor import Actor, precision
from catan.swarm.kernels import SIZES
from catan.swarm.settings import Manner
from catan.swarm.transcribe import cuda_source

TABLES = (
    *("manner", "start", "tokens", "plays", "studies", "counts", "ends", "nodes", "jobs"),
    *("corners", "features", "outputs", "endings", "appeal", "values", "shifts", "decays"),
    *("row_of", "row_games", "row_corners", "row_slots", "row_logits", "row_moves"),
)
FEATURES, VALUES, ROW_MOVES = SIZES["features"], SIZES["values"], SIZES["row_moves"]
STUDY, SIDE = 2, 3  # columns of a task
NO_RESOURCE = 5  # the desert, or a 3:1 port
THREADS = 64
STACK_BYTES = 12288  # of a thread: the search for the longest road is recursive


class Rows(NamedTuple):
    features: Tensor  # [N, FEATURES]
    corners: Tensor  # [N, corners, corner size] bytes
    slots: Tensor  # [N, ROW_MOVES]
    logits: Tensor  # [N, ROW_MOVES] the policy's target; far below 0 where there is no move
    moves: Tensor  # [N, ROW_MOVES, move size]
    targets: Tensor  # [N, VALUES] from the side of the features

    @classmethod
    def empty(cls, count: int, device: torch.device) -> "Rows":
        def zeros(kind: torch.dtype, *shape: int) -> Tensor:
            return torch.zeros(count, *shape, dtype=kind, device=device)

        return cls(
            zeros(precision(device), FEATURES),
            zeros(torch.uint8, NUM_CORNERS, SIZES["corner"]),
            zeros(torch.int32, ROW_MOVES),
            zeros(torch.float32, ROW_MOVES),
            zeros(precision(device), ROW_MOVES, SIZES["move"]),
            zeros(torch.float32, VALUES),
        )


@functools.cache
def cuda_kernels() -> dict[str, Any]:
    import cupy

    cupy.cuda.runtime.deviceSetLimit(cupy.cuda.runtime.cudaLimitStackSize, STACK_BYTES)
    module = cupy.RawModule(code=cuda_source(), options=("-default-device", "--use_fast_math"))
    return {name: module.get_function(name) for name in kernels.KERNELS}


class Swarm:
    """`plays` are the bytes of each game's start. The first `active` games move."""

    def __init__(self, plays: Tensor, manner: Manner, actor: Actor) -> None:
        self.device, self.actor = plays.device, actor
        self.size = self.active = games = len(plays)
        self.evaluations = 0
        terrain = [kind for kind, count in enumerate(HEXES_PER_RESOURCE) for _ in range(count)]
        tokens = [*SPIRAL, *terrain, NO_RESOURCE, *range(5), *[NO_RESOURCE] * GENERIC_PORTS]
        self.tables = {
            "start": self.bytes(kernels.core_bytes(CatanGame())),
            "tokens": self.bytes(bytes(tokens)),
            "plays": plays,
            "counts": self.zeros(torch.int32, 2, games),
            "ends": self.zeros(torch.int32, 2, games),
            "values": self.zeros(torch.float32, games, VALUES),
            "shifts": self.zeros(torch.float32, games, VALUES),
            "appeal": self.zeros(torch.float32, games),
            "decays": self.zeros(torch.float32, games),
            "row_of": self.zeros(torch.int32, games) - 1,
        }
        self.addresses = self.zeros(torch.int64, len(TABLES) + 2)
        self.point(manner=torch.tensor(dataclasses.astuple(manner), device=self.device).float())

    @classmethod
    def new(cls, games: int, seed: int, manner: Manner, actor: Actor) -> "Swarm":
        """Games that are yet to be dealt, as each is again whenever it ends."""
        play = np.frombuffer(kernels.play_bytes(CatanGame(), 0, 0), np.uint8)
        plays = np.tile(play, (games, 1))
        seeds = np.random.default_rng(seed).integers(256, size=(games, 8), dtype=np.uint8)
        plays[:, SIZES["rng"] : SIZES["rng"] + 8], plays[:, SIZES["last"]] = seeds, True
        return cls(torch.from_numpy(plays).to(actor.stem[0].device), manner, actor)

    @classmethod
    def of(
        cls, starts: Sequence[tuple[CatanGame, int, int]], manner: Manner, actor: Actor
    ) -> "Swarm":
        """From each game, with its viewer and its seed."""
        joined = bytearray().join(kernels.play_bytes(*start) for start in starts)
        plays = torch.frombuffer(joined, dtype=torch.uint8).view(len(starts), -1)
        return cls(plays.to(actor.stem[0].device), manner, actor)

    def bytes(self, content: bytes) -> Tensor:
        return torch.frombuffer(bytearray(content), dtype=torch.uint8).to(self.device)

    def zeros(self, kind: torch.dtype, *shape: int) -> Tensor:
        return torch.zeros(shape, dtype=kind, device=self.device)

    def point(self, **tables: Tensor) -> None:
        self.tables |= tables
        found = [self.tables[name].data_ptr() if name in self.tables else 0 for name in TABLES]
        self.addresses.copy_(torch.tensor([*found, self.size, self.actor.inputs]))

    def play_with(self, actor: Actor) -> None:
        self.actor = actor
        self.tables["plays"][:, SIZES["stale"]] = True

    def run(self, name: str, count: int) -> None:
        tables = self.addresses.data_ptr()
        if self.device.type != "cuda":
            kernels.run(name, tables, count)
        elif count:
            blocks = (count + THREADS - 1) // THREADS
            cuda_kernels()[name]((blocks,), (THREADS,), (np.uint64(tables), np.int32(count)))

    def make_room(self, nodes: int, jobs: int) -> None:
        """Grow the tables, and keep each game's own studies."""
        t, own = self.tables, 2 * self.size
        if nodes > len(t.get("nodes", ())):
            nodes += nodes // 8
            self.point(
                nodes=self.zeros(torch.int32, nodes, 4),
                features=self.zeros(self.actor.kind, nodes, self.actor.inputs),
                outputs=self.zeros(torch.float32, nodes, SIZES["outputs"]),
                endings=self.zeros(torch.float32, nodes, VALUES),
            )
        if jobs > len(t.get("jobs", ())):
            jobs += jobs // 8
            kept = {
                "studies": self.zeros(torch.uint8, own + jobs, SIZES["study"]),
                "summaries": self.zeros(self.actor.kind, own + jobs, self.actor.inputs - FEATURES),
            }
            for name in kept.keys() & t.keys():
                kept[name][:own] = t[name][:own]
            corners = self.zeros(torch.uint8, jobs, NUM_CORNERS, SIZES["corner"])
            self.point(jobs=self.zeros(torch.int32, jobs, 4), corners=corners, **kept)

    def step(self) -> None:
        """Make a move or an outcome in each game, and set `values`, `shifts` and `decays`."""
        self.value_steps()
        self.run("choose", self.active)

    def value_steps(self) -> None:
        t = self.tables
        self.run("list_steps", self.active)
        for counts, ends in zip(t["counts"], t["ends"], strict=True):
            torch.cumsum(counts, 0, dtype=torch.int32, out=ends)
        nodes, jobs = t["ends"][:, -1].tolist()
        self.make_room(nodes, jobs)
        self.run("list_tasks", self.active)
        if jobs:
            self.run("make_study", jobs)
            self.run("encode_corner", jobs * NUM_CORNERS)
            t["summaries"][t["jobs"][:jobs, STUDY]] = self.actor.summaries(t["corners"][:jobs])
        self.run("encode_node", nodes)
        inputs = t["features"][:nodes]
        inputs[:, FEATURES:] = t["summaries"].index_select(0, t["nodes"][:nodes, STUDY])
        t["outputs"][:nodes] = self.actor.outputs(inputs)
        self.evaluations += nodes

    def record(self, rows: Rows) -> tuple[Tensor, Tensor]:
        """As step(), and fill `rows` but for their targets. Returns their games and their sides."""
        t, count = self.tables, len(rows.features)
        games = self.zeros(torch.int32, count)
        self.point(
            row_games=games,
            row_corners=rows.corners,
            row_slots=rows.slots,
            row_logits=rows.logits,
            row_moves=rows.moves,
        )
        self.value_steps()
        luck = torch.empty_like(t["appeal"]).exponential_()
        games.copy_((t["appeal"] / luck).topk(count, sorted=False).indices)
        t["row_of"][games] = torch.arange(count, dtype=torch.int32, device=self.device)
        self.run("choose", self.active)
        self.run("record_corner", count * NUM_CORNERS)
        self.run("record_move", count * ROW_MOVES)
        t["row_of"].fill_(-1)
        nodes = (t["ends"][0] - t["counts"][0])[games]
        torch.index_select(t["features"][:, :FEATURES], 0, nodes, out=rows.features)
        return games, t["nodes"][nodes, SIDE]

    def stagger(self, steps: int) -> None:
        """Let the games begin one after another, so that they are at all stages."""
        for step in range(steps):
            self.active = -(-self.size * (step + 1) // steps)
            self.step()

    def fill(self, rows: Rows, steps: int) -> int:
        """Play so many steps, and fill `rows` with a sample of them. Returns the games that ended.

        The targets are lambda-returns, which stop at the net's own value after the last step.
        """
        t, share, tape = self.tables, len(rows.features) // steps, []
        for step in range(steps):
            part = Rows(*(column[step * share : (step + 1) * share] for column in rows))
            games, sides = self.record(part)
            tape.append(
                (part, games, sides, t["values"].clone(), t["shifts"].clone(), t["decays"].clone())
            )
        self.step()
        later = t["values"]
        for part, games, sides, values, shifts, decays in reversed(tape):
            returns = shifts + later
            own = returns[games]
            turned = torch.cat([-own[:, :1], own[:, 1:].roll(VALUES // 2, 1)], 1)
            torch.where(sides[:, None] == 1, turned, own, out=part.targets)
            later = torch.lerp(values, returns, decays[:, None])
        return int(sum((decays == 0).sum() for *_, decays in tape))

    def play_out(self, most_steps: int = 3000) -> Tensor:
        """Each game's result for seat 0, less its luck. The manner must not restart them."""
        t = self.tables
        shifts = torch.zeros_like(t["decays"])
        for step in range(most_steps):
            self.step()
            shifts += t["shifts"][:, 0]
            if step % 16 == 0 and not t["decays"].any():
                break
        return shifts + t["values"][:, 0]
