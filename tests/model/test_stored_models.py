"""`stored/model-format-N.tar.xz` are tiny, untrained model folders, of releases 0.1.0 and 0.2.0."""

import json
import shutil
import tarfile

import pytest
from support import ROSTER, STORED

from streamproc import Model, ModelError, Pipeline


def unpacked(version, folder):
    with tarfile.open(STORED / f"model-format-{version}.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture
def format_1(tmp_path):
    return unpacked(1, tmp_path)


def parsed(model):
    turn = Pipeline(model=model).process("we found one adult").frames
    return [(u.act, [(f.frame, f.target.text) for f in u.frames]) for u in turn.utterances]


def test_format_1_gives_what_it_gave_in_its_release(format_1):
    model = Model(format_1, "cpu")
    assert model.name == "radio-e430dcdf"
    assert parsed(model) == [
        ("Affirmative", []),
        ("Inform", []),
        ("Confirm", [("Possession", "adult")]),
    ]


@pytest.mark.parametrize("version", [1, 2])
def test_folder_without_a_tracker_gives_its_own_frames_and_the_bundled_trackers_events(
    version, tmp_path
):
    model = Model(unpacked(version, tmp_path), "cpu")
    assert not model.labels.tracks
    assert parsed(model)[-1] == ("Confirm", [("Possession", "adult")])
    pipeline = Pipeline(model=model, roster=ROSTER)
    pipeline.process({"speaker": "IC", "text": "Engine 2, search the second floor."})
    pipeline.process({"speaker": "E2", "text": "We found two victims in the kitchen."})
    state = pipeline.state()
    assert ("E2", "search the second floor") in [(task.unit, task.what) for task in state.tasks]
    assert state.victims.at_least == 2


def test_format_1_loads_into_torch(format_1):
    torch = pytest.importorskip("torch", reason="needs the `gpu` or `train` extra")
    from streamproc.model.cuda import TorchBackend

    model = Model(format_1, "cpu")
    expected = parsed(model)
    model.backend = model.radio.backend = TorchBackend(format_1, model.manifest, "cpu", torch.float)
    assert parsed(model) == expected


def test_model_without_the_framenet_profile_says_so(format_1):
    with pytest.raises(ModelError, match="train it with --framenet"):
        Model(format_1, profile="framenet")


def test_later_format_is_refused(format_1):
    manifest = json.loads((format_1 / "manifest.json").read_bytes())
    (format_1 / "manifest.json").write_text(json.dumps(manifest | {"v": 4}))
    with pytest.raises(ModelError, match="upgrade streamproc"):
        Model(format_1)


@pytest.mark.parametrize("name", ["calibration.json", "lexicon.json", "framenet-roles.onnx"])
def test_missing_file_is_named(model, tmp_path, name):
    folder = shutil.copytree(model.folder, tmp_path / "model")
    (folder / name).unlink()
    with pytest.raises(ModelError, match=name):
        Model(folder)
