"""Distillation: another net plays, and its outputs take the place of the games' targets."""

import dataclasses
import functools
from typing import NamedTuple

import numpy as np
import torch

from nn.experience.rows import Rows
from nn.model.architecture import Architecture, columns_of
from nn.model.checkpoint import Checkpoint
from nn.model.heads import Moves, log_policy
from nn.model.net import Net

SHARED = ("game", "move_size", "scorers", "aux_size")


class Teacher(NamedTuple):
    checkpoint: Checkpoint  # without its corrector
    corrector: Checkpoint | None
    net: Net
    columns: list[int] | None  # of its features, those that the student reads; None is all

    @torch.no_grad()
    def taught(self, rows: Rows) -> Rows:
        """Rows of the teacher's own games, as the student learns from them."""
        owners = torch.from_numpy(np.repeat(np.arange(len(rows.obs)), rows.counts))
        moves = Moves(owners, torch.from_numpy(rows.slots).long(), torch.from_numpy(rows.features))
        outputs = self.net(torch.from_numpy(rows.obs), moves)
        return rows._replace(
            obs=rows.obs if self.columns is None else rows.obs.take(self.columns, axis=1),
            value=torch.tanh(outputs.value / 2).numpy(),
            aux=rows.aux if outputs.aux is None else outputs.aux.numpy(),
            policy=log_policy(outputs.logits[0], owners, len(rows.obs)).exp().numpy(),
        )


@functools.lru_cache(maxsize=1)
def teacher_for(path: str, student: Architecture) -> Teacher:
    whole = Checkpoint.load(path)
    teacher = whole.architecture
    for name in SHARED:
        if getattr(teacher, name) != getattr(student, name):
            raise ValueError(f"the teacher {path} differs in its {name} from the net that learns")
    if lacking := [block[0] for block in student.blocks if block not in teacher.blocks]:
        raise ValueError(f"the teacher {path} lacks the feature blocks {', '.join(lacking)}")
    same = student.blocks == teacher.blocks
    return Teacher(
        dataclasses.replace(whole, corrector=None),
        whole.corrector,
        Net.from_checkpoint(whole),
        None if same else columns_of(student.blocks, teacher.blocks),
    )
