"""Incident files: reading them, `eval` on them, and what the corpus holds."""

import random
import subprocess
import sys

import pytest
from support import ROOT, records, streamproc

from streamproc.errors import InputError
from streamproc.training.data.incidents.reading import incident_files, read_incidents
from streamproc.training.data.incidents.weaving import woven

INCIDENTS = ROOT / "corpus" / "incidents"
HEAD = "unit IC MC Command\nunit E1 OPERATOR Engine 1\nincident shed\n"
TOLD = """\
09:00:00 fire IC: Engine 1, search the second floor.
  order E1 search "search the second floor"
09:00:05 fire E1: Copy, searching the second floor.
  ack E1 search
09:02:00 fire E1: Command, Engine 1, we found two victims in the bedroom.
  victims {}
"""


def written(folder, text, encoding="utf-8"):
    (file := folder / "own.incident").write_text(text, encoding=encoding)
    return file


def scored(*args):
    done = streamproc("eval", "--json", *args)
    assert done.returncode == 0, done.stderr
    return records(done.stdout)[0]


def test_eval_scores_the_situation_and_names_each_mistake(tmp_path):
    right = scored(written(tmp_path, HEAD + TOLD.format(2)))["scores"]
    assert (right["orders"], right["acks"], right["victims"]) == (100, 100, 100)
    wrong = scored(written(tmp_path, HEAD + TOLD.format(3)), "--errors")
    assert (wrong["scores"]["victims"], wrong["scores"]["flawless"]) == (0, 0)
    assert wrong["errors"][0].startswith("own.incident:8 victims: wanted (3, 3), got (2, 2)")


def test_file_from_a_windows_editor_reads_like_a_clean_one(tmp_path):
    clean = read_incidents([written(tmp_path, HEAD + TOLD.format(2))])
    text = (HEAD + TOLD.format(2)).replace("\n", "\r\n").replace("unit", "Unit")
    assert read_incidents([written(tmp_path, text, "utf-8-sig")]) == clean


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("09:00:00 fire E9: hello", "line 4: E9 has no `unit` line"),
        ("09:00:00 fire E1: copy\n  ack E1 roof", "line 5: E1 has no open order named roof"),
        ('09:00:00 fire E1: one hurt\n  victims 1 "a man"', "'a man' is not in the transmission"),
        ("09:00:00 fire E1: done\n  benchmark lunch", "cannot read the fact 'benchmark lunch'"),
        ("", "it holds no transmission"),
    ],
)
def test_fault_is_named_with_its_line(tmp_path, lines, cause):
    with pytest.raises(InputError, match=cause):
        read_incidents([written(tmp_path, HEAD + lines)])


def test_no_long_transmission_of_dev_or_heldout_is_trained_on():
    def texts(split):
        files = incident_files(INCIDENTS, split)
        lines = (line for file in files for line in file.read_text("utf-8").split("\n"))
        return {line.partition(": ")[2] for line in lines if len(line.split()) > 15}

    assert texts("train") & (texts("dev") | texts("heldout")) <= {""}


@pytest.mark.parametrize("language", ["english", "german"])
def test_simulated_traffic_reads_and_never_has_more_triaged_than_counted(tmp_path, language):
    command = [sys.executable, ROOT / "corpus" / "simulation" / "simulate.py", language]
    text = subprocess.run(command, capture_output=True, check=True).stdout.decode()
    steps = [step for one in read_incidents([written(tmp_path, text)]) for step in one.steps]
    assert len(steps) >= 2000
    assert all(sum(step.situation.triage) <= step.situation.victims[0] for step in steps)
    assert not [step.text for step in steps if set(step.text) & set("<>{}|[]")]


def test_woven_incident_keeps_the_labels_of_both(tmp_path):
    host = HEAD + "".join(TOLD.splitlines(keepends=True)[:4])
    guest = "only victims\nunit M OPERATOR Medic 2\nincident walk-up\n"
    guest += "09:00:00 ems M: I have a man with burns.\n  victims 1\n"
    incidents = [read_incidents([written(tmp_path, text)])[0] for text in (host, guest)]
    tellings = [list(woven(incidents, random.Random(seed))) for seed in range(10)]
    joined = [told[0] for told in tellings if len(told) == 1]
    assert joined
    for incident in joined:
        last = incident.steps[-1].situation
        assert (last.victims, last.acknowledged) == ((1, 1), {("E1", "search")})
        assert [step.labelled for step in incident.steps].count(None) == 2
