"""The page of a playtest, in a browser."""

from tests.support.recordings import THROUGH, rounds_of, write, yard


def test_the_page_has_no_names_and_shades_the_chosen_time_and_team(opened, tmp_path):
    log = write(tmp_path / "log.csv", rounds_of(THROUGH, player="Ada_Lovelace"))
    tab = opened("playtest", yard(tmp_path).path, log)
    assert "1 found." in tab.page.locator("#verdicts tr", has_text="Short cuts").inner_text()
    assert tab.count("#verdicts td:text-is('Recorded')") == 1, "a finding is no header"
    findings, cause = (
        tab.page.locator(one).first.bounding_box() for one in (".findings", ".cause")
    )
    assert findings["y"] + findings["height"] < cause["y"], "the playtest comes first"
    assert "lovelace" not in tab.page.content().lower()
    assert "saves 5.9 s, 4 rounds" in tab.labels()

    def hottest_x(period):
        tab.page.get_by_label("Time", exact=True).fill(str(period))
        return tab.page.locator("path.band").last.bounding_box()["x"]

    assert hottest_x(1) < hottest_x(4), "they run from left to right"
    assert tab.text("#time output") == "6 to 8 s"
    tab.choose("Team", "red")
    assert "none recorded for red" in tab.text("#key")
    assert tab.count("#time input") == 0
