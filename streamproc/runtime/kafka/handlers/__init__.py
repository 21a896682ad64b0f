"""The stage functions over one partition's records. No I/O happens here."""

from streamproc.runtime.kafka.handlers.dialogue import DialogueHandler
from streamproc.runtime.kafka.handlers.frames import FramesHandler
from streamproc.runtime.kafka.handlers.mission import MissionHandler

HANDLERS = {kind.stage: kind for kind in (DialogueHandler, FramesHandler, MissionHandler)}
