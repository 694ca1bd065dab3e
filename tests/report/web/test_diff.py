"""`gamespace diff -o page.html`."""

from tests.support.commands import duel
from tests.support.history import git
from tests.support.maps import box

WALK = {"walk": {"speed": 4}}


def test_it_flips_between_before_and_after_and_keeps_the_cause(opened, maps):
    old = duel(maps, movement=WALK)
    new = duel(maps, gold=30, movement=WALK, areas=[box(0, 0, 20, 15)])
    tab = opened("diff", old, new, status=1)
    assert tab.text("#summary b").startswith("Got worse")
    assert tab.text(".cause.chosen b").startswith("new: ")
    assert {"5.0 s", "15.0 s"} <= set(tab.labels())  # walks of 20 and 60
    assert (tab.status("resource_access"), "floor lost" in tab.key()) == ("fail", True)
    tab.press("Before")
    assert (tab.status("resource_access"), tab.count(".cause.chosen")) == ("pass", 1)
    assert "floor lost" in tab.key()
    tab.press("Changes")
    assert "10.0 s" in tab.labels()
    tab.press("After")
    assert "5.0 s (5.0 s quicker)" in tab.labels()
    assert set(tab.requests) <= {tab.page.url}


def test_a_variant_that_only_the_new_map_has_flips_to_the_map_as_it_was(opened, maps):
    late = {"late": {"nodes": {"gold": {"at": [30, 30]}}}}
    tab = opened("diff", duel(maps), duel(maps, variants=late), status=1)
    variant = tab.page.get_by_label("Variant")
    assert variant.input_value() == "late"
    tab.press("Before")
    assert (variant.input_value(), tab.status("resource_access")) == ("as it is", "pass")


def test_a_map_with_no_earlier_version_has_no_switch(opened, maps, tmp_path):
    folder = duel(maps)
    git(tmp_path, "init")
    tab = opened("diff", folder, "--since", "HEAD")
    assert (tab.text("#summary b"), tab.count("#versions")) == ("No worse", 0)
    assert "every failure counts as new" in tab.text("#verdicts")
