"""Every default check on maps that people play, against each one's PROVENANCE.md."""

import numpy as np
import pytest
from PIL import Image
from pytest import approx

from tests.support.corpus_maps import real_map
from tests.support.maps import node

ALWAYS_RUN = {
    *("connected", "resource_access", "resource_priority", "expansion_distance"),
    *("resource_chains", "crossroads", "base_exits", "map_control"),
}

GHOST_TOWN = {
    "resource_access",  # the south-west's ore is 13 away, and the others' 16 or more
    "expansion_distance",  # the same
    "resource_chains",  # the same, and its second field is on the way from the first
    "base_exits",  # the northern starts have one opening, and the southern ones two open sides
    "crossroads",  # all ways to a northern start's ore bend round one wall's end
}

FAILING = {
    ("dota2_7_23", ""): {  # not symmetric by design; all values are 1
        "resource_priority",  # 27 resources and no tie: 14 to 13
        "resource_chains",  # trying every order gives Radiant 2.406 and Dire 2.228
    },
    ("microrts_tau_cross", ""): {
        "resource_access",  # the home resources are 4.5, 6 and 4.1 away
        "expansion_distance",  # the same, and the second ones 36, 47 and 45
        "resource_chains",  # so the first start has two in hand long before the others
        "base_exits",  # the second start's ramp is 3 wide, and the others' 2
    },
    ("openra_forest_path", "_before"): {
        "resource_priority",  # the north-west is first to all three large fields
        "map_control",  # it is first into both side valleys
    },
    ("openra_forest_path", ""): set(),  # its fix leaves the central field 23.4 against 24.8 away
    ("openra_ghost_town", "_before"): GHOST_TOWN,
    ("openra_ghost_town", ""): GHOST_TOWN,
    ("teeworlds_ctf2", ""): set(),  # its slips of a tile or two are for `symmetry` to find
}


def failing(space):
    results = [result for result in space.check_all() if result.status != "skipped"]
    assert {result.id for result in results} >= ALWAYS_RUN
    return {result.id for result in results if not result.passed}


@pytest.mark.parametrize(("name", "version"), FAILING)
def test_a_real_map_fails_only_where_it_is_uneven(maps, corpus, name, version):
    assert failing(real_map(maps, corpus, name, version, version)) == FAILING[name, version]


@pytest.mark.parametrize("untagged", [0, 40])
@pytest.mark.parametrize(
    ("name", "floor"),
    [("sc2_cactus_valley", ""), ("sc2_belshir_vestige", ""), ("sc2_belshir_vestige", "_rocks")],
)
def test_a_tournament_map_passes_wherever_untagged_nodes_lie(maps, corpus, name, floor, untagged):
    with Image.open(corpus / "maps" / name / f"walkable{floor}.png") as image:
        pixels = np.argwhere(np.array(image.convert("L")) > 127)
    spots = np.random.default_rng(untagged).choice(pixels, untagged, replace=False) + 0.5
    nodes = {f"spot{at}": node(x, y) for at, (y, x) in enumerate(spots)}
    assert failing(real_map(maps, corpus, name, floor, more_nodes=nodes)) == set()


def test_ghost_towns_fix_narrows_the_gap_of_its_north_east_start(maps, corpus):
    before, after = (
        real_map(maps, corpus, "openra_ghost_town", version, version).check("expansion_distance")
        for version in ("_before", "")
    )
    assert before.status == "fail"
    assert before.message.startswith("ne is worst off: its nearest resource")
    assert after.gap < before.gap
    assert after.details["ranks"][0]["ne"] < before.details["ranks"][0]["ne"]


def test_ghost_towns_blame_compares_each_starts_own_ore(maps, corpus):
    space = real_map(maps, corpus, "openra_ghost_town", "_before", "_before")
    assert space.check("resource_access").nodes[:2] == ["ore_5", "ore_2"]


def test_ctf2_breaks_its_mirror_at_the_known_cells_and_spawns(maps, corpus):
    result = real_map(maps, corpus, "teeworlds_ctf2").check("symmetry")
    assert result.status == "fail"
    assert "mirror symmetry about x = 106.5" in result.message
    cells = {tuple(pixel) for part in result.details["floor"] for pixel in part["pixels"]}
    assert cells == {(28, 21), (28, 22), (188, 21), (188, 22)}
    spawns = {f"{team}_spawn_{pair}" for team in ("red", "blue") for pair in (3, 5, 7)}
    assert set(result.nodes) == spawns | {"grenade_3", "grenade_4"}


def test_belshirs_natural_to_natural_time_is_near_the_published_one(maps, corpus):
    worker = {"worker": {"speed": 2.8125}}
    space = real_map(maps, corpus, "sc2_belshir_vestige", "_rocks", movement=worker)
    assert space.route("natural_1", "natural_2").seconds == approx(46, rel=0.05)
