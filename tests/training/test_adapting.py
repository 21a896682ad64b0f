import itertools
import os
import pty
import subprocess

import pytest
from support import COMMAND, ROOT, jsonl, records, streamproc

from streamproc import Model, Pipeline

pytest.importorskip("torch", reason="training needs the `train` extra")

CREWS = ("we", "the crew", "the second team", "they")
THINGS = ("the patient", "both suits", "the stretcher", "our boots", "the probe", "the robot")


def brigade_labels():
    """A frame that the scheme lacks, with a role that no frame has."""
    lines = [{"dialogue": "decon", "lang": "en"}]
    verbs = ("deconned", "will decon", "rinsed", "just scrubbed")
    for number, (crew, verb, thing) in enumerate(itertools.product(CREWS, verbs, THINGS)):
        roles = [{"role": "Agent", "span": crew}, {"role": "Soiled_thing", "span": thing}]
        frame = {"frame": "Decontaminating", "target": verb.split()[-1], "roles": roles}
        lines.append({"id": number, "text": f"{crew} {verb} {thing}", "frames": [frame]})
    return jsonl(*lines)


@pytest.fixture(scope="module")
def adapted(tmp_path_factory):
    """The command, its model folder, and what it showed on a terminal."""
    folder = tmp_path_factory.mktemp("adapted")
    (folder / "decon.jsonl").write_bytes(brigade_labels())
    command = ["train", folder / "decon.jsonl", "--from", "bundled", "--out", folder / "model"]
    command += ["--epochs", "3"]
    screen, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm"}
    with subprocess.Popen([*COMMAND, *command], stderr=terminal, env=environment) as process:
        os.close(terminal)
        shown = b""
        # Linux ends a terminal's output with an error.
        with pytest.raises(OSError, match="Input/output"):
            while chunk := os.read(screen, 4096):
                shown += chunk
    os.close(screen)
    assert process.returncode == 0, shown
    return command, folder / "model", shown.decode()


def test_adapted_model_knows_the_new_frame(adapted):
    turn = Pipeline(model=adapted[1]).process("we rinsed the ladder").frames
    (frame,) = turn.utterances[0].frames
    assert frame.frame == "Decontaminating"
    assert {r.role: r.text for r in frame.roles} == {"Agent": "we", "Soiled_thing": "the ladder"}


def test_adapted_model_forgets_little(adapted):
    dev = ROOT / "corpus" / "written" / "dev"
    done = streamproc("eval", dev, "--model", adapted[1], "--against", "bundled", "--json")
    single = records(done.stdout)[0]
    for kind, before in single["against"].items():
        assert single["scores"][kind] > before["score"] - 2
    assert single["scores"]["mayday"] > 85


def test_adapted_model_keeps_the_framenet_profile(adapted):
    turn = Pipeline(model=Model(adapted[1], profile="framenet")).process("She sold a car.").frames
    assert "Commerce_sell" in [frame.frame for frame in turn.utterances[0].frames]


def test_training_shows_its_progress(adapted):
    assert "Epoch 3/3" in adapted[2]
    assert "%" in adapted[2]


def test_model_folder_holds_none_of_the_text(adapted):
    files = [file for file in adapted[1].rglob("*") if file.is_file()]
    assert not [file for file in files if b"both suits" in file.read_bytes()]


def test_base_model_is_never_overwritten(adapted):
    command, folder, _ = adapted
    done = streamproc(*command[:2], "--from", folder, "--out", folder)
    assert done.returncode == 2
    assert "would overwrite" in done.stderr
