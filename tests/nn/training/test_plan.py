import argparse
import re
import tomllib
from pathlib import Path

import pytest

import catan.commands.train
import catan.train
import nn.train
from catan.agent import default_checkpoint
from nn import Checkpoint
from nn.config import Config
from nn.training.plan import PRESETS, as_toml, flattened, plan_for, read_plan
from tests.nn.helpers import CATAN, lively_net

STAGES = """
selfplay = { method = "lookahead", record = 0.5 }
[[stages]]
start = 0.6
selfplay.method = "search"
optimizer.batch = 32
[[stages]]
start = 0.9
loss.policy = 2
"""


def from_text(tmp_path, text, *overrides):
    (path := tmp_path / "config.toml").write_text(text, encoding="utf-8")
    return read_plan([path], overrides)


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("net.widht=3", "unknown config key net.widht; did you mean net.width"),
        ("learning_rate=3", "key learning_rate; did you mean optimizer.learning_rate"),
        ("optimiser.batch=3", "unknown config key optimiser; did you mean optimizer"),
        ("search.cpuct=3", "search.cpuct; did you mean search.c_puct"),
        ("search.noise=3", "noise must be at most 1"),
        ("net.width=wide", "net.width must be a whole number, not 'wide'"),
        ("net.width=true", "net.width must be a whole number"),
        ("net.width=0", "net.width must be at least 1"),
        ("targets.luck=nan", "targets.luck must be a number"),
        ("targets.horizons=4", "targets.horizons must be a list"),
        ("optimizer.schedule=step", "must be 'cosine', 'linear' or 'constant', not 'step'"),
        ("search.reuse=1", "search.reuse must be a valid boolean"),
        ("net.memo=4", "unknown config key net.memo"),
        ("net=3", "net must be a table"),
        ("net.width", "written key=value"),
        ("net.policy=optimistic", "needs loss.optimistic_policy"),
        ("search.uncertainty=0.1", "needs loss.error"),
        ("selfplay.margin=0.03", "unknown config key selfplay.margin"),
        ("replay.capacity=10", "replay.minimum must not exceed"),
        ("stages=[{start=0.5, net={width=9}}]", "net cannot change between stages"),
        ("stages=[{start=0.5, loss={polcy=1}}]", "unknown config key loss.polcy"),
        ("stages=[{start=0.5}, {start=0.4}]", "each stage needs a start"),
    ],
)
def test_a_bad_key_is_refused_by_name(override, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        read_plan([], [override])


def test_a_mistyped_key_stops_the_command_before_it_writes(tmp_path):
    (config := tmp_path / "mine.toml").write_text("[replay]\nresue = 2\n", encoding="utf-8")
    with pytest.raises(ValueError, match=r"replay\.resue"):
        nn.train.main(["pig", "--run", str(tmp_path / "run"), "--config", str(config)])
    with pytest.raises(ValueError, match="unknown preset 'fast': choose from"):
        nn.train.main(["pig", "--run", str(tmp_path / "run"), "--preset", "fast"])
    assert list(tmp_path.iterdir()) == [config]


def test_broken_toml_names_its_file_and_line(tmp_path):
    with pytest.raises(ValueError, match=r"config\.toml is not valid TOML.*line 2"):
        from_text(tmp_path, "[net]\nwidth 3\n")


def test_stages_build_on_each_other_and_overrides_hold_in_all(tmp_path):
    plan = from_text(tmp_path, STAGES, "optimizer.batch=8")
    early, middle, late = (plan.at(progress) for progress in (0.59, 0.6, 1.2))
    assert [c.selfplay.method for c in (early, middle, late)] == ["lookahead", "search", "search"]
    assert (late.selfplay.record, late.loss.policy, middle.loss) == (0.5, 2, early.loss)
    assert {config.optimizer.batch for _, config in plan.stages} == {8}


def test_the_shown_config_gives_the_same_plan(tmp_path):
    plan = from_text(tmp_path, STAGES, 'game="été:Jeu"')
    assert from_text(tmp_path, as_toml(plan)) == plan


@pytest.mark.parametrize(
    "path",
    [*PRESETS.glob("*.toml"), *catan.commands.train.PRESETS.glob("*.toml")],
    ids=lambda p: p.stem,
)
def test_presets_are_valid(path):
    assert read_plan([path]).stages


def test_the_manual_explains_every_key():
    manual = (Path(__file__).parents[3] / "docs" / "training.md").read_text(encoding="utf-8")
    assert [key for key in flattened(Config()) if f"`{key}`" not in manual] == []


def test_a_stored_config_may_still_have_the_keys_of_a_learned_margin(tmp_path):
    text = "selfplay = {margin = 0.04, cut = 0.5}\n[[stages]]\nstart = 0.5\nselfplay.haste = 0.01"
    assert [config.selfplay.cut for _, config in from_text(tmp_path, text).stages] == [0.5, 0.5]


def test_a_stored_config_may_give_the_embedding_its_older_name(tmp_path):
    assert from_text(tmp_path, "net.memo = 7").first.net.embedding == 7
    assert from_text(tmp_path, "net.memo = 7", "net.embedding=9").first.net.embedding == 9
    with pytest.raises(ValueError, match="give only one"):
        from_text(tmp_path, "net = {memo = 4, embedding = 4}")


def shown(capsys, main, *words):
    main([*map(str, words), "--show-config"])
    return tomllib.loads(capsys.readouterr().out)


def test_going_on_from_nexus_takes_its_preset_and_keeps_its_shape(capsys):
    config = shown(capsys, catan.train.main, "--from", "nexus")
    refine = shown(capsys, catan.train.main, "--preset", "refine")
    net = Checkpoint.load(default_checkpoint()).architecture
    assert config | {"net": None} == refine | {"net": None}
    assert config["net"]["blocks"] == [name for name, _ in net.blocks]
    assert (config["net"]["width"], config["net"]["depth"]) == (net.width, net.depth)


def test_going_on_from_nexus_with_four_seats_refines_it(capsys):
    config = shown(capsys, catan.train.main, "--seats", "4", "--from", "nexus")
    assert config == shown(capsys, catan.train.main, "--seats", "4", "--preset", "refine-seats")


def test_going_on_from_a_young_net_does_not_grow_it_unasked(capsys, tmp_path):
    lively_net(CATAN).checkpoint().save(young := tmp_path / "young.safetensors")
    config = shown(capsys, catan.train.main, "--from", young, "--set", "net.depth=2")
    long = shown(capsys, catan.train.main, "--from", young, "--preset", "long")
    assert config["optimizer"] == long["optimizer"]
    assert (config["net"]["width"], config["net"]["depth"], long["net"]["width"]) == (20, 2, 256)


def test_any_trained_net_skips_the_stages_for_random_weights_and_halves_the_rate(tmp_path):
    lively_net("pig").checkpoint().save(net := tmp_path / "pig.safetensors")
    preset = "optimizer.learning_rate = 0.008\nstages = [{start = 0.5, targets.td_lambda = 0.5}]"
    (tmp_path / "pig.toml").write_text(preset, encoding="utf-8")
    options = argparse.Namespace(preset=None, config=None, set=[], workers=None, device=None)
    plan = plan_for(options, "pig", [tmp_path], Checkpoint.load(net).architecture)
    assert len(plan.stages) == 1
    assert (plan.first.targets.td_lambda, plan.first.optimizer.learning_rate) == (0.5, 0.004)
