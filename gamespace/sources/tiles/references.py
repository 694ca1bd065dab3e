"""Finds the tilesets, templates and levels that a tile map names, without decoding it."""

import html
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from gamespace.mapfile.disk import normalised_beside


def files_named(
    path: Path, content: bytes, keys: Sequence[str], suffixes: Sequence[str]
) -> Iterator[Path]:
    """The files under some XML attributes or JSON keys, if `path` has one of some suffixes."""
    if path.suffix.lower() not in suffixes:
        return
    text, key = content.decode(errors="replace"), "|".join(keys)
    for _, typed in re.findall(rf"""\s(?:{key})\s*=\s*(["'])(.*?)\1""", text):
        yield normalised_beside(path, html.unescape(typed))
    for quoted in re.findall(rf'"(?:{key})"\s*:\s*("(?:[^"\\]|\\.)*")', text):
        with suppress(ValueError):
            yield normalised_beside(path, json.loads(quoted))
