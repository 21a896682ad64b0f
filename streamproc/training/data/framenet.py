"""Reads FrameNet 1.7 (ICSI Berkeley, CC BY 3.0) from the folder that NLTK's downloader writes."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Literal
from xml.etree.ElementTree import Element, ParseError

from defusedxml import ElementTree

from streamproc.errors import InputError
from streamproc.model.labels import FrameRoles
from streamproc.model.words import Span, letters

Split = Literal["train", "dev", "test"]

_NS = "{http://framenet.icsi.berkeley.edu}"
# The usual split, that of Das et al. (2014) and Open-SESAME. All other documents train.
_SPLITS = Path(__file__).with_name("framenet_split.tsv")


@dataclass(frozen=True, slots=True)
class Annotation:
    """`unit` is the lexical unit, such as search.n. A target of several words has several spans."""

    frame: str
    unit: str
    target: tuple[Span, ...]
    roles: tuple[tuple[str, Span], ...]


@dataclass(frozen=True, slots=True)
class Sentence:
    """FrameNet's text has spaces around its punctuation and clitics."""

    text: str
    annotations: tuple[Annotation, ...]


@dataclass(frozen=True, slots=True)
class LexicalUnit:
    id: str
    name: str
    frame: str
    exemplars: int


class FrameNet:
    def __init__(self, folder: Path) -> None:
        if not (folder / "luIndex.xml").is_file():
            raise InputError(
                f"{folder} is not FrameNet's folder, which holds luIndex.xml: "
                "get it with `python -m nltk.downloader framenet_v17`"
            )
        self.folder = folder

    @cached_property
    def frames(self) -> list[FrameRoles]:
        frames = []
        for path in sorted((self.folder / "frame").glob("*.xml")):
            roles = list(_elements(path, "FE"))
            core = [r.attrib["name"] for r in roles if r.attrib["coreType"].startswith("Core")]
            other = [r.attrib["name"] for r in roles if r.attrib["name"] not in core]
            frames.append(FrameRoles(path.stem, core, other))
        # The release holds one frame that is its authors' test.
        return [frame for frame in frames if frame.name != "Test35"]

    @cached_property
    def units(self) -> list[LexicalUnit]:
        entries = (entry.attrib for entry in _elements(self.folder / "luIndex.xml", "lu"))
        return [
            LexicalUnit(e["ID"], e["name"], e["frameName"], int(e["numAnnotInstances"]))
            for e in entries
            if e["frameName"] in self._roles
        ]

    def full_text(self, split: Split) -> list[Sentence]:
        """The annotated sentences of a split's documents, in which all targets are labelled."""
        splits = dict(line.split() for line in _SPLITS.read_text(encoding="utf-8").splitlines())
        paths = sorted((self.folder / "fulltext").glob("*.xml"))
        return [
            sentence
            for path in paths
            if splits.get(path.stem, "train") == split
            for sentence in self._sentences(path, None)
            if split != "train" or letters(sentence.text) not in self._held_apart
        ]

    def exemplars(self, wanted: Callable[[LexicalUnit], int]) -> list[Sentence]:
        """Up to `wanted(unit)` sentences for each unit. Each is labelled for that unit alone."""
        found: list[Sentence] = []
        for unit in self.units:
            if unit.exemplars and (count := wanted(unit)):
                sentences = self._sentences(self.folder / "lu" / f"lu{unit.id}.xml", unit)
                # Some exemplars repeat sentences of the dev and test documents.
                found += islice(
                    (s for s in sentences if letters(s.text) not in self._held_apart), count
                )
        return found

    @cached_property
    def _held_apart(self) -> set[str]:
        return {letters(s.text) for s in self.full_text("dev") + self.full_text("test")}

    @cached_property
    def _roles(self) -> dict[str, list[str]]:
        return {frame.name: frame.roles for frame in self.frames}

    def _sentences(self, path: Path, unit: LexicalUnit | None) -> Iterator[Sentence]:
        for element in _elements(path, "sentence"):
            text = element.findtext(f"{_NS}text", "")
            found = (self._annotation(s, text, unit) for s in element.iter(f"{_NS}annotationSet"))
            if annotations := tuple(dict.fromkeys(filter(None, found))):
                yield Sentence(text, annotations)

    def _annotation(self, node: Element, text: str, unit: LexicalUnit | None) -> Annotation | None:
        frame = unit.frame if unit else node.get("frameName", "")
        layers: dict[str, list[tuple[str, Span]]] = defaultdict(list)
        for layer in node.iter(f"{_NS}layer"):
            for label in layer if layer.get("rank") == "1" else ():
                # A role that is only implied has no offsets.
                span = int(label.get("start", 0)), int(label.get("end", -1)) + 1
                if span[1] <= len(text) and text[span[0] : span[1]].strip():
                    layers[layer.attrib["name"]].append((label.attrib["name"], span))
        if frame not in self._roles or not layers["Target"]:
            return None
        return Annotation(
            frame,
            unit.name if unit else node.attrib["luName"],
            tuple(sorted(span for _, span in layers["Target"])),
            tuple(role for role in layers["FE"] if role[0] in self._roles[frame]),
        )


def _elements(path: Path, tag: str) -> Iterator[Element]:
    """Parses only as far as it is asked to: the exemplar files come to 750 MB."""
    try:
        with path.open("rb") as file:
            yield from (node for _, node in ElementTree.iterparse(file) if node.tag == _NS + tag)
    except ParseError as error:
        raise InputError(f"{path}: {error}") from error
