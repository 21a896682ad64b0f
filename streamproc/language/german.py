"""The German words that the code knows, under the names of `english`.

Single words are matched with their umlauts written out; phrases are matched as they are written.
"""

# Numbers
NUMBERS = {
    **dict(enumerate("null eins zwei drei vier fuenf sechs sieben acht neun zehn elf".split())),
    **dict(enumerate("zwoelf dreizehn vierzehn fuenfzehn sechzehn siebzehn".split(), 12)),
    18: "achtzehn",
    19: "neunzehn",
    2: "zwei zwo",
    5: "fuenf fuenef",
    20: "zwanzig",
    30: "dreissig",
    40: "vierzig",
    50: "fuenfzig",
    60: "sechzig",
    70: "siebzig",
    80: "achtzig",
    90: "neunzig",
}
SCALES = {"tausend": 1000, "hundert": 100}
# "einundzwanzig"
JOINER, JOINED_ONE = "und", "ein"
ORDINALS = [
    f"({stem})e[nmrs]?"
    for stem in "erst zweit|zwot dritt viert fuenft sechst siebt acht neunt zehnt".split()
]
AMOUNTS = {"beide": 2, "beiden": 2, "ehepaar": 2, "zwillinge": 2, "dutzend": 12, "dritt": 3}
AMOUNTS |= dict.fromkeys("ein eine einen einem einer eines einmal".split(), 1)
HALF = ["halbes", "halben"]
# "zweimal", "zu viert", "allen dreien"
COUNTING_ENDINGS = ("mal", "t", "en", "e")
BOTH = ["beide", "beiden"]
PERCENT = r"\bprozent\b"
ONE = "jemand jemanden ein eine einen einem einer eines ne nen n".split()
VAGUE = (
    "paar mehrere einige viele gruppe familie menge anzahl dutzend trupp schulklasse ehepaar"
).split()
MEASURE = (
    r"jahre?n?|jaehrig\w*|monate?n?|tonnen|hektar|prozent|beine|arme|h(ae|ä)nde|f(ue|ü)(ss|ß)e"
)

# Small words
DEFINITE_ARTICLES = "der die das den dem".split()
ARTICLES = [*DEFINITE_ARTICLES, "ein", "eine", "einen", "einem", "einer"]
CONJUNCTIONS = "und sowie".split()
CORRECTING = "korrektur korrigiere berichtige".split()
CORRECTIONS = [*CORRECTING, "nein", "nee", "quatsch"]
ALTERNATIVES = "oder bis".split()
PLACE_PREPOSITIONS = "im am auf unter hinter neben vor bei beim an zwischen".split()
PREPOSITIONS = [*PLACE_PREPOSITIONS, "ins", "zum", "zur", "von", "mit"]
DANGLING = "dem den einen einem zum zur oder ins im".split()
HESITATIONS = ["äh", "ähm", "<eh>", "[ehm]", "[unverständlich]", "[unintelligible]"]

# Stations
EVERYONE = "alle saemtliche".split()
COMMAND = "einsatzleitung einsatzleiter einsatzleiterin el".split()
COMMAND_TITLE = r"^(el|elw|lst)\d*$|einsatzleit|einsatzfuehr|leitstelle"
LEADER_TITLE = r"^(zf|gf)\d*$|leiter(?<!drehleiter)|abschnitt|(zug|gruppen|staffel)fuehrer"
UNIT_KINDS = (
    "trupp gruppe zug abschnitt drohne roboter boot florian angriffstrupp wassertrupp "
    "schlauchtrupp sicherheitstrupp messtrupp zugfuehrer gruppenfuehrer truppfuehrer drehleiter "
    "leitstelle"
).split()
CREW = r"\w*trupp"
SIDES = "nord sued ost seite".split()
CALL_UPS = ("Hier {me},", "Einsatzleitung von {me},", "{me},", "Einsatzleiter für {me},")
SIGN_OFF = "kommen"

