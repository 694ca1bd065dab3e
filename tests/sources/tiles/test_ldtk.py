"""LDtk projects, and every tile map of the corpus."""

import json

import pytest
import shapely
from shapely import box

import gamespace
from tests.support.commands import run
from tests.support.history import commit, git
from tests.support.scenes import refusal
from tests.support.tiled import surfaces, write

DEFINITIONS = {
    "layers": [
        {
            "uid": 1,
            "intGridValues": [{"value": 1, "identifier": "rock", "groupUid": 4}, {"value": 2}],
            "intGridValuesGroups": [{"uid": 4, "identifier": "solid"}],
        }
    ],
    "tilesets": [{"uid": 9, "enumTags": [{"enumValueId": "Hedge", "tileIds": [5]}]}],
}


def entity(iid, x, team):
    fields = [{"__identifier": "team", "__value": team}]
    keys = {"px": [x, 30], "__pivot": [0.5, 1], "width": 8, "height": 10, "fieldInstances": fields}
    return {"__identifier": "Spawn", "iid": iid} | keys


def level(name, red=35):
    grid = {"__cWid": 4, "__cHei": 3, "__gridSize": 10}
    spawns = [entity("aaaaaaaa-1", 5, "Blue"), entity("bbbbbbbb-1", red, "Red")]
    tiles = [{"px": [30, 0], "t": 5}, {"px": [0, 0], "t": 6}]
    layers = [
        {
            "__identifier": "Things",
            "__type": "Entities",
            "entityInstances": spawns,
            "__pxTotalOffsetY": -1,
        },
        {"__identifier": "Art", "__type": "Tiles", "gridTiles": tiles, "__tilesetDefUid": 9},
        {
            "__identifier": "Land",
            "__type": "IntGrid",
            "intGridCsv": [0, 1, 2] + [0] * 9,
            "layerDefUid": 1,
        },
    ]
    return {
        "identifier": name,
        "pxWid": 40,
        "pxHei": 30,
        "layerInstances": [one | grid for one in layers],
    }


def project(folder, source=None, levels=None, **keys):
    tree = {"defs": DEFINITIONS, "levels": [level("Arena")] if levels is None else levels} | keys
    roles = {f"spawn team={team}": {"tags": ["base"], "team": team} for team in ("blue", "red")}
    return write(folder, json.dumps(tree), "world.ldtk", source, roles=roles)


def test_an_entity_is_placed_by_its_pivot_without_the_layers_offset(tmp_path):
    document = gamespace.load(project(tmp_path, {"scale": 2})).case.map.document
    # Its centre is 5 pixels above its pivot, and its layer 1 more.
    origin = document.origins["nodes", "blue_Spawn", "at"]
    assert origin.in_editor([30.4, 28]) == "x = 15, y = 20"
    assert str(origin) == 'the entity "Spawn#aaaaaaaa" in world.ldtk'


@pytest.mark.parametrize(
    ("pattern", "wall"),
    [
        ("rock", box(10, 0, 20, 10)),
        ("solid", box(10, 0, 20, 10)),
        ("2", box(20, 0, 30, 10)),
        ("land", box(10, 0, 30, 10)),
        ("hedge", box(30, 0, 40, 10)),
    ],
)
def test_walls_go_by_value_group_layer_or_tag(tmp_path, pattern, wall):
    assert surfaces(project(tmp_path, {"names": {pattern: "wall"}}))["wall"].equals(wall)


def test_an_entity_is_at_its_centre(tmp_path):
    nodes = gamespace.load(project(tmp_path)).nodes
    assert [(name, node.at, node.team) for name, node in nodes.items()] == [
        ("blue_Spawn", (5, 24), "blue"),
        ("red_Spawn", (35, 24), "red"),
    ]


def test_namesakes_without_teams_carry_their_iids(tmp_path):
    tree = json.dumps({"defs": DEFINITIONS, "levels": [level("Arena")]})
    space = gamespace.load(write(tmp_path, tree, "world.ldtk", roles={"spawn": {}}))
    assert list(space.nodes) == ["Spawn#aaaaaaaa", "Spawn#bbbbbbbb"]


