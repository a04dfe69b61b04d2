"""An endless search: its resident memory against the cap, and how soon Ctrl-C ends it."""

import signal
import threading
import time
from dataclasses import replace

from catan.agent import CatanGame
from catan.agent.players import load_native
from catan.agent.profile import SETTINGS
from search.mcts import Search
from search.support import cli


def peak_mb() -> float:
    import resource  # Windows has none

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024  # Linux counts kilobytes


def main() -> None:
    parser = cli.Parser("benchmarks.endless", __doc__)
    parser.add_argument("--seconds", type=cli.positive, default=120)
    parser.add_argument("--memory-mb", type=cli.positive, default=SETTINGS.memory_mb)
    options = parser.parse_args()
    search = Search(load_native(), replace(SETTINGS, memory_mb=options.memory_mb))
    search.set_root(CatanGame())
    before, waits, sent = peak_mb(), [], [0.0]

    def interrupt() -> None:
        sent[0] = time.perf_counter()
        signal.raise_signal(signal.SIGINT)

    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    for _ in range(round(options.seconds * 2)):
        try:
            threading.Timer(0.5, interrupt).start()
            search.run()
        except KeyboardInterrupt:
            waits.append(time.perf_counter() - sent[0])
    print(f"{search.simulations:,} simulations added {peak_mb() - before:.0f} MB at the peak")
    print(f"the slowest of {len(waits)} interruptions took {max(waits):.2f} s")


if __name__ == "__main__":
    cli.run(main)
