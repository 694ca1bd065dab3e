"""What the two editors' readers share: limits, and JSON that is checked against a model."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from gamespace.errors import spelled
from gamespace.mapfile.disk import MEGABYTE, Unreadable, read_bytes

MOST_BYTES = 128 * MEGABYTE
MOST_CELLS = 2048 * 2048  # in one layer
MOST_CELLS_IN_ALL = 8 * MOST_CELLS
MOST_OBJECTS = 100_000
MOST_CORNERS = 500_000  # of objects, or of collision shapes that do not just fill their cells
MOST_EDGES = 1_000_000  # of cells, in the outline of one layer's surface

Pixels = Annotated[float, Field(ge=-1e7, le=1e7)]
Size = Annotated[int, Field(ge=1, le=100_000)]  # of a tile, in pixels
Count = Annotated[int, Field(ge=0, le=10**7)]


class Record(BaseModel):
    """A part of an editor's file. It lists only the keys that are used, under their own names."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)


Kind = TypeVar("Kind", bound=Record)


def read_json(path: Path, what: str) -> dict[str, Any]:
    """The object in a JSON file that should hold `what`, such as "tileset". Raises Unreadable."""
    try:
        tree = json.loads(read_bytes(path, what, MOST_BYTES))
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"is broken or cut off ({error}); save it again") from None
    if not isinstance(tree, dict):
        raise Unreadable(f"is JSON, but no {what}")
    return tree


def validated(kind: type[Kind], tree: Any) -> Kind:
    """Raises Unreadable, naming the first key that is wrong."""
    try:
        return kind.model_validate(tree)
    except ValidationError as error:
        first = error.errors()[0]
        is_simple = isinstance(first["input"], str | int | float)
        found = f" = {first['input']!r:.40}" if is_simple else ""
        where = f"{spelled(first['loc'][-8:])}{found}"
        raise Unreadable(f"cannot be read at {where}: {first['msg']}") from None


@contextmanager
def needing(what: str) -> Iterator[None]:
    """Words the faults of another file, such as "the tileset a.tsx", as faults of this one."""
    try:
        yield
    except Unreadable as error:
        raise Unreadable(f"needs {what}, which {error}") from None


def require_few(count: int, most: int, what: str) -> None:
    """Raises Unreadable if a level has too many of something."""
    if count > most:
        raise Unreadable(f"has more than {most:,} {what}, which is the limit")
