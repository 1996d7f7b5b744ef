"""Bytes become UTF-8, the one encoding that DuckDB reads well."""

import codecs
import re
import shutil
from itertools import islice
from pathlib import Path

from graphaspect.errors import GraphAspectError
from graphaspect.readers.table import Workspace

# What spreadsheets save, commonest first. A few accents fit several of them equally well, and then the order decides.
ENCODINGS = ["cp1252", "cp1250", "cp1251", "cp1254", "cp1253", "cp1255", "cp1256", "cp932", "gb18030", "cp949", "big5"]
ENCODINGS += ["mac_roman", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
BLOCK = 1 << 18


def as_utf8(path: Path, space: Workspace) -> Path:
    """The file itself if it is UTF-8, else a copy that is."""
    with path.open("rb") as file:
        head = file.read(BLOCK)
        wide = head.count(0) * 20 > len(head) + 40 or head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        if not wide and _is_utf8(path):
            return path
        file.seek(0)
        evidence = head if wide else b"".join(islice((line for line in file if not line.isascii()), 500))[:BLOCK]
    if not wide:
        _refuse_damaged_utf8(path, evidence, space)
    encoding = _detect(evidence)
    if encoding is None or (not wide and len(re.findall(rb"[\0-\x08\x0e-\x1a]", head)) * 50 > len(head)):
        raise GraphAspectError(f"{space.name} is not text, Parquet or a workbook. Export the reviews as CSV or JSON.")
    copy = space.new_file()
    try:
        with path.open(encoding=encoding, newline="") as old, copy.open("w", encoding="utf-8", newline="") as new:
            shutil.copyfileobj(old, new)
    except UnicodeError as error:
        raise GraphAspectError(f"{space.name} is cut off or mixes encodings. Save it again as UTF-8.") from error
    if not wide:
        space.notes.append(f"Read as {encoding}. If letters look wrong, save the file as UTF-8.")
    return copy


def _is_utf8(path: Path) -> bool:
    try:
        with path.open(encoding="utf-8", newline="") as file:
            while file.read(BLOCK):
                pass
    except UnicodeDecodeError:
        return False
    return True


def _refuse_damaged_utf8(path: Path, evidence: bytes, space: Workspace) -> None:
    """UTF-8 with a few bad bytes would pass for a code page, and every accent in it would be garbled."""
    text = evidence.decode("utf-8", "replace")
    bad = text.count("\ufffd")
    if len(text) - len(text.encode("ascii", "ignore")) >= 2 * bad:
        with path.open(encoding="utf-8", errors="surrogateescape") as file:
            line = next(number for number, text in enumerate(file, 1) if re.search("[\udc80-\udcff]", text))
        raise GraphAspectError(
            f"{space.name}, line {line}: a character is cut off or not in UTF-8, unlike the rest of the file. "
            "Mend that line, or export the file again."
        )


def _detect(evidence: bytes) -> str | None:
    from charset_normalizer import from_bytes

    matches = from_bytes(evidence, cp_isolation=ENCODINGS, preemptive_behaviour=False)
    if (best := matches.best()) is None:
        return None
    if best.encoding.startswith("utf"):
        return best.encoding
    close = [
        match for match in matches if match.chaos <= best.chaos + 0.05 and match.coherence >= best.coherence - 0.15
    ]
    return min((name for match in close for name in match.could_be_from_charset), key=ENCODINGS.index)
