"""The tensors that an architecture has, worked out without torch."""

from nn.model.architecture import Architecture

Shapes = dict[str, tuple[int, ...]]

EMBEDDING = "memo"  # what format 1 of a checkpoint calls the embedding


def tensor_shapes(net: Architecture) -> Shapes:
    """The name and shape of everything in `Net(net).state_dict()`."""
    kernel, inputs = ((3, 3), net.shape[0]) if net.kind == "conv" else ((), net.inputs)
    shapes = {"scale": (1,), **_layer("stem", net.width, inputs, *kernel)}
    for block in (f"blocks.{i}" for i in range(net.depth)):
        shapes[f"{block}.scale"] = (1,)
        shapes |= _layer(f"{block}.first", net.inner, net.width, *kernel)
        shapes |= _layer(f"{block}.second", net.width, net.inner, *kernel)
    if net.links:
        width = net.place_width
        shapes["places.first"], shapes["places.last"] = (net.place_size, width), (width, 2 * width)
        shapes["places.rounds"] = (net.rounds, 2, width, width)
    heads = _conv_heads(net) if net.kind == "conv" else _mlp_heads(net)
    for prefix in ("heads", "normed_heads") if net.batch_norm else ("heads",):
        shapes |= {f"{prefix}.{name}": shape for name, shape in heads.items()}
    return shapes | (_layer("norm", net.width) if net.batch_norm else {})


def _layer(name: str, outputs: int, *inputs: int) -> Shapes:
    return {f"{name}.weight": (outputs, *inputs), f"{name}.bias": (outputs,)} if outputs else {}


def _values(net: Architecture, inputs: int) -> Shapes:
    return (
        _layer("values.main", 2, inputs)
        | _layer("values.short", net.horizons, inputs)
        | _layer("values.aux", net.aux_size, inputs)
    )


def _mlp_heads(net: Architecture) -> Shapes:
    shapes = _values(net, net.width) | _layer(EMBEDDING, net.embedding, net.width)
    for policy in net.policies:
        shapes |= _layer(f"direct.{policy}", net.slots, net.embedding)
    if net.move_size:
        shapes["scorers"] = (net.embedding, max(net.scorers) + 1, net.move_size)
        by_slot = ["slot_bias", *(f"readout.{policy}" for policy in net.policies)]
        shapes |= dict.fromkeys(by_slot, (net.slots, net.embedding))
    return shapes


def _conv_heads(net: Architecture) -> Shapes:
    squares = net.shape[1] * net.shape[2]
    planes, extras = divmod(net.slots, squares)
    shapes = _values(net, net.embedding)
    for pool in ("from_mean", "from_max"):
        shapes |= _layer(pool, net.embedding, net.width)
    for policy in net.policies:
        shapes |= _layer(f"squares.{policy}", planes, net.width)
        shapes |= _layer(f"extras.{policy}", extras, net.width * squares)
    return shapes
