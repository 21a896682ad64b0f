"""A replay must give the same events, however its turns happen to be batched."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from support import corpus_turns

from streamproc.model.parser import Text

TEXTS = [t["text"] for n in ("en-fire-5", "de-uebung-5") for t in corpus_turns(f"dev/{n}.jsonl")]
TEXTS += ["", "copy", "ja", " ".join(TEXTS[:20])]


@settings(max_examples=8)
@given(st.lists(st.sampled_from(TEXTS), min_size=30, max_size=60))
def test_turn_gives_the_same_bits_in_any_batch(model, texts):
    for text, together in zip(texts, model.read(list(map(Text, texts))), strict=True):
        (alone,) = model.read([Text(text)])
        for one, other in zip(alone, together, strict=True):
            for output in ("vectors", "tags", "targets", "negations", "frames"):
                assert np.array_equal(getattr(one, output), getattr(other, output))
