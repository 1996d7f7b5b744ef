"""Bytes become UTF-8, the one encoding that DuckDB reads well."""

import codecs
import os
from itertools import islice
from pathlib import Path

import chardet

from graphaspect.errors import GraphAspectError
from graphaspect.readers.table import Workspace

# What spreadsheets and sites save. Rarer ones would only take a short file's few accents for their own.
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
ENCODINGS += ["cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp932", "cp949", "gb18030"]


def as_utf8(path: Path, space: Workspace) -> Path:
    """The file itself if it is UTF-8, else a copy that is."""
    with path.open("rb") as file:  # the first accent may come late in the file
        sample = b"".join([*islice(file, 20), *islice((line for line in file if not line.isascii()), 200)])
    encoding = chardet.detect(sample, max_bytes=len(sample) + 1, include_encodings=ENCODINGS, prefer_superset=True)[
        "encoding"
    ]
    if encoding is None:
        raise GraphAspectError(f"{space.name} is not text, Parquet or a workbook. Export the reviews as CSV or JSON.")
    copy = None if encoding.lower().startswith("utf-8") else space.new_file()
    decoder, number = codecs.getincrementaldecoder(encoding)(), 0
    try:
        with path.open("rb") as old, Path(copy or os.devnull).open("w", encoding="utf-8", newline="") as new:
            for line in old:
                number += 1
                new.write(decoder.decode(line))
            decoder.decode(b"", final=True)
    except UnicodeError as error:
        raise GraphAspectError(
            f"{space.name}, line {number}: a character is cut off or not in {encoding}, unlike the rest of the file. "
            "Mend that line, or export the file again."
        ) from error
    if not encoding.lower().startswith("utf"):
        space.notes.append(f"Read as {encoding}. If letters look wrong, save the file as UTF-8.")
    return copy or path
