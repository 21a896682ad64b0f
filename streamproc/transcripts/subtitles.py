"""Reads WebVTT and SRT, one cue at a time, so that a bad cue costs only itself."""

import html
import re
from collections.abc import Iterator

import webvtt
from webvtt.models import Timestamp

from streamproc.transcripts.lines import Lines
from streamproc.transcripts.logs import split_speaker
from streamproc.transcripts.options import Found, Options, Remark, Row

_VOICE = re.compile(r"<v(?:\.[\w.-]+)?\s+([^>]{0,256})>", re.IGNORECASE)
_STYLING = re.compile(
    r"</?(?:[vcibu]|ruby|rt|lang|font)\b[^>]{0,256}>|<[\d:.]+>|\{\\[^}]{0,256}\}", re.IGNORECASE
)
_NOT_A_CUE = ("WEBVTT", "NOTE", "STYLE", "REGION")


def read_subtitles(lines: Lines, _: Options) -> Iterator[Found]:
    block: list[tuple[int, str]] = []
    began = False
    for number, line in lines:
        line = line.strip()
        if "-->" in line:
            # Whatever stands right above the timing is the cue's number or name.
            has_words = len(block) == 2 and "-->" in block[0][1] and not block[1][1].isdecimal()
            yield from _cue(
                block if has_words or "-->" in "".join(t for _, t in block[-1:]) else block[:-1],
                began,
            )
            block, began = [(number, line)], True
        elif line:
            block.append((number, line))
        elif len(block) != 1 or not ("-->" in block[0][1] or block[0][1].isdecimal()):
            yield from _cue(block, began)
            block = []
        yield None
    yield from _cue(block, began)


def _cue(block: list[tuple[int, str]], began: bool) -> Iterator[Found]:
    if not block or block[0][1].upper().startswith(_NOT_A_CUE):
        return
    number, timing = block[0]
    if "-->" not in timing:
        yield Remark(number, "text outside any cue was skipped", is_fault=began)
        return
    times: dict[str, float] = {}
    end_s = None
    try:
        # SRT differs from WebVTT by its decimal comma.
        (cue,) = webvtt.from_string(f"WEBVTT\n\n{timing.replace(',', '.')}\nx").captions
        times, end_s = {"time": _seconds(cue.start_time)}, _seconds(cue.end_time)
    except (ValueError, webvtt.errors.MalformedCaptionError):
        yield Remark(number, "the cue's time cannot be read; its words were kept")
    for fields in _voices([text for _, text in block[1:]]):
        if fields["text"]:
            yield Row(number, fields | times, is_offset=True, end_s=end_s)


def _seconds(stamp: Timestamp) -> float:
    return float(stamp.in_seconds() + stamp.milliseconds / 1000)


def _voices(lines: list[str]) -> list[dict[str, str]]:
    """A cue may hold several speakers, each with a voice tag or a name before a colon."""
    spoken: list[dict[str, str]] = []
    voiced = any(map(_VOICE.search, lines))
    for line in lines:
        before, *voices = _VOICE.split(line)
        parts = [{"text": _plain(before)} if voiced else split_speaker(_plain(before))]
        parts += [
            {"speaker": html.unescape(name).strip(), "text": _plain(text)}
            for name, text in zip(voices[::2], voices[1::2], strict=True)
        ]
        for part in parts:
            if spoken and "speaker" not in part:
                spoken[-1]["text"] = f"{spoken[-1]['text']} {part['text']}".strip()
            else:
                spoken.append(part)
    return spoken


def _plain(text: str) -> str:
    return html.unescape(_STYLING.sub("", text)).strip()
