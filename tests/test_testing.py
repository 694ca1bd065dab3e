import pytest

import gamespace
from tests.support.commands import duel

assert_fair = gamespace.testing.assert_fair


def test_a_fair_map_passes_as_a_space_or_a_path(maps):
    folder = duel(maps)
    assert assert_fair(gamespace.load(folder)) is None
    assert assert_fair(str(folder)) is None


def test_an_unfair_map_raises_with_every_failure_explained(maps):
    with pytest.raises(AssertionError, match=r"^Arena is not fair:") as caught:
        assert_fair(duel(maps, gold=60, name="Arena"))
    for words in ("red's access is 40% better", "share of gap", "FAIL resource_priority"):
        assert words in str(caught.value)
    assert "PASS" not in str(caught.value)


def test_only_the_named_checks_count(maps):
    space = gamespace.load(duel(maps, gold=60))
    assert_fair(space, "connected")
    for named in (("connected", "resource_access"), (["connected", "resource_access"],)):
        with pytest.raises(AssertionError, match="resource_access") as caught:
            assert_fair(space, *named)
        assert "resource_priority" not in str(caught.value)


def test_every_profile_counts_unless_one_is_named(maps):
    link = {"from": "east", "to": "gold", "length": 10, "one_way": True, "movement": "fly"}
    space = gamespace.load(duel(maps, movement={"walk": {}, "fly": {}}, links=[link]))
    assert_fair(space, "resource_access", movement="walk")
    with pytest.raises(AssertionError, match=r"\[fly\] FAIL resource_access: red's access is 75%"):
        assert_fair(space, "resource_access")  # 1 - 10 / 40


def test_what_cannot_be_checked_never_passes(maps):
    with pytest.raises(gamespace.MapError, match="gank_paths cannot run"):
        assert_fair(duel(maps), "gank_paths")
    with pytest.raises(gamespace.MapError, match="nothing can be checked"):
        assert_fair(maps.write((9, 9)))
