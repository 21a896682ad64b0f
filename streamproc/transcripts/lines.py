"""A stream as numbered lines of text, read as it arrives."""

import codecs
import io
import json
import os
import re
import time
from collections import deque
from collections.abc import Iterator
from itertools import islice

from streamproc.errors import InputError
from streamproc.transcripts.options import Options, Remark

MAX_LINE_LENGTH = 1_000_000
_CHUNK_BYTES = 1 << 16
_FOLLOW_POLL_S = 0.05
_BAD_BYTE = re.compile("[\udc80-\udcff]")


class Lines:
    """Iterates over (number, line). Faults in the text collect in `remarks`."""

    def __init__(self, stream: io.BufferedIOBase, options: Options) -> None:
        self._stream = stream
        self._follows = options.follow
        self.position = 0
        self.start = self._read()
        self.encoding = options.encoding or json.detect_encoding(self.start)
        decoder = codecs.getincrementaldecoder(self.encoding)("surrogateescape")
        self._decoder = io.IncrementalNewlineDecoder(decoder, translate=True)
        self._unsplit, self._rest, self._number = self.start, "", 0
        self._ended = False
        self.waiting: deque[tuple[int, str]] = deque()
        self.remarks: list[Remark] = []

    def head(self, count: int = 50) -> list[str]:
        """The first lines that hold something, as far as they have arrived."""
        while not any(line.strip() for _, line in self.waiting) and not self._ended:
            self._fill()
        # Several bad bytes and no good accent: it is the encoding, not a stray byte.
        text = "".join(line for _, line in self.waiting)
        if text.count("\ufffd") > 1 and self.remarks and text.replace("\ufffd", "").isascii():
            raise InputError(
                f"line {self.remarks[0].line}: the file is not {self.encoding} text. If Excel or "
                "Windows wrote it, give --encoding cp1252"
            )
        return list(islice((line for _, line in self.waiting if line.strip()), count))

    def __iter__(self) -> Iterator[tuple[int, str]]:
        return self

    def __next__(self) -> tuple[int, str]:
        while not self.waiting and not self._ended:
            self._fill()
        if not self.waiting:
            raise StopIteration
        return self.waiting.popleft()

    def _read(self) -> bytes:
        while not (chunk := self._stream.read1(_CHUNK_BYTES)) and self._follows:
            if os.fstat(self._stream.fileno()).st_size < self.position:
                raise InputError("the file has become shorter, so it cannot be followed")
            time.sleep(_FOLLOW_POLL_S)
        self.position += len(chunk)
        return chunk

    def _fill(self) -> None:
        chunk, self._unsplit = self._unsplit or self._read(), b""
        self._ended = not chunk
        try:
            text = self._rest + self._decoder.decode(chunk, final=self._ended)
        except UnicodeError as error:
            raise InputError(f"after line {self._number}: {error}; check --encoding") from error
        *lines, rest = (text + "\n" * self._ended).split("\n")
        # Keep only enough of an endless line to refuse it.
        self._rest = rest[: MAX_LINE_LENGTH + 1]
        for line in lines:
            self._number += 1
            self.waiting.append((self._number, self._checked(line.lstrip("\ufeff"))))

    def _checked(self, line: str) -> str:
        if len(line) > MAX_LINE_LENGTH:
            message = f"the line is longer than the limit of {MAX_LINE_LENGTH:,} characters"
            self.remarks.append(Remark(self._number, message))
            return ""
        if not line.isascii() and _BAD_BYTE.search(line):
            message = f"a byte is not {self.encoding} and was replaced; --encoding names another"
            self.remarks.append(Remark(self._number, message))
            return _BAD_BYTE.sub("\ufffd", line)
        return line
