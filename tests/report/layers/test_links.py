"""Links of every origin are listed, drawn, and counted by `symmetry`."""

import numpy as np
import pytest

import gamespace
from gamespace.model.link import Link, LinkKind
from gamespace.report import palette
from gamespace.report.links import bundles
from gamespace.report.web import layers
from gamespace.report.web.scene import scene
from tests.support.commands import BASES, run, strict_json
from tests.support.maps import box
from tests.support.scenes import Scene, patch, slab

ACROSS, MIRRORED = (20, 10, 30, 20), (80, 10, 70, 20)


def from_csv(maps, _, links):
    folder = maps.write((100, 60), nodes=BASES, csv={"links": "links.csv"})
    rows = [("x0", "y0", "x1", "y1"), *links]
    (folder / "links.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    return folder


def from_scene(_, tmp_path, links):
    level = Scene(tmp_path / f"level{len(links)}.tscn", 2).region("Floor", patch(0, 0, 100, 60))
    for at, link in enumerate(links):
        level.link(f"Link{at}", link[:2], link[2:])
    return level.base("blue", (10, 30)).base("red", (90, 30)).save()


def typed(maps, _, links):
    entries = [{"from": link[:2], "to": link[2:]} for link in links]
    return maps.write((100, 60), nodes=BASES, links=entries)


ORIGINS = pytest.mark.parametrize("write", [typed, from_csv, from_scene])


@ORIGINS
def test_a_link_is_drawn_in_the_picture_the_page_and_the_dock(maps, tmp_path, write):
    path = write(maps, tmp_path, [ACROSS])
    run("report", path, "--show", "links", "-o", tmp_path / "a.svg")
    # On the map, and in the key.
    assert (tmp_path / "a.svg").read_text("utf-8").count(f"stroke: {palette.LINK}") == 2
    [bundle] = scene(gamespace.load(path).case)["links"]
    assert np.abs(bundle["lines"]).ravel().tolist() == list(ACROSS)
    assert len(bundle["arrows"]) == 2
    [stroke] = strict_json(run("godot", "analyse", path).stdout)["layers"]["links"]["strokes"]
    assert stroke["ends"][:4] == list(ACROSS)


@ORIGINS
def test_a_link_without_a_mirror_image_breaks_the_symmetry(maps, tmp_path, write):
    even, odd = (
        gamespace.load(write(maps, tmp_path, links)).check("symmetry")
        for links in ([ACROSS, MIRRORED], [ACROSS])
    )
    assert (even.status, odd.status) == ("pass", "fail")
    assert [line.is_fault for line in odd.drawing.lines].count(True) == 1


def test_hops_are_listed_once_and_drawn_as_even_hatching_across_their_wall(maps):
    wall = box(48, 0, 52, 60)
    case = maps.load(
        (100, 60), nodes=BASES, areas=[wall], movement={"run": {"hop": {"distance": 10}}}
    ).case
    links = case.profile.links
    assert {(link.kind, link.origin, link.one_way) for link in links} == {("hop", "found", False)}
    assert 2 * len(links) == len(case.profile.anybody.links)
    [bundle] = layers.layer(case, "links")["links"]
    lines = np.abs(bundle["lines"])
    assert len(lines) < len(links) / 10
    assert np.sort(lines[..., 0]).tolist() == [[48, 52]] * len(lines)
    assert np.abs(lines[:, 0, 1] - lines[:, 1, 1]).max() < 0.5  # straight across
    assert np.diff(np.sort([0, *lines[:, 0, 1], 60])).max() < 1.5  # all along the wall
    assert bundle["arrows"] == []


def test_hops_that_only_clip_a_corner_are_not_drawn(maps):
    hop = {"run": {"hop": {"distance": 10}}}
    case = maps.load((100, 60), nodes=BASES, areas=[box(35, 15, 65, 45)], movement=hop).case
    assert len(case.profile.links) > 100
    lines = [line for one in bundles(case, case.profile.links) for line in one.lines]
    assert all(np.linalg.norm(end - start) < 1 for start, end in lines)


def test_hundreds_of_one_way_links_get_a_few_arrows_that_keep_their_direction(maps):
    case = maps.load((100, 60), nodes=BASES).case
    links = [
        Link(np.array([[x, y, 0], [x + step, y, 0]]), LinkKind.HOP, "found", one_way=True)
        for x, step in ((20, 4), (80, -4))
        for y in np.linspace(0, 60, 300)
    ]
    [bundle] = bundles(case, links)
    ways = [(start[0], end[0]) for start, end in bundle.arrows]
    assert set(ways) == {(20, 24), (80, 76)}
    assert 10 <= ways.count((20, 24)) == ways.count((80, 76)) <= 20


def test_a_join_that_leads_one_way_is_shown_with_its_direction(tmp_path):
    level = Scene(tmp_path / "level.tscn").region("A", slab(0, 0, 4, 4))
    case = level.region("B", slab(4, 1, 8, 3)[::-1]).load().case
    joins = case.profile.given_links
    assert {(link.kind, link.one_way) for link in joins} == {(LinkKind.JOIN, True)}
    assert all(link.ends[0, 0] < 4 < link.ends[1, 0] for link in joins)
    [bundle] = scene(case)["links"]
    assert bundle["key"] == "one-way join"
    assert bundle["arrows"]


def test_a_join_that_leads_both_ways_is_plain_floor(tmp_path):
    level = Scene(tmp_path / "level.tscn").region("A", slab(0, 0, 4, 4))
    profile = level.region("B", slab(4, 4, 8, 8)).load().case.profile
    assert len(profile.floor.steps)
    assert profile.links == []


def test_a_one_way_join_without_a_mirror_image_breaks_the_symmetry(tmp_path):
    def level(east):
        made = Scene(tmp_path / "level.tscn").region("Middle", slab(4, 0, 8, 4))
        made.region("West", slab(0, 1, 4, 3)[::-1]).region("East", east)
        return made.base("blue", (5, 0, 2)).base("red", (7, 0, 2)).load()

    assert level(slab(8, 1, 12, 3)[::-1]).check("symmetry")
    assert "the one-way join at [4" in level(slab(8, 1, 12, 3)).check("symmetry").message


@pytest.mark.parametrize(
    ("count", "one_way", "heads"), [(3, False, 2 + 6), (100, False, 2), (100, True, 1 + 10)]
)
def test_a_crowd_of_short_placed_links_keeps_its_lines_and_few_heads(maps, count, one_way, heads):
    """Heads are 3% of the diagonal apart, which is 3.5: every tenth of links 0.36 apart."""
    ends = [[[20, 0.36 * at, 0], [21, 0.36 * at, 0]] for at in range(count)]
    ends.append([[10, 50, 0], [90, 50, 0]])
    links = [Link(np.array(one), LinkKind.LINK, "typed", one_way=one_way) for one in ends]
    [bundle] = bundles(maps.load((100, 60), nodes=BASES).case, links)
    assert (len(bundle.lines), len(bundle.arrows)) == (count + 1, heads)
