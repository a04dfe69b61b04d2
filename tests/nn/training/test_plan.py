import re
from pathlib import Path

import pytest

import catan.train
import nn.train
from nn.config import Config
from nn.training.plan import PRESETS, as_toml, flattened, read_plan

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
        ("net={memo=4, embedding=4}", "give only one"),
        ("net=3", "net must be a table"),
        ("net.width", "written key=value"),
        ("net.policy=optimistic", "needs loss.optimistic_policy"),
        ("search.uncertainty=0.1", "needs loss.error"),
        ("selfplay.margin=0.03", "needs lookahead self-play"),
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
    "path", [*PRESETS.glob("*.toml"), *catan.train.PRESETS.glob("*.toml")], ids=lambda p: p.stem
)
def test_presets_are_valid(path):
    assert read_plan([path]).stages


def test_the_manual_explains_every_key():
    manual = (Path(__file__).parents[3] / "docs" / "training.md").read_text(encoding="utf-8")
    assert [key for key in flattened(Config()) if f"`{key}`" not in manual] == []


def test_a_stored_config_may_give_the_embedding_its_older_name(tmp_path):
    assert from_text(tmp_path, "net.memo = 7").first.net.embedding == 7
    assert from_text(tmp_path, "net.memo = 7", "net.embedding=9").first.net.embedding == 9
