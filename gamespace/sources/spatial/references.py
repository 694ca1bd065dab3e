"""Finds the files that a model names, such as a glTF file's buffers, without decoding it."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from gamespace.mapfile.disk import normalised_beside

MODELS_THAT_NAME_FILES = (".glb", ".gltf", ".obj")


def files_named_by_model(path: Path, content: bytes) -> Iterator[Path]:
    """The buffers, textures and material libraries of the model at `path`, if it is one."""
    if (suffix := path.suffix.lower()) in MODELS_THAT_NAME_FILES:
        yield from (normalised_beside(path, name) for name in _names(suffix, content))


def _names(suffix: str, content: bytes) -> Iterator[str]:
    if suffix == ".obj":
        yield from (os.fsdecode(name.strip()) for name in re.findall(rb"mtllib (.*)", content))
        return
    for quoted in re.findall(rb'"uri"\s*:\s*("(?!data:)(?:[^"\\]|\\.)*")', content):
        with suppress(ValueError):
            yield from {json.loads(quoted), unquote(json.loads(quoted))}
