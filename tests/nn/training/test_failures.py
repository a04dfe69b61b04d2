"""A run must survive kill -9, a full disk, a lost worker and its own divergence."""

import contextlib
import errno
import os
import random
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import psutil
import pytest

from nn import Checkpoint
from nn.train import main
from nn.training.learner import Diverged
from nn.workers import start_workers
from nn.workers.tasks import SelfPlayTask
from search.game import GAME_OVER
from tests.nn.helpers import command, lively_net, plan_of, table, wait_until

BUSY = ["progress.save_seconds=0", "progress.report_seconds=0", "selfplay.chunk=300"]


def games_saved(folder):
    state = folder / "state.safetensors"
    return Checkpoint.load(state).training["games"] if state.exists() else 0


def milestones(folder):
    return {path: path.read_bytes() for path in folder.glob("checkpoints/*.safetensors")}


def check_intact(folder, earlier=()):
    for path in folder.rglob("*.safetensors"):
        Checkpoint.load(path)
    assert dict(earlier).items() <= milestones(folder).items()


def check_resumes(folder, sets=BUSY):
    total, earlier = games_saved(folder) + 30, milestones(folder)
    main(command(folder, "--games", total, sets=sets))
    check_intact(folder, earlier)
    logged = [int(row["games"]) for row in table(folder / "metrics.csv")]
    assert logged == sorted(logged) and logged[-1] == games_saved(folder) == total
    assert not list(folder.rglob("*.part"))


@contextlib.contextmanager
def trainer(folder):
    sets = [*BUSY, "progress.checkpoints=10000"]
    words = command(folder, "--games", 10**5, "--workers", 1, sets=sets)
    process = psutil.Popen([sys.executable, "-m", "nn.train", *words], stderr=subprocess.DEVNULL)
    try:
        yield process
    finally:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()
        process.wait()


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_kill_9_at_random_moments_loses_no_checkpoint_and_leaves_no_worker(tmp_path):
    for _ in range(2):
        saved, earlier = games_saved(tmp_path), milestones(tmp_path)
        with trainer(tmp_path) as process:
            wait_until(lambda saved=saved: games_saved(tmp_path) > saved + 30)
            children = process.children()
            # A stopped process leaves on disk just what a killed one would, and costs no restart.
            for _ in range(15):
                time.sleep(random.uniform(0, 0.02))
                process.suspend()
                wait_until(lambda: process.status() == psutil.STATUS_STOPPED)
                check_intact(tmp_path)
                process.resume()
        assert children
        wait_until(lambda children=children: all(map(gone, children)))
        check_intact(tmp_path, earlier)
    check_resumes(tmp_path)


def kill_and_see_it_go_on(folder, find_workers, words, stop):
    """Train on a thread, kill a worker, and interrupt the run once it has got further."""
    with ThreadPoolExecutor(1) as pool:
        run = pool.submit(main, command(folder, "--games", 10**7, *words, sets=BUSY))
        try:
            wait_until(lambda: run.done() or games_saved(folder))
            wait_until(lambda: run.done() or stop.lost or kill_one(find_workers()))
            saved = games_saved(folder)
            wait_until(lambda: run.done() or (stop.lost and games_saved(folder) > saved + 100))
        finally:
            stop.now = True
        assert isinstance(run.exception(), KeyboardInterrupt), run.exception()
    stop.now = False
    assert stop.lost


def kill_one(workers):
    with contextlib.suppress(psutil.NoSuchProcess, IndexError):
        workers[0].kill()
        time.sleep(1)  # for the loss to be noticed; an idle Ray worker takes no task with it


@pytest.fixture
def stop(monkeypatch):
    """Notes a lost worker, and stands in for Ctrl-C once `now` is set."""
    from nn.training.loop import Training

    class Stop:
        now = lost = False

    def keep_up(self, original=Training.keep_up):
        original(self)
        if Stop.now:
            raise KeyboardInterrupt

    def say(self, message):
        Stop.lost |= "a worker was lost" in message

    monkeypatch.setattr(Training, "keep_up", keep_up)
    monkeypatch.setattr("nn.training.status.Status.say", say)
    return Stop


def descendants(title):
    found = []
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            found += [process] if title in " ".join(process.cmdline()) else []
    return found


def test_a_killed_worker_is_replaced(tmp_path, stop):
    others = set(descendants("spawn_main"))

    def workers():
        return [process for process in descendants("spawn_main") if process not in others]

    kill_and_see_it_go_on(tmp_path, workers, ["--workers", 1], stop)
    assert not workers()


