import os
import subprocess
import sys
from pathlib import Path

import pytest
from support import DEMO, corpus_turns, streamproc

from streamproc import Model, ModelError
from streamproc.frames.stage import Reader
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
    model.backend = model.radio.backend = TorchBackend(model.folder, model.manifest, "cpu", dtype)
    return model


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_torch_back_end_agrees_with_onnx(torch, model, precision):
    texts = TEXTS if precision == "float32" else TEXTS[:60]
    frames, roles = labels(model, texts)
    torch_frames, torch_roles = labels(on_torch(getattr(torch, precision)), texts)
    assert len(frames) > 60
    assert agreement(frames, torch_frames) > 0.97
    assert agreement(roles, torch_roles) > 0.94


def test_batch_that_does_not_fit_is_split(torch):
    from streamproc.model.cuda import in_halves

    def fits_three(items):
        if len(items) > 3:
            raise torch.OutOfMemoryError
        return [-item for item in items]

    assert in_halves(fits_three, range(10)) == [-item for item in range(10)]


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
