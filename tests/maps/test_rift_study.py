"""docs/summoners-rift.md: its tables are current, and its prose follows from them."""

import re

import pytest

import gamespace
from scripts.study_rift import GANKS, MAP, MOVES, PAGE, Study, filled, match_tables


@pytest.fixture(scope="module")
def study():
    return Study(gamespace.load(MAP))


def test_the_page_is_up_to_date(study):
    page, tables = PAGE.read_text(encoding="utf-8"), study.tables()
    assert re.findall(r"<!-- measured: (\w+) -->\n\n\|", page)[: len(tables)] == list(tables)
    assert page == filled(page, tables), "run `python -m scripts.study_rift`, and reread the prose"
    assert all((PAGE.parent / name).is_file() for name in re.findall(r"!\[.*\]\((.*)\)", page))


def test_the_tables_about_real_matches_are_up_to_date(corpus):
    page, tables = PAGE.read_text(encoding="utf-8"), match_tables(corpus)
    assert all(f"<!-- measured: {name} -->" in page for name in tables)
    assert page == filled(page, tables), "run `python -m scripts.study_rift`, and reread the prose"


def test_the_drake_gives_red_priority_on_foot_and_blue_with_flash(study):
    assert [study.rift.check("resource_priority", m).favours for m in MOVES] == ["red", "blue"]
    assert [study.even_pits.check("resource_priority", m).gap for m in MOVES] == [0, 0]


def test_the_middle_is_the_busiest_cell_but_not_clearly_the_busiest_floor(study):
    for (between, _), result in study.crossroads.items():
        counts, neutral = result.details["traffic"], result.details["neutral"]
        assert max(counts, key=counts.get) == "mid_centre"
        assert result.gap < 0.02
        if between == "all":
            assert list(result.values.values()) == pytest.approx([neutral] * 2, rel=0.04)
        else:
            assert study.rift.node_at(result.details["busiest"]).name.endswith("pixel_brush")


def test_only_the_two_ways_that_the_thesis_names_clear_the_turrets(study):
    assert study.rift.check("gank_paths").gap == 0
    for move in MOVES:
        ways = {gank: study.back_ways[*gank, move, 800] for gank in GANKS}
        assert [gank for gank in GANKS if ways[gank]] == [("red", "bot"), ("blue", "top")]
    for team, lane, side in [("red", "bot", "blue"), ("blue", "top", "red")]:
        visited = study.rift.case.profile.cells.visited(study.back_ways[team, lane, "walk", 750])
        assert visited[study.rift.case.node(f"{side}_side_{lane}_tri_brush").index]
