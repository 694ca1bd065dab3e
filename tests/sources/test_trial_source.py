"""A new kind of source is one file and one line in the registry. This file is one."""

from dataclasses import dataclass
from math import hypot

import pytest
import shapely

import gamespace
from gamespace.errors import SceneObject
from gamespace.mapfile.disk import beside, read_bytes
from gamespace.mapfile.fields import Name, Positive
from gamespace.mapfile.merging import Addition
from gamespace.mapfile.schema import Bounds
from gamespace.mapfile.source_table import SourceTable
from gamespace.sources import registry
from gamespace.sources.flat import FlatSource, Outlines
from gamespace.sources.json_schema import map_file_schema
from tests.support.commands import refusal, run
from tests.support.history import commit, git

LEGEND = {
    "B": ("blue_base", {"team": "blue", "tags": ["base"]}),
    "R": ("red_base", {"team": "red", "tags": ["base"]}),
    "$": ("gold", {"value": 5}),
}


@dataclass
class Grid:
    file: str
    tile: float
    marks: dict[tuple[int, int], str]
    placed = ()

    def add_to(self, merger):
        for (x, y), mark in self.marks.items():
            if mark in LEGEND:
                name, keys = LEGEND[mark]
                node = {"at": [(x + 0.5) * self.tile, (y + 0.5) * self.tile], **keys}
                merger.add(Addition({"nodes": {name: node}}, SceneObject(self.file, mark)))


class GridTable(SourceTable):
    """A level typed as text, in which # is a wall."""

    key = "grid"
    is_flat = True

    grid: Name
    """The path of the text file."""
    tile: Positive = 1
    """The width of a character, in map units."""

    def read_objects(self, map_path):
        lines = read_bytes(beside(map_path, self.grid), "grid", 1 << 20).decode().split()
        marks = {(x, y): mark for y, line in enumerate(lines) for x, mark in enumerate(line)}
        return Grid(self.grid, self.tile, marks)

    def open(self, document):
        marks, tile = document.objects.marks, self.tile
        boxes = [shapely.box(x, y, x + 1, y + 1) for (x, y), mark in marks.items() if mark != "#"]
        floor = shapely.transform(shapely.union_all(boxes), lambda xy: xy * tile)
        left, top, right, bottom = floor.bounds
        bounds = Bounds(left=left, top=top, right=right, bottom=bottom)
        return FlatSource(document, Outlines({"floor": floor}, bounds, tile))

    @classmethod
    def file_types(cls):
        return "a grid", [".grid"]

    @classmethod
    def draft(cls, draft, typed_path, given):
        draft.name_source(cls.key, typed_path)


FAIR, UNFAIR = "B..$..R\n.......", "B.$.#.R\n......."


@pytest.fixture(autouse=True)
def the_line_in_the_registry(monkeypatch):
    monkeypatch.setattr(registry, "KINDS", [*registry.KINDS, GridTable])


def write(folder, grid, more=""):
    (folder / "level.grid").write_text(grid)
    (folder / "gamespace.toml").write_text(f'source = {{ grid = "level.grid", tile = 2 }}\n{more}')
    return folder


def test_it_brings_floor_and_nodes(tmp_path):
    space = gamespace.load(write(tmp_path, UNFAIR))
    assert (list(space.nodes), space.teams) == (["blue_base", "gold", "red_base"], ["blue", "red"])
    assert space.distance("red_base", "gold") == pytest.approx(2 * hypot(3, 1) + 2)
    assert space.check("resource_access").status == "fail"


def test_the_map_file_has_the_last_word(tmp_path):
    space = gamespace.load(write(tmp_path, FAIR, "nodes = { gold.value = 9, red_base = false }"))
    assert {name: node.value for name, node in space.nodes.items()} == {"blue_base": 0, "gold": 9}


def test_an_error_names_its_object(tmp_path):
    wall = 'areas = [{ polygon = [[6, 0], [8, 0], [8, 2], [6, 2]], surface = "wall" }]'
    message = refusal("check", write(tmp_path, FAIR, f"snap = 0\n{wall}"))
    assert "nodes.gold.at = [7, 1] is not on the floor" in message
    assert '(from the node "$" in level.grid)' in message


def test_its_keys_are_validated_and_described(tmp_path):
    (tmp_path / "gamespace.toml").write_text('source = { image = "a.png", tile = 2 }')
    assert "source has tile, which means nothing beside image" in refusal("check", tmp_path)
    tile = map_file_schema({})["$defs"]["GridTable"]["properties"]["tile"]
    assert tile["description"] == "The width of a character, in map units."


def test_its_work_is_reused_until_its_file_changes(tmp_path):
    first = gamespace.load(write(tmp_path, FAIR))
    assert gamespace.load(write(tmp_path, FAIR), first).case.map.level is first.case.map.level
    changed = gamespace.load(write(tmp_path, "B..$#.R\n......."), first)
    assert changed.distance("red_base", "gold") == pytest.approx(hypot(3, 1) + 2 + hypot(1, 1))


def test_init_and_diff_work_with_it(tmp_path):
    (tmp_path / "level.grid").write_text(FAIR)
    assert run("init", tmp_path / "level.grid", "-o", tmp_path / "gamespace.toml").exit_code == 0
    git(tmp_path, "init")
    commit(tmp_path)
    (tmp_path / "level.grid").write_text(UNFAIR)
    result = run("diff", tmp_path, "--since", "HEAD")
    assert (result.exit_code, "counts as new" in result.output) == (1, False)
