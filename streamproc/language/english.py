"""The English words that the code knows. A string is a regular expression unless it is split."""

# Numbers
NUMBERS = {
    **dict(enumerate("zero one two three four five six seven eight nine ten eleven".split())),
    **dict(enumerate("twelve thirteen fourteen fifteen sixteen seventeen".split(), 12)),
    18: "eighteen",
    19: "nineteen",
    9: "nine niner",
    20: "twenty",
    30: "thirty",
    40: "forty",
    50: "fifty",
    60: "sixty",
    70: "seventy",
    80: "eighty",
    90: "ninety",
}
SCALES = {"thousand": 1000, "hundred": 100}
ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
ORDINAL_ENDINGS = "st nd rd th".split()
AMOUNTS = {"both": 2, "couple": 2, "pair": 2, "twins": 2, "trio": 3, "dozen": 12, "single": 1}
HALF = ["half"]
# What recognisers write for a number.
MISHEARD = {"won": 1, "to": 2, "too": 2, "tree": 3, "for": 4, "fore": 4, "sex": 6, "sicks": 6}
MISHEARD |= {"ate": 8}
BOTH = ["both"]
PERCENT = r"\bper ?cent\b|%"
ONE = "a an another someone somebody second third".split()
VAGUE = (
    "few several multiple many some lot lots loads number couple group family crew bunch dozen "
    "pair team class crowd busload"
).split()
MEASURE = (
    r"years?|yo|y|months?|gallons?|lit(er|re)s?|l|inch|f[oe][oe]t|ft|met(er|re)s?|m|kg|kilos?"
    r"|pounds?|tons?|stor(e?y|ies)|acres?|percent|ppm|legs|arms|hands"
)

# Small words
DEFINITE_ARTICLES = ["the"]
ARTICLES = [*DEFINITE_ARTICLES, "a", "an"]
CONJUNCTIONS = "and plus".split()
CORRECTING = ["correction"]
CORRECTIONS = [*CORRECTING, "no", "sorry"]
ALTERNATIVES = "or to".split()
PLACE_PREPOSITIONS = "in on at under behind near inside outside above below by".split()
PREPOSITIONS = [*PLACE_PREPOSITIONS, "to", "of", "with", "into", "from", "for"]
# No phrase ends on one of these, nor on a conjunction.
DANGLING = "the a or to of with into from your".split()
HESITATIONS = ["uh", "um", "er", "[unintelligible]", "[inaudible]", "[ehm]"]

# Stations
EVERYONE = "all everyone everybody".split()
COMMAND = "command ic commander".split()
COMMAND_TITLE = r"^(ic|mc)\d*$|command|dispatch|control"
LEADER_TITLE = r"^tl\d*$|leader|division|supervisor"
UNIT_KINDS = (
    "engine ladder truck tower tanker tender rescue medic squad quint brush boat dozer crew team "
    "unit battalion division sector group ambulance command chief drone robot hazmat marine pump "
    "aerial car ems safety rit dispatch control county base"
).split()
CREW = "crew|team"
SIDES = "north south east west alpha bravo charlie delta echo side corner".split()
STREET = r"street|st|avenue|ave|road|rd|drive|lane|boulevard|way|court|place|terrace|block"
CALL_UPS = ("{me},", "Command, {me},", "{me} to Command,", "Command from {me},", "This is {me},")
SIGN_OFF = "over"

# Sides and directions, by the kind and value of the detail.
_COMPASS = r"(ern|bound|ward|wards|side)?"
DETAILS = {
    ("hand", "left"): "left",
    ("hand", "right"): "right",
    **{
        ("compass", point): point + _COMPASS
        for point in "north south east west northeast northwest southeast southwest".split()
    },
    ("height", "up"): "upstairs|upwards?|upper|uphill|upstream",
    ("height", "down"): "downstairs|downwards?|lower|downhill|downstream",
    ("face", "front"): "front|forwards?",
    ("face", "rear"): "rear|backwards?",
    ("side", "A"): "alpha|alfa",
    ("side", "B"): "bravo",
    ("side", "C"): "charlie",
    ("side", "D"): "delta",
}
NOT_A_HAND = r"(all|s|is) right|^right|right (away|now|on|there|here|back|behind|out)"
SPLIT_COMPASS = r"\b(north|south) (?=east|west)"
SIDE = "side"

