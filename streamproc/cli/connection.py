"""What the Kafka commands share."""

import argparse
import logging
from dataclasses import fields

from streamproc.runtime.kafka.cluster import Cluster


def connect(args: argparse.Namespace, log_format: str = "streamproc: %(message)s") -> Cluster:
    """Sets up logging, and gives the cluster that the flags and variables name."""
    # The clients log each retry of each connection, and at debug level whole records.
    logging.basicConfig(
        format=log_format, level=logging.WARNING if args.verbose else logging.CRITICAL + 1
    )
    logging.getLogger("streamproc").setLevel(logging.INFO)
    # Faust logs under the module of our subclasses.
    logging.getLogger("streamproc.runtime.kafka.faust_app").setLevel(logging.root.level)
    return Cluster.from_environment(**{f.name: getattr(args, f.name) for f in fields(Cluster)})
