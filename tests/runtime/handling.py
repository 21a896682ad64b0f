"""Drives the Kafka handlers with lists in place of topics."""

from types import SimpleNamespace

from support import jsonl

from streamproc.monitoring.metrics import Metrics
from streamproc.runtime.kafka.handlers import HANDLERS
from streamproc.runtime.kafka.handlers.base import Shared
from streamproc.runtime.kafka.topics import LOGS, SOURCES
from streamproc.runtime.kafka.wire import RECORDING, fields_of
from streamproc.runtime.stages import Stages


class Topics:
    def __init__(self):
        self.logs = {name: [] for name in LOGS}

    def add(self, topic, value, headers, key):
        place = {"topic": topic, "partition": 0, "offset": len(self.logs[topic]), "timestamp": 1}
        self.logs[topic].append(SimpleNamespace(**place, key=key, value=value, headers=headers))

    def feed(self, turns):
        for turn in turns:
            self.add("turns", jsonl(turn), [(RECORDING, b"1")], b"default")

    def work(self, model, *, shares_passes=True):
        """A worker that finds no checkpoint. Gives the states that it would publish."""
        shared = Shared(Stages(model), Metrics(), 1)
        shared.assign([(stage, 0) for stage in HANDLERS if shares_passes])
        for stage, kind in HANDLERS.items():
            handler = kind(shared, 0, {})
            handler.note_written(self.logs[kind.sink])
            for record in handler.handle(self.logs[SOURCES[stage]]):
                self.add(record.topic, record.value, record.headers, record.key)
        return [fields_of(state) for state in handler.take_changes()[1]]

    def __getitem__(self, topic):
        return list(map(fields_of, self.logs[topic]))
