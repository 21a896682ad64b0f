"""The usual ways of parsing frames, as contenders for `side_by_side.py`."""

import torch
from contest import Work
from traffic import length_batches
from transformers import AutoModel, AutoModelForSeq2SeqLM, AutoTokenizer, logging

BERT, T5 = "google-bert/bert-base-uncased", "google-t5/t5-small"

logging.set_verbosity_error()
logging.disable_progress_bar()


def pafibert():
    """Only its BERT-base pass, and only for one target a turn: the least that it can cost."""
    tokenizer, bert = AutoTokenizer.from_pretrained(BERT), AutoModel.from_pretrained(BERT)

    @torch.no_grad()
    def encode(turns):
        texts = [turn["text"] for turn in turns]
        bert(**tokenizer(texts, padding=True, truncation=True, return_tensors="pt"))

    def backlog(turns):
        # Sorted by length, so that it wastes no time on padding.
        for batch in length_batches(turns):
            encode(batch)

    return Work(lambda turn: encode([turn]), backlog)


def t5_pattern():
    """A stand-in for frame-semantic-transformer, whose weights are not used: its three beam-5
    generations for a sentence with one target, each about as long as its real answer."""
    tokenizer, t5 = AutoTokenizer.from_pretrained(T5), AutoModelForSeq2SeqLM.from_pretrained(T5)

    @torch.no_grad()
    def parse(turn):
        text = turn["text"]
        length = len(tokenizer(text).input_ids)
        for task, answer in (("TRIGGER", length + 1), ("FRAME", 4), ("ARGS", length + 4)):
            given = tokenizer(f"{task}: {text}", return_tensors="pt")
            t5.generate(**given, num_beams=5, min_new_tokens=answer, max_new_tokens=answer)

    return Work(parse)
