"""The errors that streamproc reports to its user instead of a traceback."""


class StreamprocError(Exception):
    """A fault in the input or the set-up; the message names the cause."""


class RecordError(StreamprocError, ValueError):
    """One record cannot be used. The records around it are not affected."""


class InputError(StreamprocError, ValueError):
    """A whole file cannot be used."""


class ModelError(StreamprocError):
    """A model folder is missing, damaged or not one of ours."""


class BrokerError(StreamprocError):
    """Kafka cannot be used as it is set up, or did not answer in time."""
