"""Reads a minimap: which surface each pixel is, and the outlines between them."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import shapely
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from gamespace.arrays import Bools, Floats, Ints, as_points
from gamespace.errors import MapError, Problem
from gamespace.mapfile.disk import Unreadable, beside, opened
from gamespace.mapfile.files_read import note_read
from gamespace.mapfile.schema import FLOOR
from gamespace.phrases import number
from gamespace.progress import announce
from gamespace.sources.flat import Outlines
from gamespace.sources.image import ImageTable
from gamespace.sources.image.colours import classify_pixels
from gamespace.sources.image.palette import unlisted_colours
from gamespace.sources.image.pixels import Box, Pixels, grown

MOST_PIXELS = 8192 * 8192
MOST_CORNERS = 1_000_000
_STRETCH = 0.05  # the share by which the two sides of a pixel may differ without a note


def read_image(map_path: Path, source: ImageTable, dots: Sequence[Box]) -> tuple[Outlines, Floats]:
    """Traces the outline of each surface along the edges of its pixels. Raises MapError.

    `dots` are those that are nodes. Also returns the step, in map units, to the next column and to
    the next row of pixels.
    """
    announce(f"Reading {source.image}")
    if 0 < (source.threshold or 0) < 1:
        message = "must be a shade from 0 to 255; mid grey is 127"
        problem = Problem(message, ("source", "threshold"), str(source.threshold))
        raise MapError(map_path, problem)
    picture = open_image(map_path, source)
    names, surfaces = classify_pixels(picture, source)
    for box in dots if FLOOR in names else ():
        _erase_islands(surfaces[grown(box, 2)], names.index(FLOOR))
    steps = _outline_steps(surfaces)
    if steps is None:
        advice = "remove its noise or dithering, or scale it down"
        message = f"has more than {MOST_CORNERS:,} corners; {advice}"
        raise MapError(map_path, source.problem(message))
    height, width = surfaces.shape
    bounds = source.bounds_of(width, height)
    scale = np.array([(bounds.right - bounds.left) / width, (bounds.bottom - bounds.top) / height])

    borders = shapely.line_merge(_as_lines(steps))
    faces = shapely.get_parts(shapely.polygonize(shapely.get_parts(borders)))
    column, row = shapely.get_coordinates(shapely.point_on_surface(faces)).astype(np.int64).T
    if source.simplify:
        faces = _simplified(faces, borders, source.simplify / np.abs(scale).max())
    faces = shapely.transform(faces, lambda xy: xy * scale + (bounds.left, bounds.top))
    shapes = {
        name: shapely.MultiPolygon(list(faces[surfaces[row, column] == index]))
        for index, name in enumerate(names)
    }
    notes = *unlisted_colours(picture, source), *_stretch(np.abs(scale), width, height)
    return Outlines(shapes, bounds, float(np.abs(scale).max()), notes), scale


def _erase_islands(window: Pixels, floor: int) -> None:
    """A dot that lies wholly in a wall or in water marks a place there, and is no floor."""
    from scipy import ndimage  # slow to import, and most maps have no dots

    is_floor = window == floor
    if is_floor.any() and not is_floor.all():
        is_island = is_floor & ndimage.binary_fill_holes(~is_floor)
        window[is_island] = np.bincount(window[~is_floor]).argmax()


def _stretch(pixel: Floats, width: int, height: int) -> list[str]:
    """A note if a pixel, of this width and height in map units, is clearly not square."""
    ratio = float(pixel.max() / pixel.min())
    # Cropping an image to whole pixels changes its shape a little.
    if ratio <= 1 + max(_STRETCH, 1 / min(width, height)):
        return []
    more, less = ("across", "down") if pixel[0] > pixel[1] else ("down", "across")
    return [
        f"source.bounds stretch the image {ratio:.3g} times as much {more} as {less}: it has "
        f"{width} by {height} pixels, and they span {number(pixel[0] * width)} by "
        f"{number(pixel[1] * height)}"
    ]


def open_image(map_path: Path, source: ImageTable) -> Image.Image:
    """The image, upright, in 8-bit RGBA. Raises MapError."""
    path = beside(map_path, source.image)
    try:
        with opened(path, "image") as file:
            picture = _decoded(file)
            file.seek(0)
            note_read(path, file.read())
    except Unreadable as error:
        raise MapError(map_path, source.problem(str(error))) from None
    return picture


def _decoded(file: BinaryIO) -> Image.Image:
    """An image file's pixels, upright and in 8-bit RGBA. Raises Unreadable."""
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(file) as stored:
            if stored.width * stored.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            _mend_colour_key(stored)
            picture = _upright(stored)
            if picture.mode.startswith("I") or picture.mode == "F":
                picture = _to_eight_bits(picture)
            picture = picture.convert("RGBA")
    except Image.DecompressionBombError:
        raise Unreadable(f"has more than {MOST_PIXELS:,} pixels; scale it down") from None
    except UnidentifiedImageError:
        raise Unreadable("is not an image that can be read; save it as PNG") from None
    except MemoryError:
        raise
    except Exception as error:  # Pillow's decoders raise whatever they happen to meet
        raise Unreadable(f"is cut off or damaged ({error}); export or copy it again") from None
    # Engines save a capture with an alpha channel that they never filled in.
    *colours, (_, most_alpha) = (band.getextrema() for band in picture.split())
    if not most_alpha and any(low != high for low, high in colours):
        picture.putalpha(255)
    return picture


