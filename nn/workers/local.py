"""Workers on this machine: in the trainer's own process, or in a pool."""

from concurrent.futures import Future

from nn.workers.tasks import Result, Task, run_task
from search.support.pool import Pool, result_of


class Workers:
    """Runs each task at once, in this process. Subclasses run them elsewhere."""

    count = 0  # of other processes

    def submit(self, task: Task) -> Future[Result]:
        future: Future[Result] = Future()
        future.set_result(run_task(task))
        return future

    def result(self, future: Future[Result]) -> Result:
        """Wait for a task's result. Raises WorkerLost if its worker died."""
        return result_of(future)

    def close(self) -> None:
        pass


class ProcessWorkers(Workers):
    def __init__(self, count: int) -> None:
        self.pool = Pool(run_task, count)
        self.count = self.pool.count

    def submit(self, task: Task) -> Future[Result]:
        return self.pool.submit(task)

    def close(self) -> None:
        self.pool.close()
