import re

from support import ROOT

from streamproc.language.german_messages import GERMAN
from streamproc.language.messages import in_german


def test_each_translation_fits_its_message_and_takes_its_values():
    for english, german in GERMAN.items():
        values = [f"v{place}" for place in range(english.count("{"))]
        assert in_german(english.replace("{…}", "{}").format(*values)) == german.format(*values)


def test_each_translated_message_is_still_given_by_the_code():
    files = (f for f in (ROOT / "streamproc").rglob("*.py") if f.name != "german_messages.py")
    code = re.sub(r'"\s+(?:message \+= )?f?"', "", "".join(f.read_text("utf-8") for f in files))
    own = [text for text in GERMAN if not text.startswith(("Expected", "Object missing"))]
    longest = {text: max(re.split(r"\{…?\}|: give", text), key=len) for text in own}
    unused = [t for t, words in longest.items() if words.rpartition("may be ")[2] not in code]
    assert set(unused) <= {"speaker or time"}
