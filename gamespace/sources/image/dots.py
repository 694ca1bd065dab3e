"""Dots: the small, bright spots with which a designer marks bases and pickups on a minimap."""

import colorsys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageColor
from scipy import ndimage

from gamespace.arrays import Bools, Floats
from gamespace.errors import SceneObject
from gamespace.mapfile.level_object import LevelObject
from gamespace.mapfile.merging import Merger
from gamespace.sources.image import ImageTable
from gamespace.sources.image.colours import otsu_threshold
from gamespace.sources.image.palette import drawn_colours, pixels_like
from gamespace.sources.image.pixels import opaque_pixels
from gamespace.sources.image.read import open_image

# Each hue's name, and the angle on the colour wheel at which it ends.
_HUES = {15: "red", 42: "orange", 72: "yellow", 165: "green", 190: "cyan", 255: "blue"}
_HUES |= {335: "purple", 360: "red"}
_BRIGHT = 0.55  # the least saturation, and the least value, of a dot's colour
_SAME_HUE = 1 / 20  # of the colour wheel
_MOST_SHARE = 0.05  # of the picture, that all the dots of one colour cover
_WIDEST = 0.12  # of the picture's longer side
_LONGEST = 4 / 3  # times a dot's own width; ponds and flower beds are seldom as round
_LEAST_FILL = 0.4  # of the box round a dot; a diamond or a triangle fills half
_CLEAR = 0.75  # of the pixels round a dot
_SPECK = 0.1  # of the largest dot's area: a smaller piece is noise from compression


@dataclass(frozen=True)
class Dot:
    """One spot of a picture. Lengths are in pixels."""

    hue: str
    box: tuple[slice, ...]  # its rows and its columns
    area: int

    @property
    def centre(self) -> Floats:
        """Its x and y."""
        return np.array([(side.start + side.stop) / 2 for side in reversed(self.box)])


@dataclass(frozen=True)
class Dots:
    """The dots of a picture. Only a role makes a node of any."""

    placed: list[LevelObject]

    def add_to(self, merger: Merger) -> None:
        """A picture brings nothing by itself."""


def read_dots(map_path: Path, source: ImageTable) -> Dots:
    """The dots of the image that a map file names, as "red_dot" and so on. Raises MapError."""
    picture = open_image(map_path, source)
    edges = source.bounds_of(*picture.size)
    corner = np.array([edges.left, edges.top])
    step = ([edges.right, edges.bottom] - corner) / picture.size

    def as_pixel(point: Sequence[float]) -> str:
        return "the pixel at x = {:.0f}, y = {:.0f}".format(*(point - corner) / step)

    file, placed = Path(source.image).name, []
    for dot in find_dots(picture, drawn_colours(picture)):
        name = f"{dot.hue}_dot"
        full_name = "{}_{:.0f}_{:.0f}".format(name, *dot.centre)
        point = corner + dot.centre * step
        origin = SceneObject(file, full_name, kind="dot", in_editor=as_pixel)
        placed.append(LevelObject(name, full_name, origin, point.tolist))
    return Dots(placed)


def find_dots(picture: Image.Image, shares: Mapping[str, float]) -> list[Dot]:
    """The dots of an RGBA picture, whose drawn colours have these shares of it.

    A colour that is also used for anything longer or larger, such as a gate or a pond, has no
    dots. Of several colours with one hue, only the purest that has any counts.
    """
    bright = [colour for colour in shares if min(_hsv(colour)[1:]) >= _BRIGHT]
    if not (rare := [colour for colour in bright if shares[colour] <= _MOST_SHARE]):
        return []
    angles, *strengths = map(np.asarray, picture.convert("RGB").convert("HSV").split())
    opaque = opaque_pixels(picture)
    is_bright = opaque & (np.minimum(*strengths) >= 255 * _BRIGHT)
    for ground in (colour for colour in bright if colour not in rare):
        is_bright &= ~pixels_like(picture, ground)
    grey = np.asarray(picture.convert("L"))
    is_light = grey > otsu_threshold(grey[opaque])
    dots = []
    for colour in sorted(rare, key=lambda colour: -_hsv(colour)[1]):
        # Smoothing and compression give one dot many shades, which all keep its hue.
        turns = (np.arange(256) / 255 - _hsv(colour)[0] + 0.5) % 1 - 0.5
        mask = is_bright & (np.abs(turns) <= _SAME_HUE)[angles]
        spots = list(_spots(hue_of(colour), mask, pixels_like(picture, colour)))
        if all(_is_round(one, max(picture.size)) and _is_clear(one, is_light) for one in spots):
            dots += spots
            is_bright &= ~mask
    return dots


def hue_of(colour: str) -> str:
    """The everyday name of a colour's hue.

    >>> hue_of("#e02020"), hue_of("#2080ff"), hue_of("#ffd700")
    ('red', 'blue', 'yellow')
    """
    return next(name for end, name in _HUES.items() if 360 * _hsv(colour)[0] <= end)


def _hsv(colour: str) -> tuple[float, float, float]:
    return colorsys.rgb_to_hsv(*(shade / 255 for shade in ImageColor.getrgb(colour)))


def _spots(hue: str, mask: Bools, seeds: Bools) -> Iterator[Dot]:
    """The pieces of a mask that hold some of the `seeds`, but for specks."""
    pieces = ndimage.label(mask, np.ones((3, 3)))[0]
    own = np.unique(pieces[seeds & mask])
    areas, boxes = np.bincount(pieces[mask]), ndimage.find_objects(pieces)
    for piece in own[areas[own] >= _SPECK * areas[own].max(initial=0)]:
        yield Dot(hue, boxes[piece - 1], int(areas[piece]))


def _is_round(spot: Dot, picture_side: int) -> bool:
    """Whether a spot is as small and compact as a dot."""
    short, long = sorted(side.stop - side.start for side in spot.box)
    is_small = long <= min(_WIDEST * picture_side, _LONGEST * short + 1)
    return bool(is_small and spot.area >= _LEAST_FILL * short * long)


def _is_clear(spot: Dot, is_light: Bools) -> bool:
    """Whether a spot has nearly all light or all dark round it. A gate has walls on two sides."""

    def grown(pixels: int) -> Bools:
        return is_light[tuple(slice(max(s.start - pixels, 0), s.stop + pixels) for s in spot.box)]

    inner, outer = grown(0), grown(2)
    light = (outer.sum() - inner.sum()) / (outer.size - inner.size)
    return bool(max(light, 1 - light) >= _CLEAR)
