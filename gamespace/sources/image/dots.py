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
from gamespace.sources.image.palette import drawn_colours, pixels_like
from gamespace.sources.image.pixels import Box, around, opaque_pixels
from gamespace.sources.image.read import open_image

# Each hue's name, and the angle on the colour wheel at which it ends.
_HUES = {15: "red", 42: "orange", 72: "yellow", 165: "green", 190: "cyan", 255: "blue"}
_HUES |= {335: "purple", 360: "red"}
_BRIGHT = 0.55  # the least saturation, and the least value, of a dot's colour
_SAME_HUE = 1 / 20  # of the colour wheel
_MOST_SHARE = 0.05  # of the picture, that all the dots of one colour cover
_WIDEST = 0.12  # of the picture's longer side
_ROUND = 4 / 3  # the most that a whole dot is longer than it is wide
_LONGEST = 2.25  # the same for one that a wall, another dot or the picture's edge half hides
_LEAST_FILL = 0.4  # of the box round a dot; a diamond or a triangle fills half
_CORE = 0.85  # of a dot's radius: dots that touch have a neck that is narrower
_SPECK = 0.1  # of the largest dot's area: a smaller piece is noise from compression
_KEPT_WITHIN = 0.05  # of the picture's longer side: how far a dot may move and keep its name

_TOUCHING = np.ones((3, 3))


@dataclass(frozen=True)
class Dot:
    """One spot of a picture. Lengths are in pixels."""

    colour: str
    box: Box
    area: int

    @property
    def hue(self) -> str:
        return hue_of(self.colour)

    @property
    def full_name(self) -> str:
        return "{}_dot_{:.0f}_{:.0f}".format(self.hue, *self.centre)

    @property
    def width(self) -> int:
        """The longer side of its box."""
        return int(max(side.stop - side.start for side in self.box))

    @property
    def is_round(self) -> bool:
        return self.is_compact(_ROUND)

    def is_compact(self, longest: float) -> bool:
        """Whether it fills its box, and is at most so many times as long as it is wide."""
        short = int(min(side.stop - side.start for side in self.box))
        return self.width <= longest * short + 1 and self.area >= _LEAST_FILL * short * self.width

    @property
    def centre(self) -> Floats:
        """Its x and y."""
        return np.array([(side.start + side.stop) / 2 for side in reversed(self.box)])


@dataclass(frozen=True)
class Dots:
    """The dots of a picture. Only a role makes a node of any."""

    placed: list[LevelObject]
    boxes: dict[str, Box]  # by the path of each

    def add_to(self, merger: Merger) -> None:
        """A picture brings nothing by itself."""


def read_dots(map_path: Path, source: ImageTable) -> Dots:
    """The dots of the image that a map file names, as "red_dot" and so on. Raises MapError."""
    picture = open_image(map_path, source)
    dots = find_dots(picture, drawn_colours(picture))
    return Dots(as_objects(dots, picture.size, source), {dot.full_name: dot.box for dot in dots})


def as_objects(dots: list[Dot], size: tuple[int, int], source: ImageTable) -> list[LevelObject]:
    """The dots of an image with this many pixels, as [roles] takes them."""
    edges = source.bounds_of(*size)
    corner = np.array([edges.left, edges.top])
    step = ([edges.right, edges.bottom] - corner) / size

    def as_pixel(point: Sequence[float]) -> str:
        return "the pixel at x = {:.0f}, y = {:.0f}".format(*(point - corner) / step)

    file, placed, reach = Path(source.image).name, [], _KEPT_WITHIN * max(size)
    for dot in dots:
        name, full_name = f"{dot.hue}_dot", dot.full_name
        point = corner + dot.centre * step
        origin = SceneObject(file, full_name, full_name, kind="dot", in_editor=as_pixel)
        placed.append(LevelObject(name, full_name, origin, point.tolist, keeps_name_within=reach))
    return placed


