"""The residual net in torch: an MLP over features, or convolutions over planes."""

import inspect
from typing import Any, Self

import torch
from torch import Tensor, nn

from nn.model.architecture import Architecture
from nn.model.checkpoint import Checkpoint, Tensors
from nn.model.heads import ConvHeads, MlpHeads, Moves, Outputs
from nn.model.places import Places
from search.support.classes import find_class


class Block(nn.Module):
    """A pre-activation residual block. `scale` stands where a batch norm would."""

    scale: Tensor

    def __init__(self, first: nn.Module, second: nn.Module, scale: float) -> None:
        super().__init__()
        self.first, self.second = first, second
        self.register_buffer("scale", torch.tensor([scale]))

    def forward(self, x: Tensor, active: list[Tensor]) -> Tensor:
        """The inputs of its two layers are added to `active`."""
        active.append(x.relu() * self.scale.to(x.dtype))
        active.append(self.first(active[-1]).relu())
        change: Tensor = self.second(active[-1])
        return x + change


class Net(nn.Module):
    """With `fixed_variance`, KataGo's initialisation: each layer keeps a variance of 1, so the
    trunk has variance i + 1 after i blocks, and a constant scales it back wherever it is read.

    With `batch_norm`, a second set of heads reads the trunk through the net's only batch norm.
    It takes most of the loss; the plain heads play, so no batch statistics are ever needed.
    """

    scale: Tensor

    def __init__(self, architecture: Architecture, fixed_variance: bool = True) -> None:
        super().__init__()
        net = self.architecture = architecture
        if net.is_own:
            self.own, conv = own_trunk(net)
            self.register_buffer("scale", torch.ones(1))
        else:
            self._add_trunk(conv := net.kind == "conv", fixed_variance)
        heads = ConvHeads if conv else MlpHeads
        self.heads = heads(net)
        if net.batch_norm:
            norm = nn.BatchNorm2d if conv else nn.BatchNorm1d
            self.norm = norm(net.width, track_running_stats=False)
            self.normed_heads = heads(net)

    def _add_trunk(self, conv: bool, fixed_variance: bool) -> None:
        net = self.architecture

        def layer(inputs: int, outputs: int) -> nn.Module:
            made = nn.Conv2d(inputs, outputs, 3, padding=1) if conv else nn.Linear(inputs, outputs)
            if fixed_variance and made.bias is not None:
                nn.init.kaiming_normal_(made.weight, nonlinearity="relu")
                nn.init.zeros_(made.bias)
            return made

        scales = [(i + 1) ** -0.5 if fixed_variance else 1.0 for i in range(net.depth + 1)]
        self.stem = layer(net.shape[0] if conv else net.inputs, net.width)
        if net.links:
            self.places = Places(net)
        self.blocks = nn.ModuleList(
            Block(layer(net.width, net.inner), layer(net.inner, net.width), scale)
            for scale in scales[:-1]
        )
        self.register_buffer("scale", torch.tensor(scales[-1:]))

    def trunk(self, obs: Tensor, active: list[Tensor] | None = None) -> Tensor:
        """The rectified inputs of the blocks' layers are added to `active`."""
        if self.architecture.is_own:
            own: Tensor = self.own(obs.reshape(-1, *self.architecture.shape))
            return own
        if self.architecture.kind == "conv":
            obs = obs.reshape(-1, *self.architecture.shape)
            if not torch.onnx.is_in_onnx_export():
                obs = obs.contiguous(memory_format=torch.channels_last)
        else:
            obs, net = obs.flatten(1), self.architecture
            if net.links:
                places = obs[:, net.rest :].reshape(-1, len(net.links), net.place_size)
                obs = torch.cat([obs[:, : net.rest], self.places(places)], 1)
        x: Tensor = self.stem(obs)
        for block in self.blocks:
            x = block(x, [] if active is None else active)
        return x

    def forward(self, obs: Tensor, moves: Moves) -> Outputs:
        """The outputs used in play, with the logits of the one policy head that plays."""
        trunk = self.trunk(obs).relu() * self.scale
        outputs: Outputs = self.heads(trunk, moves, (self.architecture.policy,))
        return outputs

    def every_head(self, obs: Tensor, moves: Moves, bfloat16: bool = False) -> list[Outputs]:
        """The outputs of the plain heads, then of the normed ones if there are any.

        With `bfloat16`, the trunk computes in that.
        """
        active: list[Tensor] = []
        with torch.autocast(obs.device.type, torch.bfloat16, enabled=bfloat16):
            trunk, policies = self.trunk(obs, active).float(), self.architecture.policies
        active.append(trunk.relu() * self.scale)
        outputs = [self.heads(active[-1], moves, policies)]
        if self.architecture.batch_norm:
            outputs.append(self.normed_heads(self.norm(trunk).relu(), moves, policies))
        return [each._replace(active=active) for each in outputs]

    def tensors(self) -> Tensors:
        """A copy of the weights."""
        found = self.state_dict().items()
        return {name: value.cpu().float().numpy().copy() for name, value in found}

    def checkpoint(self, **training: Any) -> Checkpoint:
        return Checkpoint(self.architecture, self.tensors(), training)

    def load(self, checkpoint: Checkpoint) -> None:
        shapes = {name: value.shape for name, value in self.state_dict().items()}
        self.load_state_dict(
            {name: torch.tensor(checkpoint.tensor(name, *shape)) for name, shape in shapes.items()}
        )

    @classmethod
    def from_checkpoint(cls, checkpoint: Checkpoint) -> Self:
        net = cls(checkpoint.architecture)
        net.load(checkpoint)
        return net.eval()


def own_trunk(net: Architecture) -> tuple[nn.Module, bool]:
    """The user's module, tried on a batch, and whether it gives planes."""
    kind = find_class(net.kind)
    if not issubclass(kind, nn.Module):
        raise ValueError(f"{net.kind} is not a torch.nn.Module")
    try:
        inspect.signature(kind).bind(net)
    except TypeError:
        raise ValueError(f"{net.kind} must take one argument, the architecture") from None
    module = kind(net)
    with torch.no_grad():
        output = module.eval()(torch.zeros(2, *net.shape))
    found = list(output.shape[1:]) if isinstance(output, Tensor) else type(output).__name__
    has_planes = len(net.shape) == 3 and not net.move_size
    if found not in [[net.width], *[[net.width, *net.shape[1:]]] * has_planes]:
        raise ValueError(
            f"{net.kind} must return net.width = {net.width} numbers"
            f"{' or planes' * has_planes} for each position, not {found}"
        )
    return module.train(), len(found) == 3


def has_bfloat16(device: torch.device) -> bool:
    """Whether it multiplies such numbers in hardware. Elsewhere they are slower than floats."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    can_tell = device.type == "cpu" and hasattr(torch.cpu, "get_capabilities")  # in newer versions
    return can_tell and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def find_device(name: str) -> torch.device:
    """The torch device of that name. Raises ValueError if this machine has none."""
    try:
        torch.zeros(1, device=name).cpu()
    except (RuntimeError, AssertionError, ImportError) as error:
        reason = str(error).splitlines()[0]
        raise ValueError(f"device {name!r} is not available: {reason}") from None
    return torch.device(name)
