"""Writes small maps for tests."""

import copy
import json
from itertools import count
from pathlib import Path

import numpy as np
from PIL import Image

import gamespace
from gamespace.checks.framework.registry import all_settings
from gamespace.mapfile.edit import Edit
from gamespace.model.case import Case
from gamespace.model.map import Map
from gamespace.sources.document import validate
from gamespace.space import Gamespace

ROOT = Path(__file__).resolve().parents[2]


def floor_of(picture):
    """Rows of text as a floor mask: # is wall, and anything else is floor."""
    return np.array([[mark != "#" for mark in row] for row in picture.split()])


def rooms(size, *boxes):
    """A mask of `size` (width, height) that is floor in each (left, top, right, bottom)."""
    mask = np.zeros(size[::-1], dtype=bool)
    for left, top, right, bottom in boxes:
        mask[top:bottom, left:right] = True
    return mask


def box(left, top, right, bottom, surface="wall"):
    """An entry of [[areas]]."""
    corners = [[left, top], [right, top], [right, bottom], [left, bottom]]
    return {"polygon": corners, "surface": surface}


def base(team, x, y):
    return {"at": [x, y], "team": team, "tags": ["base"]}


def node(x, y, **fields):
    return {"at": [x, y], **fields}


def toml(value):
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{toml(key)} = {toml(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(toml(item) for item in value) + "]"
    return json.dumps(str(value) if isinstance(value, Path) else value, ensure_ascii=False)


class MapMaker:
    def __init__(self, folder):
        self.folder, self._numbers = folder, count()

    def write(self, floor, **tables):
        """A map folder. `floor` is a mask, rows of text, a (width, height), an Image or a path."""
        folder = self.folder / f"map{next(self._numbers)}"
        folder.mkdir()
        if isinstance(floor, str):
            floor = floor_of(floor)
        elif isinstance(floor, tuple):
            floor = np.ones(floor[::-1], dtype=bool)
        if isinstance(floor, np.ndarray):
            floor = Image.fromarray(floor.astype(np.uint8) * 255)
        if isinstance(floor, Image.Image):
            floor.save(folder / "floor.png")
            floor = "floor.png"
        tables["source"] = {"image": floor, **tables.get("source", {})}
        text = "".join(f"{key} = {toml(value)}\n" for key, value in tables.items())
        (folder / "gamespace.toml").write_text(text, encoding="utf-8")
        return folder

    def load(self, floor, **tables):
        return gamespace.load(self.write(floor, **tables))


def from_tables(path, tables, previous=None):
    """The map that a file at `path` would be if it held these tables."""
    document = validate(path, copy.deepcopy(tables), all_settings())
    return Gamespace(Case.of(Map.open(document, previous and previous.case.map)))


def moved(space, name, at):
    """The same map with one node somewhere else."""
    document = space.case.map.document.edited([Edit(("nodes", name, "at"), at)])
    return Gamespace(Case.of(Map.open(document, space.case.map)))
