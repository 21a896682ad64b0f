"""`streamproc tail`."""

import argparse

from streamproc.cli.connection import cluster_of
from streamproc.cli.console import warn, write_records
from streamproc.errors import InputError, RecordError
from streamproc.monitoring.logs import start_logging
from streamproc.runtime.kafka.tailing import tail
from streamproc.runtime.kafka.topics import LOGS

_TOPICS = (*LOGS, "state")


def run(args: argparse.Namespace) -> int:
    start_logging(structured=False, verbose=args.verbose)
    cluster = cluster_of(args)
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
