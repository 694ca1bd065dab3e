"""Board similarity, against the corpus and against trying every permutation."""

import json
import math

import numpy as np
import pytest

from gamespace import progress
from gamespace.games import match, match_all
from gamespace.games.similarity import exact, matching
from tests.support.commands import ODD_NAMES, refusal, run, strict_json
from tests.support.maps import ROOT, base, box, node
from tests.support.similarity import all_scores, plain_score, random_times
from tests.support.tictactoe import straight_times, write_table

TRIANGLE = straight_times([[0, 0], [3, 0], [0, 4]])


@pytest.fixture
def table(tmp_path):
    """Writes times under a name. Its places are that name with 0, 1, ..."""

    def write(name, times):
        places = [f"{name}{at}" for at in range(len(times))]
        return write_table(tmp_path / f"{name}.csv", np.array(times, float), places)

    return write


def numbers(mapping):
    return [int(place[1:]) for place in mapping.values()]


def test_every_case_of_the_corpus_is_matched(corpus, table):
    cases = json.loads((corpus / "games" / "similarity_cases.json").read_text())["cases"]
    assert len(cases) == 7
    for case in cases:
        a, b = (case.get(f"matrix_{s}") or straight_times(case[f"points_{s}"]) for s in "ab")
        own = ",".join(f"a{at}=b{at}" for at in reversed(range(len(a))))
        printed = run("match", table("a", a), table("b", b), "--mapping", own, "--format", "json")
        found = strict_json(printed.stdout)
        assert found["score"] == pytest.approx(case["best_score"], abs=1e-8)
        assert numbers(found["mapping"]) in case["best_mappings"]
        assert found["own"]["score"] == pytest.approx(case["identity_score"], abs=1e-8)
        assert (found["own"]["rank"], found["proven"]) == (case["identity_rank"], True)


@pytest.mark.parametrize("kind", ["plane", "whole", "lawless"])
def test_best_and_rank_agree_with_brute_force(table, kind):
    random = np.random.default_rng(3)
    for n, m in [(2, 2), (2, 9), (3, 3), (3, 11), (4, 5), (4, 9), (5, 7), (6, 6), (7, 7)] * 3:
        a, b = random_times(random, n, kind), random_times(random, m, kind)
        own, scores = random.permutation(m)[:n], all_scores(a, b)
        found = match(table("a", a), table("b", b), own=[f"b{at}" for at in own])
        assert found.score == pytest.approx(min(scores), abs=1e-9)
        assert found.score == pytest.approx(plain_score(a, b, numbers(found.mapping)), abs=1e-9)
        assert found.own.rank == 1 + sum(s < plain_score(a, b, own) - 1e-9 for s in scores)
        assert found.mappings == len(scores)


def test_a_search_that_pauses_to_tell_its_progress_loses_nothing():
    # Of the 10! mappings, the 9! that put A's one odd place on B's are better than any other.
    times = 1 - np.eye(10)
    times[0, 1:] = 5
    heard = []
    with progress.listening(heard.append):
        counted = exact.count_better(times, times, np.roll(np.arange(10), 1), math.inf)
    assert counted == (math.factorial(9), True)
    assert len(heard) > 1


def test_a_larger_copy_has_that_gap_and_a_failure_explains_itself(table):
    a, b = table("a", TRIANGLE), table("b", np.multiply(TRIANGLE, 1.05))
    found = match(a, b, tolerance=0.04)
    assert found.gap == pytest.approx(0.05)
    assert match(a, b, tolerance=0.05)
    assert not found
    # The rows' lengths are 5, sqrt(34) and sqrt(41).
    assert str(found).splitlines()[:3] == [
        "FAIL match: b against a: score 0.2872 s, a gap of 5% (tolerance 4%)",
        "  a    b      misfit",
        "  a2   b2   0.3202 s",
    ]


@pytest.mark.parametrize("exact", [True, False])
def test_places_of_b_that_lack_a_way_are_not_chosen_together(table, exact):
    random = np.random.default_rng(4)
    for _ in range(8):
        a, b = random_times(random, 4, "plane"), np.array(random_times(random, 7, "plane"))
        b[6, :6] = b[0, 1] = b[3, 2] = math.inf
        scores, own = all_scores(a, b.tolist()), [0, 2, 4, 5]
        found = match(table("a", a), table("b", b), own=[f"b{at}" for at in own], exact=exact)
        assert found.score == pytest.approx(min(scores))
        assert found.own.rank == 1 + sum(s < plain_score(a, b, own) - 1e-9 for s in scores)
    boards = table("a", a), table("b", b)
    result = run("match", *boards, "-o", boards[0].with_suffix(".svg"))
    assert 'left out for want of ways: "b6"' in result.stderr
    assert 'no way from "b0" to "b1"' in refusal("match", *boards, "--mapping", "b0,b1,b4,b5")


def test_a_symmetric_map_is_matched_to_itself_name_for_name():
    found = match(ROOT / "maps/hedge_park", ROOT / "maps/hedge_park", places=["elm", "oak"])
    assert (found.mapping, found.score) == ({"elm": "elm", "oak": "oak"}, 0)


def test_the_heuristic_finds_a_hidden_copy_and_says_that_it_proves_nothing(table):
    random = np.random.default_rng(5)
    points = random.uniform(0, 100, (60, 2))
    hidden = random.permutation(60)[:30]
    a, b = straight_times(points[hidden] + random.normal(0, 0.5, (30, 2))), straight_times(points)
    own = ",".join(f"b{at}" for at in range(30))
    printed = run("match", table("a", a), table("b", b), "--mapping", own).stdout
    assert "not proven best" in printed
    assert "too costly to count" in printed
    found = match(table("a", a), table("b", b))
    assert not found.is_proven
    assert found.score <= plain_score(a, b, hidden) + 1e-9


