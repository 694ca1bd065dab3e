"""Sets what turns a picture's pixels into seconds: its scale, and a profile's speed and size."""

from collections.abc import Iterator
from typing import Any, Literal

from gamespace.editor.session import Session
from gamespace.errors import KeyPath, MapError
from gamespace.mapfile.edit import Edit, value_at
from gamespace.mapfile.fields import Positive
from gamespace.report.web.encoder import Data

# What is tied to the picture. "*" is each entry. Speeds, sizes and ranges are the game's, and stay.
_ON_THE_PICTURE = (
    ("snap",),
    ("source", "simplify"),
    ("source", "bounds", "*"),
    ("nodes", "*", "at"),
    ("areas", "*", "polygon"),
    ("links", "*", "from"),
    ("links", "*", "to"),
)


def set_scale(session: Session, measured: Positive, real: Positive) -> None:
    """Resizes the image so that a length is what it should be. All on it keeps its place."""
    draft, document = session.draft, session.document
    if (minimap := document.file.source.minimap(document.path)) is None:
        raise MapError(draft.path, "Only an image needs a scale. This level has its own units.")
    for one in (document, *document.variants.values()):
        if sheet := one.file.csv.nodes or one.file.csv.links:
            problem = f"The points in {sheet} would lose their places, since it is never written."
            raise MapError(draft.path, f"{problem} Give source.bounds in the units of that file.")
    if not draft.has(("source", "bounds")):
        draft.apply(Edit(("source", "bounds"), minimap.bounds.model_dump()))
    factor = float(f"{real / measured:.4g}")  # two clicks are no more exact than that
    tables = draft.tables()
    patterns = [*_ON_THE_PICTURE, *(("variants", "*", *one) for one in _ON_THE_PICTURE)]
    for key in (key for pattern in patterns for key in _matching(tables, pattern)):
        if (new := _scaled(old := value_at(tables, key), factor)) != old:
            draft.apply(Edit(key, new))


def set_profile(
    session: Session,
    name: str,
    keys: dict[Literal["speed", "radius", "height"], int | float | None],
) -> None:
    """Changes or clears a movement profile's speed or size."""
    session.draft.apply(*(Edit(("movement", name, key), value) for key, value in keys.items()))


def _matching(tables: Data, pattern: tuple[str, ...]) -> Iterator[KeyPath]:
    """The keys that fit a pattern."""
    if not pattern:
        yield ()
        return
    for key in _matching(tables, pattern[:-1]):
        holder = value_at(tables, key)
        if isinstance(holder, dict):
            yield from ((*key, name) for name in holder if pattern[-1] in ("*", name))
        elif isinstance(holder, list) and pattern[-1] == "*":
            yield from ((*key, index) for index in range(len(holder)))


def _scaled(value: Any, factor: float) -> Any:
    """A number, or the numbers in a list, times a factor. A node's name stays as it is."""
    if isinstance(value, list):
        return [_scaled(inner, factor) for inner in value]
    if isinstance(value, bool) or not isinstance(value, int | float):
        return value
    scaled = float(f"{value * factor:.10g}")  # without the noise of binary fractions
    return int(scaled) if scaled.is_integer() else scaled
