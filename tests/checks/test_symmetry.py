import pytest

from tests.support.levels import LevelMaker, block, joined
from tests.support.maps import base, box, node, rooms
from tests.support.results import skip_reason, verdict
from tests.support.symmetric import SYMMETRIES, symmetric

MIRRORED = [(20, 5, 24, 15), (76, 5, 80, 15)]
TURNED = [(20, 5, 24, 15), (76, 25, 80, 35)]


def field(maps, walls=MIRRORED, nodes=None, **tables):
    bases = {"b": base("blue", 10, 20), "r": base("red", 90, 20)}
    return maps.load(~rooms((100, 40), *walls), nodes=bases | (nodes or {}), **tables)


@pytest.mark.parametrize(
    ("walls", "name"),
    [
        (MIRRORED, "mirror symmetry about x = 50"),
        (TURNED, "symmetry under a half turn about [50, 20]"),
    ],
)
def test_the_symmetry_is_found_and_untagged_nodes_do_not_break_it(maps, walls, name):
    result = field(maps, walls, {"spot": node(33, 7)}).check("symmetry")
    assert (verdict(result), result.gap) == (("pass", None, []), 0)
    assert result.message == f"the map keeps its {name}"


def test_one_stray_pixel_is_named_by_the_floor_that_has_no_counterpart(maps):
    result = field(maps, [*MIRRORED, (30, 30, 31, 31)]).check("symmetry")
    assert (verdict(result), result.gap) == (("fail", None, []), pytest.approx(1 / 3919))
    assert result.message == (
        "the map breaks its mirror symmetry about x = 50 at the floor at pixel (69, 30)"
    )
    assert [line.is_fault for line in result.drawing.lines] == [False, True, True]
    assert result.table[1] == ["floor", "pixel (69, 30), but none at pixel (30, 30)"]


def test_a_node_that_is_off_by_more_than_the_slack_is_named(maps):
    space = field(maps, nodes={"west": node(30, 20, value=1), "east": node(71, 20, value=1)})
    result = space.check("symmetry")
    assert (verdict(result), result.gap) == (("fail", None, ["west", "east"]), 2 / 4)
    assert result.table[1] == ["west", "east is 1 off [70, 20]"]
    assert len(result.drawing.rings) == 2
    assert space.check("symmetry", slack=1).status == "pass"


@pytest.mark.parametrize("change", [{"value": 2}, {"respawn": 9}, {"team": "blue"}])
def test_counterparts_must_be_alike(maps, change):
    nodes = {"west": node(30, 20, value=1), "east": node(70, 20, value=1) | change}
    result = field(maps, nodes=nodes).check("symmetry")
    assert ["west", "has nothing like it at [70, 20]"] in result.table


def test_the_kind_can_be_given(maps):
    result = field(maps).check("symmetry", kind="rotation")
    assert (result.status, result.details["kind"]) == ("fail", "rotation")
    assert [part["area"] for part in result.details["floor"]] == pytest.approx([40, 40])


@pytest.mark.parametrize(("owner", "status"), [("red", "pass"), ("blue", "fail")])
def test_gates_and_links_must_change_hands(maps, owner, status):
    surfaces = {"west": {"teams": ["blue"]}, "east": {"teams": [owner]}}
    areas = [box(30, 0, 32, 9, "west"), box(68, 0, 70, 9, "east")]
    assert field(maps, surfaces=surfaces, areas=areas).check("symmetry").status == status
    links = [
        {"from": [5, 5], "to": [40, 5], "teams": ["blue"]},
        {"from": [60, 5], "to": [95, 5], "teams": [owner]},
    ]
    assert field(maps, links=links).check("symmetry").status == status


@pytest.mark.parametrize(("twins", "kind"), [(MIRRORED, "mirror"), (TURNED, "rotation")])
def test_where_the_walls_fit_several_symmetries_surfaces_and_links_decide(maps, twins, kind):
    mud = {"surfaces": {"mud": {"speed": 0.5}}, "areas": [box(*twin, "mud") for twin in twins]}
    links = [{"from": twin[:2], "to": twin[2:]} for twin in twins]
    links[1] = links[1] if kind == "rotation" else {"from": [80, 5], "to": [76, 15]}
    for tables in (mud, {"links": links}):
        result = field(maps, [], **tables).check("symmetry")
        assert (result.status, result.details["kind"]) == ("pass", kind)


@pytest.mark.parametrize("kind", SYMMETRIES)
def test_generated_maps_keep_their_symmetry_until_they_are_spoilt(maps, kind):
    sketch = symmetric(kind, 3 + list(SYMMETRIES).index(kind))
    assert sketch.load(maps).check("symmetry").status == "pass"
    assert sketch.lopsided(0).load(maps).check("symmetry").status == "fail"


@pytest.mark.parametrize(
    ("kind", "walls"),
    [
        ("half turn", [(20, 10, 24, 20), (76, 80, 80, 90)]),
        ("mirror", [(20, 10, 24, 20), (76, 10, 80, 20)]),
    ],
)
def test_four_teams_may_be_paired_off_and_the_message_says_how(maps, kind, walls):
    corners = {"nw": (10, 10), "ne": (90, 10), "sw": (10, 90), "se": (90, 90)}
    nodes = {team: base(team, *at) for team, at in corners.items()}
    result = maps.load(~rooms((100, 100), *walls), nodes=nodes).check("symmetry")
    assert result.status == "pass"
    assert kind in result.message


def test_symmetry_is_off_unless_the_map_file_names_it(maps):
    results = {result.id: result for result in field(maps).check_all()}
    assert skip_reason(results["symmetry"]) == "off unless the map file has [checks.symmetry]"
    results = {result.id: result for result in field(maps, checks={"symmetry": {}}).check_all()}
    assert results["symmetry"].status == "pass"


@pytest.mark.parametrize(("panes", "is_symmetric"), [([-1, 1], True), ([], True), ([1], False)])
def test_a_ledge_that_glass_shuts_on_one_side_breaks_symmetry(tmp_path, panes, is_symmetric):
    """Two terraces face each other across a yard. A pane stands on the very edge of some."""
    terraces = [block(-20, -5, -10, 5, 0, 1), block(10, -5, 20, 5, 0, 1)]
    glass = [block(side * 10 - 1e-3, -5, side * 10 + 1e-3, 5, 0, 6) for side in panes]
    nodes = {
        team: {"at": [x, 0, 8], "team": team, "tags": ["base"]}
        for team, x in (("blue", -15), ("red", 15))
    }
    level = joined(block(-20, -10, 20, 10, -1, 0), *terraces, *glass)
    agent = {"jump": {"height": 1.2, "distance": 3}}
    result = LevelMaker(tmp_path).mesh(level, agent=agent, nodes=nodes).check("symmetry")
    assert result.passed == is_symmetric
    assert is_symmetric or all(" from [-" in one.message for one in result.findings)
