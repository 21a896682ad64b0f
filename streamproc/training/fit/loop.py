"""The training loop of every neural model here, with a checkpoint after each epoch."""

import logging
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import torch
from rich.console import Console
from rich.progress import Progress
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from streamproc.model.network import Encoder

log = logging.getLogger(__name__)

_Batch = TypeVar("_Batch")

Rates = list[tuple[nn.Module, float]]
"""The parts that learn, each with its peak learning rate. All other weights are frozen."""

# At a width of 384. A wider encoder takes smaller steps.
ENCODER_RATE = 2e-4
HEAD_RATE = 1.5e-3
BATCH_PIECES = 640
_LOWEST_LAYER_SHARE = 0.4
_WARM_UP = 0.05


@dataclass(frozen=True)
class Checkpoint:
    """`run` stands for the data and the settings: only the same run goes on from the file."""

    path: Path
    run: str

    def epochs_done(self) -> int:
        if not self.path.exists():
            return 0
        with safe_open(self.path, "pt") as file:
            metadata = file.metadata()
        return int(metadata["epochs"]) if metadata["run"] == self.run else 0

    def load(self, model: nn.Module) -> int:
        """The number of epochs that are done."""
        if done := self.epochs_done():
            model.load_state_dict(load_file(self.path))
            log.info("going on after epoch %d", done)
        return done

    def save(self, model: nn.Module, epochs: int) -> None:
        partial = self.path.with_suffix(".partial")
        save_file(model.state_dict(), partial, {"run": self.run, "epochs": str(epochs)})
        partial.replace(self.path)


def layer_rates(encoder: Encoder, rate: float, layers: int | None = None) -> Rates:
    """The top `layers`, or all, with the lower ones learning more slowly.

    Embeddings stay frozen, which keeps the words that training never sees in line with the rest.
    """
    chosen = list(encoder.layers)[-(layers or len(encoder.layers)) :]
    shares = torch.linspace(1, _LOWEST_LAYER_SHARE, len(chosen)).tolist()
    return [(layer, rate * share) for layer, share in zip(chosen[::-1], shares, strict=True)]


def fit(
    model: nn.Module,
    rates: Rates,
    batches: Callable[[int], Sequence[_Batch]],
    losses: Callable[[_Batch], dict[str, Tensor]],
    *,
    epochs: int,
    seed: int,
    checkpoint: Checkpoint | None = None,
) -> None:
    """Trains in place with AdamW, a warm-up and linear decay. `batches` draws the given epoch."""
    model.requires_grad_(False)
    groups = [{"params": list(part.requires_grad_().parameters())} for part, _ in rates]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.02, fused=True)
    trained = [parameter for group in groups for parameter in group["params"]]
    model.train()
    quiet = not sys.stderr.isatty()
    with Progress(console=Console(stderr=True), transient=True, disable=quiet) as bar:
        task = bar.add_task("Training", total=1)
        for epoch in range(checkpoint.load(model) if checkpoint else 0, epochs):
            torch.manual_seed(seed + epoch)
            started = time.monotonic()
            seen: dict[str, list[float]] = defaultdict(list)
            drawn = batches(epoch)
            for step, batch in enumerate(drawn):
                done = (epoch + (step + 0.5) / len(drawn)) / epochs
                # The second term warms up the fresh optimiser of a resumed run, too.
                share = min(
                    done / _WARM_UP, bool(optimizer.state) + 0.1, (1 - done) / (1 - _WARM_UP)
                )
                for group, (_, rate) in zip(optimizer.param_groups, rates, strict=True):
                    group["lr"] = rate * share
                with mixed_precision():
                    parts = losses(batch)
                torch.autograd.backward(torch.stack(list(parts.values())).sum())
                torch.nn.utils.clip_grad_norm_(trained, 5.0, foreach=True)
                optimizer.step()
                optimizer.zero_grad()
                for name, loss in parts.items():
                    seen[name].append(loss.item())
                bar.update(task, completed=done, description=f"Epoch {epoch + 1}/{epochs}")
            if checkpoint:
                checkpoint.save(model, epoch + 1)
            report = ", ".join(f"{name} {sum(own) / len(own):.3f}" for name, own in seen.items())
            seconds = time.monotonic() - started
            bar.stop()
            log.info("epoch %d/%d, %.0f s: %s", epoch + 1, epochs, seconds, report)
            bar.start()
    model.eval()


def mixed_precision() -> torch.autocast:
    """bfloat16 where the processor has it: emulated, it is many times slower than float32."""
    native = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.autocast("cpu", torch.bfloat16, enabled=native)
