"""Batched inference in torch, on any device."""

import torch

from nn.inference.batched import BatchedNet, Floats, Inputs
from nn.model.checkpoint import Checkpoint
from nn.model.heads import Moves
from nn.model.net import Net, find_device
from search.game import Game


class TorchEvaluator(BatchedNet):
    def __init__(self, checkpoint: Checkpoint, game: Game, device: str = "cpu") -> None:
        super().__init__(checkpoint.architecture, game)
        self.device = find_device(device)
        self.net = Net.from_checkpoint(checkpoint).to(self.device)

    @torch.inference_mode()
    def forward(self, inputs: Inputs) -> tuple[Floats, Floats, Floats]:
        obs, *moves = (torch.from_numpy(array).to(self.device) for array in inputs[:-1])
        outputs = self.net(obs, Moves(*moves))
        value = torch.tanh(outputs.value / 2)
        return value.cpu().numpy(), outputs.logits[0].cpu().numpy(), outputs.error.cpu().numpy()
