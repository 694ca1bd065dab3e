"""Drafts [source] for an image, and judges whether light for floor is the right reading of it."""

import numpy as np
from PIL import Image
from scipy import ndimage

from gamespace.arrays import Bools
from gamespace.phrases import listed
from gamespace.sources.draft import Draft, percent
from gamespace.sources.image import ImageTable
from gamespace.sources.image.colours import classify_pixels
from gamespace.sources.image.dots import Dot, as_objects, find_dots, saturation_of
from gamespace.sources.image.palette import drawn_colours, surfaces_by_colour
from gamespace.sources.image.pixels import around, grown, opaque_pixels
from gamespace.sources.image.read import open_image
from gamespace.sources.image.teams import team_hues

_PAINTED_COLOURS = 8  # that are offered for a painted picture
# The share of the shades' variance that light and dark leave unexplained in a painted picture.
_SHADING = 0.1
_POND = 1.5  # times the width of the widest dot
_LINE = 2  # pixels from the transparent, within which an outline has begun


def draft_image(draft: Draft, typed: str) -> None:
    """Writes [source] for an image, and notes in the draft what was taken for floor."""
    draft.name_source("image", typed)
    picture = open_image(draft.path, draft.source(ImageTable))
    opaque = opaque_pixels(picture)
    floor = classify_pixels(picture, draft.source(ImageTable))[1] > 0
    flat = drawn_colours(picture)
    dots = _marks(find_dots(picture, flat), floor)
    draft.objects = as_objects(dots, picture.size, draft.source(ImageTable))
    draft.lines += [
        "# Points are pixels from the top left, unless bounds gives the edges in the game's units:",
        f"# bounds = {{ left = 0, top = 0, right = {picture.width}, bottom = {picture.height} }}",
    ]
    rule = "the light pixels"
    if opaque.any() and not opaque.all() and not floor.any():
        rule, floor = "all that is not transparent", opaque
        draft.lines.append('colors = { "#000000" = "floor" }  # only what is transparent is wall')
    elif len(flat) > 2 or (flat and _is_radar(floor, opaque)):
        rule = _draft_colours(draft, picture, flat, floor, dots)
        floor = classify_pixels(picture, draft.source(ImageTable))[1] > 0
    elif not flat and _looks_painted(picture, floor, opaque):
        reduced = picture.convert("RGB").quantize(_PAINTED_COLOURS, kmeans=1).convert("RGBA")
        reduced.putalpha(picture.getchannel("A"))
        table = _table(reduced, drawn_colours(reduced), floor)
        draft.lines += ["", "# The picture's main colours. Each pixel is what the nearest one is."]
        draft.lines += [f"# {line}" for line in ["[source.colors]", *table]]
        draft.doubts.append(
            "This looks like a painted picture, in which light and dark do not tell floor from "
            "wall. It needs colors: pick them in gamespace edit, or start from those in the map "
            "file. A plain picture of the floor, white on black, is more exact."
        )
    elif _looks_inverted(floor, opaque):
        grey = np.asarray(picture.convert("L"))
        dark, light = (f"{round(grey[part].mean()):02x}" * 3 for part in (opaque & ~floor, floor))
        draft.lines += [
            "# If the dark pixels are the floor:",
            f'# colors = {{ "#{dark}" = "floor", "#{light}" = "wall" }}',
        ]
        draft.doubts.append(
            "The picture looks inverted: its dark part has the shape of a level. If that is the "
            "floor, take the # off the colors line in the map file."
        )
    elif floor.all():
        draft.doubts.append("The picture has no walls. If it should, list its colours in colors.")
    draft.findings.append(
        f"Took {rule} for floor: {percent(floor.mean())} of the "
        f"{picture.width} by {picture.height} picture."
    )
    _draft_teams(draft, dots, floor)


def _draft_teams(draft: Draft, dots: list[Dot], floor: Bools) -> None:
    """Notes which dots are spawns, and which others may be."""
    hues = team_hues(dots, floor)
    draft.teams = {f"{hue}_dot": hue for hue in hues.taken}
    if doubtful := hues.doubtful:
        draft.doubts.append(
            f"The {listed(doubtful)} dots are much like red's and blue's, but are not taken for "
            "spawns. If they are, give them a team under [roles], as in "
            f'"{doubtful[0]}_dot" = {{ tags = ["base"], team = "{doubtful[0]}" }}.'
        )


