"""Whole runs, in this process."""

import json
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import catan.train
import nn.training.loop
from catan.agent import default_checkpoint
from nn import Checkpoint, load_evaluator
from nn.inference.torch_evaluator import TorchEvaluator
from nn.train import main
from nn.training.folder import RunFolder
from nn.workers import Workers
from nn.workers.tasks import SelfPlayTask
from search import games
from search.games.pig_optimal import Optimal
from tests.nn.helpers import CATAN, EVERY_HEAD, command, lively_net, positions, table

SAMPLES = Path(__file__).parents[2] / "samples" / "nn"
SEARCH = ["selfplay.method=search", "selfplay.simulations=8", "selfplay.fast_simulations=4"]


def best(folder):
    return Checkpoint.load(folder / "best.safetensors")


@pytest.fixture
def tasks(monkeypatch):
    """Every task that the trainer hands out."""
    seen, submit = [], Workers.submit
    monkeypatch.setattr(Workers, "submit", lambda self, o: seen.append(o) or submit(self, o))
    return seen


def test_it_learns_pig_and_reports_how(tmp_path, capsys):
    sets = ['progress.opponents=["random"]', "progress.games=60", "progress.share=1"]
    sets += ["progress.report_seconds=0", "optimizer.learning_rate=0.01", "replay.reuse=3"]
    main(command(tmp_path, "--games", 2500, "--json", sets=sets))
    out, err = capsys.readouterr()
    result = json.loads(out)
    assert (result["games"], result["checkpoint"]) == (2500, str(tmp_path / "best.safetensors"))
    assert result["steps"] == 3 * result["rows"] // 64
    assert "2,500 games" in err and "against random" in err

    game, optimal = games.load("pig,target=20"), Optimal(20)
    net = load_evaluator(tmp_path / "best.safetensors", game)
    errors = [net.value(p, 0) - optimal.value(p, 0) for p in positions("pig,target=20", 500)]
    assert np.abs(errors).mean() < 0.08

    figures, events = table(tmp_path / "metrics.csv"), EventAccumulator(f"{tmp_path}/tensorboard")
    assert float(figures[-1]["trainer_mb"]) > 10
    scalars = events.Reload().Scalars("loss")
    assert scalars[-1].value == pytest.approx(float(figures[-1]["loss"]), rel=1e-4)
    matches = table(tmp_path / "strength.csv")
    assert [(row["opponent"], row["played"]) for row in matches] == [("random", "60")] * 2
    assert float(matches[-1]["score"]) > 0.5
    labels = ElementTree.parse(tmp_path / "strength.svg").findall(".//{*}text")
    assert {"random", "100%"} <= {label.text for label in labels}
    assert len(list((tmp_path / "checkpoints").iterdir())) == 2


@pytest.mark.parametrize("sets", [[], SEARCH])
def test_a_seed_gives_the_same_net(tmp_path, sets):
    for name, seed in [("a", 1), ("b", 1), ("c", 2)]:
        main(command(tmp_path / name, "--games", 80, "--seed", seed, sets=sets))
    a, b, c = (best(tmp_path / name) for name in "abc")
    assert a.training["steps"] > 0
    np.testing.assert_equal(a.tensors, b.tensors)
    assert not np.array_equal(a.tensors["stem.weight"], c.tensors["stem.weight"])


def test_the_same_command_resumes_and_a_spent_budget_changes_nothing(tmp_path, tasks, capsys):
    main(command(tmp_path, "--games", 100))
    first, count = best(tmp_path), len(tasks)
    main(command(tmp_path, "--games", 100))
    assert len(tasks) == count and best(tmp_path).training == first.training
    assert re.search("has spent its budget .* as in --games 200", capsys.readouterr().err)
    main(command(tmp_path, "--games", 200))
    np.testing.assert_equal(tasks[count].weights.tensors, first.tensors)
    assert len({task.seed for task in tasks}) == len(tasks), "no game is played again"
    assert best(tmp_path).training["steps"] > first.training["steps"]
    assert [row["games"] for row in table(tmp_path / "metrics.csv")] == ["100", "200"]


def test_the_sample_run_of_format_1_still_resumes(tmp_path):
    shutil.copytree(SAMPLES / "run", tmp_path / "run")
    sets = ["net.width=8", "net.inner=4", "net.embedding=4"]
    main(command(tmp_path / "run", "--games", 3050, sets=sets))
    assert best(tmp_path / "run").training["games"] == 3050
    assert best(tmp_path / "run").training["steps"] > 121


def test_minutes_count_for_the_whole_run(tmp_path, capsys):
    main(command(tmp_path, "--minutes", 0.005, sets=["clock=cpu"]))
    done = best(tmp_path).training
    assert done["cpu_seconds"] >= 0.3
    main(command(tmp_path, "--minutes", 0.005, sets=["clock=cpu"]))
    assert best(tmp_path).training == done
    assert "as in --minutes 1." in capsys.readouterr().err


