"""Finds the few colours that a minimap is drawn in, whether it is crisp, smoothed or compressed."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageColor

from gamespace.arrays import Bools, Floats, Ints
from gamespace.sources.image import ImageTable
from gamespace.sources.image.blends import RIPPLE
from gamespace.sources.image.colours import MOST_FLAT_COLOURS, flat_colours
from gamespace.sources.image.pixels import (
    Pixels,
    around,
    even_pixels,
    hex_colour,
    opaque_pixels,
    packed_colours,
    unpacked_colours,
)

_LEAST_SHARE = 1e-4  # of the picture; a rarer colour is a stray
_COVERED = 0.85  # the least share of a drawn picture that has its own colours, and no blends
_ALIKE = 2 * RIPPLE  # the farthest that compression moves the colour of an area
_DISTINCT = 64  # the farthest that it moves the colour of the fringe round an area
_BLOCK = 8  # pixels that a lossy format codes together; a fringe is no wider
_SAMPLE = 1024  # pixels a side that are enough to find a large area


def drawn_colours(picture: Image.Image) -> dict[str, float]:
    """Each colour's share of an RGBA picture, the commonest first. A painted picture has none."""
    pixels = np.asarray(picture)
    opaque = opaque_pixels(picture)
    colours, counts = _counted(pixels, opaque)
    if len(colours) > MOST_FLAT_COLOURS:
        colours, counts = _smoothed(pixels, opaque) or _compressed(pixels, opaque)
    order = np.argsort(-counts, kind="stable")
    return {hex_colour(colours[at]): float(counts[at] / opaque.sum()) for at in order}


def surfaces_by_colour(
    picture: Image.Image, colours: Iterable[str], surfaces: Pixels
) -> dict[str, int]:
    """For each of the picture's own colours, the surface that most pixels of it have."""
    packed = packed_colours(np.asarray(picture))
    opaque = opaque_pixels(picture)
    found = {}
    for colour in colours:
        has_it = opaque & (packed == int.from_bytes(bytes.fromhex(colour[1:]), "little"))
        found[colour] = int(np.bincount(surfaces[has_it], minlength=1).argmax())
    return found


def alike(colour: str, drawn: Iterable[str]) -> str | None:
    """The nearest of some colours, if compression could have turned it into `colour`."""
    distances = {one: _apart([colour], [one]).item() for one in drawn}
    near = [one for one, distance in distances.items() if distance <= _ALIKE]
    return min(near, key=distances.__getitem__, default=None)


def pixels_like(picture: Image.Image, colour: str) -> Bools:
    """The pixels of an RGBA picture that have a colour, or what compression may make of it."""
    shades = zip(picture.split(), ImageColor.getrgb(colour), strict=False)
    mask = opaque_pixels(picture)
    for band, shade in shades:
        mask &= (np.abs(np.arange(256) - shade) <= _ALIKE)[np.asarray(band)]
    return mask


def unlisted_colours(picture: Image.Image, source: ImageTable) -> list[str]:
    """A note for each drawn colour that is read as a very different one, for want of an entry."""
    typed = source.colors or {}
    if len(listed := sorted(typed)) < 2:
        return []
    size = (min(picture.width, _SAMPLE), min(picture.height, _SAMPLE))
    if not (drawn := list(drawn_colours(picture.resize(size, Image.Resampling.NEAREST)))):
        return []
    apart = _apart(drawn, listed)
    return [
        f'source.colors lacks the image\'s "{colour}", which is read as the nearest colour, '
        f'"{listed[nearest]}" = "{typed[listed[nearest]]}"'
        for colour, row, nearest in zip(drawn, apart, apart.argmin(axis=1), strict=True)
        if row[nearest] > apart[:, nearest].min() + _DISTINCT
    ]


def _smoothed(pixels: Pixels, opaque: Bools) -> tuple[Ints, Ints] | None:
    """The colours of a picture that was saved without loss, however thin or alike its areas are."""
    packed = packed_colours(pixels)
    # The blends along a smoothed edge fill no square of four pixels.
    corner = packed[1:, 1:]
    is_plain = (corner == packed[:-1, 1:]) & (corner == packed[1:, :-1]) & opaque[1:, 1:]
    is_plain &= corner == packed[:-1, :-1]
    plain, counts = np.unique(corner[is_plain], return_counts=True)
    plain = plain[counts > _LEAST_SHARE * counts.sum()]
    colours, counts = _counted(pixels, opaque & np.isin(packed, plain))
    if len(colours) > MOST_FLAT_COLOURS or counts.sum() <= _COVERED * opaque.sum():
        return None
    # Shades that no eye tells apart are the noise of a lossy format.
    is_noisy = (_distances(colours, colours) <= RIPPLE / 2).sum() > len(colours)
    return None if is_noisy else (colours, counts)


def _compressed(pixels: Pixels, opaque: Bools) -> tuple[Ints, Ints]:
    """The colours of a picture that was saved with loss, and how many pixels each has."""
    nothing = np.empty((0, 3), np.int64), np.empty(0, np.int64)
    if not len(found := flat_colours(pixels, opaque)):
        return nothing
    palette = found[:1]
    for colour in found[1:]:
        if _distances([colour], palette).min() > _DISTINCT or _fills_an_area(pixels, colour):
            palette = np.vstack([palette, colour])
    # A small area, such as a gate, may ripple all over.
    rough, counts = _counted(pixels, opaque & even_pixels(pixels, _ALIKE))
    while len(palette) < MOST_FLAT_COLOURS:
        left = counts * (_distances(rough, palette).min(axis=1) > _DISTINCT)
        colour = rough[left.argmax()]
        if left[_distances(rough, [colour])[:, 0] <= _ALIKE].sum() <= _LEAST_SHARE * counts.sum():
            break
        palette = np.vstack([palette, colour])
    colours, counts = _counted(pixels, opaque)
    apart = _distances(colours, palette)
    counts = np.bincount(apart.argmin(axis=1), counts * (apart.min(axis=1) <= _ALIKE))
    return (palette, counts) if counts.sum() > _COVERED * opaque.sum() else nothing


def _fills_an_area(pixels: Pixels, colour: Ints) -> bool:
    """Whether a colour fills a square that is wider than any fringe."""
    is_near = np.ones(pixels.shape[:2], np.bool_)
    for channel, shade in enumerate(colour.tolist()):
        is_near &= np.abs(pixels[..., channel].astype(np.int16) - shade) <= RIPPLE // 2
    return bool(around(np.minimum, np.pad(is_near, 1), _BLOCK // 2).any())


def _counted(pixels: Pixels, chosen: Bools) -> tuple[Ints, Ints]:
    present, counts = np.unique(packed_colours(pixels)[chosen], return_counts=True)
    return unpacked_colours(present), counts


def _apart(some: list[str], others: list[str]) -> Floats:
    return _distances([*map(ImageColor.getrgb, some)], [*map(ImageColor.getrgb, others)])


def _distances(many: ArrayLike, few: ArrayLike) -> Floats:
    """From each colour to each. Importing scipy's cdist would slow every command."""
    return np.stack([np.linalg.norm(np.subtract(many, one), axis=1) for one in np.asarray(few)], 1)