# Sides and directions
_COMPASS = r"(en|lich\w*|seite|fluegel|eingang|ufer)?"
DETAILS = {
    ("hand", "left"): r"link(s\w*|e[nmrs]?)",
    ("hand", "right"): r"recht(s\w*|e[nmrs]?)",
    ("compass", "north"): "noe?rd" + _COMPASS,
    ("compass", "south"): "sued" + _COMPASS,
    ("compass", "east"): "oe?st" + _COMPASS,
    ("compass", "west"): "west" + _COMPASS,
    ("compass", "northeast"): "nordoe?st" + _COMPASS,
    ("compass", "northwest"): "nordwest" + _COMPASS,
    ("compass", "southeast"): "suedoe?st" + _COMPASS,
    ("compass", "southwest"): "suedwest" + _COMPASS,
    ("height", "up"): "oben|obere[nmrs]?|aufwaerts|hoch",
    ("height", "down"): "unten|untere[nmrs]?|abwaerts|runter",
    ("face", "front"): r"vorder\w+|vorne?|vorwaerts",
    ("face", "rear"): "hinter(e[nmrs]?|eingang|tuer)|hinten|rueck(seite|waerts)",
}
SIDE = "seite"

# People and findings
PEOPLE = (
    r"personen|patienten|\w*verletzten?|betroffenen?|vermissten?|leute|menschen|kinder"
    r"|insgesamt|gesamt\w*"
)
COLOURS = (
    r"rote?[nrms]?",
    r"gelbe?[nrms]?",
    r"gruene?[nrms]?",
    r"schwarze?[nrms]?|tote?[nr]?|(ver|ge)storben\w*|exitus",
)
TRAITS = (
    r"(ehe)?mann|männer|männlich\w*|herrn?|junge|jungs|bub|(groß)?vater|sohn|bruder|opa"
    r"|onkel|rentner|senior",
    r"(ehe)?frau(en)?|weiblich\w*|mädchen|(groß)?mutter|tochter|dame|schwester|oma|tante"
    r"|\w{3,}(er|or|ent|ist)in",
    r"\w*kind(er|ern)?|mädchen|säugling|baby|bub|jugendliche\w*|schüler\w*",
    r"(ehe)?mann|männer|(ehe)?frau(en)?|erwachsene\w*|senior\w*|rentner\w*|herrn?|dame|opa|oma"
    r"|(groß)?(vater|mutter)|ältere\w*",
    r"vermiss\w*|fehl(t|en)|abgängig\w*|gesuchte\w*|soll(en)?|vermutlich|laut|anrufer\w*",
)
CATEGORY = "sk kategorie sichtungskategorie".split()
TOTAL = r"insgesamt|gesamt\w*|zusammen|nur|niemand\w*|alle"
FURTHER = (
    r"weitere[nmrs]?|zweite[nmrs]?|dritte[nmrs]?|vierte[nmrs]?|andere[nmrs]?|zusätzliche\w*"
    r"|noch (?:ein\w*|zwei|drei|'?ne)|auch|außerdem"
)
PLACE_FILLERS = "hier dort hinter unter neben beim einem einer dieser"
NO_PLACE = r"in (?:der )?gewalt|unter (?:kontrolle|pa|atemschutz)|in (?:ordnung|gefahr|betrieb)"
UNFINISHED = (
    r"bisher|bislang|bis jetzt|noch (?:kein\w*|nichts|niemand\w*|nicht)|läuft noch"
    r"|suchen (?:noch|weiter)"
)
CONDITION = "falls|wenn|sobald|sofern|ob"

