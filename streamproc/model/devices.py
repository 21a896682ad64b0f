"""Chooses the back end for a device."""

import importlib.util
import logging
import shutil
from pathlib import Path

from streamproc.errors import DeviceError, ModelError
from streamproc.model.backend import Backend
from streamproc.model.folder import Manifest

log = logging.getLogger(__name__)

DEVICES = ("auto", "cpu", "cuda")
_WSL_DRIVER = Path("/usr/lib/wsl/lib/libcuda.so.1")


class _NoGpu(DeviceError):
    """Nothing was set up for a GPU, so there is nothing to warn of."""


def _on_gpu(folder: Path, manifest: Manifest) -> Backend:
    # Importing torch takes seconds, so look for the driver first.
    if not (Path("/dev/nvidiactl").exists() or shutil.which("nvidia-smi") or _WSL_DRIVER.exists()):
        raise _NoGpu("no NVIDIA GPU was found")
    if not (importlib.util.find_spec("torch") and importlib.util.find_spec("onnx")):
        raise _NoGpu("install the `gpu` extra")
    try:
        import torch

        from streamproc.model.cuda import TorchBackend

        torch.cuda.init()  # type: ignore[no-untyped-call]
        return TorchBackend(folder, manifest, "cuda", torch.float16)
    # A torch that was built without CUDA asserts that it has it.
    except (AssertionError, DeviceError, ImportError, OSError, RuntimeError) as error:
        raise DeviceError(str(error).strip().partition("\n")[0]) from error


def load_backend(folder: Path, manifest: Manifest, device: str) -> Backend:
    if device not in DEVICES:
        raise ModelError(f"the device is one of {', '.join(DEVICES)}")
    if device != "cpu":
        try:
            return _on_gpu(folder, manifest)
        except DeviceError as error:
            if device == "cuda":
                raise ModelError(f"cannot run on cuda: {error}") from error
            if not isinstance(error, _NoGpu):
                log.warning("the GPU cannot be used (%s); running on the CPU", error)

    from streamproc.model.cpu import OnnxBackend

    return OnnxBackend(folder, manifest)