def find_dots(picture: Image.Image, shares: Mapping[str, float]) -> list[Dot]:
    """The dots of an RGBA picture, whose drawn colours have these shares of it.

    What lies round a dot does not matter. A colour that is also used for anything large, such as
    a river, has no dots. Of several colours with one hue, only one counts: the one whose spots
    are roundest, and then the purest.
    """
    bright = [colour for colour in shares if min(_hsv(colour)[1:]) >= _BRIGHT]
    if not any(shares[colour] <= _MOST_SHARE for colour in bright):
        return []
    widest = _WIDEST * max(picture.size)
    rare, is_ground = [], np.zeros(picture.size[::-1], np.bool_)
    for colour in bright:
        own = pixels_like(picture, colour)
        if shares[colour] > _MOST_SHARE or _widest_piece(own) > widest:
            is_ground |= own
        else:
            rare.append(colour)
    is_ground = around(np.maximum, is_ground, 1)  # with its smoothed edges
    angles, *strengths = map(np.asarray, picture.convert("RGB").convert("HSV").split())
    is_bright = opaque_pixels(picture) & (np.minimum(*strengths) >= 255 * _BRIGHT)
    choices = []
    for colour in rare:
        # Smoothing and compression give one dot many shades, which all keep its hue.
        has_hue = (_turns(np.arange(256) / 255, colour) <= _SAME_HUE)[angles]
        own = pixels_like(picture, colour)
        spots = list(_spots(colour, is_bright & has_hue & (own | ~is_ground), own))
        if fit := [one for one in spots if one.width <= widest and one.is_compact(_LONGEST)]:
            roundness = sum(one.is_round for one in fit) / len(spots)
            choices.append((roundness >= 0.5, saturation_of(colour), colour, fit))
    chosen: dict[str, list[Dot]] = {}
    for *_, colour, dots in sorted(choices, key=lambda choice: choice[:2], reverse=True):
        if all(_turns(_hsv(other)[0], colour) > _SAME_HUE for other in chosen):
            chosen[colour] = dots
    return [dot for colour in sorted(chosen, key=saturation_of)[::-1] for dot in chosen[colour]]


def hue_of(colour: str) -> str:
    """The everyday name of a colour's hue.

    >>> hue_of("#e02020"), hue_of("#2080ff"), hue_of("#ffd700")
    ('red', 'blue', 'yellow')
    """
    return next(name for end, name in _HUES.items() if 360 * _hsv(colour)[0] <= end)


def saturation_of(colour: str) -> float:
    return _hsv(colour)[1]


def _hsv(colour: str) -> tuple[float, float, float]:
    return colorsys.rgb_to_hsv(*(shade / 255 for shade in ImageColor.getrgb(colour)))


def _turns(hues: Floats | float, colour: str) -> Floats:
    """How far round the colour wheel each hue is from a colour's, as a share of the wheel."""
    return np.asarray(np.abs((hues - _hsv(colour)[0] + 0.5) % 1 - 0.5))


def _widest_piece(mask: Bools) -> int:
    boxes = ndimage.find_objects(ndimage.label(mask, _TOUCHING)[0])
    return max((side.stop - side.start for box in boxes for side in box), default=0)


def _spots(colour: str, mask: Bools, seeds: Bools) -> Iterator[Dot]:
    """The pieces of a mask that hold some of the `seeds`, but for specks."""
    pieces = ndimage.label(mask, _TOUCHING)[0]
    own = np.unique(pieces[seeds & mask])
    areas, boxes = np.bincount(pieces[mask]), ndimage.find_objects(pieces)
    for piece in own[areas[own] >= _SPECK * areas[own].max(initial=0)]:
        spot = Dot(colour, boxes[piece - 1], int(areas[piece]))
        yield from _parted(spot, pieces[spot.box] == piece)


def _parted(spot: Dot, shape: Bools) -> list[Dot]:
    """The equal discs that touch to make a spot, or else the spot itself.

    Each disc has a core of pixels that are about as deep inside the spot as any.
    """
    depths = ndimage.distance_transform_edt(np.pad(shape, 1))[1:-1, 1:-1]
    radius = depths.max()
    cores, count = ndimage.label(depths >= _CORE * radius, _TOUCHING)
    if count == 1 or radius < 2 or not 0.75 < count * np.pi * radius**2 / spot.area < 1.5:
        return [spot]
    corner = np.array([side.start for side in spot.box])
    centres = corner + 0.5 + ndimage.center_of_mass(cores > 0, cores, range(1, count + 1))
    firsts, ends = (np.round(centres + by).clip(min=0).astype(int) for by in (-radius, radius))
    return [
        Dot(spot.colour, tuple(map(slice, first, end)), spot.area // count)
        for first, end in zip(firsts.tolist(), ends.tolist(), strict=True)
    ]