@pytest.fixture
def ray_cluster(monkeypatch):
    """Starts a local cluster with so many nodes of one CPU, and gives its address."""
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # keeps Ray on the loopback
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    cluster_utils = pytest.importorskip("ray.cluster_utils")
    # Even with no dashboard and no statistics, this server asks cloud metadata hosts where it is.
    monkeypatch.setattr("ray._private.node.Node.start_api_server", lambda *_, **__: None)
    cluster = cluster_utils.Cluster()

    def start(nodes, gpus=0):
        quiet = {"include_dashboard": False, "no_monitor": True}
        for _ in range(nodes):
            cluster.add_node(num_cpus=1, num_gpus=gpus, object_store_memory=80 << 20, **quiet)
        return cluster.address

    yield start
    cluster.shutdown()


def test_a_ray_cluster_of_two_nodes_survives_a_killed_worker(tmp_path, stop, ray_cluster):
    nodes = set()

    def workers():
        busy = descendants("ray::run_task")
        nodes.update(process.ppid() for process in busy)
        return busy if len(nodes) == 2 else []

    kill_and_see_it_go_on(tmp_path, workers, ["--workers", 2, "--ray", ray_cluster(2)], stop)
    check_resumes(tmp_path)


def test_a_ray_worker_that_holds_a_gpu_keeps_its_games_between_tasks(ray_cluster, monkeypatch):
    """The GPU is a logical one: Ray schedules it like any other, and the net runs on the CPU."""
    monkeypatch.setattr("nn.workers.cluster.device_of", lambda task: "cuda")
    spec = "pig,target=20"
    config, weights = plan_of(spec, "selfplay.chunk=1").first, lively_net(spec).checkpoint()
    with contextlib.closing(start_workers(1, "cuda", ray_cluster(1, gpus=1))) as workers:
        assert workers.on_gpu._default_options["num_gpus"] == 1
        # Each task makes one move, so only a game that is kept can reach its end.
        tasks = (SelfPlayTask(config, weights, seed, "run", 0, 1, 60) for seed in range(60))
        assert any(workers.result(workers.submit(task)).games for task in tasks)


@pytest.mark.parametrize(("method", "share"), [("lookahead", 0), ("search", 0.25)])
def test_only_self_play_that_runs_on_a_gpu_asks_ray_for_one(method, share, monkeypatch):
    def remote(num_gpus, **_):
        sent = SimpleNamespace(future=lambda: num_gpus)
        return lambda function: SimpleNamespace(remote=lambda task: sent)

    ray = SimpleNamespace(
        init=lambda **_: None, cluster_resources=lambda: {"CPU": 4, "GPU": 1}, remote=remote
    )
    monkeypatch.setitem(sys.modules, "ray", ray)
    config = plan_of("pig", f"selfplay.method={method}", "device=cuda").first
    task = SelfPlayTask(config, None, 0, "run", 0, 1, 60)
    assert start_workers(-1, "cuda", "auto").submit(task) == share
    with pytest.raises(ValueError, match="does not go with --ray"):
        start_workers(0, "cuda", "auto")


def test_a_ray_address_where_nothing_listens_is_refused(tmp_path):
    with socket.socket() as ours, pytest.raises(ValueError, match="no Ray cluster answers"):
        ours.bind(("127.0.0.1", 0))
        main(command(tmp_path, "--workers", 1, "--ray", f"127.0.0.1:{ours.getsockname()[1]}"))


class Faulty:
    num_actions = 2

    def turn(self):
        return GAME_OVER if hasattr(self, "over") else 0

    def actions(self):
        return [0, 7]

    def play(self, action):
        self.over = True

    def value(self):
        return 0

    def observation(self, seat):
        return [1]


def test_a_games_fault_in_a_worker_reaches_the_user(tmp_path):
    with pytest.raises(ValueError, match=r"actions\(\) gave 7"):
        main(command(tmp_path, "--workers", 1, game="tests.nn.training.test_failures:Faulty"))


@pytest.mark.parametrize("writes", range(9))
def test_a_full_disk_stops_the_run_and_the_same_command_resumes(tmp_path, monkeypatch, writes):
    main(command(tmp_path, "--games", 20, sets=BUSY))
    earlier, room = milestones(tmp_path), iter(range(writes))

    def fsync(descriptor):
        if next(room, None) is None:
            os.ftruncate(descriptor, 40)
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space left") as caught:
        patch.setattr(os, "fsync", fsync)
        main(command(tmp_path, "--games", 10**4, sets=[*BUSY, "progress.checkpoints=2000"]))
    assert str(tmp_path) in caught.value.filename
    check_intact(tmp_path, earlier)
    with (tmp_path / "metrics.csv").open("a", encoding="utf-8") as log:
        log.write("2")  # a line that the disk cut short
    check_resumes(tmp_path)


def test_a_non_finite_loss_stops_the_run_before_it_overwrites_anything(tmp_path):
    main(command(tmp_path, "--games", 50))
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.safetensors")}
    with pytest.raises(Diverged, match="not finite"):
        main(command(tmp_path, "--games", 500, sets=["optimizer.learning_rate=1e30"]))
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.safetensors")} == before
    check_resumes(tmp_path)
