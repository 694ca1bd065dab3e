import pytest

from tests.support.maps import base, box
from tests.support.results import skip_reason, verdict
from tests.support.storeys import HALLS, block, deck, home, level

BASES = {"b": base("blue", 10, 20), "r": base("red", 90, 20)}
# A point at d from its base, towards the other, is safe while (80 - 2d) / 80 > 0.35: up to 26.


def test_an_open_base_is_seen_from_the_edge_of_its_safe_area(maps):
    space = maps.load((100, 40), nodes=BASES)
    result = space.check("spawn_sight", range=30)
    assert (result.status, result.gap, sorted(result.nodes)) == ("fail", 1, ["b", "r"])
    start, end = result.details["lines"]["b"]
    assert (start, end) == (pytest.approx((36, 20), abs=0.5), (10, 20))
    assert [line.is_fault for line in result.drawing.lines] == [True, True]
    assert space.check("spawn_sight", range=25).status == "pass"


def screens(*red):
    return [box(14, 10, 16, 30), *red]


def test_screens_hide_the_bases_unless_they_are_see_through(maps):
    walled = maps.load((100, 40), nodes=BASES, areas=screens(box(84, 10, 86, 30)))
    assert walled.check("spawn_sight", range=200).status == "pass"
    surfaces = {"glass": {"walkable": False, "blocks_sight": False}}
    areas = screens(box(84, 10, 86, 30, "glass"))
    result = maps.load((100, 40), nodes=BASES, areas=areas, surfaces=surfaces).check(
        "spawn_sight", range=200
    )
    assert (verdict(result), result.gap) == (("fail", "blue", ["r"]), 0.5)


@pytest.mark.parametrize("width", [0.5, 0.002])
def test_a_thin_slit_is_found_and_the_line_goes_through_it(maps, width):
    areas = screens(box(84, 10, 86, 20.6), box(84, 20.9 + width, 86, 30))
    # Seen from (90, 20), the slit's near corner at x = 86 hides slopes under 0.6 / 4, and its far
    # corner at x = 84 those over (0.9 + width) / 6.
    result = maps.load((100, 40), nodes=BASES, areas=areas).check("spawn_sight", range=60)
    assert verdict(result) == ("fail", "blue", ["r"])
    x, y = result.details["lines"]["r"][0]
    assert 0.15 - 1e-6 <= (y - 20) / (90 - x) <= (0.9 + width) / 6 + 1e-6


def test_floor_that_no_rival_reaches_is_no_threat(maps):
    surfaces = {"glass": {"walkable": False, "blocks_sight": False}}
    areas = [*screens(box(84, 10, 86, 30)), box(0, 4, 8, 5, "glass"), box(7, 0, 8, 5, "glass")]
    space = maps.load((100, 40), nodes=BASES, areas=areas, surfaces=surfaces)
    assert space.visible("b", (3, 2))
    assert space.check("spawn_sight", range=200).status == "pass"


@pytest.mark.parametrize(("top", "status"), [(3, "fail"), (9, "pass")])
def test_a_screen_must_be_tall_enough_to_hide_a_base_from_a_bridge(tmp_path, top, status):
    # The line from eyes at (0, 7.62) to (18, 1.62) is 3.6 high at the screen.
    faces = deck(-20, 20, 0, -6, 6) + deck(-1, 1, 6, -6, 6)
    faces += block((-12, -11), (0, top), (-4, 4)) + block((11, 12), (0, top), (-4, 4))
    nodes = {"b": home("blue", -18, 0, 0), "r": home("red", 18, 0, 0)}
    links = [{"from": [0, 0, 0], "to": [0, 6, 0]}]
    result = level(tmp_path, "mesh", faces, nodes=nodes, links=links).check("spawn_sight", range=20)
    assert result.status == status
    heights = [start[1] for start, _ in result.details["lines"].values()]
    assert heights == pytest.approx([6, 6] * (status == "fail"), abs=0.05)


@pytest.mark.parametrize("width", [0.3, 0.01])
def test_a_thin_slit_in_a_level_is_found(tmp_path, width):
    faces = deck(-20, 20, 0, -6, 6) + block((-12, -11.9), (0, 3), (-5, 5))
    faces += block((11.9, 12), (0, 3), (-5, 0)) + block((11.9, 12), (0, 3), (width, 5))
    nodes = {"b": home("blue", -18, 0, 0), "r": home("red", 18, 0, width / 2)}
    result = level(tmp_path, "mesh", faces, nodes=nodes).check("spawn_sight", range=30)
    assert verdict(result) == ("fail", "blue", ["r"])


def test_it_needs_a_range_and_walls(maps, tmp_path):
    def reason(space):
        return skip_reason({one.id: one for one in space.check_all()}["spawn_sight"])

    assert reason(maps.load((100, 40), nodes=BASES)) == "needs a range under [checks.spawn_sight]"
    nodes = {"b": home("blue", 2, 0, 5), "r": home("red", 28, 0, 5)}
    result = level(tmp_path, "navmesh", HALLS, nodes=nodes).check("spawn_sight", range=9)
    assert "sight needs the level" in skip_reason(result)
