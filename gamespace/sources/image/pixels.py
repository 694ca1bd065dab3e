"""Small operations on the pixels of an RGBA picture."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from gamespace.arrays import Bools, Ints

Box = tuple[slice, ...]  # some rows, and some columns
Pixels = NDArray[np.uint8]

LEAST_ALPHA = 128  # a pixel that is more transparent than this is wall


def opaque_pixels(picture: Image.Image) -> Bools:
    return np.asarray(picture.getchannel("A")) >= LEAST_ALPHA


def even_pixels(pixels: Pixels, ripple: int) -> Bools:
    """The pixels round which no channel varies by more than `ripple`."""
    is_even = np.ones(pixels.shape[:2], np.bool_)
    for channel in range(3):
        shades = pixels[..., channel].copy()
        is_even &= around(np.maximum, shades, 1) - around(np.minimum, shades, 1) <= ripple
    return is_even


def around(pick: np.ufunc, values: Any, reach: int) -> Any:
    """The np.minimum or np.maximum of the values within `reach` pixels of each, on both axes.

    scipy's filters take ten times as long.
    """
    picked = values.copy()
    for lines in (picked, picked.T) * reach:
        pick(lines[1:], lines[:-1], out=lines[1:])
        pick(lines[:-1], lines[1:], out=lines[:-1])
    return picked


def grown(box: Box, pixels: int) -> Box:
    """A box with some more pixels on each side, as far as the picture has them."""
    return tuple(slice(max(side.start - pixels, 0), side.stop + pixels) for side in box)


def packed_colours(pixels: Pixels) -> NDArray[np.uint32]:
    """Each pixel's colour as one number."""
    return np.asarray(pixels.view("<u4")[..., 0] & 0xFFFFFF)


def unpacked_colours(packed: Any) -> Ints:
    """Rows of red, green and blue, from packed colours."""
    return np.asarray(packed[:, None] >> np.array([0, 8, 16]) & 255)


def hex_colour(colour: Any) -> str:
    """Red, green and blue as a map file has them.

    >>> hex_colour(np.array([255, 128, 0]))
    '#ff8000'
    """
    return "#" + bytes(colour.astype(np.uint8)).hex()
