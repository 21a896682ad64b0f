"""`streamproc tail`."""

import argparse

from streamproc.cli.connection import connect
from streamproc.cli.console import warn, write_records
from streamproc.errors import InputError, RecordError
from streamproc.runtime.kafka.tailing import tail
from streamproc.runtime.kafka.topics import LOGS

_TOPICS = (*LOGS, "state")


def run(args: argparse.Namespace) -> int:
    cluster = connect(args)
    name = args.topic.removeprefix(f"{cluster.prefix}.")
    if name not in _TOPICS:
        raise InputError(f"TOPIC is one of {', '.join(_TOPICS)}; --prefix names the deployment")
    status = 0
    for record in tail(cluster, name, args.mission, args.until_idle, args.timeout):
        if isinstance(record, RecordError):
            warn(str(record))
            status = 1
        else:
            write_records([record])
    return status
