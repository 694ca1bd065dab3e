"""Writes small Tiled maps as the editor does."""

import base64
import gzip
import zlib

import numpy as np
import shapely
import zstandard

import gamespace
from tests.support.maps import toml

FLIP_X, FLIP_Y, FLIP_DIAGONAL, TURN_120 = (1 << bit for bit in (31, 30, 29, 28))
PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstandard.compress}


def element(tag, *children, **attributes):
    head = " ".join([tag, *(f'{key}="{value}"' for key, value in attributes.items())])
    return f"<{head}>{''.join(children)}</{tag}>\n"


def packed(gids, compression):
    return base64.b64encode(PACKERS[compression](np.array(gids, "<u4").tobytes())).decode()


def csv(gids):
    return ",\n".join(",".join(map(str, row)) for row in gids)


def layer(name, gids, **attributes):
    height, width = np.shape(gids)
    data = element("data", csv(gids), encoding="csv")
    return element("layer", data, name=name, width=width, height=height, **attributes)


def objects(name, *children, **attributes):
    return element("objectgroup", *children, name=name, **attributes)


def polygon(points, tag="polygon", **attributes):
    shape = element(tag, points=" ".join(f"{x},{y}" for x, y in points))
    return element("object", shape, **attributes)


def tileset(*children, size=(10, 10), **attributes):
    keys = {"firstgid": 1, "name": "set", "tilewidth": size[0], "tileheight": size[1]}
    return element("tileset", *children, **keys | attributes)


def tmx(*children, cells=(4, 3), size=(10, 10), **attributes):
    keys = dict(zip(("width", "height", "tilewidth", "tileheight"), (*cells, *size), strict=True))
    return element("map", *children, **{"orientation": "orthogonal"} | keys | attributes)


def write(folder, text, file="level.tmx", source=None, **tables):
    """Saves a level and a map file for it, and returns their folder."""
    (folder / file).write_text(text, "utf-8")
    tables["source"] = {"ldtk" if file.endswith(".ldtk") else "tiled": file, **(source or {})}
    lines = (f"{key} = {toml(value)}\n" for key, value in tables.items())
    (folder / "gamespace.toml").write_text("".join(lines), "utf-8")
    return folder


def surfaces(folder):
    """Each surface of a map, as a shapely area in the map file's coordinates."""
    level = gamespace.load(folder).case.map.level
    return {
        name: shapely.transform(one, level.to_coordinates) for name, one in level.shapes.items()
    }