def test_from_grows_a_checkpoint_and_a_run_keeps_its_shape(tmp_path):
    main(command(tmp_path / "a", "--games", 50))
    with pytest.raises(ValueError, match=r"differs in width; .* --from"):
        main(command(tmp_path / "a", "--games", 99, sets=["net.width=24"]))
    start = ["--from", tmp_path / "a" / "best.safetensors"]
    for total in (30, 60):
        main(command(tmp_path / "b", "--games", total, *start, sets=["net.width=24"]))
    grown = best(tmp_path / "b")
    assert (grown.architecture.width, grown.training["games"]) == (24, 60)
    assert grown.training["from"]["games"] == 50


def test_a_run_from_a_net_plays_that_net_even_after_it_is_gone(tmp_path, tasks):
    main(command(tmp_path / "a", "--games", 50))
    first = best(tmp_path / "a")
    sets = ['progress.opponents=["random"]', "progress.games=4", "progress.checkpoints=0"]
    main(command(tmp_path / "b", "--games", 30, "--from", tmp_path / "a", sets=sets))
    shutil.rmtree(tmp_path / "a")
    main(command(tmp_path / "b", "--games", 60, sets=sets))
    opponents = [row["opponent"] for row in table(tmp_path / "b" / "strength.csv")]
    assert opponents == ["random", "starting net"] * 2
    np.testing.assert_equal(tasks[-1].opponent.tensors, first.tensors)


def test_from_takes_the_shipped_net_by_name(tmp_path):
    catan.train.main(command(tmp_path, "--games", 1, "--from", "nexus")[1:])
    assert best(tmp_path).training["from"] == Checkpoint.load(default_checkpoint()).training
    with pytest.raises(ValueError, match="no net is shipped for 2048"):
        main(command(tmp_path / "other", "--from", "nexus", game="2048"))


def test_a_net_takes_on_its_teachers_values_whatever_the_games_say(tmp_path):
    teacher = lively_net("pig,target=20", "net.width=32").requires_grad_(False)
    teacher.heads.values["main"].weight.mul_(3)
    teacher.checkpoint().save(path := tmp_path / "teacher.safetensors")
    sets = [f"targets.teacher={path}", "optimizer.learning_rate=0.01", "replay.reuse=3"]
    main(command(tmp_path / "run", "--games", 1500, sets=sets))
    game, states = games.load("pig,target=20"), positions("pig,target=20", 200)
    taught, own = (
        np.array([load_evaluator(net, game).value(state, 0) for state in states])
        for net in (path, tmp_path / "run")
    )
    assert np.std(own - taught) < 0.2 * np.std(taught)


def test_a_teacher_that_does_not_fit_is_refused(tmp_path):
    with pytest.raises(ValueError, match="differs in its game"):
        main(command(tmp_path / "a", sets=[f"targets.teacher={default_checkpoint()}"]))


def test_a_folder_in_use_or_with_only_a_net_is_left_alone(tmp_path):
    other = RunFolder(tmp_path)
    with pytest.raises(ValueError, match="another trainer is running"):
        main(command(tmp_path, "--games", 10))
    other.close()
    (tmp_path / "best.safetensors").write_bytes(b"mine")
    with pytest.raises(ValueError, match=r"no state\.safetensors to resume from"):
        main(command(tmp_path, "--games", 10))
    assert (tmp_path / "best.safetensors").read_bytes() == b"mine"


def test_stages_and_the_blend_follow_the_budget(tmp_path, tasks):
    stage = 'stages=[{start=0.5, selfplay={method="search", simulations=8}}]'
    sets = [stage, "selfplay.chunk=500", "targets.blend=0.8", "targets.blend_ramp=0.4"]
    main(command(tmp_path, "--games", 100, sets=sets))
    for task in tasks:
        progress = task.weights.training["games"] / 100
        assert task.config.selfplay.method == ("search" if progress >= 0.5 else "lookahead")
        assert task.blend == pytest.approx(0.8 * min(1, progress / 0.4))
    assert {task.config.selfplay.method for task in tasks} == {"lookahead", "search"}


@pytest.mark.parametrize(("threshold", "promoted"), [(0, True), (1, False)])
def test_the_gatekeeper_decides_which_net_plays(tmp_path, tasks, threshold, promoted):
    sets = ["gate.games=20", "gate.simulations=0", f"gate.threshold={threshold}"]
    main(command(tmp_path, "--games", 300, sets=[*sets, "selfplay.chunk=1000"]))
    steps = Checkpoint.load(tmp_path / "state.safetensors").training["steps"]
    assert best(tmp_path).training["steps"] == (steps if promoted else 0)
    players = {task.weights.training["steps"] for task in tasks if isinstance(task, SelfPlayTask)}
    assert len(players) == (2 if promoted else 1)


