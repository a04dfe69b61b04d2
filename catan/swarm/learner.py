"""Learns from a swarm's rows. On a GPU a whole step is one CUDA graph, so Python costs nothing."""

import copy
from collections import defaultdict
from typing import cast

import torch
from torch import Tensor
from torch.nn import functional

from catan.agent.features.encoder import EVERY_BLOCK, MARGIN
from catan.agent.game import CatanGame
from catan.swarm.actor import blocks_of, linear_of, summarise
from catan.swarm.games import ROW_MOVES, Rows
from catan.swarm.settings import Learning
from nn.model.architecture import Architecture
from nn.model.checkpoint import Checkpoint
from nn.model.growth import grown
from nn.model.heads import Moves
from nn.model.net import Net
from nn.training.losses import value_loss

FIGURES = ("value", "margin", "policy", "active")
POLICY_SHARE = 4  # one row in so many trains the policy
SPARSITY_SHARE = 16
WARM_UP = 200  # steps
MOMENTUM = 0.95
NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)


def swarm_net(start: Checkpoint, settings: Learning) -> Net:
    """`start`, grown to read every block and to be at least as large as the settings say."""
    game, old = CatanGame(), start.architecture
    old.encoder(game)
    sizes = {name: getattr(settings, name) for name in ("width", "inner", "depth", "rounds")}
    sizes = {name: max(size, getattr(old, name)) for name, size in sizes.items()}
    encoder = game.encoder(EVERY_BLOCK)
    return grown(start, Architecture.of(game, encoder, margin=MARGIN, **sizes))


def orthogonalised(matrices: Tensor) -> Tensor:
    """Wide matrices with each singular value brought near 1, as in Muon (Jordan et al. 2024)."""
    x: Tensor = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-12)
    x = x.bfloat16() if x.is_cuda else x
    a, b, c = NEWTON_SCHULZ
    for _ in range(5):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x.float()


def active_share(x: Tensor) -> Tensor:
    """A smooth measure of how many entries are not 0, which is what a layer costs on a CPU."""
    x = x.float()
    return (x.mean(-1).square() / (x.square().mean(-1) + 1e-8)).mean()


def wide(matrix: Tensor) -> Tensor:
    return matrix.T if matrix.shape[0] > matrix.shape[1] else matrix


