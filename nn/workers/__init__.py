"""The tasks that a trainer hands out, and where they run: here, in a pool, or on a Ray cluster.

It may import `nn.experience` and the layers below that.
"""

from nn.workers.cluster import RayWorkers
from nn.workers.local import ProcessWorkers, Workers
from search.support.pool import usable_cores

__all__ = ["Workers", "start_workers"]


def start_workers(
    count: int, device: str = "cpu", ray_address: str | None = None, most: int = 4096
) -> Workers:
    """`count` workers, up to `most`: 0 works in this process, and below 0 takes every core."""
    if ray_address is not None and count == 0:
        raise ValueError("--workers 0 does everything in one process, so it does not go with --ray")
    if ray_address is not None:
        return RayWorkers(ray_address, count, device)
    if count < 0:
        count = usable_cores()
    return ProcessWorkers(min(count, most)) if count else Workers()
