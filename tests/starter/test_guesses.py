"""`init` guesses roles from the names of a level's objects."""

import csv

import pytest

import gamespace
from gamespace.errors import Cells
from gamespace.mapfile.level_object import LevelObject
from gamespace.sources.draft import Choices, Draft
from gamespace.sources.mesh import MeshTable
from gamespace.starter.roles import guess_roles
from tests.support import tiled
from tests.support.commands import run
from tests.support.scenes import Scene, slab

SPAWN = {"tags": ["spawn"]}


def base(team):
    return {"tags": ["base"], "team": team}


def guessed(*things):
    """Each thing is a path, or a path with labels."""
    objects = []
    for path, *labels in ([one] if isinstance(one, str) else one for one in things):
        name = path.rpartition("/")[2]
        objects.append(LevelObject(name, path, Cells("a.csv"), list, tuple(labels), path))
    return {role.pattern: role.guess.role for role in guess_roles(objects)}


@pytest.mark.parametrize(
    ("things", "roles"),
    [
        (["Spawn", "Spawn2"], {"Spawn*": SPAWN}),
        (["Spawn Points/Marker3D", "Spawn Points/Marker3D2"], {"Spawn Points/*": SPAWN}),
        (["RedSpawn1", "spawn_blue.001"], {"RedSpawn*": base("red"), "spawn_blue*": base("blue")}),
        (["Red/Spawn", "Blue/Spawn"], {"Red/*": base("red"), "Blue/*": base("blue")}),
        (
            ["spawn_team1", "spawn_team2"],
            {"spawn_team1": base("team_1"), "spawn_team2": base("team_2")},
        ),
        (["T_Spawn", "CT_Spawn", "Spawn"], {"T_Spawn*": base("t"), "CT_Spawn*": base("ct")}),
        (["Player/Rifle", "UI/Coin"], {}),
        (["RedSpawn"], {"RedSpawn*": SPAWN}),
        (["BlueFlag", "BlueFlagPole"], {"BlueFlag": {"tags": ["objective"], "team": "blue"}}),
        (
            [("a", "ammo_box.tscn"), "WeaponSpawner"],
            {"ammo_box.tscn": {"value": 1}, "WeaponSpawner*": {"value": 2}},
        ),
        (
            [
                "SpawnRoom",
                "Flagstone",
                "WeaponRack",
                "HealthBar",
                "EnemySpawn",
                "Enemies/Spawn",
                "Base",
            ],
            {},
        ),
        ([("Hero", "Hero", "Hero ammo=5", "ammo=5"), ("x", "loot", "loot loot=door")], {}),
    ],
)
def test_names_that_say_what_they_are(things, roles):
    assert guessed(*things) == roles


def test_the_entities_of_a_shooter_level(corpus):
    with (corpus / "arenas/oacmpctf1/entities.csv").open() as file:
        roles = guessed(*((row["name"], row["kind"]) for row in csv.DictReader(file)))
    assert roles["team_ctf_redplayer"] == base("red")
    assert roles["team_ctf_blueflag"] == {"tags": ["objective"], "team": "blue"}
    assert roles["weapon_shotgun"] == {"value": 2}
    assert "info_player_deathmatch" not in roles  # they are for another mode


@pytest.mark.parametrize("name", ["oacmpctf1", "oacmpdm5"])
def test_a_shooters_entities_show_that_z_is_up(corpus, tmp_path, name):
    with (corpus / "arenas" / name / "entities.csv").open() as file:
        places = [[float(row[axis]) for axis in "xyz"] for row in csv.DictReader(file)]
    draft = Draft(tmp_path / "gamespace.toml")
    MeshTable.draft(draft, str(corpus / "arenas" / name / "level.glb"), Choices(places=places))
    assert draft.tables["source"]["up"] == "z"


def test_init_says_that_it_guessed_and_leaves_out_what_is_off_the_floor(tmp_path):
    scene = Scene(tmp_path / "level.tscn").region("Floor", slab(0, 0, 40, 20))
    for name, x in (
        ("RedSpawn", 2),
        ("BlueSpawn", 38),
        ("Medkit", 20),
        ("Medkit2", 500),
        ("Tree", 9),
    ):
        scene.node(name, "Marker3D", position=(x, 0, 10))
    printed = " ".join(run("init", scene.save()).output.split())
    assert "Guessed from the objects' names: 1 red spawn, 1 blue spawn and 2 pickups" in printed
    assert '"Medkit*" (2) and "Tree"' in printed
    assert "not on the floor: Medkit2" in printed
    assert list(gamespace.load(tmp_path).nodes) == ["RedSpawn", "BlueSpawn", "Medkit"]


def test_init_takes_objects_from_a_csv_file(maps):
    folder = maps.write((100, 60))
    (folder / "things.csv").write_text("name,kind,x,y\na,redplayer,9,9\nb,blueplayer,91,9\n")
    run("init", folder / "floor.png", "--csv", folder / "things.csv", "-o", folder / "new")
    assert gamespace.load(folder / "new").teams == ["red", "blue"]


