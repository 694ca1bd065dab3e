"""Counter-Strike's Dust2: an engine's navmesh, with floors above floors and one-way drops."""

from collections import defaultdict
from functools import cache
from itertools import product

import numpy as np
import pytest

from tests.support.dust2 import (
    FOLDER,
    SPEED,
    dust2,
    for_playtest,
    landmarks,
    links,
    point,
    read_csv,
)
from tests.support.exact_geodesics import distances_on_obj
from tests.support.storeys import area

SITES = ["site_a", "site_b"]


@cache
def reference(corpus, has_links):
    """The walks between the landmarks by an exact solver."""
    nodes = landmarks(corpus)
    points = [node["at"] for node in nodes.values()]
    table = distances_on_obj(corpus / FOLDER / "navmesh.obj", points, links(corpus) * has_links)
    return dict(zip(product(nodes, nodes), table.ravel(), strict=True))


def timings(corpus):
    """Each team's time to each site, and the defenders' leads, within 2% of the reference."""

    def seconds(team, site):
        return float(reference(corpus, True)[f"{team}_spawn", site]) / SPEED

    def about(time):
        return [0.98 * time, 1.02 * time]

    leads = {site: about(seconds("t", site) - seconds("ct", site)) for site in SITES}
    return [
        {"team": team, "to": site, "seconds": about(seconds(team, site))}
        for team, site in product(["t", "ct"], SITES)
    ] + [
        {"to": site, "lead": {"team": "ct", "over": "t", "seconds": leads[site]}} for site in SITES
    ]


@pytest.mark.parametrize("has_links", [False, True])
def test_every_walk_between_landmarks_agrees_with_an_exact_solver(corpus, tmp_path, has_links):
    space = dust2(corpus, tmp_path, has_links=has_links)
    walks = dict(zip(product(space.nodes, space.nodes), space.distances().ravel(), strict=True))
    assert walks == pytest.approx(reference(corpus, has_links), rel=0.005)


def fastest_runs(corpus, goal, count=5):
    """The recorded runs that come within 150 units of a point soonest: start, end and seconds."""
    runs = []
    for track in recorded_tracks(corpus):
        near = np.flatnonzero(np.linalg.norm(track[:, 1:] - goal, axis=1) < 150)
        if len(near):
            start, end = track[0], track[near[0]]
            runs.append((tuple(start[1:]), tuple(end[1:]), end[0] - start[0]))
    return sorted(runs, key=lambda run: run[2])[:count]


@cache
def recorded_tracks(corpus):
    """Each attacker's opening of each round of CS:GO: rows of time and the navmesh's x, y, z."""
    tracks = defaultdict(list)
    for row in read_csv(corpus / "matches" / "dust2_csgo_openings.csv"):
        x, y, z = point(row)
        tracks[row["match"], row["round"], row["player"]].append([float(row["time"]), x, z, -y])
    return [np.array(track) for track in tracks.values()]


def test_the_fastest_recorded_players_take_about_the_predicted_time(corpus, tmp_path):
    space = dust2(corpus, tmp_path)
    # On these ways nobody stops an attacker, so some run flat out. Positions are 0.5 s apart.
    for name in ("long_doors", "topof_mid", "catwalk", "upper_tunnel", "lower_tunnel"):
        runs = fastest_runs(corpus, space.nodes[name].at)
        late = min(took - space.distance(start, end) / SPEED for start, end, took in runs)
        assert abs(late) < 1, name


def test_it_passes(corpus, tmp_path):
    results = dust2(corpus, tmp_path, timings=timings(corpus)).check_all()
    ran = {result.id: result.status for result in results if result.status != "skipped"}
    assert ran == {"connected": "pass", "timings": "pass"}


def test_walling_off_the_tunnels_makes_the_attackers_late_at_b_alone(corpus, tmp_path):
    wall = area(-2300, -1700, 32, -1600, -1560)
    space = dust2(corpus, tmp_path, areas=[wall], timings=timings(corpus))
    result = space.check("timings")
    assert result.status == "fail"
    missed = {one["what"] for one in result.details["timings"] if not one["ok"]}
    assert missed == {"t_spawn to site_b for t", "ct's lead over t at site_b"}
    assert "upper_tunnel" not in space.route("t_spawn", "site_b").nodes


def test_a_wall_on_the_floor_above_their_spawn_does_not_hold_up_the_defenders(corpus, tmp_path):
    # Their way to A passes under the walkway that leads there from the catwalk.
    def walks(y):
        space = dust2(corpus, tmp_path, areas=[area(400, 420, y, -2800, -1900)] * (y is not None))
        return space.distance("ct_spawn", "site_a")

    assert walks(96) == pytest.approx(walks(None), rel=1e-4)
    assert walks(-120) > 1.5 * walks(None)


def test_a_playtest_finds_the_speed_and_the_climb_that_is_new_in_cs2(corpus, tmp_path):
    found = for_playtest(corpus, tmp_path).playtest(corpus / "matches" / "dust2_cs2_openings.csv")
    assert found.speed.reached == pytest.approx(SPEED, rel=0.02)
    climb = found.shortcuts[0]
    # Positions are a run of 125 apart.
    assert [*climb.start, *climb.end] == pytest.approx([620, 67, -2378, 564, 127, -2378], abs=125)
    assert climb.teams == ["ct"]


def test_attackers_in_csgo_jump_onto_boxes_but_find_no_short_cut(corpus, tmp_path):
    found = for_playtest(corpus, tmp_path).playtest(corpus / "matches" / "dust2_csgo_openings.csv")
    assert (found.shortcuts, [one for one in found.arrivals if one.early_runs]) == ([], [])
    # From the box in mid up to the catwalk, where the navmesh has only the drop down.
    assert any(jump.end == pytest.approx((-254, 32, -1438), abs=50) for jump in found.minor_jumps)
