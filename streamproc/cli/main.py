"""Runs a subcommand, and turns its failures into a message and an exit status."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module

from streamproc.cli.arguments import parser
from streamproc.cli.console import warn
from streamproc.errors import StreamprocError

_FAILED, _INTERRUPTED, _PIPE_CLOSED = 2, 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    # The mission stage's matrices are tiny; a BLAS thread pool would only spin beside the encoder.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    args = parser().parse_args(argv)
    try:
        status: int = import_module(f"streamproc.cli.{args.module}").run(args)
    except BrokenPipeError:
        # The reader has what it wanted. Keep the final flush from failing too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except StreamprocError as error:
        for line in f"streamproc: {error}".split("\n"):
            warn(line)
        return _FAILED
    except OSError as error:
        warn(f"streamproc: {f'{error.filename}: {error.strerror}' if error.filename else error}")
        return _FAILED
    except KeyboardInterrupt:
        return _INTERRUPTED
    return status
