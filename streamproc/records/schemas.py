"""Generates the files of schemas/ from the record types; `make schemas` runs it."""

import json
import sys
from pathlib import Path
from typing import Any

import msgspec

from streamproc.records.asyncapi import asyncapi
from streamproc.records.events import Event
from streamproc.records.frames import ParsedTurn
from streamproc.records.rejected import Rejected
from streamproc.records.state import State
from streamproc.records.turns import ENTRY_KINDS

RECORDS: dict[str, type] = {
    **ENTRY_KINDS,
    "frames": ParsedTurn,
    "event": Event,
    "state": State,
    "rejected": Rejected,
}


def schema(record: type) -> dict[str, Any]:
    definitions = msgspec.json.schema(record)["$defs"]
    for definition in definitions.values():
        for field in definition.get("properties", {}).values():
            if field.get("default") == "":
                del field["default"]
    root: dict[str, Any] = definitions.pop(record.__name__)
    if root["properties"].get("kind") == {"enum": ["turn"]}:
        root["required"].remove("kind")
    draft = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return draft | root | ({"$defs": definitions} if definitions else {})


def documents() -> dict[str, str]:
    """Each file's name and content."""
    found = {f"{name}.schema.json": schema(record) for name, record in RECORDS.items()}
    found["asyncapi.json"] = asyncapi()
    return {name: json.dumps(document, indent=2) + "\n" for name, document in found.items()}


if __name__ == "__main__":
    for file, text in documents().items():
        Path(sys.argv[1], file).write_text(text, encoding="utf-8")
