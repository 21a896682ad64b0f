"""Checks the values of flags."""

import argparse
import math
import re

from streamproc.records.scheme import STAGES
from streamproc.records.turns import AlertTimes


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def port(text: str) -> int:
    if not 0 <= (number := int(text)) < 65536:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port")
    return number


def above_zero(text: str) -> float:
    if not 0 < (number := float(text)) < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number above 0")
    return number


def mission_name(text: str) -> str:
    if not 0 < len(text.strip()) <= 256 or not text.isprintable():
        raise argparse.ArgumentTypeError("a mission's name has 1 to 256 printable characters")
    return text.strip()


def stage_list(text: str) -> list[str]:
    names = [name.strip().lower() for name in text.split(",")]
    if not set(names) <= set(STAGES):
        raise argparse.ArgumentTypeError(f"the stages are {','.join(STAGES)}")
    return [stage for stage in STAGES if stage in names]


def retention_ms(text: str) -> int:
    if text == "forever":
        return -1
    if not (match := re.fullmatch(r"([1-9]\d{0,4})([hd])", text)):
        raise argparse.ArgumentTypeError("give hours or days, such as 36h or 90d, or forever")
    return int(match[1]) * 3_600_000 * (24 if match[2] == "d" else 1)


def alert_time(text: str) -> tuple[str, float]:
    name, _, seconds = text.partition("=")
    name = name.strip().removeprefix("alert.").replace("-", "_")
    if name not in AlertTimes.__struct_fields__ or not re.fullmatch(r"\d{1,6}(\.\d+)?", seconds):
        names = ", ".join(AlertTimes.__struct_fields__)
        raise argparse.ArgumentTypeError(f"give NAME=NUMBER, where NAME is one of {names}")
    return name, float(seconds)


def tagger(text: str) -> tuple[str, str]:
    lang, _, name = text.partition("=")
    if not (lang and name):
        raise argparse.ArgumentTypeError("give LANG=NAME_OR_FOLDER, such as en=en_core_web_md")
    return lang, name


def seed(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**32:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 0 to {2**32 - 1}")
    return int(text)
