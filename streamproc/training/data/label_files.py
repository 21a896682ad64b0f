"""Finds and opens label files, plain or compressed."""

import gzip
import zlib
from pathlib import Path

from streamproc.errors import InputError


def label_files(folder: Path, within: str = ".") -> list[Path]:
    """`within` is a pattern for subfolders. An unpacked copy takes the place of its original."""
    packed = {file.with_suffix(""): file for file in folder.glob(f"{within}/*.jsonl.gz")}
    plain = {file: file for file in folder.glob(f"{within}/*.jsonl")}
    return sorted((packed | plain).values())


def label_text(path: Path) -> str:
    if path.suffix != ".gz":
        return path.read_text(encoding="utf-8-sig")
    try:
        with gzip.open(path, "rt", encoding="utf-8-sig") as file:
            return file.read()
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"{path}: damaged, or no gzip file: {error}") from error