def test_ctrl_c_saves_first(tmp_path, monkeypatch):
    def interrupt(self):
        if self.totals.steps:
            raise KeyboardInterrupt

    monkeypatch.setattr(nn.training.loop.Training, "keep_up", interrupt)
    with pytest.raises(KeyboardInterrupt):
        main(command(tmp_path, "--games", 10**6))
    assert best(tmp_path).training["steps"] > 0


def test_a_named_device_batches_an_mlp_through_torch(tmp_path, monkeypatch):
    sizes, forward = [], TorchEvaluator.forward
    monkeypatch.setattr(
        TorchEvaluator, "forward", lambda self, x: sizes.append(len(x.obs)) or forward(self, x)
    )
    main(command(tmp_path, "--games", 20, "--device", "cpu:0", sets=SEARCH))
    assert max(sizes) == 32 and best(tmp_path).training["games"] >= 20


def test_a_game_of_one_seat_trains_and_is_measured(tmp_path):
    sets = ['progress.opponents=["random"]', "progress.games=2", "progress.simulations=0"]
    sets += ["selfplay.method=lookahead"]
    main(command(tmp_path, "--games", 8, game="2048", sets=sets))
    assert best(tmp_path).training["steps"] > 0
    assert table(tmp_path / "strength.csv")[0]["played"] == "2"


def test_catan_trains_with_every_method_switched_on(tmp_path):
    stage = 'stages=[{start=0.5, selfplay={method="search"}}]'
    sets = [stage, *EVERY_HEAD, *SEARCH[1:], "net.batch_norm=true", "net.policy=optimistic"]
    sets += ["search.uncertainty=0.1", "search.path_bounds=true", "targets.blend=0.5"]
    catan.train.main(command(tmp_path, "--games", 2, sets=sets)[1:])
    game = games.load(CATAN)
    evaluator = load_evaluator(tmp_path / "best.safetensors", game)
    assert evaluator.estimates([game], 0)[0][1] > 0
    assert all(table(tmp_path / "metrics.csv")[-1].values())


@pytest.mark.parametrize("budget", [("--games", 3), ("--minutes", 0.002)])
def test_the_shortest_run_still_trains(tmp_path, budget):
    sets = ["replay.minimum=100000", "optimizer.batch=4096", "selfplay.chunk=1000000000"]
    main(command(tmp_path, *budget, sets=[*sets, "clock=cpu"]))
    assert best(tmp_path).training["steps"] > 0


def test_a_short_run_does_not_wait_for_a_long_runs_rows(tmp_path, tasks):
    main(command(tmp_path, "--games", 1000, sets=["replay.minimum=100000", "selfplay.chunk=1000"]))
    assert tasks[len(tasks) // 4].weights.training["steps"] > 0


def test_a_student_may_read_fewer_blocks_and_keeps_its_teachers_corrector(tmp_path, tasks):
    sets = [f"targets.teacher={default_checkpoint()}", 'net.blocks=["score", "economy"]']
    main(command(tmp_path, "--games", 2, game=CATAN, sets=sets))
    student, teacher = best(tmp_path), Checkpoint.load(default_checkpoint())
    assert [name for name, _ in student.architecture.blocks] == ["score", "economy"]
    assert student.training["steps"] > 0 and student.training["from"] == teacher.training
    np.testing.assert_equal(student.corrector.tensors, teacher.corrector.tensors)
    sets[0] = f"targets.teacher={tmp_path}"
    with pytest.raises(ValueError, match="lacks the feature blocks hand"):
        main(command(tmp_path / "b", game=CATAN, sets=[sets[0], 'net.blocks=["hand"]']))


def test_a_run_from_nexus_learns_from_labels_and_keeps_the_corrector(tmp_path):
    words = ["--run", tmp_path, "--from", "nexus", "--preset", "choices", "--games", 3]
    catan.train.main([*map(str, words), "--workers=0", "--set", "labels.work=1"])
    trained, start = best(tmp_path), Checkpoint.load(default_checkpoint())
    assert trained.training["steps"] > 0 and np.isfinite(trained.tensors["stem.weight"]).all()
    assert not np.array_equal(trained.tensors["stem.weight"], start.tensors["stem.weight"])
    np.testing.assert_equal(trained.corrector.tensors, start.corrector.tensors)
    for milestone in (tmp_path / "checkpoints").iterdir():
        assert Checkpoint.load(milestone).corrector


@pytest.mark.parametrize(("seats", "opponent"), [(2, "optimal:0"), (4, "rollout:200")])
def test_pig_is_measured_against_an_opponent_that_can_play_it(seats, opponent, capsys):
    main([f"pig,seats={seats}", "--show-config"])
    assert opponent in capsys.readouterr().out