def _mend_colour_key(stored: Any) -> None:
    """Pillow scales a PNG's pixels to eight bits, but not the colour that is transparent."""
    if stored.format != "PNG" or (key := stored.info.get("transparency")) is None:
        return
    depth = stored.tile[0].args
    if depth == "RGB;16B":
        stored.info["transparency"] = tuple(channel >> 8 for channel in key)
    elif depth in ("L;2", "L;4") and key <= (white := 2 ** int(depth[-1]) - 1):
        stored.info["transparency"] = key * 255 // white


def _upright(stored: Image.Image) -> Image.Image:
    # Pillow would write all tags anew, and fail on any that is malformed. It gets only this one.
    stored.load()
    tags = stored.getexif()
    for tag in set(tags) - {ExifTags.Base.Orientation}:
        del tags[tag]
    stored.info["exif"] = tags.tobytes()
    return ImageOps.exif_transpose(stored)


def _to_eight_bits(picture: Image.Image) -> Image.Image:
    # Pillow's own conversion clips deep greys at 255 where it should scale them.
    shades = np.nan_to_num(np.asarray(picture))
    top = 65535 if picture.mode.startswith("I;16") else shades.max()
    white = next((white for white in (1, 255, 65535) if top <= white), top)
    grey = np.round(shades * np.float32(255 / white)).clip(0, 255).astype(np.uint8)
    opaque = shades != picture.info.get("transparency", -1)
    return Image.fromarray(np.dstack([grey, opaque * np.uint8(255)]))


def _outline_steps(surfaces: Pixels) -> Ints | None:
    """The straight stretches of pixel edge between surfaces, as pairs of pixel corners."""
    padded = np.pad(surfaces, 1, constant_values=255)
    across = padded[:-1, :] != padded[1:, :]
    down = padded[:, :-1] != padded[:, 1:]
    # A stretch ends wherever one of the other direction meets it.
    meets = (across[:, :-1] | across[:, 1:]) & (down[:-1, :] | down[1:, :])
    if np.count_nonzero(meets) > MOST_CORNERS:
        return None
    return np.concatenate([_stretches(across, meets), _stretches(down.T, meets.T)[..., ::-1]])


def _as_lines(steps: Ints) -> Any:
    """Pairs of corners as one shapely geometry, without a Python object for each."""
    offsets = 2 * np.arange(len(steps) + 1), np.array([0, len(steps)])
    corners = steps.reshape(-1, 2).astype(np.float64)
    return shapely.from_ragged_array(shapely.GeometryType.MULTILINESTRING, corners, offsets)[0]


def _stretches(edges: Bools, meets: Bools) -> Ints:
    row, column = np.nonzero(meets)
    goes_on = np.flatnonzero(edges[row, column + 1])
    corners = np.c_[column, row]
    return np.stack([corners[goes_on], corners[goes_on + 1]], axis=1)


def _simplified(faces: Any, borders: Any, pixels: float) -> Any:
    """Faces whose outlines have moved by at most `pixels`. Neighbours still share theirs."""
    kept = as_points(shapely.get_coordinates(borders.simplify(pixels, preserve_topology=True)))
    rings, face = shapely.get_rings(faces, return_index=True)
    corners, ring = shapely.get_coordinates(rings, return_index=True)
    points = as_points(corners)
    is_new = np.diff(ring, append=-1) == 0  # a ring's last corner repeats its first
    flattened = np.bincount(ring, np.isin(points, kept) & is_new) < 3
    keep = np.isin(points, np.append(kept, points[flattened[ring]])) & is_new
    return shapely.polygons(shapely.linearrings(corners[keep], indices=ring[keep]), indices=face)
