"""Generates the files of schemas/ from the code; `make schemas` runs it."""

import json
import sys
from pathlib import Path

from streamproc.records.asyncapi import asyncapi
from streamproc.records.schemas import RECORDS, schema
from streamproc.web.openapi import openapi


def documents() -> dict[str, str]:
    """Each file's name and content."""
    found = {f"{name}.schema.json": schema(record) for name, record in RECORDS.items()}
    found |= {"asyncapi.json": asyncapi(), "openapi.json": openapi()}
    return {name: json.dumps(document, indent=2) + "\n" for name, document in found.items()}


if __name__ == "__main__":
    for file, text in documents().items():
        Path(sys.argv[1], file).write_text(text, encoding="utf-8")