def test_init_names_what_it_passed_over_and_the_map_after_its_level(tmp_path):
    names = "RedSpawn", "BlueSpawn", "Chest", "Shrine", "Light"
    things = (
        tiled.element("object", name=name, x=5 + 5 * at, y=5) for at, name in enumerate(names)
    )
    (folder := tmp_path / "levels").mkdir()
    (folder / "crypt.tmx").write_text(tiled.tmx(tiled.objects("Things", *things)))
    assert 'No check sees "Shrine". Add' in run("init", folder / "crypt.tmx").output
    assert '"Things" = "wall"' not in (folder / "gamespace.toml").read_text()
    space = gamespace.load(folder)
    assert (space.name, list(space.nodes)) == ("crypt", ["RedSpawn", "BlueSpawn", "Chest"])


@pytest.mark.parametrize(
    ("names", "roles"),
    [
        ("TeamOneSpawn TeamTwoSpawn", [base("team_one"), base("team_two")]),
        ("LeftTeamSpawn BaseTeam2", [base("team_left"), base("team_2")]),
        ("spawn_left SpawnNE SpawnPad", [SPAWN] * 3),
        ("Spawns/A Spawns/North Spawns/3", [SPAWN]),
        ("PowerUp MedKit GoldMine", [{"value": 3}, {"value": 1}, {"value": 1}]),
        ("BombsiteA BombSiteB CapturePoint", [{"tags": ["objective"]}] * 3),
        ("Nests/Red Nests/Blue Nests/Yellow", [base("red"), base("blue")]),
        ("Red Blue Green Yellow", [*map(base, ["red", "blue", "green", "yellow"])]),
        ("RedSpawn BlueSpawn GreenFlag", [base("red"), base("blue"), {"tags": ["objective"]}]),
        ("Red Blue Spawn Spawn2", [SPAWN]),
        ("Hill Hill2 Red Player1 RedLight BlueLight", []),
    ],
)
def test_the_many_ways_to_name_a_thing(names, roles):
    assert list(guessed(*names.split()).values()) == roles


def test_a_short_name_gets_a_pattern_that_takes_nothing_else():
    assert guessed("P1", "P2") == {"P?": SPAWN}


@pytest.mark.parametrize(
    ("declared", "saved", "teams"),
    [
        ("var team := 0", 1, ["team_0", "team_1"]),
        ("var team: Team", 1, ["team_0", "team_1"]),
        ("var team := Game.Team.RED", 1, ["team_0", "team_1"]),
        ("var team := RED\nenum {NONE, RED, BLUE}", 2, ["team_1", "team_2"]),
        ('var team: String = "red"', "blue", ["red", "blue"]),
    ],
)
def test_a_scripts_team_counts_even_where_it_is_the_unsaved_default(
    tmp_path, declared, saved, teams
):
    (tmp_path / "project.godot").touch()
    (tmp_path / "spot.gd").write_text(f"extends Marker3D\n@export {declared}\n")
    scene = Scene(tmp_path / "level.tscn").region("Floor", slab(0, 0, 40, 20))
    script = scene.external("res://spot.gd")
    for at, x in enumerate((2, 4, 36, 38)):
        own = {"team": saved} if x > 20 else {}
        scene.node(f"Spawn{at}", "Marker3D", position=(x, 0, 10), script=script, **own)
    run("init", scene.save())
    nodes = gamespace.load(tmp_path).nodes.values()
    assert [node.team for node in nodes] == [teams[0]] * 2 + [teams[1]] * 2


@pytest.mark.parametrize(
    ("spawns", "flags", "teams"),
    [
        (["Red Spawn", "Blue Spawn"], {"Flag A": 90, "Flag B": 10}, ["blue", "red"]),
        (["Spawn A", "Spawn B"], {"Flag A": 10, "Flag B": 90}, ["team_a", "team_b"]),
        (["Red Spawn", "Blue Spawn"], {"Flag A": 45, "Flag B": 55}, [None]),
        (["Red Spawn", "Blue Spawn"], {"Flag A": 10, "Flag B": 20}, [None]),
        (["Red Spawn", "Blue Spawn"], {"Flag A": 10, "Flag B": 50, "Flag C": 90}, [None]),
        (["Red Spawn", "Blue Spawn"], {"BombSite A": 10, "BombSite B": 90}, [None]),
    ],
)
def test_lettered_flags_are_the_teams_only_if_each_has_one(spawns, flags, teams):
    places = dict(zip(spawns, (0, 100), strict=True)) | flags
    objects = [LevelObject(name, name, Cells("a.csv"), [x, 0].copy) for name, x in places.items()]
    owners = [role.guess.team for role in guess_roles(objects) if role.guess.what == "objective"]
    assert list(dict.fromkeys(owners)) == teams
