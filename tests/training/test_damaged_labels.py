"""Damaged label and incident files are read, or refused with our own error."""

from contextlib import suppress

import pytest
from hypothesis import given
from mangling import EDITS, mangled
from support import ROOT

from streamproc import InputError
from streamproc.training.data.corpus import read_dialogues
from streamproc.training.data.incidents.reading import read_incidents

READERS = {
    "written/dev/*.jsonl": lambda file: read_dialogues([file], "dev"),
    "incidents/train/*.incident": lambda file: read_incidents([file]),
}


@pytest.mark.parametrize("pattern", READERS)
@given(EDITS)
def test_mangled_file_is_read_or_refused(tmp_path_factory, pattern, edits):
    sample = min((ROOT / "corpus").glob(pattern))
    start = b"".join(sample.read_bytes().splitlines(keepends=True)[:20])
    (file := tmp_path_factory.getbasetemp() / sample.name).write_bytes(start)
    assert READERS[pattern](file)
    file.write_bytes(mangled(start, edits))
    with suppress(InputError):
        READERS[pattern](file)
