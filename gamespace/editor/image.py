"""The source image: shown under the map, and its colours picked."""

import io

import numpy as np

from gamespace.editor.clicks import Click
from gamespace.errors import MapError
from gamespace.mapfile.read import Document
from gamespace.mapfile.schema import Bounds
from gamespace.report.web.encoder import Data
from gamespace.sources.colours import Pixels, classify_pixels
from gamespace.sources.image import open_image
from gamespace.sources.palette import alike, drawn_colours, surfaces_of

_REACH = 2  # pixels round a click, so that a speck of texture is not taken for the surface


def png(document: Document) -> bytes:
    """The pixels as the reader sees them, whatever the file's format."""
    saved = io.BytesIO()
    open_image(document).save(saved, "png", compress_level=1)
    return saved.getvalue()


def frame(document: Document) -> Data | None:
    """The image's edges in the map's units, or None if the source is no image."""
    return (
        _bounds(document, open_image(document).size).model_dump() if _has_image(document) else None
    )


def colour_at(document: Document, click: Click) -> str:
    """The colour that a click means, as #rrggbb, in spite of texture and compression."""
    if not _has_image(document):
        raise MapError(document.path, "Colours can be picked only from an image.")
    image = open_image(document)
    edges, pixels = _bounds(document, image.size), np.asarray(image)
    column = (click.x - edges.left) / (edges.right - edges.left) * image.width
    row = (click.y - edges.top) / (edges.bottom - edges.top) * image.height
    if not (0 <= column < image.width and 0 <= row < image.height):
        raise MapError(document.path, "That is outside the image.")
    if pixels[int(row), int(column), 3] < 128:
        raise MapError(document.path, "The image is transparent there, which is always wall.")
    near = pixels[
        max(int(row) - _REACH, 0) : int(row) + _REACH + 1,
        max(int(column) - _REACH, 0) : int(column) + _REACH + 1,
    ]
    # Only pixels like the one that was clicked, or a thin line could never be picked.
    unlike = np.abs(near.astype(np.int64) - pixels[int(row), int(column)]).max(axis=2)
    picked = _typical(near[unlike <= 32])
    # Two entries for one compressed colour would split its area into specks.
    drawn = drawn_colours(image)
    if (meant := alike(picked, drawn)) is None:
        return picked
    listed = (one for one in document.file.source.colors or () if alike(one, drawn) == meant)
    return alike(meant, listed) or meant


def present_colours(document: Document) -> dict[str, str]:
    """A table of colours that gives the same floor as the split into light and dark."""
    image = open_image(document)
    names, surfaces = classify_pixels(image, document.file.source)
    if drawn := drawn_colours(image):
        return {colour: names[at] for colour, at in surfaces_of(image, drawn, surfaces).items()}
    pixels = np.asarray(image)
    parts = (pixels[(surfaces == at) & (pixels[..., 3] >= 128)] for at in range(len(names)))
    return {_typical(part): name for name, part in zip(names, parts, strict=True) if len(part)}


def _typical(pixels: Pixels) -> str:
    """The median colour, as #rrggbb."""
    return "#" + bytes(np.median(pixels[:, :3], axis=0).astype(np.uint8)).hex()


def _has_image(document: Document) -> bool:
    return document.file.source.image is not None


def _bounds(document: Document, size: tuple[int, int]) -> Bounds:
    return document.file.source.bounds or Bounds(left=0, top=0, right=size[0], bottom=size[1])
