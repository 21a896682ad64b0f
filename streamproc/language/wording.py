"""The set phrases of emergency procedure, in English and German. They never wait on the model."""

import re


def _phrase(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE)


_MAYDAY = r"ma[yi][\s-]*day"
MAYDAY = _phrase(rf"{_MAYDAY}s?")
DOUBLED_MAYDAY = _phrase(rf"{_MAYDAY}\W*(?:(?:uh|um|äh|ähm|\[\w+\]|<\w+>)\W*)?{_MAYDAY}")

_EMERGENCY = rf"(?:{_MAYDAY}|(?:atemschutz)?not(?:fall|ruf|lage))(?:[\s-]?(?:lage|situation))?"
_WHOSE = r"(?:\s+(?:for|from|of|on|für|von|vom|beim?)(?:\s+\w+){1,3}?)?"
DECLARED_OVER = _phrase(
    r"(?:cancel\w*|clear(?:ing)?|terminat\w+|end(?:ing)? of|disregard|beende"
    r"|entwarnung(?: für| zum)?)\s+(?:(?:the|my|our|that|this|den|das|die|(?:\w+ )?\w+'s)\s+)?"
    rf"{_EMERGENCY}(?![\s-]+(?:channel|frequency|traffic|button|alarm|area|kanal))"
    rf"|{_EMERGENCY}{_WHOSE}(?:'s|\s+(?:is|has been|ist|wird|wurde))?(?:\s+(?:now|hiermit|jetzt))?"
    r"\s+(?:cancell?ed|cleared|terminated|resolved|ended|beendet|aufgehoben|erledigt|vorbei)"
    # "Over" and "clear" mean other things too, so they need a verb and the end of a clause.
    rf"|{_EMERGENCY}{_WHOSE}(?:'s|\s+is)(?: now)? (?:over|clear)"
    r"(?=\W*$|\s*[,.!]|\s+(?:and|all|resume|return|we)\b)"
)
# Any of these makes a declaration a question, a plan or a denial.
UNSETTLED = _phrase(
    r"not|\w+n['\u2019]t|never|cannot|until|till|when|once|if|unless|before|can|could|should"
    r"|shall|may (?!day)\w+"
    r"|nicht|kein\w*|bis|wenn|sobald|falls|bevor|ob|kann|können|soll\w*"
)

REAL_EMERGENCY = _phrase(
    r"no[\s-]?duff|(?<!not a )(?<!no )(?:real[\s-]?(?:world|life)?|actual) (?:emergency|casualty"
    r"|injury|incident)"
    r"|this is (?:not an? (?:drill|exercise)|no (?:drill|exercise)|real[\s-]world)"
    r"|(?<!kein )(?:real[\s-]?(?:fall|einsatz|notfall)|echter notfall)|keine (?:ü|ue)bung"
)
WITHDRAWAL = _phrase(r"evacuat\w+|abandon|get out|withdraw|rückzug|raus|räum\w+|evakuier\w+")
OUT_OF_DANGER = _phrase(
    r"outside|(?:is|are|we['\u2019]?re|['\u2019]s|all|both|everyone|everybody) (?:now "
    r"|all )?(?:out|clear)(?! of (?:air|water))"
    r"|accounted|par|exited|evacuated|safe|assembly point|muster point"
    r"|draußen|draussen|(?:sind|ist) (?:\w+ )?raus|vollzählig|sammelplatz|sammelpunkt|im freien"
    r"|in sicherheit|verlassen haben"
)
ON_THE_WAY_OUT = _phrase(
    r"(?:coming|going|heading|moving|backing|way)|missing|gehen|kommen (?:raus|zum)|weg|fehlt"
    r"|fehlen"
)
UNFINISHED = _phrase(
    r"so far|thus far|yet|still (?:search|look|work|check)\w*|at this (?:point|time)|in progress"
    r"|continuing"
    r"|bisher|bislang|bis jetzt|noch (?:kein\w*|nichts|niemand\w*|nicht)|läuft noch"
    r"|suchen (?:noch|weiter)"
)
CONDITION = _phrase(r"if|in case|whether|suppose|unless|falls|wenn|sobald|sofern|ob")
