"""From a run's config to the architecture of its net."""

from nn.config import Plan
from nn.model.architecture import POLICIES, SIZES, Architecture
from search.game import Game


def design(
    game: Game, plan: Plan, old: Architecture | None = None, resuming: bool = False
) -> Architecture:
    """The architecture that the plan asks for, made large enough to hold `old`."""
    net = plan.first.net
    encoder = game.encoder(list(net.blocks) or None)
    sizes = {name: getattr(net, name) for name in SIZES}
    kind: str = net.kind
    if old is not None:
        if old.game != game.name:
            raise ValueError(f"the checkpoint was trained for {old.game}, not {game.name}")
        if kind not in ("auto", old.kind):
            raise ValueError(f"net.kind is {kind}, but the checkpoint holds a {old.kind} net")
        kind = old.kind
        sizes = {name: max(size, getattr(old, name)) for name, size in sizes.items()}
        if resuming and set(net.blocks) <= set(dict(old.blocks)):  # those that the run began with
            encoder = old.encoder(game)
        names = [name for name, _ in encoder.blocks]
        if dropped := [name for name, _ in old.blocks if name not in names]:
            encoder = game.encoder(names + dropped)
    elif kind == "auto":
        kind = "conv" if len(encoder.shape) == 3 and not encoder.move_size else "mlp"
    if not encoder.links:  # its checkpoint would not hold them
        del sizes["place_width"], sizes["rounds"]
    return Architecture.of(
        game,
        encoder,
        kind=kind,
        **sizes,
        horizons=len(plan.first.targets.horizons) if plan.trains("short_value") else 0,
        error=plan.trains("error"),
        policies=("main", *(name for name in POLICIES[1:] if plan.trains(f"{name}_policy"))),
        policy=net.policy,
        batch_norm=net.batch_norm,
    )
