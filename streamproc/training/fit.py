"""The training loop, with a checkpoint after each epoch."""

import logging
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from streamproc.model.network import Network
from streamproc.training.examples import Example, Sampler
from streamproc.training.losses import Objective

log = logging.getLogger(__name__)

_BATCH_PIECES = 640
_ENCODER_RATE = 2e-4
_LOWEST_LAYER_SHARE = 0.4
_HEAD_RATE = 1.5e-3
_WARM_UP = 0.05


def fit(
    network: Network,
    objective: Objective,
    sampler: Sampler,
    *,
    epochs: int,
    seed: int,
    checkpoint: Path,
    run: str,
) -> None:
    """Trains in place, going on from `checkpoint` if the same `run` wrote it."""
    optimizer = _optimizer(network)
    rates = [group["lr"] for group in optimizer.param_groups]
    trained = [parameter for group in optimizer.param_groups for parameter in group["params"]]
    network.train()
    for epoch in range(_resume(network, objective, checkpoint, run), epochs):
        torch.manual_seed(seed + epoch)
        started = time.monotonic()
        totals: dict[str, float] = defaultdict(float)
        batches = list(_batches(sampler.epoch(seed + epoch)))
        for step, batch in enumerate(batches):
            done = (epoch + (step + 0.5) / len(batches)) / epochs
            # The second term warms up the fresh optimiser of a resumed run, too.
            share = min(
                done / _WARM_UP, (len(optimizer.state) > 0) + 0.1, (1 - done) / (1 - _WARM_UP)
            )
            for group, rate in zip(optimizer.param_groups, rates, strict=True):
                group["lr"] = rate * share
            with torch.autocast("cpu", torch.bfloat16, enabled=_has_bfloat16()):
                losses = objective(batch)
            torch.autograd.backward(torch.stack(list(losses.values())).sum())
            torch.nn.utils.clip_grad_norm_(trained, 5.0, foreach=True)
            optimizer.step()
            optimizer.zero_grad()
            for name, loss in losses.items():
                totals[name] += loss.item() / len(batches)
        state = network.state_dict() | {"memories": objective.memories}
        partial = checkpoint.with_suffix(".partial")
        save_file(state, partial, {"run": run, "epochs": str(epoch + 1)})
        partial.replace(checkpoint)
        report = ", ".join(f"{name} {total:.3f}" for name, total in totals.items())
        log.info("epoch %d/%d, %.0f s: %s", epoch + 1, epochs, time.monotonic() - started, report)
    network.eval()


def _has_bfloat16() -> bool:
    """Emulated bfloat16 is many times slower than float32."""
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def _resume(network: Network, objective: Objective, checkpoint: Path, run: str) -> int:
    if not checkpoint.exists():
        return 0
    with safe_open(checkpoint, "pt") as file:
        metadata = file.metadata()
    if metadata["run"] != run:
        return 0
    state = load_file(checkpoint)
    objective.memories = state.pop("memories")
    network.load_state_dict(state)
    log.info("going on after epoch %s", metadata["epochs"])
    return int(metadata["epochs"])


def _optimizer(network: Network) -> torch.optim.AdamW:
    # Frozen embeddings keep the words that training never sees in line with those that it does.
    for module in (network.encoder.pieces, network.encoder.positions, network.encoder.norm):
        module.requires_grad_(False)
    layers = network.encoder.layers
    shares = torch.linspace(_LOWEST_LAYER_SHARE, 1, len(layers)).tolist()
    groups = [
        {"params": list(layer.parameters()), "lr": _ENCODER_RATE * share}
        for layer, share in zip(layers, shares, strict=True)
    ]
    for head in (network.word_heads, network.role_head, network.context_head):
        groups.append({"params": list(head.parameters()), "lr": _HEAD_RATE})
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.02, fused=True)


def _batches(examples: Sequence[Example]) -> Iterator[list[Example]]:
    batch: list[Example] = []
    pieces = 0
    for example in examples:
        batch.append(example)
        pieces += len(example.pieces.ids)
        if pieces >= _BATCH_PIECES:
            yield batch
            batch, pieces = [], 0
    if batch:
        yield batch
