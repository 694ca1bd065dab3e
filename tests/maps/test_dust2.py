"""Counter-Strike's Dust2: an engine's navmesh, with floors above floors and one-way drops."""

import csv

import numpy as np
import pytest

import gamespace
from tests.support.storeys import area, write_map

# The corpus's upper bounds, in plan view and without links.
BOUNDS = {
    ("t_spawn", "site_a"): 5034,
    ("t_spawn", "site_b"): 4062,
    ("ct_spawn", "site_a"): 1858,
    ("ct_spawn", "site_b"): 2161,
    ("t_spawn", "ct_spawn"): 4499,
}
# At 250 units a second those bounds are 20.1, 16.2, 7.4 and 8.6 s. The defenders must be at each
# site well before the attackers.
TIMINGS = [
    {"team": "t", "to": "site_a", "seconds": [15, 21]},
    {"team": "t", "to": "site_b", "seconds": [13, 17]},
    {"to": "site_a", "lead": {"team": "ct", "over": "t", "seconds": [5, 15]}},
    {"to": "site_b", "lead": {"team": "ct", "over": "t", "seconds": [5, 15]}},
]


def dust2(corpus, folder, *, has_links=True, **tables):
    def rows(name):
        with (corpus / "maps" / "csgo_dust2" / name).open(encoding="utf-8") as file:
            return list(csv.DictReader(file))

    def point(row, end=""):
        return [float(row[axis + end]) for axis in "xyz"]

    nodes = {
        row["name"]: {"at": point(row), "value": float(row["value"])}
        | ({"team": row["team"], "tags": ["base"]} if row["team"] else {})
        for row in rows("landmarks_3d.csv")
    }
    links = [
        {"from": point(row, "0"), "to": point(row, "1"), "one_way": row["two_way"] == "0"}
        for row in rows("links.csv")
    ]
    source = {"navmesh": corpus / "maps" / "csgo_dust2" / "navmesh.obj"}
    movement = {"run": {"speed": 250, "radius": 16, "height": 72}}
    tables |= {"nodes": nodes, "links": links * has_links, "timings": TIMINGS}
    return gamespace.load(
        write_map(folder, asymmetric=True, source=source, movement=movement, **tables)
    )


@pytest.mark.parametrize("has_links", [False, True])
def test_walks_are_within_the_upper_bounds_in_plan_view(corpus, tmp_path, has_links):
    space = dust2(corpus, tmp_path, has_links=has_links)
    for (start, end), bound in BOUNDS.items():
        steps = np.diff(np.array(space.route(start, end).points)[:, [0, 2]], axis=0)
        plan = np.linalg.norm(steps, axis=1).sum()
        # The bounds zigzag between the midpoints of edges, but not by a tenth.
        assert 0.9 * bound * (not has_links) < plan <= bound


def test_it_passes(corpus, tmp_path):
    statuses = {one.id: one.status for one in dust2(corpus, tmp_path).check_all()}
    assert {name for name in statuses if statuses[name] != "skipped"} == {"connected", "timings"}
    assert statuses["connected"] == statuses["timings"] == "pass"


def test_walling_off_the_tunnels_makes_the_attackers_late_at_b_alone(corpus, tmp_path):
    space = dust2(corpus, tmp_path, areas=[area(-2300, -1700, 32, -1600, -1560)])
    result = space.check("timings")
    assert result.status == "fail"
    assert [row[0] for row in result.table if row[-1] == "out"] == ["t_spawn to site_b for t"]
    assert "upper_tunnel" not in space.route("t_spawn", "site_b").nodes


def test_a_wall_on_the_floor_above_their_spawn_does_not_hold_up_the_defenders(corpus, tmp_path):
    # Their way to A passes under the walkway that leads there from the catwalk.
    def walks(y):
        space = dust2(corpus, tmp_path, areas=[area(400, 420, y, -2800, -1900)] * (y is not None))
        return space.distance("ct_spawn", "site_a")

    assert walks(96) == pytest.approx(walks(None), rel=1e-4)
    assert walks(-120) > 1.5 * walks(None)
