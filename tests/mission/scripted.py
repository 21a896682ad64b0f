"""Drives the mission stage with hand-built records, and a tracker that believes what it is told."""

import numpy as np
from support import at

from streamproc import Unit
from streamproc.mission import stage
from streamproc.mission.board import board
from streamproc.mission.interpret.beliefs import Beliefs, Facts, Recount, Sorting
from streamproc.mission.state import MissionState
from streamproc.model.tracking import Count
from streamproc.model.words import spoken_words
from streamproc.records.frames import Callsign, Cue, ParsedTurn, Utterance
from streamproc.records.turns import Roster, Tick

UNITS = (
    Unit(id="IC", role="MC", names=("Battalion 1",)),
    Unit(id="E1", names=("Engine 1",)),
    Unit(id="E2", names=("Engine 2",)),
    Unit(id="L3", role="TL", names=("Ladder 3",)),
)


class ScriptedTracker:
    """`script` gives beliefs by fact: {"out E1": 0.9, "evacuate": 1, "end #E2": 0.8}.

    "#E2" stands for that unit's open orders. `count` lists (how, people, belief), and `triage`,
    `air` and `name` are the values that go with those facts.
    """

    name = "scripted"

    def __init__(self):
        self.script = {}

    def vectors(self, text, carried):
        return np.ones((len(spoken_words(text)), 4), np.float32)

    def calibrated(self, belief):
        return min(belief, 1)

    def believe(self, said, vectors, scene):
        script, whole = dict(self.script), (0, len(vectors) - 1)
        recounts = [Recount(Count[how], *rest) for how, *rest in script.pop("count", ())]
        beliefs = Beliefs(
            units={unit: Facts() for unit in scene.parties},
            orders={place: Facts() for place in range(len(scene.orders))},
            recounts=recounts or [Recount(Count.KEEP, 0, 1)],
            victim_span=whole if recounts else None,
            sortings=[Sorting(script.pop("triage"), 1)] if "triage" in script else (),
            air=dict.fromkeys(scene.parties, script.pop("air", 200)),
            name_spans=dict.fromkeys(scene.parties, script.pop("name", whole)),
        )
        for key, belief in script.items():
            fact, _, subject = key.partition(" ")
            for place, order in enumerate(scene.orders):
                if subject == f"#{order.unit}":
                    beliefs.orders[place][fact] = belief
            if subject in beliefs.units or not subject:
                beliefs.units.get(subject, beliefs.turn)[fact] = belief
        return beliefs


class Mission:
    def __init__(self, units=UNITS):
        self.tracker, self.records, self.events = ScriptedTracker(), [], []
        self.state, self._roles = MissionState(mission="m"), {u.id: u.role for u in units}
        self.take(Roster, id="roster", units=units)

    @property
    def board(self):
        return board(self.state)

    def unit(self, name):
        return next(unit for unit in self.board.units if unit.unit == name)

    def alerts(self):
        return [(alert.type, alert.unit) for alert in self.board.alerts]

    def take(self, kind, **fields):
        self.records.append(kind(mission="m", number=len(self.records) + 1, **fields))
        self.state, events = stage.advance(self.state, self.records[-1], self.tracker)
        self.events += events
        return events

    def hear(self, line, script=(), *, act="Inform", cues=(), signs=(), **fields):
        """Takes "SPEAKER: text", and gives the types of its events. `signs` are those called."""
        speaker, text = line.split(": ", 1)
        speaker, self.tracker.script = speaker.strip("?") or None, dict(script)
        cues = tuple(Cue(kind, belief) for kind, belief in dict(cues).items())
        signs = tuple(Callsign(text.index(s), text.index(s) + len(s), s, "to", s) for s in signs)
        events = self.take(
            ParsedTurn,
            turn=str(len(self.records)),
            speaker=speaker,
            speaker_source=speaker and "given",
            speaker_role=self._roles.get(speaker),
            text=text,
            model="none",
            utterances=(Utterance(start=0, end=len(text), act=act, cues=cues, callsigns=signs),),
            **fields,
        )
        return [event.type for event in events]

    def wait(self, seconds, *, live=False):
        fields = {"arrival": at(seconds)} if live else {}
        events = self.take(Tick, id=f"tick{len(self.records)}", time=at(seconds), **fields)
        return [event.type for event in events]
