"""Adds blocks to a level's triangles and cuts them out, so that a change can be baked and tried."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from gamespace.arrays import Bools, Floats, Ints
from gamespace.mapfile.block import Block
from gamespace.mapfile.schema import FLOOR
from gamespace.sources.spatial.models import NO_VOLUME, Model


def with_blocks(model: Model, blocks: Iterable[Block]) -> Model:
    """The model after each block in turn. New faces are plain geometry, with no surface."""
    for block in blocks:
        corners, origins = model.corners, np.arange(len(model.corners))
        if block.is_cut:
            corners, origins = _outside(block, corners, can_be_cut=model.volumes == NO_VOLUME)
        new = _faces(block)
        model = replace(
            model,
            corners=np.concatenate([corners, new]),
            surfaces=np.append(model.surfaces[origins], [model.names.index(FLOOR)] * len(new)),
            volumes=np.append(model.volumes[origins], [NO_VOLUME] * len(new)),
        )
    return model


def _faces(block: Block) -> Floats:
    """A solid block's closed shell, or a cut's floor and jambs."""
    ring = block.outline
    floor, top = ([(*corner, height) for corner in ring] for height in (block.low, block.high))
    edges = block.jambs if block.is_cut else zip(ring, [*ring[1:], ring[0]], strict=True)
    sides = [
        [(*a, block.low), (*b, block.low), (*b, block.high), (*a, block.high)] for a, b in edges
    ]
    polygons = [floor, *sides] if block.is_cut else [floor[::-1], top, *sides]
    return np.array([face for polygon in polygons for face in _fan(list(np.array(polygon)))])


def _outside(block: Block, corners: Floats, can_be_cut: Bools) -> tuple[Floats, Ints]:
    """What is left of some faces outside a block, and the face that each piece comes from."""
    # The block is what lies behind these planes: its sides, its bottom and its top.
    ring = np.array(block.outline)
    edges = np.roll(ring, -1, axis=0) - ring
    normals = np.r_[np.c_[edges[:, 1], -edges[:, 0], np.zeros(len(ring))], [[0, 0, -1], [0, 0, 1]]]
    offsets = np.r_[(normals[:-2, :2] * ring).sum(axis=1), -block.low, block.high]
    is_touched = can_be_cut & ~(corners @ normals.T >= offsets).all(axis=1).any(axis=1)

    kept = np.flatnonzero(~is_touched)
    pieces, origins = [*corners[kept]], [*kept]
    for face in np.flatnonzero(is_touched):
        rest = list(corners[face])
        for normal, offset in zip(normals, offsets, strict=True):
            pieces += _fan(_clipped(rest, normal, offset))
            rest = _clipped(rest, -normal, -offset)
        origins += [face] * (len(pieces) - len(origins))
    return np.array(pieces), np.array(origins)


def _clipped(polygon: list[Floats], normal: Floats, offset: float) -> list[Floats]:
    """The part of a convex polygon in front of a plane, by Sutherland and Hodgman's method."""
    part = []
    for one, other in zip(polygon, polygon[1:] + polygon[:1], strict=True):
        here, there = one @ normal - offset, other @ normal - offset
        if here >= 0:
            part.append(one)
        if here * there < 0:
            part.append(one + (other - one) * here / (here - there))
    return part


def _fan(polygon: Sequence[Floats]) -> Iterator[Floats]:
    """A convex polygon as triangles."""
    return (np.array([polygon[0], *polygon[at : at + 2]]) for at in range(1, len(polygon) - 1))
