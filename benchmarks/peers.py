"""streamproc beside the usual ways of parsing frames, and beside its own encoder, in one run."""

import time
from statistics import median

import torch
from embedded import command_backlog
from traffic import open_loop, spread, turns
from transformers import AutoModel, AutoModelForSeq2SeqLM, AutoTokenizer, logging

from streamproc import Model, Pipeline
from streamproc.model.words import spoken_words

BERT, T5 = "google-bert/bert-base-uncased", "google-t5/t5-small"
BATCH = 32


def ours(traffic):
    model = Model(device="cpu")
    words = ([t["text"][a:b] for a, b in spoken_words(t["text"])][:60] for t in traffic)
    inputs = [model.vocabulary.encode(own) for own in words if own]
    floor = open_loop(lambda pieces: model.backend.words([pieces]), inputs, 50)
    print(f"our encoder alone: {spread(floor)}")
    whole = open_loop(Pipeline(model=Model(device="cpu")).process, traffic, 50)
    print(f"Python, a turn to its events: {spread(whole)}")
    return median(floor), median(whole)


def pafibert(texts):
    """Only its BERT-base pass, and only for one target a turn: the least that it can cost."""
    tokenizer, bert = AutoTokenizer.from_pretrained(BERT), AutoModel.from_pretrained(BERT)

    def encode(batch):
        return bert(**tokenizer(batch, padding=True, truncation=True, return_tensors="pt"))

    encode(texts[:BATCH])
    single = open_loop(encode, texts[:100], 8)
    # Sorted by length, so that it wastes no time on padding.
    ordered, started = sorted(texts, key=len), time.perf_counter()
    for start in range(0, len(ordered), BATCH):
        encode(ordered[start : start + BATCH])
    rate = len(texts) / (time.perf_counter() - started)
    print(f"BERT-base, one pass: {spread(single)}; {rate:.0f} a second in batches")
    return median(single), rate


def t5_pattern(texts):
    """A stand-in for frame-semantic-transformer, whose weights are not used: its three beam-5
    generations for a sentence with one target, each about as long as its real answer."""
    tokenizer, t5 = AutoTokenizer.from_pretrained(T5), AutoModelForSeq2SeqLM.from_pretrained(T5)

    def parse(text):
        length = len(tokenizer(text).input_ids)
        for task, answer in (("TRIGGER", length + 1), ("FRAME", 4), ("ARGS", length + 4)):
            given = tokenizer(f"{task}: {text}", return_tensors="pt")
            t5.generate(**given, num_beams=5, min_new_tokens=answer, max_new_tokens=answer)

    parse(texts[0])
    seconds = open_loop(parse, texts[::40], 0.6)
    print(f"t5-small, three generations (a stand-in): {spread(seconds)}")
    return median(seconds)


@torch.no_grad()
def main():
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    traffic = turns(1000)
    texts = [turn["text"] for turn in traffic]
    floor, whole = ours(traffic)
    rate, _ = command_backlog(8000)
    print(f"command, a backlog: {rate:,.0f} a second with start-up")
    bert, bert_rate = pafibert(texts)
    t5 = t5_pattern(texts)
    print(
        f"one turn: {bert / whole:.1f} times faster than BERT, {t5 / whole:.0f} than the T5 pattern"
    )
    print(f"one turn: {whole / floor:.2f} times the encoder; backlog: {rate / bert_rate:.1f} times")


if __name__ == "__main__":
    main()
