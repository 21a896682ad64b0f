"""Joins the project's labels to the public text that they describe, which is not ours to ship."""

import json
import zlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from streamproc.errors import InputError
from streamproc.training.data import tradr
from streamproc.training.data.label_files import label_files, label_text


def join_corpus(
    labels: Path, out: Path, *, tradr_folder: Path | None, multicat: Path | None
) -> Counter[str]:
    """Writes whole, plain label files under `out`, and counts them by source."""
    texts: dict[tuple[str, str], Sequence[str]] = {}
    for split in ("train", "dev") if tradr_folder else ():
        rows = tradr.read_rows(Path(tradr_folder or "", f"acts-{split}.csv"))
        texts["tradr", split] = [row["tokens"] for row in rows]
    if multicat:
        texts["multicat", "train"] = texts["multicat", "dev"] = _multicat_texts(multicat)
    files = label_files(labels, "*/*")
    if not files:
        raise InputError(f"{labels}: no SOURCE/SPLIT/*.jsonl label files here")
    if out.resolve() == labels.resolve():
        raise InputError("--out must be another folder: the public text may not enter the corpus")
    written: Counter[str] = Counter()
    for file in files:
        source, split, name = file.relative_to(labels).parts
        written[source] += 0
        header, *lines = map(json.loads, label_text(file).encode().splitlines())
        if "text" not in lines[0] and (source, split) not in texts:
            continue
        for line in lines:
            if "text" not in line:
                row = line.get("row", line["id"])
                line["text"] = "".join(texts[source, split][row : row + 1])
                if zlib.crc32(line["text"].encode()) != line.pop("crc32"):
                    raise InputError(
                        f"{file}: row {row} of the {source} text is not the one that was labelled; "
                        "corpus/README.md names the version to use"
                    )
        target = out / source / split / name.removesuffix(".gz")
        target.parent.mkdir(parents=True, exist_ok=True)
        dumped = (json.dumps(line, ensure_ascii=False) + "\n" for line in (header, *lines))
        joined = "".join(dumped)
        if target.exists() and target.read_text(encoding="utf-8", errors="replace") != joined:
            raise InputError(f"{target} differs, and may hold corrections: change --out")
        target.write_text(joined, encoding="utf-8")
        written[source] += 1
    return written


def _multicat_texts(path: Path) -> list[str]:
    try:
        rows = map(json.loads, path.read_bytes().splitlines())
        texts = [row["corrected_text"] or row["asr_text"] or "" for row in rows]
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path}: not JSON Lines with asr_text and corrected_text") from error
    return [" ".join(text.replace("|", "/").replace('"', "'").split()) for text in texts]
