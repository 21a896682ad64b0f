"""For the commands that need the `train` extra."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from streamproc.errors import StreamprocError


@contextmanager
def training_extra() -> Iterator[None]:
    """Goes around the imports. It also turns on training's log."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise StreamprocError(
            f"this needs {error.name}: install the `train` extra, with pip install '.[train]'"
        ) from error
    logging.basicConfig(format="%(message)s")
    logging.getLogger("streamproc").setLevel(logging.INFO)
