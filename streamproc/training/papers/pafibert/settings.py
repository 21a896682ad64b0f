"""What an experiment can vary. The defaults are those of the paper and its authors' scripts."""

from dataclasses import dataclass
from pathlib import Path

MODELS = ("baseline", "pafibert", "ours", "framenet")
FEATURES = ("pos", "subword", "role", "act")
SAMPLINGS = ("blind", "balancing", "equal")
LEXICONS = ("training", "framenet")

ENGLISH_ENCODER = "google-bert/bert-base-uncased"
# FrameNet is English, so another language learns from it only through a shared encoder.
OTHER_ENCODER = "google-bert/bert-base-multilingual-cased"


@dataclass(frozen=True)
class Variant:
    """One way to train. `framenet` is PAFIBERT trained on FrameNet alone."""

    model: str
    features: tuple[str, ...] = ()
    sampling: str | None = None

    @property
    def name(self) -> str:
        return "+".join(filter(None, (self.model, *self.features, self.sampling)))

    @property
    def reads_framenet(self) -> bool:
        return self.model == "framenet" or self.sampling is not None


PAFIBERT = Variant("pafibert")


@dataclass(frozen=True, kw_only=True)
class Training:
    """Without `layers` every weight learns, at one rate. `batch` counts targets."""

    epochs: int = 8
    rate: float = 3e-5
    head_rate: float = 3e-5
    layers: int | None = None
    batch: int = 8
    window: int = 10
    seed: int = 0


@dataclass(frozen=True, kw_only=True)
class Settings:
    variants: tuple[Variant, ...]
    training: Training
    encoder: str | None = None
    lexicons: tuple[str, ...] = ()
    folds: int = 5
    variant_folds: int | None = None
    min_examples: int = 5
    spacy: str | None = None
    framenet: Path | None = None
    share: float = 0.6
    crop: int = 20
    per_frame: int | None = None
