"""Trains the reply linker, by replaying the labelled events through the mission's ledger."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import torch
from msgspec.structs import replace
from torch.nn import functional

from streamproc.mission import linking
from streamproc.mission.decisions import Decision
from streamproc.mission.ledger import Ledger
from streamproc.mission.matters import FAMILIES, record
from streamproc.mission.speech import Speech
from streamproc.mission.state import Matter, MissionState, family
from streamproc.model.folder import LINKER
from streamproc.records.frames import Callsign, Cue, Frame, ParsedTurn, Utterance, Words, words_at
from streamproc.records.scheme import OPENERS, REPLIES, Act
from streamproc.training.corpus import Dialogue, LabelledUtterance

_HIDDEN = 48
_EPOCHS = 8
_BATCH = 256
_MIN_FEATURE_COUNT = 30


@dataclass(frozen=True)
class _Choice:
    """One utterance against the candidates of one family."""

    family: str
    features: list[list[str]]
    links: list[tuple[int, int]]


def train_linker(dialogues: Sequence[Dialogue], folder: Path, seed: int) -> None:
    torch.manual_seed(seed)
    choices = [c for d in dialogues for hidden in (False, True) for c in _choices(d, hidden)]
    counts = Counter(name for choice in choices for row in choice.features for name in row)
    names = sorted(name for name, count in counts.items() if count >= _MIN_FEATURE_COUNT)
    numbers = {name: number for number, name in enumerate(names)}
    encoded = [_encode(choice, numbers) for choice in choices]
    hidden = torch.nn.Parameter(torch.randn(len(names), _HIDDEN) * 0.1)
    output = torch.nn.Linear(_HIDDEN, len(REPLIES))
    torch.nn.init.constant_(output.bias, -3)
    optimizer = torch.optim.AdamW([hidden, *output.parameters()], weight_decay=0.1)
    steps = max(_EPOCHS * len(choices) // _BATCH, 100) if choices else 0
    for step in range(steps):
        optimizer.param_groups[0]["lr"] = 0.01 * (1 - step / steps)
        batch = [encoded[number] for number in torch.randint(len(encoded), (_BATCH,)).tolist()]
        present, gold, scored = (torch.cat(parts).float() for parts in zip(*batch, strict=True))
        scores = output(functional.dropout((present @ hidden).relu(), 0.15))
        loss = functional.binary_cross_entropy_with_logits(scores, gold, scored, reduction="sum")
        optimizer.zero_grad()
        torch.autograd.backward(loss / _BATCH)
        optimizer.step()
    weights = {"hidden": hidden, "output": output.weight.T, "bias": output.bias}
    rounded = {name: tensor.double().round(decimals=3).tolist() for name, tensor in weights.items()}
    (folder / LINKER).write_text(json.dumps({"features": names} | rounded), encoding="utf-8")


def _encode(choice: _Choice, numbers: dict[str, int]) -> tuple[torch.Tensor, ...]:
    present = torch.zeros(len(choice.features), len(numbers), dtype=torch.bool)
    cells = [(r, numbers[n]) for r, row in enumerate(choice.features) for n in row if n in numbers]
    gold = torch.zeros(len(choice.features), len(REPLIES), dtype=torch.bool)
    for table, marked in ((present, cells), (gold, choice.links)):
        if marked:
            table[tuple(torch.tensor(marked).T)] = True
    scored = torch.tensor([family(reply) == choice.family for reply in REPLIES]).expand_as(gold)
    return present, gold, scored


def _choices(dialogue: Dialogue, hide_speakers: bool) -> Iterator[_Choice]:
    state = MissionState(mission=dialogue.name)
    for labelled in dialogue.utterances:
        if labelled.act is None:
            continue
        speech = _speech(labelled, hide_speakers)
        ledger = Ledger(state, speech.turn)
        ledger.begin(speech)
        decisions = []
        for name in FAMILIES:
            matters = linking.candidates(ledger.state, name, speech)
            links = [
                (row, REPLIES.index(event.type))
                for event in labelled.events
                if event.type in REPLIES and family(event.type) == name
                for row in _rows(matters, str(event.ref), labelled.speaker)
            ]
            decisions += [Decision(REPLIES[kind], 1, matter=matters[row]) for row, kind in links]
            if matters:
                yield _Choice(name, list(linking.features(ledger.state, speech, matters)), links)
        opened = dict.fromkeys(event.type for event in labelled.events if event.type in OPENERS)
        record(ledger, speech, [*decisions, *(Decision(event, 1) for event in opened)])
        state = ledger.state


def _rows(matters: Sequence[Matter], turn: str, speaker: str | None) -> list[int]:
    rows = [row for row, matter in enumerate(matters) if matter.turn == turn]
    return [row for row in rows if matters[row].unit == speaker] or rows[:1]


def _speech(u: LabelledUtterance, hide_speakers: bool) -> Speech:
    """The labels as the earlier stages would have delivered them."""
    named = {sign.kind for sign in u.callsigns}
    speaker = None if hide_speakers and "from" not in named else u.speaker
    addressee = None if u.addressee == "?" or (hide_speakers and "to" not in named) else u.addressee
    units = {"from": speaker or "", "to": addressee or ""}
    utterance = Utterance(
        start=0,
        end=len(u.text),
        act=cast(Act, u.act),
        addressee=addressee,
        callsigns=tuple(
            Callsign(*words_at(u.text, sign.span), sign.kind, units[sign.kind])
            for sign in u.callsigns
            if units[sign.kind]
        ),
        cues=tuple(Cue(event.type, 1) for event in u.events),
        frames=tuple(
            Frame(
                frame=label.frame,
                target=Words(*words_at(u.text, label.target)),
                negated=label.negated,
                confidence=1,
                roles=(),
            )
            for label in u.frames
        ),
    )
    turn = ParsedTurn(mission="", turn=str(u.id), number=0, speaker=speaker, text=u.text, model="")
    return Speech(replace(turn, utterances=(utterance,)), utterance)
