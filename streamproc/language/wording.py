"""The words of all languages together: a turn's language is not known, and may change within it."""

import re
from unicodedata import normalize

from streamproc.language import english, german

# Pasted text has no-break spaces, and a Mac may save an umlaut as a letter and its dots.
_ANY_FORM = str.maketrans(
    {" ": r"\s"} | {letter: f"(?:{letter}|{normalize('NFD', letter)})" for letter in "äöü"}
)


def _phrase(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(patterns).translate(_ANY_FORM)})\b", re.IGNORECASE)


ARTICLES = frozenset(english.ARTICLES + german.ARTICLES)
DEFINITE_ARTICLES = frozenset(english.DEFINITE_ARTICLES + german.DEFINITE_ARTICLES)
HESITATIONS = english.HESITATIONS + german.HESITATIONS
CORRECTING = frozenset(english.CORRECTING + german.CORRECTING)
CORRECTIONS = frozenset(english.CORRECTIONS + german.CORRECTIONS)
CONJUNCTIONS = frozenset(english.CONJUNCTIONS + german.CONJUNCTIONS)
ALTERNATIVES = frozenset(english.ALTERNATIVES + german.ALTERNATIVES)
PREPOSITIONS = frozenset(english.PREPOSITIONS + german.PREPOSITIONS)
PLACE_PREPOSITIONS = frozenset(english.PLACE_PREPOSITIONS + german.PLACE_PREPOSITIONS)
_DANGLING = CONJUNCTIONS | {*english.DANGLING, *german.DANGLING}
SMALL_WORDS = ARTICLES | _DANGLING | PREPOSITIONS

EVERYONE = frozenset(english.EVERYONE + german.EVERYONE)
COMMAND = frozenset(english.COMMAND + german.COMMAND)
UNIT_KINDS = frozenset(english.UNIT_KINDS + german.UNIT_KINDS)
CREW = re.compile(f"{english.CREW}|{german.CREW}")
SIDES = frozenset(english.SIDES + german.SIDES)
ADDRESS = _phrase(rf"\d+ (?:(?!to |at |on )[^\W\d]+ ){{1,2}}(?:{english.STREET})")
COMMAND_TITLE = re.compile(f"{english.COMMAND_TITLE}|{german.COMMAND_TITLE}")
LEADER_TITLE = re.compile(f"{english.LEADER_TITLE}|{german.LEADER_TITLE}")

ONE = frozenset(english.ONE + german.ONE)
BOTH = frozenset(english.BOTH + german.BOTH)
PERCENT = re.compile(f"{english.PERCENT}|{german.PERCENT}", re.IGNORECASE)
VAGUE = frozenset(english.VAGUE + german.VAGUE)
MEASURE = _phrase(english.MEASURE, german.MEASURE)
PEOPLE = _phrase(english.PEOPLE, german.PEOPLE)
COLOURS = [_phrase(*words) for words in zip(english.COLOURS, german.COLOURS, strict=True)]
TRAITS = list(map(_phrase, english.TRAITS, german.TRAITS))
CATEGORY = frozenset(english.CATEGORY + german.CATEGORY)
CATEGORY_NUMBERS = {"1": 0, "2": 1, "3": 2, "4": 3, "i": 0, "ii": 1, "iii": 2, "iv": 3}
TOTAL = _phrase(english.TOTAL, german.TOTAL)
FURTHER = _phrase(english.FURTHER, german.FURTHER)
PLACE_FILLERS = f"{english.PLACE_FILLERS} {german.PLACE_FILLERS}"
NO_PLACE = _phrase(english.NO_PLACE, german.NO_PLACE)
UNFINISHED = _phrase(english.UNFINISHED, german.UNFINISHED)
CONDITION = _phrase(english.CONDITION, german.CONDITION)

