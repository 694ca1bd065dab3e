"""Says which colours of a map's image stand for which surfaces."""

from pydantic import TypeAdapter

from gamespace.editor.clicks import Click
from gamespace.editor.session import Session
from gamespace.errors import MapError
from gamespace.mapfile.edit import Edit
from gamespace.mapfile.fields import Colour
from gamespace.report.web.encoder import Data


def pick_colour(session: Session, at: Click, surface: str) -> Data | None:
    """Makes the image's colour at a click stand for a surface.

    The first pick also lists the colours that are now floor and wall. Without them, the whole image
    would become the picked surface.
    """
    document, before = session.document, session.draft.text
    if (minimap := document.file.source.minimap(document.path)) is None:
        raise MapError(document.path, "Colours can be picked only from an image.")
    picked = {minimap.colour_at(at.x, at.y): surface}
    if not session.outline["colours"]:
        picked = minimap.present_colours() | picked
        session.draft.apply(Edit(("source", "threshold"), None))
    read = TypeAdapter(Colour).validate_python
    as_typed = {read(typed): typed for typed, _ in session.outline["colours"]}
    for colour, name in picked.items():
        session.draft.apply(Edit(("source", "colors", as_typed.get(colour, colour)), name))
    said = f"That colour is {surface} already. Choose what it should be, and click it again."
    return {"said": said} if session.draft.text == before else None


def drop_colour(session: Session, colour: str) -> None:
    """Forgets a colour. With none left, the image is split into light and dark again."""
    is_last = len(session.outline["colours"]) == 1
    key = ("source", "colors") if is_last else ("source", "colors", colour)
    session.draft.apply(Edit(key, None))
