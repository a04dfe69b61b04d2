import json
import sys
import time

from catan.benchmarks import speed as benchmark
from catan.commands import bench


def test_the_benchmark_reports_every_figure(monkeypatch, capsys):
    sizes = {"POSITIONS": 2, "SIMULATIONS": 50, "STEPS": 1000, "DEEP": 1000, "PEER_ACTIONS": 100}
    for name, size in sizes.items():
        monkeypatch.setattr(benchmark, name, size)
    # Windows counts CPU time in steps of 16 ms, and work of these sizes takes less.
    monkeypatch.setattr(time, "process_time", time.perf_counter)
    monkeypatch.setattr(sys, "argv", ["bench", "--rounds", "1", "--one-core", "--json"])
    bench.main()
    figures = json.loads(capsys.readouterr().out)
    assert set(figures) - {"kernel"} == {
        name for name in bench.LABELS if "selfplay" not in name and "scaling" not in name
    }
    assert 0.5 < figures["evaluations_per_sim"] < 1.1
    assert figures["engine_ratio"] == (
        figures["engine_actions_per_s"] / figures["catanatron_actions_per_s"]
    )
