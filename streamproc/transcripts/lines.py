"""A stream as numbered lines of text, read as it arrives."""

import codecs
import io
import re
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import Protocol

from streamproc.errors import InputError
from streamproc.transcripts.encoding import encoding_of
from streamproc.transcripts.options import Remark

MAX_LINE_LENGTH = 1_000_000
_CHUNK_BYTES = 1 << 16
_MAX_LINES_AHEAD = 500
_BAD_BYTE = re.compile("[\udc80-\udcff]")
_BEYOND_ASCII = re.compile(r"\w{0,20}[^\0-\x7f]\S{0,20}")


class Stream(Protocol):
    """Bytes. One that is not `seekable` is live: its next bytes may be long in coming."""

    def read1(self, size: int, /) -> bytes: ...

    def seekable(self) -> bool: ...


class Lines:
    """Iterates over (number, line). Faults in the text collect in `remarks`."""

    def __init__(self, stream: Stream, encoding: str | None) -> None:
        self._stream = stream
        self.is_live = not stream.seekable()
        self._encoding = encoding
        self._may_be_guessed = encoding is None
        self._decoder: codecs.IncrementalDecoder | None = None
        self._line_ends = io.IncrementalNewlineDecoder(None, translate=True)
        self.position = 0
        self.start = self._read()
        self._unsplit, self._rest, self._number = self.start, "", 0
        self._ended = False
        self.waiting: deque[tuple[int, str]] = deque()
        self.remarks: list[Remark] = []

    def would_wait(self) -> bool:
        return self.is_live and not self.waiting and not self._ended

    def head(self, count: int = 50) -> list[str]:
        """The first lines that hold something. It waits for one."""
        while True:
            while self.waiting and not self.waiting[0][1].strip():
                self.waiting.popleft()
            if self.waiting or self._ended:
                return self.ahead(count)
            self._fill()

    def ahead(self, count: int) -> list[str]:
        """The next lines that hold something, as far as they have arrived."""
        while True:
            near = islice(self.waiting, _MAX_LINES_AHEAD)
            found = list(islice((line for _, line in near if line.strip()), count))
            is_all = self.is_live or self._ended or len(self.waiting) >= _MAX_LINES_AHEAD
            if len(found) == count or is_all:
                return found
            self._fill()

    def __iter__(self) -> Iterator[tuple[int, str]]:
        return self

    def __next__(self) -> tuple[int, str]:
        while not self.waiting and not self._ended:
            self._fill()
        if not self.waiting:
            raise StopIteration
        return self.waiting.popleft()

    def whole(self, limit: int) -> bytes:
        """All the bytes, in place of any line, or just more than `limit`."""
        chunks = [self.start]
        while chunks[-1] and self.position <= limit:
            chunks.append(self._read())
        self._ended = True
        return b"".join(chunks)

    def _read(self) -> bytes:
        chunk = self._stream.read1(_CHUNK_BYTES)
        self.position += len(chunk)
        return chunk

    def _fill(self) -> None:
        chunk, self._unsplit = self._unsplit or self._read(), b""
        self._ended = not chunk
        text = self._rest + self._line_ends.decode(self._decoded(chunk), final=self._ended)
        *lines, rest = (text + "\n" * self._ended).split("\n")
        # Keep only enough of an endless line to refuse it.
        self._rest = rest[: MAX_LINE_LENGTH + 1]
        for line in lines:
            self._number += 1
            self.waiting.append((self._number, self._checked(line.lstrip("\ufeff"))))

    def _decoded(self, chunk: bytes) -> str:
        if not self._decoder:
            self._encoding = self._encoding or encoding_of(chunk)
            if not self._encoding:
                return chunk.decode()
            self._decoder = codecs.getincrementaldecoder(self._encoding)("surrogateescape")
        try:
            return self._decoder.decode(chunk, final=self._ended)
        except UnicodeError as error:
            raise InputError(f"after line {self._number}: {error}; check --encoding") from error

    def _checked(self, line: str) -> str:
        if len(line) > MAX_LINE_LENGTH:
            message = f"the line is longer than the limit of {MAX_LINE_LENGTH:,} characters"
            self.remarks.append(Remark(self._number, message))
            return ""
        if line.isascii():
            return line
        if self._may_be_guessed:
            self._may_be_guessed = False
            self.remarks += guessed(self._number, line, self._encoding)
        if _BAD_BYTE.search(line):
            self.remarks.append(bad_byte(self._number, self._encoding))
            return _BAD_BYTE.sub("\ufffd", line)
        return line


def guessed(line: int, text: str, encoding: str | None) -> list[Remark]:
    """Damaged UTF-8 cannot be told from an older encoding, so the user is shown what came of it."""
    word = None if (encoding or "utf").startswith("utf") else _BEYOND_ASCII.search(text)
    if word is None:
        return []
    line += text.count("\n", 0, word.start())
    message = (
        f"not UTF-8, so the file is read as {encoding} ({word[0]!r}); --encoding names another"
    )
    return [Remark(line, message, is_fault=False)]


def bad_byte(line: int, encoding: str | None) -> Remark:
    return Remark(line, f"a byte is not {encoding} and was replaced; --encoding names another")
