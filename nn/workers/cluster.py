"""Workers on a Ray cluster."""

import logging
import math
import socket
from concurrent.futures import Future

from nn.workers.local import Workers
from nn.workers.tasks import Result, Task, device_of, run_task
from search.support.pool import WorkerLost, portable


def check_reachable(address: str) -> None:
    """Ray itself retries a wrong host:port for many minutes."""
    host, _, port = address.removeprefix("ray://").rpartition(":")
    if port.isdecimal():
        try:
            socket.create_connection((host.strip("[]"), int(port)), timeout=10).close()
        except (OSError, OverflowError) as error:
            raise ValueError(f"no Ray cluster answers at {address} ({error})") from None


class RayWorkers(Workers):
    """Runs each task as a Ray task. A `count` below 0 takes the cluster's CPUs."""

    def __init__(self, address: str, count: int, device: str) -> None:
        check_reachable(address)
        import ray

        ray.init(address=address, log_to_driver=False, logging_level=logging.ERROR)
        resources = ray.cluster_resources()
        self.count = count if count >= 0 else max(1, int(resources.get("CPU", 1)))
        gpus = resources.get("GPU", 0) if device.startswith("cuda") else 0
        share = 1 / math.ceil(self.count / gpus) if gpus else 0  # of one GPU, for each worker
        # By default Ray ends a process after each GPU task, and with it the games in progress.
        self.on_cpu, self.on_gpu = (
            ray.remote(num_cpus=1, num_gpus=part, max_retries=0, max_calls=0)(run_task)
            for part in (0, share)
        )

    def submit(self, task: Task) -> Future[Result]:
        remote = self.on_gpu if device_of(task).startswith("cuda") else self.on_cpu
        future: Future[Result] = remote.remote(task).future()
        return future

    def result(self, future: Future[Result]) -> Result:
        from ray.exceptions import RayError, RayTaskError

        try:
            return future.result()
        except RayTaskError as error:
            raise portable(error.cause) from error
        except RayError as error:
            raise WorkerLost(type(error).__name__) from error

    def close(self) -> None:
        import ray

        ray.shutdown()