_MAYDAY = f"(?:{english.MAYDAY})"
_HESITATION = "|".join(map(re.escape, HESITATIONS))
MAYDAY = _phrase(rf"{_MAYDAY}s?", english.CREW_EMERGENCY, german.CREW_EMERGENCY)
_CALL = f"(?:{english.MAYDAY}|{english.CREW_EMERGENCY}|{german.CREW_EMERGENCY})"
DOUBLED_MAYDAY = _phrase(rf"{_CALL}\W*(?:(?:{_HESITATION}|\[\w+\])\W*)?{_CALL}")
OWN_MAYDAY = _phrase(rf"(?:{english.OWN}|{german.OWN}) {MAYDAY.pattern}")
MAYDAY_OVER = _phrase(rf"{MAYDAY.pattern}[^,]{{0,30}} (?:{english.CALLED_OFF}|{german.CALLED_OFF})")
NO_CALL = _phrase(english.NO_CALL, german.NO_CALL)
UNSETTLED = _phrase(english.UNSETTLED, german.UNSETTLED)
REAL_EMERGENCY = _phrase(english.REAL_EMERGENCY, german.REAL_EMERGENCY)
TO_ALL = _phrase(english.TO_ALL, german.TO_ALL)
ALL_OUT = _phrase(english.ALL_OUT, german.ALL_OUT)
EVACUATE = _phrase(english.EVACUATE, german.EVACUATE)
CIVILIANS_OUT = _phrase(english.CIVILIANS_OUT, german.CIVILIANS_OUT)
NOT_ORDERED = _phrase(english.NOT_ORDERED, german.NOT_ORDERED)
WITHDRAWAL = _phrase(english.WITHDRAWAL, german.WITHDRAWAL)
RESPONDER_DOWN = _phrase(english.RESPONDER_DOWN, german.RESPONDER_DOWN)
CUT_OFF = _phrase(english.CUT_OFF, german.CUT_OFF)
NO_ANSWER = _phrase(english.NO_ANSWER, german.NO_ANSWER)
LEAVES_COMMAND = _phrase(english.LEAVES_COMMAND, german.LEAVES_COMMAND)
ROLL_CALL = _phrase(english.ROLL_CALL, german.ROLL_CALL)
EMERGENCIES = (MAYDAY, REAL_EMERGENCY, WITHDRAWAL)

SILENCE = re.compile(f"(?:(?:{english.SILENCE}|{german.SILENCE})(?: |$))+")
VIDEO_SIGN_OFF = re.compile(f"{english.VIDEO_SIGN_OFF}|{german.VIDEO_SIGN_OFF}")
# For whole turns, so that the names in them count as well.
CREDIT = re.compile(
    rf"\W*(©|\(c\)|({english.CREDIT}|{german.CREDIT})\b)(\s+\S+){{1,6}}\s*", re.IGNORECASE
)

NEGATIONS = frozenset(english.NEGATIONS + german.NEGATIONS)
_VOICE = f"(?:{english.VOICE}|{german.VOICE})"
VOICE_LABEL = re.compile(rf"{_VOICE}[ _#-]*(\d+|[a-z])|\d+", re.IGNORECASE)
NO_ONE = re.compile(
    r"-1|0+|-+|\?+|n/?a|none|null"
    f"|({_VOICE}[ _])?({english.UNKNOWN}|{german.UNKNOWN})( {_VOICE})?",
    re.IGNORECASE,
)
CUT_COUNT = re.compile(
    rf"\b(?:{english.COUNTING_VERBS}|{german.COUNTING_VERBS}) "
    rf"(?:{english.SMALL_COUNTS}|{german.SMALL_COUNTS}|\d+)$"
)
# With one of these, the words before a colon are speech: "Lage: zwei Personen".
NO_NAME = re.compile(
    rf"\b({english.NOT_IN_A_NAME}|{german.NOT_IN_A_NAME})\b"
    f"|^({english.HEADWORDS}|{german.HEADWORDS})$",
    re.IGNORECASE,
)
SECONDS_IN = english.SECONDS_IN | german.SECONDS_IN


def breaks_off(text: str) -> bool:
    """Whether the text ends on a word that no phrase ends on."""
    return text.rstrip().rpartition(" ")[2] in _DANGLING
