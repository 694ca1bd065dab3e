"""Adds, changes, reshapes and deletes areas and links."""

from typing import Annotated, Any, Literal

from pydantic import Field

from gamespace.editor import clicks
from gamespace.editor.actions.nodes import Value
from gamespace.editor.clicks import Click
from gamespace.editor.outline import plan_axes
from gamespace.editor.session import Session
from gamespace.errors import KeyPath, MapError, spelled
from gamespace.mapfile.edit import APPEND, Edit, value_at
from gamespace.mapfile.fields import Number, Table
from gamespace.report.web.encoder import Data

LinkKey = Literal["one_way", "length", "teams"]


class Entry(Table):
    """Names a link or an area of the map, or of one of its variants."""

    of: Literal["links", "areas"]
    index: Annotated[int, Field(ge=0)]
    variant: str | None = None

    @property
    def key(self) -> KeyPath:
        return (*(("variants", self.variant) if self.variant else ()), self.of, self.index)


class Corner(Table):
    """A corner of a reshaped area: the old corner `like`, or a spot at that corner's height."""

    like: Annotated[int, Field(ge=0)]
    xy: Annotated[list[Number], Field(min_length=2, max_length=2)] | None = None


def add_area(
    session: Session, corners: Annotated[list[Click], Field(min_length=3)], surface: str
) -> None:
    polygon = clicks.polygon(session.worker.latest, corners)
    session.draft.apply(Edit(("areas", APPEND), {"polygon": polygon, "surface": surface}))


def add_link(
    session: Session, ends: tuple[Click | str, Click | str], keys: dict[LinkKey, Value]
) -> None:
    """Links two places, each a click or a node's name."""
    start, end = (e if isinstance(e, str) else clicks.point(session.worker.latest, e) for e in ends)
    given: Data = {key: value for key, value in keys.items() if value is not None}
    # The map itself cannot name a node that only a variant has.
    named = {one for one in ends if isinstance(one, str)}
    is_of_the_map = named <= {node["name"] for node in session.outline["nodes"]}
    variant = None if is_of_the_map else session.variant
    session.draft.apply(Edit(("links", APPEND), {"from": start, "to": end} | given, None, variant))


def set_entry(
    session: Session, entry: Entry, keys: dict[LinkKey | Literal["surface"], Value]
) -> None:
    """Changes or clears some keys of a link or an area."""
    session.draft.apply(*(Edit((*entry.key, key), value) for key, value in keys.items()))


def delete_entry(session: Session, entry: Entry) -> None:
    session.draft.apply(Edit(entry.key, None))


def reshape_area(
    session: Session, entry: Entry, corners: Annotated[list[Corner], Field(min_length=3)]
) -> None:
    """Moves, adds or removes corners. Those that do not move stay as they were typed."""
    old = _typed(session, entry, "polygon")
    polygon = [list(old[corner.like % len(old)]) for corner in corners]
    for corner, point in zip(corners, polygon, strict=True):
        if corner.xy:
            x, y = plan_axes(session.document, point)
            typed = corner.xy[0], corner.xy[1] / session.document.stretch
            point[x], point[y] = clicks.rounded(session.worker.latest, typed)
    session.draft.apply(Edit((*entry.key, "polygon"), polygon))


def reshape_link(
    session: Session, entry: Entry, ends: dict[Literal["from", "to"], Click | str]
) -> Data | None:
    """Moves ends of a link, each to a click or onto a node."""
    said = None
    for key, end in ends.items():
        new: str | list[float]
        if isinstance(end, str):
            new = end
        else:
            new, storey = clicks.dragged(session.worker.latest, _typed(session, entry, key), end)
            said = {"said": f"The link's end is now on the {storey}."} if storey else said
        session.draft.apply(Edit((*entry.key, key), new))
    return said


def _typed(session: Session, entry: Entry, key: str) -> Any:
    """What the draft has at a key of an entry. Raises MapError if nothing."""
    if not (value := value_at(session.draft.tables(), (*entry.key, key))):
        raise MapError(session.draft.path, f"{spelled((*entry.key, key))} is not in the file")
    return value
