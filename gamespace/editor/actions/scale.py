"""Sets what turns a picture's pixels into seconds: its scale, and a profile's speed and size."""

from typing import Literal

from gamespace.editor.rescaling import BOUNDS, scaling
from gamespace.editor.session import Session
from gamespace.errors import MapError
from gamespace.mapfile.edit import Edit
from gamespace.mapfile.fields import Positive
from gamespace.phrases import number
from gamespace.report.web.encoder import Data


def set_scale(session: Session, measured: Positive, real: Positive) -> Data:
    """Resizes the image so that a length is what it should be. All on it keeps its place."""
    draft, document = session.draft, session.document
    if (minimap := document.file.source.minimap(document.path)) is None:
        raise MapError(draft.path, "Only an image needs a scale. This level has its own units.")
    for one in (document, *document.variants.values()):
        if sheet := one.file.csv.nodes or one.file.csv.links:
            problem = f"The points in {sheet} would lose their places, since it is never written."
            raise MapError(draft.path, f"{problem} Give source.bounds in the units of that file.")
    if not draft.has(BOUNDS):
        draft.apply(Edit(BOUNDS, {edge: int(pixel) for edge, pixel in minimap.bounds}))
    factor = float(f"{real / measured:.4g}")  # two clicks are no more exact than that
    draft.apply(*scaling(draft.tables(), factor))
    edges = minimap.bounds
    sides = (edges.right - edges.left, edges.bottom - edges.top)
    width, height = (number(abs(side) * factor) for side in sides)
    return {"said": f"The image is now {width} by {height} units."}


def set_profile(
    session: Session,
    name: str,
    keys: dict[Literal["speed", "radius", "height"], int | float | None],
) -> None:
    """Changes or clears a movement profile's speed or size."""
    session.draft.apply(*(Edit(("movement", name, key), value) for key, value in keys.items()))
