"""A run's figures as TensorBoard events."""

import io
import time
from collections.abc import Mapping
from pathlib import Path

from tensorboard.compat.proto import event_pb2, summary_pb2
from tensorboard.summary.writer.record_writer import RecordWriter

from search.support.writing import append


class EventFile:
    """A new event file in `folder`, for a run that has played `games` so far.

    SummaryWriter writes on a thread, where a full disk would not stop the run with a message.
    """

    def __init__(self, folder: Path, games: int) -> None:
        folder.mkdir(exist_ok=True)
        self.path = folder / f"events.out.tfevents.{time.time_ns()}"
        self._write(file_version="brain.Event:2")
        # This tells TensorBoard to forget the events that a crash has undone.
        self._write(step=games + 1, session_log=event_pb2.SessionLog(status="START"))

    def add(self, games: float, figures: Mapping[str, float]) -> None:
        values = [{"tag": name, "simple_value": value} for name, value in figures.items()]
        self._write(step=int(games), summary=summary_pb2.Summary(value=values))

    def _write(self, **fields: object) -> None:
        record = io.BytesIO()
        event = event_pb2.Event(wall_time=time.time(), **fields)
        RecordWriter(record).write(event.SerializeToString())
        append(self.path, record.getvalue())