class Learner:
    """The trunk's matrices are moved by Muon, and all else by AdamW."""

    def __init__(self, net: Net, settings: Learning, rows: Rows) -> None:
        device = rows.features.device
        self.net, self.settings, self.rows = net.to(device), settings, rows
        self.average = copy.deepcopy(self.net).requires_grad_(False)
        self.matrices: dict[torch.Size, list[Tensor]] = defaultdict(list)
        others: dict[bool, list[Tensor]] = {True: [], False: []}
        for name, weight in net.named_parameters():
            if settings.muon and weight.ndim == 2 and name.startswith(("stem", "blocks")):
                self.matrices[wide(weight).shape].append(weight)
            else:
                others[weight.ndim > 1].append(weight)
        self.momenta = {
            shape: torch.zeros(len(group), *shape, device=device)
            for shape, group in self.matrices.items()
        }
        self.rate = torch.zeros((), device=device)
        self.adam = torch.optim.AdamW(
            [
                {"params": group, "weight_decay": settings.weight_decay * decays}
                for decays, group in others.items()
            ],
            self.rate,
            betas=(0.9, 0.99),
            eps=1e-10,
            fused=True,
            capturable=device.type == "cuda",
        )
        self.chosen = torch.zeros(settings.batch, dtype=torch.int64, device=device)
        self.margin = torch.tensor(MARGIN, device=device)
        self.owners = torch.arange(settings.batch // POLICY_SHARE, device=device).repeat_interleave(
            ROW_MOVES
        )
        self.sums = torch.zeros(len(FIGURES), device=device)
        self.graph: torch.cuda.CUDAGraph | None = None
        self.steps = 0

    def trunk(self, net: Net, chosen: Tensor) -> list[Tensor]:
        """What each layer after the first reads. The last is the trunk's output."""
        features, corners = (column.index_select(0, chosen) for column in self.rows[:2])
        kind = torch.bfloat16 if chosen.is_cuda else torch.float32
        x = torch.cat([features.to(kind), summarise(net.places, corners, kind).to(kind)], 1)
        with torch.autocast("cuda", kind, enabled=chosen.is_cuda, cache_enabled=False):
            x = functional.linear(x, *linear_of(net, "stem"))
            read = []
            for first, second in blocks_of(net):
                read.append(x.relu())
                read.append(functional.linear(read[-1], *first).relu())
                x = x + functional.linear(read[-1], *second)
        return [*read, x.relu().float() * net.scale]

    def loss(self) -> Tensor:
        settings, rows = self.settings, self.rows
        *read, trunk = self.trunk(self.net, self.chosen)
        few = self.chosen[: settings.batch // POLICY_SHARE]
        moves = Moves(
            self.owners, rows.slots[few].flatten().long(), rows.moves[few].flatten(0, 1).float()
        )
        outputs = self.net.heads(trunk, moves, ("main",))
        targets, wanted = rows.targets[self.chosen], rows.logits[few]
        listed = wanted > -1e8
        logits = outputs.logits.view_as(wanted).masked_fill(~listed, -1e4).log_softmax(1)
        policy = (
            functional.kl_div(logits, wanted.softmax(1), reduction="none").mul(listed).sum(1).mean()
        )
        missed = outputs.aux - targets[:, 1:]
        margin = (missed @ self.margin).square().mean()
        sample = [x[: settings.batch // SPARSITY_SHARE] for x in read]
        active = (
            active_share(torch.stack(sample[::2])) + active_share(torch.stack(sample[1::2]))
        ) / 2
        with torch.no_grad():
            error = (outputs.value.div(2).tanh() - targets[:, 0]).square().mean()
            self.sums += torch.stack([error, margin, policy, active])
        loss: Tensor = (
            value_loss(outputs.value, targets[:, 0])
            + settings.policy * policy
            + settings.aux * missed.square().mean()
            + settings.margin * margin
            + settings.sparsity * active
        )
        return loss

    def descend(self) -> None:
        self.net.zero_grad()
        torch.autograd.backward(self.loss())
        torch.nn.utils.clip_grad_norm_(self.net.parameters(), 1.0)
        self.adam.step()
        with torch.no_grad():
            for shape, group in self.matrices.items():
                gradients = torch.stack([wide(cast(Tensor, weight.grad)) for weight in group])
                momentum = self.momenta[shape].lerp_(gradients, 1 - MOMENTUM)
                # So scaled, a step is about as large as AdamW's (Liu et al. 2025).
                updates = orthogonalised(gradients.lerp(momentum, MOMENTUM)) * 0.2 * shape[1] ** 0.5
                updates += (
                    torch.stack([wide(weight) for weight in group]) * self.settings.weight_decay
                )
                for weight, update in zip(group, updates * self.rate, strict=True):
                    wide(weight).sub_(update)
            torch._foreach_lerp_(
                list(self.average.parameters()), list(self.net.parameters()), 1 - self.settings.ema
            )

    def capture(self) -> torch.cuda.CUDAGraph:
        """The rate is still 0, so the steps that this takes move no weight."""
        graph, stream = torch.cuda.CUDAGraph(), torch.cuda.Stream()  # type: ignore[no-untyped-call]
        self.chosen.random_(len(self.rows.features))
        stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(stream):
            for _ in range(3):
                self.descend()
        torch.cuda.current_stream().wait_stream(stream)
        self.net.zero_grad()
        with torch.cuda.graph(graph):
            self.descend()
        return graph

    def learn(self, progress: float) -> dict[str, float]:
        """Go once through the rows. Returns the mean of each figure."""
        settings, count = self.settings, len(self.rows.features)
        if self.chosen.is_cuda and self.graph is None:
            self.graph = self.capture()
        height = settings.final_share + (1 - settings.final_share) * max(0, 1 - progress)
        order = torch.randperm(count, device=self.chosen.device)
        batches = order[: count - count % settings.batch].view(-1, settings.batch)
        self.sums.zero_()
        for batch in batches:
            self.steps += 1
            self.rate.fill_(settings.learning_rate * height * min(1, self.steps / WARM_UP))
            self.chosen.copy_(batch)
            if self.graph:
                self.graph.replay()
            else:
                self.descend()
        return dict(zip(FIGURES, (self.sums / len(batches)).tolist(), strict=True))
