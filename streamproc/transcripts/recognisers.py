"""Reads the JSON of Whisper, WhisperX, whisper.cpp, Deepgram and AWS, or a list of turns."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import msgspec

from streamproc.errors import InputError
from streamproc.transcripts.jsonl import json_row
from streamproc.transcripts.options import Found, Options, Remark, Row

_PAUSE_S = 1.0
_MAX_TURN_LENGTH = 600


class _Segment(NamedTuple):
    start: float
    end: float
    speaker: object
    text: str


def read_json(document: Any, options: Options) -> Iterator[Found]:
    if isinstance(document, dict) and document.keys().isdisjoint(
        ("segments", "transcription", "results")
    ):
        document = [document]
    if isinstance(document, list):
        for number, fields in enumerate(document, 1):
            yield (
                json_row(number, fields, options)
                if isinstance(fields, dict)
                else Remark(number, "not a JSON object")
            )
        return
    try:
        segments = sorted(_segments(document), key=lambda segment: segment.start)
    except (KeyError, IndexError, TypeError, ValueError, AttributeError) as error:
        raise InputError(
            f"not the JSON of Whisper, whisper.cpp, Deepgram or AWS Transcribe ({error!r})"
        ) from error
    for number, (start, end, speaker, text) in enumerate(segments, 1):
        if text:
            label = f"SPEAKER_{speaker:0>2}" if str(speaker).isdecimal() else speaker
            yield Row(number, {"time": start, "speaker": label, "text": text}, True, end)


def parse_json(text: str) -> Any:
    """None if it is not one JSON document, and so may be JSON Lines."""
    try:
        return msgspec.json.decode(text)
    except RecursionError as error:
        raise InputError("the JSON is nested too deeply") from error
    except msgspec.DecodeError as error:
        if "trailing characters" in str(error):
            return None
        raise InputError(f"not valid JSON: {error}") from error


def _segment(item: dict[str, Any], text: str, speaker: object = None) -> _Segment:
    return _Segment(
        float(item["start"]), float(item["end"]), item.get("speaker", speaker), text.strip()
    )


def _segments(document: dict[str, Any]) -> Iterator[_Segment]:
    if "segments" in document:
        yield from (_segment(item, item["text"]) for item in document["segments"])
    elif "transcription" in document:
        for item in document["transcription"]:
            start, end = (item["offsets"][name] / 1000 for name in ("from", "to"))
            yield _Segment(start, end, item.get("speaker"), item["text"].strip())
    elif "channels" in document["results"]:
        yield from _deepgram(document["results"])
    else:
        yield from _turns(_aws_words(document["results"]))


def _deepgram(results: dict[str, Any]) -> Iterator[_Segment]:
    # With several channels and no speakers, each channel is one.
    several = len(results["channels"]) > 1
    if results.get("utterances"):
        for item in results["utterances"]:
            yield _segment(item, item["transcript"], item["channel"] if several else None)
        return
    for number, channel in enumerate(results["channels"]):
        words = channel["alternatives"][0]["words"]
        speaker = number if several else None
        yield from _turns(_segment(w, w.get("punctuated_word", w["word"]), speaker) for w in words)


def _aws_words(results: dict[str, Any]) -> list[_Segment]:
    speakers = {
        (item["start_time"], item["end_time"]): item["speaker_label"]
        for segment in (results.get("speaker_labels") or {}).get("segments", ())
        for item in segment["items"]
    }
    words: list[_Segment] = []
    for item in results["items"]:
        text = item["alternatives"][0]["content"]
        if item["type"] != "punctuation":
            times = item["start_time"], item["end_time"]
            speaker = item.get("speaker_label") or speakers.get(times) or item.get("channel_label")
            words.append(_Segment(float(times[0]), float(times[1]), speaker, text))
        elif words:
            words[-1] = words[-1]._replace(text=words[-1].text + text)
    return words


def _turns(words: Iterable[_Segment]) -> list[_Segment]:
    """Words make one turn until the speaker changes or pauses."""
    turns: list[_Segment] = []
    for word in words:
        last = turns[-1] if turns else None
        if last and last.speaker == word.speaker and word.start - last.end < _PAUSE_S:
            # With no speakers, the next sentence may be someone else's.
            limit = (
                _MAX_TURN_LENGTH
                if not last.text.endswith((".", "?", "!"))
                else 0
                if word.speaker is None
                else _MAX_TURN_LENGTH / 2
            )
            if len(last.text) < limit:
                turns[-1] = last._replace(end=word.end, text=f"{last.text} {word.text}")
                continue
        turns.append(word)
    return turns
