"""Reanalysis by another net: its outputs take the place of the targets that games gave."""

import functools

import numpy as np
import torch

from nn.experience.rows import Rows
from nn.model.architecture import Architecture
from nn.model.checkpoint import Checkpoint
from nn.model.heads import Moves, log_policy
from nn.model.net import Net

SHARED = ("game", "blocks", "move_size", "scorers", "aux_size")


@functools.lru_cache(maxsize=1)
def teacher_for(path: str, pupil: Architecture) -> Net:
    teacher = Checkpoint.load(path)
    for name in SHARED:
        if getattr(teacher.architecture, name) != getattr(pupil, name):
            raise ValueError(f"the teacher {path} differs in its {name} from the net that learns")
    return Net.from_checkpoint(teacher)


@torch.no_grad()
def taught(rows: Rows, teacher: Net) -> Rows:
    owners = torch.from_numpy(np.repeat(np.arange(len(rows.obs)), rows.counts))
    moves = Moves(owners, torch.from_numpy(rows.slots).long(), torch.from_numpy(rows.features))
    outputs = teacher(torch.from_numpy(rows.obs), moves)
    return rows._replace(
        value=torch.tanh(outputs.value / 2).numpy(),
        aux=rows.aux if outputs.aux is None else outputs.aux.numpy(),
        policy=log_policy(outputs.logits[0], owners, len(rows.obs)).exp().numpy(),
    )
