"""Spots the text that recognisers invent on static: sign-offs, credits, and one sentence looped."""

import re
from collections.abc import Sequence

from streamproc.model.words import fold
from streamproc.records.frames import Noise

_LOOP_REPEATS = 4
_SHORT_LOOP_REPEATS = 8
_ECHO_WORDS = 5
_ECHO_TURNS = 3
_SIGN_OFF = re.compile(
    r"thanks?( you)?( all| guys)?( so much| very much)? for (watching|listening to this)"
    r"|(like|please|forget to|and) subscribe|subscribe to (my|our|the|this) channel"
    r"|see you (guys )?(in the next (video|episode|one)|next time)"
    r"|(subtitles?|subtitling|captions?|captioning|transcription|transcribed|translated) "
    r"(provided |made |created )?by"
    r"|amara org|\bwww \w+ (com|org|de)\b"
    r"|untertitel(ung)? (im auftrag|der|des|von|aufgrund)|copyright (wdr|zdf|swr|ard|ndr)"
    r"|(danke|dank) (fürs|für s|für das) (zuschauen|zusehen|ansehen)|bis zum nächsten (mal|video)"
    r"|kanal (zu )?abonnieren|abonniert (den|meinen) kanal"
)
_SIGN_OFF_SHARE = 0.3


def plain_words(text: str) -> list[str]:
    return re.findall(r"\w+", fold(text))


def _sign_off_share(words: Sequence[str]) -> float:
    text = " ".join(words)
    return sum(len(found[0]) for found in _SIGN_OFF.finditer(text)) / max(len(text), 1)


def is_all_sign_off(words: Sequence[str]) -> bool:
    return _sign_off_share(words) > 2 * _SIGN_OFF_SHARE


def noise_in(words: Sequence[str], times_in_a_row: int) -> Noise | None:
    """What the words look like. The stage still spares a turn that carries real traffic."""
    if _sign_off_share(words) > _SIGN_OFF_SHARE:
        return "sign-off"
    if len(words) >= _ECHO_WORDS and times_in_a_row >= _ECHO_TURNS:
        return "loop"
    for size in range(1, min(len(words) // _LOOP_REPEATS, 40) + 1):
        enough = len(words) >= size * (_LOOP_REPEATS if size > 2 else _SHORT_LOOP_REPEATS)
        if enough and words[size:] == words[:-size]:
            return "loop"
    return None
