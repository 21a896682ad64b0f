"""Opens the zip archives that Excel and Word write, within limits, and reads Word's text."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import XMLParser

from streamproc.errors import InputError

MAX_UNPACKED_BYTES = 200_000_000
MAX_ROWS = 1_048_576
MAX_ROW_CELLS = 16_384
MAX_SHEETS = 256
# Time and memory follow the count of tags, and an empty cell takes only four bytes.
_BYTES_A_TAG = 20
_MAX_TAGS_HELD = 300_000
_WORD_TEXT = "word/document.xml"
_MAX_WORD_COLUMNS = 63
_MARKS = {"p": "\n", "br": "\n", "cr": "\n", "tr": "\n", "tab": "\t", "tc": "\t"}
_MARKS |= {"noBreakHyphen": "-"}
# Where tracked text was moved from, and the copy of a text box that is kept for old programs.
_UNSEEN = ("moveFrom", "Fallback")


def is_archive(start: bytes) -> bool:
    return start.startswith(b"PK\x03\x04")


@contextmanager
def reading(what: str) -> Iterator[None]:
    """A damaged file fails in whichever layer of the libraries meets it first."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except DefusedXmlException as error:
        raise InputError(f"the {what} declares XML entities, which are never expanded") from error
    except Exception as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"not a {what} that can be read: {cause}") from error


def office_format(content: bytes) -> str:
    with reading("workbook or Word document"):
        names = zipfile.ZipFile(io.BytesIO(content)).namelist()
    if _WORD_TEXT in names:
        return "docx"
    if "content.xml" in names:
        raise InputError("an OpenDocument file: save it as xlsx or docx")
    if "[Content_Types].xml" not in names:
        raise InputError("a zip archive: unpack it first")
    return "xlsx"


def _chunks(archive: zipfile.ZipFile, member: str | zipfile.ZipInfo) -> Iterator[bytes]:
    with archive.open(member) as part:
        yield from iter(partial(part.read, 1 << 16), b"")


def _parse(archive: zipfile.ZipFile, member: str | zipfile.ZipInfo, target: object) -> None:
    parser = XMLParser(target=target)
    for chunk in _chunks(archive, member):
        parser.feed(chunk)
    parser.close()


def _opened(content: bytes, max_bytes: int) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(content))
    members = archive.infolist()
    if sum(member.file_size for member in members) > max_bytes:
        raise InputError(f"it unpacks to more than the limit of {max_bytes:,} bytes")
    tags = sum(chunk.count(b"<") for member in members for chunk in _chunks(archive, member))
    if tags > (limit := max_bytes // _BYTES_A_TAG):
        raise InputError(f"its cells or paragraphs take more than the limit of {limit:,} XML tags")
    return archive


def check_workbook(content: bytes, max_bytes: int) -> None:
    """openpyxl fills in every row up to the last number, and holds a row or a style sheet whole."""
    archive = _opened(content, max_bytes)
    for member in archive.infolist():
        # Pictures are no XML, and openpyxl reports the damaged parts that it needs.
        with suppress(ParseError):
            _parse(archive, member, _Census())


class _Census:
    def __init__(self) -> None:
        self._rows = self._cells = self._held = self._sheets = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        name = tag.rpartition("}")[2]
        self._held = 0 if name in ("row", "si", "c") else self._held + 1
        if name == "row":
            self._rows, self._cells = int(float(attributes.get("r", self._rows + 1))), 0
        self._cells += name == "c" and self._rows > 0
        self._sheets += name == "sheet"
        if self._rows > MAX_ROWS:
            raise InputError(f"a sheet goes past the limit of {MAX_ROWS:,} rows")
        if self._cells > MAX_ROW_CELLS:
            raise InputError(f"a row has more than the limit of {MAX_ROW_CELLS:,} cells")
        if self._sheets > MAX_SHEETS:
            raise InputError(f"it has more than the limit of {MAX_SHEETS} sheets")
        if self._held > _MAX_TAGS_HELD:
            raise InputError(f"its formatting takes more than the limit of {_MAX_TAGS_HELD:,} tags")


def word_text(content: bytes) -> str:
    """A line for each paragraph, and for each row of a table, with tabs between its cells."""
    with reading("Word document"):
        _parse(_opened(content, MAX_UNPACKED_BYTES), _WORD_TEXT, text := _WordText())
    return "".join(text.parts)


class _WordText:
    def __init__(self) -> None:
        self.parts: list[str] = []
        self._open = [""]
        self._cells = self._unseen = self._spanned = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._open.append(name := tag.rpartition("}")[2])
        self._cells += name == "tc"
        self._unseen += name in _UNSEEN
        if name in ("gridSpan", "gridBefore") and self._open[-3] in ("tc", "tr"):
            # The columns that a row lacks, or that a merged cell covers, keep their places.
            columns = min(int(next(iter(attributes.values()), 1)), _MAX_WORD_COLUMNS)
            if name == "gridSpan" and self._cells == 1:
                self._spanned = columns - 1
            elif not self._cells:
                self._write("\t" * columns)

    def _write(self, text: str) -> None:
        if not self._unseen:
            self.parts.append(re.sub(r"[\t\n]", " ", text) if self._cells else text)

    def data(self, text: str) -> None:
        if self._open[-1] == "t":
            self._write(text)

    def end(self, _: str) -> None:
        name = self._open.pop()
        self._cells -= name == "tc"
        self._unseen -= name in _UNSEEN
        # Outside a run of text, a `tab` only sets a tab stop.
        if name in _MARKS and (name != "tab" or self._open[-1] == "r"):
            self._write(_MARKS[name])
        if name == "tc" and not self._cells:
            self._write("\t" * self._spanned)
            self._spanned = 0