def test_one_of_several_levels_must_be_named(tmp_path):
    worlds = [
        {"identifier": name, "levels": [level("Arena", x)]} for name, x in (("A", 35), ("B", 25))
    ]
    assert "source.level must say which level is meant: A/Arena or B/Arena" in refusal(
        project(tmp_path, None, [], worlds=worlds)
    )
    assert 'did you mean "Arena"?' in refusal(project(tmp_path, {"level": "Aerna"}))
    space = gamespace.load(project(tmp_path, {"level": "b/arena"}, [], worlds=worlds))
    assert space.distance("blue_Spawn", "red_Spawn") == 20


def with_entities(name, *kinds):
    made = level(name)
    things = [entity(f"{at}", 5, "") | {"__identifier": kind} for at, kind in enumerate(kinds)]
    made["layerInstances"][0]["entityInstances"] = things
    return made


EMPTY = level("Empty") | {"layerInstances": []}
LOST = {"identifier": "Lost", "externalRelPath": "gone.ldtkl"}


@pytest.mark.parametrize(
    "levels",
    [
        [LOST, EMPTY, with_entities("Arena")],
        [with_entities("Shop", "Coin"), with_entities("Hub", "Spawn"), level("Arena")],
        [level("Lobby"), with_entities("Arena", "Player1", "Player2", "Flag")],
        [level("Arena"), with_entities("Larger", "Spawn", "Spawn", "Spawn")],
    ],
)
def test_init_takes_the_first_level_that_is_most_like_an_arena(tmp_path, levels):
    (file := tmp_path / "world.ldtk").write_text(
        json.dumps({"defs": DEFINITIONS, "levels": levels})
    )
    assert run("init", file).exit_code == 0
    assert gamespace.load(tmp_path).case.map.file.source.level == "Arena"


def test_diff_fetches_a_level_that_has_its_own_file(tmp_path):
    stub = {"identifier": "Arena", "externalRelPath": "world/Arena.ldtkl", "layerInstances": None}
    assert "needs the level world/Arena.ldtkl" in refusal(project(tmp_path, None, [stub]))
    (tmp_path / "world").mkdir()
    (tmp_path / "world/Arena.ldtkl").write_text(json.dumps(level("Arena")))
    git(tmp_path, "init")
    commit(tmp_path)
    (tmp_path / "world/Arena.ldtkl").write_text(json.dumps(level("Arena", 25)))
    printed = run("diff", tmp_path, "--since", "HEAD").output
    assert ("red_Spawn" in printed, "counts as new" in printed) == (True, False)


@pytest.fixture(scope="module")
def drafted(corpus, tmp_path_factory):
    """For each tile map of the corpus, the folder of the map file that `init` writes."""
    kinds = (".tmx", ".json", ".ldtk")
    files = [one for one in (corpus / "tiles").rglob("*") if one.suffix in kinds]
    folders = {file: tmp_path_factory.mktemp("drafted") for file in files}
    for file, folder in folders.items():
        assert run("init", file, "-o", folder).exit_code == 0
    return folders


def test_every_tile_map_of_the_corpus_loads_from_init(drafted):
    assert len(drafted) == 11
    for folder in drafted.values():
        assert surfaces(folder)["floor"].area > 0


@pytest.mark.parametrize("name", ["small", "gigantic"])
def test_tosios_has_its_own_collisions_and_spawners(corpus, drafted, name):
    file = corpus / f"tiles/tosios/{name}.json"
    centres = {
        one["name"]: [
            (16 * (at % one["width"]) + 8, 16 * (at // one["width"]) + 8)
            for at, gid in enumerate(one["data"])
            if gid
        ]
        for one in json.loads(file.read_text())["layers"]
    }
    space = gamespace.load(drafted[file])
    assert [node.at for node in space.nodes.values() if node.is_spawn] == centres["spawners"]
    wall = space.case.map.level.shapes["wall"]
    assert wall.area == 256 * len(centres["collisions"])
    assert shapely.contains_xy(wall, centres["collisions"]).all()
