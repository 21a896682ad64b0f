"""Units are units: nothing else that the model tags becomes one."""

import pytest
from support import of_type

from streamproc import Pipeline, Unit
from streamproc.dialogue.names import Directory

ROSTER = [
    Unit(id="IC", role="MC", names=("Command", "Leitstelle")),
    Unit(id="E4", names=("Engine 4",)),
    Unit(id="L2", names=("Ladder 2",)),
    Unit(id="HLF1", names=("Florian Neustadt 1/46/1",)),
    Unit(id="HLF2", names=("Florian Neustadt 1/46/2",)),
    Unit(id="AT2", names=("Angriffstrupp 1/46/2",)),
]


def heard(model, text, speaker="IC"):
    return Pipeline(model=model, roster=ROSTER).process({"speaker": speaker, "text": text})


@pytest.mark.parametrize(
    ("text", "units"),
    [
        ("Engine 4, Ladder 2, 615 Birch Street, respond to a house fire.", {"E4", "L2"}),
        ("Engine for, take a line to the rear.", {"E4"}),
        ("Ladder to, open up the roof.", {"L2"}),
        ("Ladder 2, Alpha Delta corner, raise your aerial.", {"L2"}),
        ("Florian Neustadt 1/46/1 und 1/46/2, fahren Sie zum Bahnhof.", {"HLF1", "HLF2"}),
    ],
)
def test_order_goes_to_the_units_that_it_names_and_no_others(model, text, units):
    result = heard(model, text)
    assert {event.unit for event in of_type(result, "task.ordered")} == units
    signs = {sign.unit for u in result.frames.utterances for sign in u.callsigns}
    assert signs <= {unit.id for unit in ROSTER}


def test_name_that_sounds_like_all_is_not_everyone(model):
    result = heard(model, "Captain Allen, come to the command post.")
    assert "ALL" not in {u.addressee for u in result.frames.utterances}


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("Engine 4, we are outside with the patient.", ["outside", "outside with the patient"]),
        ("Feuer ist in der Gewalt.", []),
    ],
)
def test_place_is_a_whole_phrase_and_no_figure_of_speech(model, text, places):
    assert {event.where for event in heard(model, text, "E4").events} <= {None, *places}


@pytest.mark.parametrize(
    ("name", "unit"),
    [("the ladder", "L2"), ("Ladders", "L2"), ("Engine", None), ("Ladder 9", None)],
)
def test_bare_kind_means_the_only_unit_of_that_kind(name, unit):
    directory = Directory((*ROSTER, Unit(id="E5", names=("Engine 5",))), {})
    assert directory.known(name) == unit
