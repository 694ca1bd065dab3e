"""The image source: a minimap, in which each pixel's colour says what surface it is."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import Field, TypeAdapter, field_validator, model_validator

from gamespace.errors import Problem
from gamespace.mapfile.fields import Colour, Name, NotNegative
from gamespace.mapfile.references import unknown
from gamespace.mapfile.schema import Bounds, MapFile
from gamespace.mapfile.source_table import SourceObjects, SourceTable

if TYPE_CHECKING:
    from gamespace.mapfile.read import Document
    from gamespace.sources.draft import Choices, Draft
    from gamespace.sources.image.minimap import Minimap
    from gamespace.sources.source import Source


class ImageTable(SourceTable):
    """A minimap. Transparent pixels, and all that is outside it, are wall."""

    key = "image"
    is_flat = True
    needs_roles = True

    image: Name
    """The path of a picture, such as a PNG."""
    bounds: Bounds | None = None
    """The image's outer edges in map units. By default pixels, from the top left, with y down."""
    colors: Annotated[dict[Colour, Name], Field(min_length=1, max_length=255)] | None = None
    """The surface of each colour, such as "#ff8000". A pixel gets that of the nearest colour. By
    default light is floor and dark is wall."""
    threshold: Annotated[float, Field(ge=0, le=255)] | None = None
    """Without colors: the shade, of 255, above which a pixel is floor. By default Otsu's method
    finds it."""
    simplify: NotNegative = 0
    """How far an outline may move so as to be smoother, in map units."""

    @field_validator("colors", mode="wrap")
    @classmethod
    def _colours_differ(cls, typed: Any, validate: Any) -> Any:
        colours = validate(typed)
        for key, surface in typed.items():
            if colours[TypeAdapter(Colour).validate_python(key)] != surface.strip():
                raise ValueError(f"gives {key} two meanings")
        return colours

    @model_validator(mode="after")
    def _one_rule(self) -> Self:
        if self.colors and self.threshold is not None:
            raise ValueError("has both colors and threshold; keep one")
        return self

    def bounds_of(self, width: int, height: int) -> Bounds:
        """The outer edges, in map units, of an image with this many pixels."""
        return self.bounds or Bounds(left=0, top=0, right=width, bottom=height)

    def conflicts(self, file: MapFile) -> Iterator[Problem]:
        for colour, surface in (self.colors or {}).items():
            key = ("source", "colors", colour)
            yield from unknown(key, [surface], "in [surfaces]", file.all_surfaces)

    def read_objects(self, map_path: Path) -> SourceObjects:
        from gamespace.sources.image.dots import read_dots

        return read_dots(map_path, self)

    def open(self, document: Document) -> Source:
        from gamespace.sources.image.source import ImageSource

        return ImageSource(document, self)

    def minimap(self, map_path: Path) -> Minimap:
        from gamespace.sources.image.minimap import Minimap

        return Minimap(map_path, self)

    @classmethod
    def file_types(cls) -> tuple[str, Iterable[str]]:
        from PIL import Image

        return "an image such as a PNG", Image.registered_extensions()

    @classmethod
    def draft(cls, draft: Draft, typed_path: str, given: Choices) -> None:
        from gamespace.sources.image.draft import draft_image

        given.require_none(draft)
        draft_image(draft, typed_path)