def _marks(dots: list[Dot], light: Bools) -> list[Dot]:
    """The dots that seem to mark places, and not to be gates, ponds or pillars."""
    by_colour: dict[str, list[Dot]] = {}
    for dot in dots:
        by_colour.setdefault(dot.colour, []).append(dot)
    kinds = [
        own
        for own in by_colour.values()
        if 2 * sum(dot.is_round for dot in own) >= len(own)
        if not all(_is_in_a_doorway(dot, light) for dot in own)
    ]
    kinds = [own for own in kinds if not _are_ponds(own, kinds)]
    # Spots of a single hue are more often terrain than not.
    return [dot for own in kinds for dot in own] if len({own[0].hue for own in kinds}) > 1 else []


def _is_in_a_doorway(dot: Dot, light: Bools) -> bool:
    """Whether a spot has two separate stretches of dark beside it, as a gate has."""
    dark = ~light[grown(dot.box, 2)]
    dark[1:-1, 1:-1] = False
    return bool(ndimage.label(dark)[1] > 1)


def _are_ponds(spots: list[Dot], kinds: list[list[Dot]]) -> bool:
    """Whether some spots are both paler and clearly wider than the dots of every other colour."""
    width, saturation = max(one.width for one in spots), saturation_of(spots[0].colour)
    others = (dot for own in kinds if own is not spots for dot in own)
    return all(
        width > _POND * dot.width and saturation < saturation_of(dot.colour) for dot in others
    )


def _draft_colours(
    draft: Draft, picture: Image.Image, flat: dict[str, float], light: Bools, dots: list[Dot]
) -> str:
    """Writes [source.colors] for a picture in flat colours. Returns what was taken for floor."""
    opaque = opaque_pixels(picture)
    hues, marks = dict.fromkeys(dot.hue for dot in dots), np.zeros_like(opaque)
    for dot in dots:
        marks[dot.box] = True
    marks = around(np.maximum, marks, 1)  # with their smoothed edges
    is_radar = _is_radar(light, opaque)
    draft.lines += ["", "[source.colors]  # each pixel is what the nearest colour is"]
    draft.lines += _table(picture, flat, (light ^ is_radar) | marks)
    of_marks = sum(surfaces_by_colour(picture, flat, marks.view(np.uint8)).values())
    if (others := len(flat) - of_marks) > 2:
        besides = f" besides the {of_marks} of its dots" if of_marks else ""
        draft.doubts.append(
            f"The picture has {others} flat colours{besides}, listed under [source.colors] as "
            "floor or wall by their lightness alone. Correct them: brush, water and gates are "
            "often dark."
        )
    if not is_radar and _looks_inverted(light, opaque):
        draft.doubts.append(
            'It looks inverted. If it is, swap "floor" and "wall" under [source.colors].'
        )
    rule = "the dark inside the light outline" if is_radar else "the light colours"
    return f"{rule}, and the {listed(hues)} dots," if marks.any() else rule


def _is_radar(light: Bools, opaque: Bools) -> bool:
    """Whether a picture is a dark shape on nothing, with a light line round it."""
    if opaque.mean() > 0.95 or not 0 < light.sum() < opaque.sum() / 3:
        return False
    edge = opaque & around(np.maximum, ~opaque, 1)
    return bool(around(np.maximum, light, _LINE)[edge].mean() > 0.8)


def _table(picture: Image.Image, shares: dict[str, float], floor: Bools) -> list[str]:
    """The lines of [source.colors] that keep `floor` as it is."""
    return [
        f'"{colour}" = "{"floor" if is_floor else "wall"}"'
        f"  # {percent(shares[colour])} of the picture"
        for colour, is_floor in surfaces_by_colour(picture, shares, floor.view(np.uint8)).items()
    ]


def _looks_painted(picture: Image.Image, floor: Bools, opaque: Bools) -> bool:
    """Whether the shades run on from dark to light, and do not fall into two groups."""
    grey = np.asarray(picture.convert("L"))
    parts = [grey[part] for part in (floor, opaque & ~floor) if part.any()]
    within = sum(part.var() * part.size for part in parts)
    return len(parts) == 2 and bool(within > _SHADING * grey[opaque].var() * opaque.sum())


def _looks_inverted(floor: Bools, opaque: Bools) -> bool:
    """Whether the dark is one wide piece, as a level is, and the light frames it or is split."""
    dark = opaque & ~floor
    if not floor.any() or dark.mean() < 0.1:
        return False
    main = _largest_piece(dark)
    spans = min(main.any(axis=0).mean(), main.any(axis=1).mean()) > 0.5
    if main.sum() < 0.7 * dark.sum() or not spans:
        return False
    rim = np.concatenate([dark[0], dark[-1], dark[:, 0], dark[:, -1]]).mean()
    return bool(rim < 0.1 or (rim < 0.75 and _largest_piece(floor).sum() < 0.45 * floor.sum()))


def _largest_piece(mask: Bools) -> Bools:
    pieces = ndimage.label(mask)[0]
    return np.asarray(pieces == np.bincount(pieces[mask]).argmax())
