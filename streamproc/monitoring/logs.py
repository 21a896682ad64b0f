"""Logs as JSON Lines."""

import json
import logging
import traceback
from datetime import UTC, datetime


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
        }
        if record.exc_info and record.exc_info[0]:
            # An exception's own message may quote radio text.
            frames = traceback.extract_tb(record.exc_info[2])
            line["error"] = record.exc_info[0].__name__
            line["stack"] = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
        return json.dumps(line)


def start_logging(*, structured: bool, verbose: bool) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(
        JsonFormatter() if structured else logging.Formatter("streamproc: %(message)s")
    )
    # The Kafka clients log each retry of each connection, and at debug level whole records.
    logging.basicConfig(
        handlers=[handler], level=logging.WARNING if verbose else logging.CRITICAL + 1
    )
    logging.getLogger("streamproc").setLevel(logging.INFO)
    logging.getLogger("aiohttp.server").setLevel(logging.ERROR)
    # Faust logs under the module of our subclasses.
    logging.getLogger("streamproc.runtime.kafka.faust_app").setLevel(logging.root.level)
