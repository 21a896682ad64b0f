"""Cross-validates each variant on the same folds."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from streamproc.errors import InputError
from streamproc.model.network import Encoder
from streamproc.model.pieces import Vocabulary
from streamproc.training.data.framenet import FrameNet
from streamproc.training.fit.loop import Checkpoint
from streamproc.training.fit.pretrained import load_encoder
from streamproc.training.papers.pafibert import sampling, sentences
from streamproc.training.papers.pafibert.lexicon import allowed_frames
from streamproc.training.papers.pafibert.measures import measure
from streamproc.training.papers.pafibert.report import FoldResult, Report, Row
from streamproc.training.papers.pafibert.sentences import Fold, Sentence, frames_of
from streamproc.training.papers.pafibert.settings import (
    ENGLISH_ENCODER,
    OTHER_ENCODER,
    PAFIBERT,
    Settings,
    Variant,
)
from streamproc.training.papers.pafibert.store import Outcome, kept
from streamproc.training.papers.pafibert.training import train_and_score, training_for

log = logging.getLogger(__name__)


class Experiment:
    """The encoder and FrameNet's examples are read only if something is left to train."""

    def __init__(self, paths: Sequence[Path], out: Path, settings: Settings) -> None:
        dialogues = sentences.read_all(paths)
        english = all(dialogue.lang == "en" for dialogue in dialogues)
        self._encoder = settings.encoder or (ENGLISH_ENCODER if english else OTHER_ENCODER)
        self._settings = replace(settings, encoder=self._encoder)
        self._out = out
        self._framenet = FrameNet(settings.framenet) if settings.framenet else None
        labelled = list(sentences.radio_sentences(dialogues))
        distinct = sentences.without_duplicates(labelled)
        radio = sentences.without_rare_frames(distinct, settings.min_examples)
        self._frames = sorted(set(frames_of(radio)))
        if len(self._frames) < 2:
            raise InputError(
                f"the label files need two frames with {settings.min_examples} examples or more"
            )
        if settings.spacy:
            # spaCy takes seconds to import.
            from streamproc.training.papers.pafibert.tagging import tagged

            radio = tagged(radio, settings.spacy)
        self._texts = [sentence.text for sentence in radio]
        self._folds = sentences.split(radio, settings.folds, settings.training.seed)
        self._data = {
            "utterances": len(radio),
            "targets": len(frames_of(radio)),
            "frames": len(self._frames),
            "duplicates": len(labelled) - len(distinct),
            "rare_targets": len(frames_of(distinct)) - len(frames_of(radio)),
        }

    def run(self) -> Report:
        outcomes = {variant: self._outcomes(variant) for variant in self._settings.variants}
        rows = []
        for variant, own in outcomes.items():
            reference = outcomes.get(PAFIBERT) if variant != PAFIBERT else None
            rows.append(Row(variant.name, list(self._results(variant, own, reference))))
            for lexicon in self._settings.lexicons if variant == PAFIBERT else ():
                results = self._results(variant, list(self._filtered(own, lexicon)), own)
                rows.append(Row(f"{variant.name}+filter:{lexicon}", list(results)))
        return Report(self._settings, self._data, rows)

    def _outcomes(self, variant: Variant) -> list[Outcome]:
        if variant.model == "framenet":
            # It sees no radio, so one training serves every fold.
            test = [sentence for fold in self._folds for sentence in fold.test]
            whole = self._outcome(variant, variant.name, Fold([], test))
            ends = np.cumsum([len(frames_of(fold.test)) for fold in self._folds])
            return [Outcome(scores, whole.added) for scores in np.split(whole.scores, ends[:-1])]
        count = self._settings.variant_folds if variant.features or variant.sampling else None
        return [
            self._outcome(variant, f"{variant.name}-fold{number}", fold)
            for number, fold in enumerate(self._folds[:count], 1)
        ]

    def _outcome(self, variant: Variant, name: str, fold: Fold) -> Outcome:
        training = training_for(variant, self._settings.training)

        def compute(checkpoint: Checkpoint) -> Outcome:
            added = self._from_framenet(variant, fold.train)
            train = fold.train + added
            log.info("%s: %d targets, %d from FrameNet", name, len(frames_of(train)), len(added))
            scores = train_and_score(
                variant, training, self._pretrained, self._frames, train, fold.test, checkpoint
            )
            counts = Counter(frames_of(added))
            return Outcome(scores, np.array([counts[frame] for frame in self._frames], np.int64))

        return kept(self._out, name, [variant, training, *self._inputs(variant, fold)], compute)

    def _inputs(self, variant: Variant, fold: Fold) -> Iterator[object]:
        """Only what the variant reads, so that a further option does not undo finished folds."""
        settings = self._settings
        weights = Path(self._encoder, "model.safetensors")
        yield (
            (str(weights.resolve()), weights.stat().st_mtime) if weights.exists() else self._encoder
        )
        for part in (fold.train, fold.test):
            yield [
                replace(s, tags=s.tags if "pos" in variant.features else (), lemmas=())
                for s in part
            ]
        if variant.reads_framenet and self._framenet:
            yield self._framenet.units, settings.crop
            yield settings.share if variant.sampling == "blind" else None
            yield settings.per_frame if variant.model == "framenet" else None

    def _from_framenet(self, variant: Variant, radio: Sequence[Sentence]) -> list[Sentence]:
        settings, seed = self._settings, self._settings.training.seed
        if variant.sampling:
            return sampling.sample(self._pool, radio, variant.sampling, settings.share, seed)
        if variant.model == "framenet":
            wanted = dict.fromkeys(self._frames, settings.per_frame or len(self._pool))
            return sampling.up_to(self._pool, wanted, seed)
        return []

    @cached_property
    def _pretrained(self) -> tuple[Encoder, Vocabulary]:
        return load_encoder(self._encoder, self._texts)

    @cached_property
    def _pool(self) -> list[Sentence]:
        assert self._framenet
        pool = sampling.framenet_pool(self._framenet, set(self._frames), self._settings.crop)
        log.info("FrameNet has %d examples of these frames", len(pool))
        return pool

    def _filtered(self, outcomes: Sequence[Outcome], lexicon: str) -> Iterator[Outcome]:
        units = self._framenet.units if self._framenet and lexicon == "framenet" else []
        for fold, outcome in zip(self._folds, outcomes, strict=True):
            allowed = allowed_frames(fold, self._frames, units)
            yield replace(outcome, scores=np.where(allowed, outcome.scores, -np.inf))

    def _results(
        self, variant: Variant, outcomes: Sequence[Outcome], reference: Sequence[Outcome] | None
    ) -> Iterator[FoldResult]:
        on_radio = variant.model != "framenet"
        for number, outcome in enumerate(outcomes):
            fold = self._folds[number]
            gold = np.array([self._frames.index(frame) for frame in frames_of(fold.test)])
            # As in the paper, the FrameNet model is not asked for frames that FrameNet lacks.
            asked = (outcome.added[gold] > 0) | on_radio
            if not asked.any():
                continue
            figures = measure(gold[asked], outcome.scores.argmax(1)[asked])
            if reference:
                other = measure(gold[asked], reference[number].scores.argmax(1)[asked])
                figures |= {f"{n}_gain": figures[n] - other[n] for n in ("iba", "iba_weighted")}
            radio = dict(Counter(frames_of(fold.train if on_radio else [])))
            added = {f: n for f, n in zip(self._frames, outcome.added.tolist(), strict=True) if n}
            yield FoldResult(int(asked.sum()), figures, radio, added)
