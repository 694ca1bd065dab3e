"""Decodes the tiles of a layer, in each of Tiled's encodings."""

import base64
import zlib
from typing import Any

import numpy as np
import zstandard

from gamespace.arrays import Ints
from gamespace.mapfile.disk import Unreadable
from gamespace.sources.tiles.level import filled_cells
from gamespace.sources.tiles.tiled.records import Chunk, Layer


def chunks_of(layer: Layer, *, is_infinite: bool) -> list[Chunk]:
    """The rectangles of cells that a tile layer holds. That of a finite map has just one."""
    is_blank = not layer.data or (isinstance(layer.data, str) and layer.data.isspace())
    if layer.chunks or (is_infinite and is_blank):
        return layer.chunks
    return [Chunk(width=layer.width, height=layer.height, data=layer.data)]


def decoded_cells(layer: Layer, chunks: list[Chunk]) -> tuple[Ints, Ints]:
    """The column and row of each cell that has a tile, and its gid. Raises Unreadable."""
    cells, gids = [np.zeros((0, 2), np.int64)], [np.zeros(0, np.int64)]
    for chunk in chunks:
        count = chunk.width * chunk.height
        try:
            values = _numbers(layer, chunk.data, count)
        except (ValueError, TypeError, OverflowError, zlib.error, zstandard.ZstdError):
            values = None
        if values is None or values.shape != (count,) or (values >> 32).any():
            problem = f"is not {chunk.width} by {chunk.height} tiles"
            raise Unreadable(f'has a layer "{layer.name}" whose data {problem}; save it again')
        some, their_gids = filled_cells(values, chunk.width)
        cells.append(some + np.array([chunk.x, chunk.y]))
        gids.append(their_gids)
    return np.concatenate(cells), np.concatenate(gids)


def _numbers(layer: Layer, data: Any, count: int) -> Ints:
    """The numbers in a chunk, of which there should be `count`. No more than that are inflated."""
    if layer.encoding != "base64":
        numbers = data.replace(",", " ").split(maxsplit=count) if isinstance(data, str) else data
        return np.array(numbers, dtype=np.int64)
    packed, most = base64.b64decode(data), 4 * (count + 1)
    if layer.compression == "zstd":
        packed = zstandard.ZstdDecompressor().stream_reader(packed).read(most)
    elif layer.compression:
        packed = zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(packed, most)  # zlib or gzip
    return np.frombuffer(packed, "<u4").astype(np.int64)
