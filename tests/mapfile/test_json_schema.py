"""The map file's JSON Schema explains every key, and accepts the maps that the tool does."""

import json
import re
import tomllib

import pytest
from jsonschema import Draft202012Validator

from gamespace.checks.framework.registry import all_settings
from gamespace.sources.json_schema import map_file_schema
from tests.support.commands import duel, python, run
from tests.support.maps import ROOT

SCHEMA = map_file_schema(all_settings())
FIELDS = {
    f"{table['title']}.{key}": field
    for table in (SCHEMA, *SCHEMA["$defs"].values())
    for key, field in table["properties"].items()
}
UNITS = "map units|seconds|degrees|cells|share|factor|number|of 255|any unit"


def numbers_in(field):
    """The schemas of the numbers that a field holds, itself or in a list."""
    if field.get("type") in ("number", "integer"):
        yield field
    for inner in [*field.get("anyOf", ()), *filter(None, [field.get("items")])]:
        yield from numbers_in(inner)


def test_the_published_schema_is_up_to_date():
    command = "gamespace schema > docs/gamespace.schema.json"
    published = json.loads((ROOT / "docs" / "gamespace.schema.json").read_text("utf-8"))
    is_same = published == json.loads(python("-m", "gamespace", "schema").stdout)
    assert is_same, f"a key of the map file has changed; run: {command}"


def test_init_refers_to_a_copy_beside_the_map_file_and_replaces_none(maps):
    image = duel(maps) / "floor.png"
    assert run("init", image, "-o", image.with_name("a.toml")).exit_code == 0
    directive, name = image.with_name("a.toml").read_text("utf-8").splitlines()[0].split()
    assert directive == "#:schema"
    schema = json.loads((copy := image.parent / name).read_text("utf-8"))
    Draft202012Validator(schema).validate(tomllib.loads(image.with_name("a.toml").read_text()))
    copy.write_text("ours")
    assert run("init", image, "-o", image.with_name("b.toml")).exit_code == 0
    assert copy.read_text() == "ours"


def test_every_table_and_key_is_described():
    everything = FIELDS | SCHEMA["$defs"]
    assert [name for name, one in everything.items() if not one.get("description")] == []


def test_every_number_has_a_unit_and_a_range():
    numeric = {name: field for name, field in FIELDS.items() if any(numbers_in(field))}
    assert {"Movement.speed", "NodeEntry.at", "MeshTable.scale"} <= set(numeric)
    assert [name for name, one in numeric.items() if not re.search(UNITS, one["description"])] == []
    for name, field in numeric.items():
        for number in numbers_in(field):
            assert {"minimum", "exclusiveMinimum"} & set(number), name
            assert {"maximum", "exclusiveMaximum"} & set(number), name


def test_the_example_maps_fit_it():
    Draft202012Validator.check_schema(schema := map_file_schema(all_settings()))
    files = list((ROOT / "maps").rglob("gamespace.toml"))
    assert len(files) > 10
    for file in files:
        Draft202012Validator(schema).validate(tomllib.loads(file.read_text("utf-8")))


@pytest.mark.parametrize(
    ("text", "fits"),
    [
        ("nodes = { gold = { value = 8 }, ore = false }", True),
        ("nodes.gold = { at = [1, 2], tags = 'front' }", True),
        ("nodes.gold.at = [1]", False),
        ("movement.walk.slope = 90", False),
        ("source.weld = 1", False),
        ("source.mesh = 'a.glb'", False),
    ],
)
def test_it_tells_right_from_wrong(text, fits):
    tables = tomllib.loads(f"source.image = 'a.png'\n{text}")
    assert Draft202012Validator(SCHEMA).is_valid(tables) == fits
