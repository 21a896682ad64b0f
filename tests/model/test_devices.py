import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from support import DEMO, corpus_turns, streamproc

from streamproc import Model, ModelError
from streamproc.frames.stage import Reader
from streamproc.model.backend import RoleQuery
from streamproc.model.parser import Text

TEXTS = [
    t["text"] for name in ("en-fire-5", "de-uebung-5") for t in corpus_turns(f"dev/{name}.jsonl")
]
TEXTS += ["", "copy", " ".join(TEXTS[:20])]


@pytest.fixture
def torch():
    return pytest.importorskip("torch", reason="needs the `gpu` or `train` extra")


def labels(model, texts):
    found = [
        (number, frame)
        for number, reading in enumerate(Reader(model).read([Text(text) for text in texts]))
        for utterance in reading.frames
        for frame in utterance.frames
    ]
    frames = {(number, frame.target, frame.frame) for number, frame in found}
    return frames, {(number, frame.target, role) for number, frame in found for role in frame.roles}


def agreement(one, other):
    return 2 * len(one & other) / (len(one) + len(other))


def on_torch(dtype):
    from streamproc.model.cuda import TorchBackend

    model = Model(device="cpu")
    backend = TorchBackend(model.folder, model.manifest, "cpu", dtype, call_cells=128)
    model.backend = model.radio.backend = backend
    return model


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_torch_back_end_agrees_with_onnx(torch, model, precision):
    # bfloat16 is slow where it is emulated, and in the smaller sample one frame is a whole point.
    texts, least = (TEXTS, 0.97) if precision == "float32" else (TEXTS[:60], 0.95)
    frames, roles = labels(model, texts)
    torch_frames, torch_roles = labels(on_torch(getattr(torch, precision)), texts)
    assert len(frames) > 60
    assert agreement(frames, torch_frames) > least
    assert agreement(roles, torch_roles) > 0.94


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_batch_changes_no_bit_of_a_result_on_torch(torch, precision):
    model = on_torch(getattr(torch, precision))
    words = " ".join(TEXTS).split()
    sizes = (2, 3, 4, 5, 6, 7, 8, 9, 3, 5, 14, 18, 20, 35)
    inputs = [model.vocabulary.encode(words[9 * n :][:size]) for n, size in enumerate(sizes)]
    with_roles = [n for n, frame in enumerate(model.labels.frames) if frame.roles]

    def bits(inputs):
        outputs = model.backend.words(inputs)
        queries = [RoleQuery(own[0], [1], [with_roles[len(own[0])]]) for own in outputs]
        pairs = zip(outputs, model.backend.roles(queries), strict=True)
        return [[array.tobytes() for array in (*own, roles)] for own, roles in pairs]

    together = bits(inputs)
    assert bits(inputs[::-1])[::-1] == together
    assert [bits([pieces])[0] for pieces in inputs[1::3]] == together[1::3]


def test_padded_role_pass_gives_the_scores_of_onnx(torch, model):
    vectors = model.backend.words([model.vocabulary.encode(TEXTS[-1].split()[:40])])[0][0]
    frames = [n for n, frame in enumerate(model.labels.frames) if frame.roles]
    queries = [RoleQuery(vectors[:n], [0, n - 1], [frames[n], frames[-1]]) for n in (2, 16, 17, 40)]
    on_onnx, padded = model.backend.roles(queries), on_torch(torch.float32).backend.roles(queries)
    for ours, theirs in zip(padded, on_onnx, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=0.01)


def test_cuda_is_used_or_clearly_refused():
    done = streamproc("run", DEMO, "--device", "cuda")
    if Path("/dev/nvidiactl").exists():
        assert "runs on the cuda" in done.stderr or "cannot run on cuda" in done.stderr
    else:
        assert (done.returncode, done.stdout) == (2, "")
        assert "no NVIDIA GPU" in done.stderr


@pytest.mark.parametrize("fault", ["The NVIDIA driver is too old", "no kernel image is available"])
def test_unusable_gpu_is_named_and_the_cpu_takes_over(torch, monkeypatch, tmp_path, caplog, fault):
    def fail(*_):
        raise RuntimeError(f"{fault}\nmore advice")

    (tmp_path / "nvidia-smi").touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setattr(torch.cuda, "init", fail if "driver" in fault else lambda: None)
    monkeypatch.setattr(torch.nn.Module, "to", fail)
    assert Model().backend.device == "cpu"
    assert caplog.messages == [f"the GPU cannot be used ({fault}); running on the CPU"]
    with pytest.raises(ModelError, match=f"cannot run on cuda: {fault}"):
        Model(device="cuda")


def test_model_package_imports_without_the_runtimes():
    code = (
        "import sys, streamproc.model.parser;"
        "print({'onnxruntime', 'msgspec', 'faust', 'aiohttp'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
