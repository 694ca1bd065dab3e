from math import hypot, inf

import pytest
from PIL import Image
from pytest import approx

import gamespace
from gamespace.testing import assert_fair
from tests.support.commands import BASES, duel, python, refusal, run, strict_json
from tests.support.maps import box, node

ROCKS = {"surfaces": {"rocks": {"walkable": False}}, "areas": [box(44, 25, 46, 35, "rocks")]}
MOVED = {"moved": {"nodes": {"gold": {"at": [60, 30]}}}}


def walks(folder, name, team=None):
    """From the west to the gold: on the map as it is, and in a variant."""
    space = gamespace.load(folder)
    return [one.distance("west", "gold", team) for one in (space, space.variant(name))]


@pytest.mark.parametrize(
    "change",
    [
        {"surfaces": {"rocks": {"walkable": True}}},
        {"areas": [box(44, 25, 46, 35, "floor")]},
        {"areas": False},
        {"links": [{"from": [43, 30], "to": [47, 30]}]},
    ],
)
def test_rocks_can_be_destroyed_painted_over_or_bridged(maps, change):
    assert walks(duel(maps, **ROCKS, variants={"open": change}), "open") == [inf, approx(40)]


def test_a_gate_opens_to_all_when_its_teams_are_taken_away(maps):
    folder = duel(
        maps,
        surfaces={"gate": {"teams": ["red"], "speed": 0.5}},
        areas=[box(44, 25, 46, 35, "gate")],
        variants={"open": {"surfaces": {"gate": {"teams": False}}}},
    )
    assert walks(folder, "open", "blue") == [inf, approx(42)]  # it is still slow


def test_a_turret_is_gone_only_in_its_variant(maps):
    nodes = BASES | {name: node(50, y, tags=["front"]) for name, y in (("top", 5), ("bot", 55))}
    nodes["turret"] = node(60, 15, team="red", tags=["defense"], radius=12)
    space = maps.load(
        (100, 60),
        nodes=nodes,
        checks={"gank_paths": {}},
        variants={"fallen": {"nodes": {"turret": False}}},
    )
    assert set(space.nodes) - set(space.variant("fallen").nodes) == {"turret"}
    standing, fallen = space.check_all(["gank_paths"])
    assert standing.values["red"] > standing.values["blue"]
    assert (fallen.variant, fallen.status) == ("fallen", "skipped")


def test_a_variant_may_have_another_image(maps):
    folder = duel(maps, variants={"late": {"source": {"image": "late.png"}}})
    late = Image.new("L", (100, 60), 255)
    late.paste(0, (20, 0, 30, 40))
    late.save(folder / "late.png")
    assert walks(folder, "late") == approx([40, hypot(10, 10) + 10 + hypot(20, 10)])


def test_variants_do_not_build_on_each_other(maps):
    variants = MOVED | {"rich": {"nodes": {"gold": {"value": 9}}}}
    space = gamespace.load(duel(maps, variants=variants))
    golds = [space.variant(name).nodes["gold"] for name in ("moved", "rich", None)]
    assert [(gold.at[0], gold.value) for gold in golds] == [(60, 6), (50, 9), (50, 6)]


def test_each_variant_is_checked_and_named_in_every_output(maps):
    folder = duel(maps, variants=MOVED)
    space = gamespace.load(folder)
    assert space.check("resource_access")
    assert space.check("resource_access", variant="moved").gap == approx(1 - 30 / 50)
    with pytest.raises(AssertionError, match=r"resource_access \(walk, moved\): red's"):
        assert_fair(space)
    only = ("check", folder, "--only", "resource_access")
    text = run(*only)
    assert text.exit_code == 1
    assert "walk, moved\nFAIL" in text.stdout
    for more, expected in (((), [None, "moved"]), (("--variant", "moved"), ["moved"])):
        checks = strict_json(run(*only, "--format", "json", *more).stdout)["maps"][0]["checks"]
        assert [check["variant"] for check in checks] == expected
    assert 'did you mean "moved"?' in refusal(*only, "--variant", "move")


def test_pytest_has_a_test_for_each_variant_and_matchup(maps):
    folder = duel(maps, variants=MOVED, matchups=[["blue", "red"]])
    said = python("-m", "pytest", "-v", "-k", "resource_access", cwd=folder).stdout
    assert "resource_access[walk-blue_v_red] PASSED" in said
    assert "resource_access[walk-moved-blue_v_red] FAILED" in said


def test_a_variant_accepts_its_own_failure_and_not_that_of_the_map(maps):
    accept = {"resource_access": {"accept": [{"gap": 0.41, "reason": "late game"}]}}
    space = gamespace.load(duel(maps, gold=60, variants={"late": {"checks": accept}}))
    assert [result.status for result in space.check_all(["resource_access"])] == [
        "fail",
        "accepted",
    ]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"node": {}}, 'did you mean "nodes"?'),
        ({"movement": {}}, "is not something that a variant changes"),
        ({"nodes": {"gld": False}}, 'is not there to take away; did you mean "gold"?'),
        ({"nodes": {"gld": {"value": 2}}}, "nodes.gld"),
        ({"nodes": {"gold": {"value": -1}}}, "nodes.gold.value = -1"),
        ({"nodes": {"gold": {"at": [50, 5]}}}, "is inside a wall"),
        ({"nodes": {"gold": {"team": "rde"}}}, '"rde" is not a team with a base'),
        ({"nodes": {"east": False}}, "nothing can be checked"),
        ({"nodes": False}, "nothing can be checked"),
        ({"nodes": 3}, "nodes"),
        ({"source": {"image": "gone.png"}}, "gone.png"),
        ({"source": False}, "source"),
        ({"areas": [box(0, 0, 5, 5, "lava")]}, '"lava" is not in [surfaces]'),
        ({"checks": {"timings": {}}}, "checks.timings cannot run"),
        (3, "table"),
    ],
)
def test_a_mistake_in_a_variant_names_it(maps, change, words):
    said = refusal("check", duel(maps, variants={"late": change}))
    assert "variants.late" in said
    assert words in said
