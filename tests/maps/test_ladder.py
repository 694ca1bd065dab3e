"""A slice of scripts/ladder.py: played maps pass as they are and shaken, and fail with a fault."""

import pytest

from scripts import ladder


@pytest.mark.parametrize("name", ["sc2_OxideAIE", "openra_behind-the-veil", "openra_tiberium-rift"])
def test_a_played_map_fails_only_when_a_fault_is_planted(corpus, name):
    runs = list(ladder.runs(corpus, name, ladder.labels(corpus)[name]))
    assert len(runs) >= 5
    wrong = [
        (kind, found)
        for kind, found in runs
        if bool(found) == (kind in ladder.FALSE_ALARMS) and kind != ladder.WITH_ITS_MINE
    ]
    assert wrong == []
