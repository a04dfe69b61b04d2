"""The training losses, one per head."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from nn.config import Loss
from nn.model.heads import Outputs, log_policy, row_sums
from nn.training.window import Batch

NORMED_SHARE = 0.8  # of the loss goes to the heads behind the batch norm, as in KataGo
LOGIT_FENCE, FENCE_WEIGHT = 5.0, 0.05  # a logit of 5 is a 99.3% win
ERROR_HUBER = 0.4
SURPRISE = 1.5  # standard errors of good news at which a row counts half for the optimistic head


def softened(policy: Tensor, rows: Tensor, size: int, temperature: float) -> Tensor:
    raised = policy ** (1 / temperature)
    return raised / row_sums(raised, rows, size)


def value_loss(logit: Tensor, target: Tensor) -> Tensor:
    """Cross-entropy toward a soft result. Its gradient is linear in the target, which may
    therefore stray outside [-1, 1] once luck is subtracted, and stay unbiased.

    Such targets would pull the logit out for ever, so a fence holds it near LOGIT_FENCE.
    """
    fence = FENCE_WEIGHT * (logit.abs() - LOGIT_FENCE).relu().square()
    return (functional.softplus(logit) - logit * ((target + 1) / 2) + fence).mean()


def gap_loss(errors: Tensor, turned: Tensor) -> Tensor:
    """Half the squared difference between the errors [B, n] of each pair of rows.

    An error that neighbouring positions share changes no choice between them. Rows that are written
    from different sides are not compared.
    """
    end = len(errors) // 2 * 2
    gaps = (errors[0:end:2] - errors[1:end:2]).square().mean(1)
    return (gaps * (turned[0:end:2] == turned[1:end:2])).mean() / 2


def activity_loss(active: Sequence[Tensor]) -> Tensor:
    """About how many thousand of the layers' inputs are above 0 in a row.

    A unit's share of the rows is taken as its squared mean over its mean square,
    which rescaling the unit does not change.
    """
    units = torch.cat([inputs.flatten(1) for inputs in active], 1)
    return (units.mean(0).square() / (units.square().mean(0) + 1e-6)).sum() / 1000


def optimism(surprise: Tensor, error: Tensor) -> Tensor:
    """A row's weight: near 1 where the game went much better than the net expected."""
    return torch.sigmoid((surprise / (error + 0.01) - SURPRISE) * 3)


def head_losses(
    outputs: Outputs, batch: Batch, weights: Loss, policies: tuple[str, ...]
) -> dict[str, Tensor]:
    """The losses that have a weight, by the name of that weight. Each is a mean over all rows."""
    size, rows = len(batch.obs), batch.moves.rows
    losses = {"value": value_loss(outputs.value, batch.value)}
    if weights.gaps:
        errors = torch.tanh(outputs.value / 2) - batch.value
        losses["gaps"] = gap_loss(errors[:, None], batch.turned)
    if weights.activity and outputs.active:
        losses["activity"] = activity_loss(outputs.active)
    if weights.short_value and outputs.short is not None:
        losses["short_value"] = value_loss(outputs.short, batch.short)
    if weights.aux and outputs.aux is not None and batch.aux.shape[1]:
        aux_errors = (outputs.aux - batch.aux).nan_to_num()  # a labelled row has no such targets
        losses["aux"] = aux_errors.square().mean()
        if weights.gaps:
            losses["gaps"] += 2 * weights.aux * gap_loss(aux_errors, batch.turned)

    def cross_entropy(head: str, target: Tensor) -> Tensor:
        return -(log_policy(outputs.logits[policies.index(head)], rows, size) @ target) / size

    if weights.policy:
        losses["policy"] = cross_entropy("main", batch.policy)
    if weights.soft_policy:
        target = softened(batch.policy, rows, size, weights.soft_temperature)
        losses["soft_policy"] = cross_entropy("soft", target)
    if weights.error or weights.optimistic_policy:
        # The error is that of the shortest horizon, which holds the least noise.
        expected = outputs.value if outputs.short is None else outputs.short[:, 0]
        surprise = batch.short[:, 0] - torch.tanh(expected.detach() / 2)
        if weights.error:
            losses["error"] = functional.huber_loss(
                outputs.error**2, surprise**2, delta=ERROR_HUBER
            )
        if weights.optimistic_policy:
            hopeful = optimism(surprise, outputs.error.detach()).index_select(0, rows)
            losses["optimistic_policy"] = cross_entropy("optimistic", batch.policy * hopeful)
    return losses


def total_loss(
    head_sets: list[Outputs], batch: Batch, weights: Loss, policies: tuple[str, ...]
) -> tuple[Tensor, dict[str, Tensor]]:
    """The loss to descend, and the parts of it that belong to the heads that play."""
    shares = [1 - NORMED_SHARE, NORMED_SHARE] if len(head_sets) == 2 else [1.0]
    parts = [head_losses(outputs, batch, weights, policies) for outputs in head_sets]
    terms = [
        share * getattr(weights, name) * loss
        for share, losses in zip(shares, parts, strict=True)
        for name, loss in losses.items()
    ]
    return torch.stack(terms).sum(), parts[0]
