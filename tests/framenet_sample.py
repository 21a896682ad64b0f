"""Writes a made-up FrameNet of four frames, in the layout of release 1.7."""

import random
from xml.etree.ElementTree import Element, ElementTree, SubElement

ROLES = {
    "Locating": ["Perceiver", "Sought_entity"],
    "Scrutiny": ["Cognizer", "Ground"],
    "Motion": ["Theme", "Goal"],
    "Vehicle": ["Vehicle"],
}
WHO = ["The crew", "Our captain", "The medic", "A neighbour", "The second team", "She"]
WHAT = ["a key", "the valve", "two boxes", "an old ladder", "the dog"]
WHERE = ["the roof", "the cellar", "the north wing", "a barn", "the upper floor"]
WHEN = ["", "today", "at noon", "last night"]
# A unit, its frame, and the parts of a sentence: plain, the target (*), or a role.
PATTERNS = [
    ("find.v", "Locating", ["Perceiver={who}", "*=found", "Sought_entity={what}"]),
    ("search.v", "Scrutiny", ["Cognizer={who}", "*=searched", "Ground={where}"]),
    ("search.n", "Scrutiny", ["Cognizer={who}", "did a", "*=search", "Ground=of {where}"]),
    ("search.n", "Scrutiny", ["{who}", "heard about the", "*=search", "Ground=of {where}"]),
    ("go.v", "Motion", ["Theme={who}", "*=went", "Goal=to {where}"]),
    ("truck.n", "Vehicle", ["{who}", "washed the", "*Vehicle=truck"]),
]
DOCUMENTS = {"Made__up": 72, "KBEval__MIT": 18, "KBEval__atm": 18}


def _root(tag):
    return Element(tag, xmlns="http://framenet.icsi.berkeley.edu")


def _sentence(parent, rng, unit, frame, parts):
    sentence, text = SubElement(parent, "sentence"), ""
    node = SubElement(sentence, "text")
    annotation = SubElement(sentence, "annotationSet", luName=unit, frameName=frame)
    target, roles = (SubElement(annotation, "layer", rank="1", name=n) for n in ("Target", "FE"))
    chosen = {"who": rng.choice(WHO), "what": rng.choice(WHAT), "where": rng.choice(WHERE)}
    for part in parts:
        name, _, words = part.format(**chosen).rpartition("=")
        span = {"start": str(len(text)), "end": str(len(text) + len(words) - 1)}
        if name.startswith("*"):
            SubElement(target, "label", span, name="Target")
        if name.strip("*"):
            SubElement(roles, "label", span, name=name.strip("*"))
        text += words + " "
    node.text = f"{text}{rng.choice(WHEN)} ."


def write_framenet(folder):
    rng = random.Random(0)
    files = {"luIndex": _root("luIndex")}
    for frame, roles in ROLES.items():
        root = files[f"frame/{frame}"] = _root("frame")
        for role in [*roles, "Place"]:
            SubElement(root, "FE", name=role, coreType="Core" if role in roles else "Peripheral")
    for number, (unit, frame, parts) in enumerate({p[0]: p for p in PATTERNS}.values()):
        about = {"ID": str(number), "name": unit, "frameName": frame, "numAnnotInstances": "12"}
        SubElement(files["luIndex"], "lu", about)
        root = files[f"lu/lu{number}"] = _root("lexUnit")
        for _ in range(12):
            _sentence(root, rng, unit, frame, parts)
    for document, size in DOCUMENTS.items():
        root = files[f"fulltext/{document}"] = _root("fullTextAnnotation")
        for number in range(size):
            _sentence(root, rng, *PATTERNS[number % len(PATTERNS)])
    for name, root in files.items():
        (path := folder / f"{name}.xml").parent.mkdir(parents=True, exist_ok=True)
        ElementTree(root).write(path, encoding="utf-8")
    return folder
