"""python -m nn.export CHECKPOINT: write a net as ONNX."""

import json
from collections.abc import Sequence
from pathlib import Path

from search.support import cli

DESCRIPTION = """\
Write a checkpoint as an ONNX model, from obs to policy_logits [B, actions] and value [B, 1].
The file can stand wherever a player's checkpoint can."""
EXAMPLES = [
    ("runs/gomoku/best.safetensors", "write runs/gomoku/best.onnx"),
    ("runs/pig/best.safetensors --out pig.onnx", "choose the name"),
]


def main(arguments: Sequence[str] | None = None) -> None:
    parser = cli.Parser("nn.export", DESCRIPTION, EXAMPLES)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("--out", type=Path, metavar="FILE", help="a name that ends in .onnx")
    parser.add_json()
    options = parser.parse_args(arguments)
    if options.out and options.out.suffix.lower() != ".onnx":
        parser.error(f"--out must end in .onnx, not {options.out.name!r}")
    from nn.inference.onnx_export import to_onnx
    from nn.model.checkpoint import Checkpoint
    from search.support.writing import write_atomic

    checkpoint = Checkpoint.load(options.checkpoint)
    out = options.out or options.checkpoint.with_suffix(".onnx")
    if out.exists() and out.samefile(options.checkpoint):
        raise ValueError(f"{out} is the checkpoint itself: choose another name with --out")
    try:
        model = to_onnx(checkpoint)
    except ValueError as error:
        raise ValueError(f"{options.checkpoint}: {error}") from error
    write_atomic(out, model.SerializeToString())
    inputs, outputs = (
        {
            value.name: [
                axis.dim_param or axis.dim_value for axis in value.type.tensor_type.shape.dim
            ]
            for value in values
        }
        for values in (model.graph.input, model.graph.output)
    )
    if options.json:
        print(json.dumps({"model": str(out), "inputs": inputs, "outputs": outputs}))
        return
    print(out)
    for role, shapes in [("input", inputs), ("output", outputs)]:
        for name, shape in shapes.items():
            print(f"  {role:6} {name} [{', '.join(map(str, shape))}]")


if __name__ == "__main__":
    cli.run(main)
