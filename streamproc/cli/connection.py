"""The connection that a command's flags and variables name."""

import argparse
import os
from dataclasses import fields

from streamproc.errors import InputError
from streamproc.runtime.kafka.cluster import Cluster


def cluster_of(args: argparse.Namespace) -> Cluster:
    return Cluster.from_environment(**{f.name: getattr(args, f.name) for f in fields(Cluster)})


def token_of(args: argparse.Namespace) -> str | None:
    token: str = (args.token or os.environ.get("STREAMPROC_TOKEN") or "").strip()
    if not (token.isascii() and token.isprintable()):
        raise InputError("the token may hold only printable ASCII characters")
    return token or None
