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
    ("nexus --game gomoku", "write the shipped net as nexus.onnx"),
]


def main(arguments: Sequence[str] | None = None) -> None:
    parser = cli.Parser("nn.export", DESCRIPTION, EXAMPLES)
    parser.add_argument("checkpoint", help="a checkpoint, a run's folder, or nexus with --game")
    parser.add_argument("--game", help="the game whose shipped net nexus stands for")
    parser.add_argument("--out", type=Path, metavar="FILE", help="a name that ends in .onnx")
    parser.add_json()
    options = parser.parse_args(arguments)
    if options.out and options.out.suffix.lower() != ".onnx":
        parser.error(f"--out must end in .onnx, not {options.out.name!r}")
    if options.checkpoint == "nexus" and not options.game:
        parser.error("several games have a nexus: choose one with --game")
    from nn.inference.onnx_export import to_onnx
    from nn.model.checkpoint import Checkpoint, checkpoint_file
    from nn.players import ROSTER
    from search import games
    from search.support.writing import write_atomic

    if options.checkpoint == "nexus":
        path, out = ROSTER.checkpoint("nexus", games.load(options.game)), Path("nexus.onnx")
    else:
        path = checkpoint_file(options.checkpoint)
        out = path.with_suffix(".onnx")
    checkpoint, out = Checkpoint.load(path), options.out or out
    if out.exists() and out.samefile(path):
        raise ValueError(f"{out} is the checkpoint itself: choose another name with --out")
    try:
        model = to_onnx(checkpoint)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from error
    write_atomic(out, model.SerializeToString())
    written = {"model": str(out)}
    if checkpoint.corrector:
        written["corrector"] = str(out.with_suffix(".corrector.onnx"))
        write_atomic(written["corrector"], to_onnx(checkpoint.corrector).SerializeToString())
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
        print(json.dumps({**written, "inputs": inputs, "outputs": outputs}))
        return
    print(out)
    for role, shapes in [("input", inputs), ("output", outputs)]:
        for name, shape in shapes.items():
            print(f"  {role:6} {name} [{', '.join(map(str, shape))}]")
    if "corrector" in written:
        print(f"{written['corrector']}, which corrects the value where the opening ends")


if __name__ == "__main__":
    cli.run(main)