# Set phrases
CREW_EMERGENCY = r"atemschutz[\s-]?notfall"
OWN = r"mein\w*|unser\w*"
CALLED_OFF = "beendet|aufgehoben"
NO_CALL = (
    r"\w*probe|(?:wenn|falls)(?=.*(?:mayday|notfall))|versehen\w*|fehlalarm|beendet"
    r"|kein\w* \w*(?:mayday|notfall)|mayday[\s-]?(?:training|übung|ausbildung)"
)
UNSETTLED = r"nicht|bis|wenn|sobald|falls|bevor|ob|soll\w*"
REAL_EMERGENCY = (
    r"(?<!kein )(?:real[\s-]?(?:fall|einsatz|notfall)|echter notfall)|keine (?:ü|ue)bung"
    r"|tatsache\W+tatsache"
)
TO_ALL = r"an alle|(?:alle|sämtliche) (?:\w*kräfte|trupps|einheiten)|alle(?= (?:sofort |raus))"
ALL_OUT = (
    r"(?:alle|sämtliche) (?:\w*kräfte|\w*trupps|einheiten) (?:sind |jetzt |vollzählig )*"
    r"(?:draußen|im freien)(?!.*\baußer\b)"
)
EVACUATE = (
    r"(?:gebäude|haus|objekt|halle|dach|gefahrenbereich) (?:sofort )?(?:räumen|verlassen)"
    r"|raus aus (?:dem|der)|sofort raus|rückzug"
)
CIVILIANS_OUT = r"(?:bewohner|anwohner|bevölkerung|gäste) (?:\w+ ){0,4}evakuieren"
NOT_ORDERED = (
    r"nicht|kein\w*|wenn|falls|aufgehoben|beendet|abgeschlossen|vorbereit\w*|bewohner\w*|haben"
    r"|sind|\w*signal"
)
WITHDRAWAL = r"rückzug|raus|räum\w+|evakuier\w+"
RESPONDER_DOWN = (
    r"(?<!kein )(?:kamerad\w*|feuerwehrmann|truppmann|einsatzkraft|\w*trupp) (?:ist |wird )?"
    r"(?:vermisst|verschüttet|eingeschlossen|abgestürzt|bewusstlos)"
)
CUT_OFF = r"(?:wir sind|ich bin) (?:eingeschlossen|abgeschnitten|verschüttet)|wir sitzen fest"
NO_ANSWER = (
    r"keine (?:antwort|rückmeldung)|(?:antwortet|meldet sich) nicht|kein\w* (?:funk)?kontakt"
)
LEAVES_COMMAND = (
    r"einsatzleitung (?:\w+ ){0,2}(?:nicht|bleibt)|(?:behältst|behalten sie) die einsatzleitung"
)
ROLL_CALL = r"vollzähligkeit\w*|stärkemeldung|durchzählen"

# What recognisers invent on static
SILENCE = "vielen dank|tschüss"
VIDEO_SIGN_OFF = (
    r"untertitel(ung)? (im auftrag|der|des|von|aufgrund)|copyright (wdr|zdf|swr|ard|ndr)"
    r"|(danke|dank) (fürs|für s|für das) (zuschauen|zusehen|ansehen)|bis zum nächsten (mal|video)"
    r"|kanal (zu )?abonnieren|abonniert (den|meinen) kanal"
)
CREDIT = "transkribiert (von|durch)"

# Transcripts
NEGATIONS = "nicht kein keine keinen niemand".split()
VOICE = "sprecher"
UNKNOWN = "unbekannt"
COUNTING_VERBS = "haben"
SMALL_COUNTS = "keine?n?|zwei|drei|vier|fünf|sechs"
NOT_IN_A_NAME = r"wir|ich|du|sie|ist|sind|hier|an|von|für|alle|folgende\w*"
HEADWORDS = (
    r"frage|lage\w*|achtung|standort|auftrag|meldung|hinweis|befehl|notfall|rückzug|verstanden"
)
SECONDS_IN = {"stunde": 3600, "minute": 60, "sekunde": 1}
MONTHS = (
    "Januar Februar März April Mai Juni Juli August September Oktober November Dezember"
).split()
DATE_FILLERS = "um montag dienstag mittwoch donnerstag freitag samstag sonntag".split()

SWAPPABLE = (
    "keller flur treppenhaus lager schlafzimmer bad büro wohnzimmer heizraum dachboden",
    "küche werkstatt garage scheune halle kantine",
    "angriffstrupp wassertrupp schlauchtrupp",
    "arbeiter bewohner mitarbeiter schüler besucher mieter urlauber",
    "frau dame",
    "mann herr",
    "personen menschen leute",
    "pkw transporter kombi kleinbus",
    "gefunden aufgefunden entdeckt",
    "gebäude haus objekt",
    "eingeschlossen eingeklemmt",
)