# People and findings
PEOPLE = (
    r"(wo)?m[ae]n|(fe)?males?|adults?|child(ren)?|kids?|people|persons?|victims?|patients?"
    r"|casualt(y|ies)|civilians?|injured|hurt|total|altogether"
)
COLOURS = (
    r"reds?|immediates?|criticals?",
    r"yellows?|delayeds?",
    r"greens?|minors?|walking|walkers",
    r"blacks?|dead|deceased|expectant|doa|fatal\w*|died|pronounced|expired",
)
# Who is male, female, a child and an adult.
# Male, female, child, adult, and sought.
TRAITS = (
    r"m[ae]n|males?|boys?|husband|father|dad|son|brother|uncle|grand(father|pa|dad|son)|guy"
    r"|gent(leman)?|chap|bloke|fell(a|ow)|lad|mr|boyfriend",
    r"wom[ae]n|females?|girls?|wife|mother|m[ou]m|daughter|sister|aunt|grand(mother|ma|daughter)"
    r"|lady|lass|mrs|girlfriend",
    r"child(ren)?|kids?|boys?|girls?|baby|infant|toddler|teen(ager?)?|juveniles?|p(a?ediatric|eds)",
    r"adults?|m[ae]n|wom[ae]n|lady|elderly|gentleman|husband|wife|father|mother|dad|m[ou]m"
    r"|grand(father|mother|pa|ma)",
    r"missing|unaccounted|reported|reports?|supposed|caller|possibly|believed",
)
CATEGORY = "p t priority category".split()
TOTAL = r"total\w*|altogether|in all|all told|only|just|nobody|no one|everyone|everybody"
FURTHER = "another|additional|more|further|other|second|third|fourth|extra|new|next|also|as well"
PLACE_FILLERS = "here there inside near behind under"
NO_PLACE = "under control|in progress|in service|in trouble|on air|at this time|in charge"
UNFINISHED = (
    r"so far|thus far|yet|still (?:search|look|work|check)\w*|at this (?:point|time)|in progress"
    r"|continuing"
)
CONDITION = "if|in case|whether|suppose|unless"