def test_the_heuristic_meets_the_exact_search_on_small_boards(table):
    random = np.random.default_rng(11)
    for n, m in (2, 2), (3, 4), (10, 10), (8, 14):
        a, b = (table(s, random_times(random, k, "plane")) for s, k in (("a", n), ("b", m)))
        assert match(a, b, exact=False).score == pytest.approx(match(a, b).score)


def test_the_sizes_that_the_manual_states_are_exact():
    assert all(matching.is_within_reach(*size) for size in [(13, 13), (9, 31), (5, 400)])
    assert not any(matching.is_within_reach(*size) for size in [(14, 14), (9, 32)])


def test_a_rank_that_is_not_counted_is_estimated(table, monkeypatch):
    random = np.random.default_rng(2)
    a, b = random_times(random, 5, "plane"), random_times(random, 7, "plane")
    monkeypatch.setattr(matching, "_ALWAYS_COUNTED", 0)
    monkeypatch.setattr(matching, "_COUNTING_SLICES", 0)
    own = match(table("a", a), table("b", b), own=[f"b{at}" for at in range(5)]).own
    scores = all_scores(a, b)
    assert own.rank is None
    assert own.share_better == pytest.approx(np.mean(np.less(scores, scores[0])), abs=0.01)


def test_candidates_are_ranked_closest_first(table):
    sizes = {"far": 2, "near": 1.1, "mid": 0.5}
    others = [table(name, np.multiply(TRIANGLE, size)) for name, size in sizes.items()]
    a = table("a", TRIANGLE)
    assert [round(one.gap, 9) for one in match_all(a, others)] == [0.1, 0.5, 1]
    document = strict_json(run("match", a, *others, "--format", "json").stdout)
    assert [one["name"] for one in document["candidates"]] == ["near", "mid", "far"]
    assert document["mapping"] == {f"a{at}": f"near{at}" for at in range(3)}


def test_on_maps_walls_speeds_tags_and_gates_count(maps):
    nodes = {"p": node(10, 10, tags=["cache"]), "q": node(70, 10, tags=["cache"])}
    nodes |= {"home": base("blue", 5, 55)}
    open_field = maps.write((80, 60), nodes=nodes, movement={"walk": {"speed": 2}})
    gate = {"surfaces": {"gate": {"teams": ["blue"]}}, "movement": {"walk": {"speed": 2}}}
    walled = maps.write((80, 60), nodes=nodes, areas=[box(34, 0, 46, 42, "gate")], **gate)
    # Round the wall is 40 + 12 + 40, against 60 straight.
    assert match(open_field, walled, tag="cache").score == pytest.approx((92 - 60) / 2)
    assert match(open_field, walled, tag="cache", team="blue").score == pytest.approx(0)
    shut = maps.write((80, 60), nodes=nodes, areas=[box(34, 0, 46, 60, "gate")], **gate)
    assert 'no way from "p" to "q"' in refusal("match", open_field, shut)
    assert 'did you mean "cache"' in refusal("match", open_field, walled, "--tag", "cash")
    no_speed = maps.write((80, 60), nodes=nodes)
    assert "gives no speed" in run("match", open_field, no_speed).stderr


def test_the_picture_has_both_boards_and_replaces_no_work(tmp_path):
    times = random_times(np.random.default_rng(0), len(ODD_NAMES), "plane")
    odd, picture = write_table(tmp_path / "odd.csv", times, ODD_NAMES), tmp_path / "a.svg"
    printed = run("match", odd, ROOT / "maps/hedge_park", "-o", picture).stdout
    assert all(name in printed for name in ODD_NAMES)
    drawn = picture.read_text("utf-8")
    assert all(words in drawn for words in ["&lt;/script&gt;", "$x$", "statue", "laid out from"])
    picture.write_text("mine")
    assert "--force" in refusal("match", odd, odd, "-o", picture)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("b a", "places: 3 are too few; b needs 4; swap the boards"),
        ("a b --places a0", "match at least 2"),
        ("a b --places a0,a0", '"a0" is there more than once'),
        ("a b --tag cache", "a table of times has no tags"),
        ("a b --mapping b0,b1", "give a place for each of a0, a1 and a2, not 2"),
        ("a b --mapping b0,b1,b1", '"b1" is there more than once'),
        ("a b --mapping a0=b0,a1=b1", "give a place for a2 too"),
        ("a b --mapping a0=b0,a0=b1", '"a0" is there more than once'),
        ("a b --mapping a0=b0,a1=b1,a2=b9", '"b9" is not a place'),
        ("a b --places a0,a1 --mapping a0=b0,a2=b1", '"a2" is not among the places matched'),
        ("a b b --mapping b0,b1,b2", "is for one B"),
        ("a gap", 'no way from "gap0" to "gap1"'),
        ("huge huge", "201 are more than 200"),
        ("large large --exact", "at most 30 places, not 31"),
    ],
)
def test_bad_input_is_refused_with_the_cause(table, options, message):
    times = {"a": TRIANGLE, "gap": [[0, math.inf, 1], [1, 0, 1], [1, 1, 0]]}
    times |= {name: 1 - np.eye(size) for name, size in [("b", 4), ("large", 31), ("huge", 201)]}
    words = [table(word, times[word]) if word in times else word for word in options.split()]
    assert message in refusal("match", *words)