# Set phrases. They may raise an alarm, and never end one.
MAYDAY = r"ma[yi][\s-]*day|m['\u2019]?aide[rz]|м[эе]йд[эе]й"
SPOKEN_MAYDAY = "Mayday"
CREW_EMERGENCY = r"b\.? ?a\.? emergency"
OWN = "my|our"
CALLED_OFF = "cancell?ed|resolved|terminated|cleared"
NO_CALL = (
    rf"test(?:ing)?|radio check|(?:if (?:you|anyone|anybody)|remember|in case)(?=.*(?:{MAYDAY}))"
    r"|accidental\w*|by accident|false (?:alarm|mayday)|negative(?: on)?(?: the)? mayday|no mayday"
    r"|disregard|cancel\w*|mayday (?:drill|training|class|procedure)s?"
)
UNSETTLED = r"not|\w+n['\u2019]t|never|until|till|when|once|if|unless|before|should|can (?:i|we)"
REAL_EMERGENCY = (
    r"no[\s-]?duff|(?<!not a )(?<!no )(?:real[\s-]?(?:world|life)?|actual) (?:emergency|casualty"
    r"|injury|incident)"
    r"|this is (?:not an? (?:drill|exercise)|no (?:drill|exercise)|real[\s-]world)"
)
TO_ALL = (
    r"all (?:\w+ )?(?:units|companies|crews|personnel|members|stations|teams|hands|firefighters)"
    r"|every(?:one|body)|emergency traffic"
)
ALL_OUT = (
    r"all (?:\w+ )?(?:units|companies|crews|personnel|members|teams|firefighters)"
    r" (?:are |now |\w+ed for and )*(?:out|outside|clear of)(?!.*\b(?:but|except)\b)"
)
EVACUATE = (
    r"(?:evacuate|abandon|exit|leave|(?:get|back|pull) out of|withdraw from) (?:the )?"
    r"(?:building|structure|house|roof|premises)|evacuate(?:\W+(?:evacuate|now|immediately)|\W*$)"
)
CIVILIANS_OUT = r"evacuate (?:\w+ ){0,2}(?:residents|occupants|civilians|public|neighbou?rs|guests)"
NOT_ORDERED = (
    r"not|\w+n['\u2019]t|no need|if|when|in case|cancel\w*|prepare\w*|ready|may|might|should|did"
    r"|before|residents|occupants|civilians|signal"
)
WITHDRAWAL = r"evacuat\w+|abandon|get out|withdraw"
RESPONDER_DOWN = (
    r"(?<!no )(?:fire ?fighters?|firem[ae]n|members?|wearers?|rescuers?) (?:is |are )?"
    r"(?:down(?! (?:the|to|there|here))|trapped|missing|lost|unaccounted)"
)
CUT_OFF = (
    r"(?:we(?:['\u2019]re| are)|i(?:['\u2019]m| am)) (?:trapped|cut off|stuck|lost|out of air)"
)
NO_ANSWER = (
    r"no (?:answer|response|reply|contact)|(?:not|\w+n['\u2019]t) (?:answering|responding to)"
    r"|(?:can['\u2019]?t|cannot|unable to) raise|lost (?:radio )?contact"
)
LEAVES_COMMAND = (
    r"you(?:'ll| can)? (?:keep|retain) (?:the )?command|not (?:tak|assum)\w+ (?:the )?command"
)
ROLL_CALL = r"par|pars|roll[\s-]?call|head[\s-]?count|accountability (?:check|report)"

# What recognisers invent on static. The first two are matched in lower case, without punctuation.
SILENCE = "thank you(?: very much| so much)?|you|bye"
VIDEO_SIGN_OFF = (
    r"thanks?( you)?( all| guys)?( so much| very much)? for (watching|listening to this)"
    r"|(like|please|forget to|and) subscribe|subscribe to (my|our|the|this) channel"
    r"|see you (guys )?(in the next (video|episode|one)|next time)"
    r"|(subtitles?|subtitling|captions?|captioning|transcription|transcribed|translated) "
    r"(provided |made |created )?by"
    r"|amara org|\bwww \w+ (com|org|de)\b"
)
CREDIT = "(transcribed|transcription|subtitles|captions|captioned) by"

# Transcripts
# "t" is what is left of "n't".
NEGATIONS = "no not t negative nobody".split()
VOICE = "speaker|spk|sp|ch"
UNKNOWN = "unknown"
# A line that ends on one of the first and then one of the second goes on in the next.
COUNTING_VERBS = "have|had|has|found|got|need|see|there (?:is|are)"
SMALL_COUNTS = "no|one|two|three|four|five|six"
# No name holds one of the first, or is one of the second.
NOT_IN_A_NAME = "we|i|you|the|is|are|have|this|to|from|all|be"
HEADWORDS = (
    r"attention|update|status|note|urgent|question|warning|correction|report|emergency\b.*"
    r"|evacuat\w+|copy"
)
SECONDS_IN = {"hour": 3600, "minute": 60, "second": 1}

# Words that stand in for each other in training without changing a fact.
SWAPPABLE = (
    "kitchen bedroom bathroom hallway lobby office stairwell pantry corridor cafeteria workshop",
    "engine pump quint squad",
    "truck ladder tower aerial",
    "medic ambulance",
    "victim patient casualty",
    "victims patients casualties",
    "man gentleman guy",
    "woman lady",
    "workers employees residents tenants students guests passengers hikers visitors",
    "worker employee resident tenant student guest passenger hiker visitor",
    "van pickup sedan minivan suv",
    "north south east west",
    "bravo charlie delta",
    "injured hurt",
    "trapped pinned",
    "building structure",
)
