"""The replay, opened from disk in a browser."""

import pytest
from playwright.sync_api import expect
from pytest import approx

from tests.support.browser import two_storeys
from tests.support.commands import refusal, run
from tests.support.maps import base, node
from tests.support.relay import GARDEN, grown


@pytest.fixture
def watch(visit, tmp_path):
    tabs = []

    def watch(*words):
        result = run("games", "relay", *words, "--matches", 20, "--replay", tmp_path / "race.html")
        assert result.exit_code == 0, result.output
        tabs.append(visit((tmp_path / "race.html").as_uri()))
        return tabs[-1]

    yield watch
    for tab in tabs:
        assert tab.errors == []
        assert [url for url in tab.requests if not url.startswith(("file:", "data:"))] == []


@pytest.fixture
def duel(maps):
    """Blue has the carrot at 20 s and is home at 40 s. Red turns back at 20 s, at x = 60."""
    nodes = grown(blue=(30, 20), carrot_1=(50, 20), red=(80, 20), carrot_2=(80, 59))
    return maps.write((100, 60), nodes=nodes, movement={"walk": {"speed": 1}})


def seek(tab, share):
    tab.page.get_by_label("Time").fill(str(round(1000 * share)))


def middle(tab, team):
    box = tab.page.locator(f".actor[aria-label={team}] .body").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_the_slider_shows_where_everybody_is_and_who_holds_what(watch, duel):
    tab = watch(duel, "--need", "carrot")
    tab.pin((0, 0, 100, 60))
    for share, blue, red, lying, held, delivered in [
        (0.25, (40, 20), (70, 20), 2, 0, 0),
        (0.75, (40, 20), (64.56, 28.9), 1, 1, 0),  # 10 of the 43.8 to (80, 59)
        (1, (30, 20), (69.13, 37.8), 1, 0, 1),
        (0, (30, 20), (80, 20), 2, 0, 0),
    ]:
        seek(tab, share)
        assert tab.text("#clock") == f"{40 * share:.1f} of 40.0 s"
        assert middle(tab, "blue") == approx(tab.screen(*blue), abs=2)
        assert middle(tab, "red") == approx(tab.screen(*red), abs=2)
        counts = [
            tab.count(f"{at} .ingredient:not(.missing)") for at in (".bed", ".paws", ".basket")
        ]
        assert counts == [lying, held, delivered]


def test_it_plays_pauses_and_stops_at_the_end(watch, duel):
    tab = watch(duel, "--need", "carrot")
    clock = tab.page.locator("#clock")
    tab.press("Play")
    expect(clock).not_to_have_text("0.0 of 40.0 s")
    tab.press("Pause")
    paused = clock.inner_text()
    for _ in range(3):  # the clock would move in each frame
        tab.page.evaluate("new Promise(requestAnimationFrame)")
    assert clock.inner_text() == paused
    seek(tab, 0.995)
    tab.keys("Space")
    expect(clock).to_have_text("40.0 of 40.0 s")
    expect(tab.page.locator("#play")).to_have_text("Play")
    tab.page.get_by_role("button", name="red is too late for carrot_1").click()
    assert (clock.inner_text(), tab.count(".event.ahead")) == ("20.0 of 40.0 s", 2)


def test_a_table_is_replayed_with_a_match_of_each_outcome(watch):
    tab = watch(GARDEN / "park.csv", "--need", "carrot,tomato")
    options = tab.page.get_by_label("Match").locator("option").all_inner_texts()
    assert sorted(option.split(": ")[1] for option in options) == ["blue wins", "red wins"]
    for option in options:
        tab.choose("Match", option)
        assert tab.text(".ending span") == option.split(": ")[1]
    assert tab.count(".bed .ingredient") == 6


def test_an_actor_on_another_storey_is_faint(watch, tmp_path):
    with (two_storeys(tmp_path) / "gamespace.toml").open("a") as file:
        file.write('leek = { at = [30, 4, 15], tags = ["leek"] }\n')
    tab = watch(tmp_path, "--need", "leek")
    assert tab.page.locator(".actor.elsewhere").get_attribute("aria-label") == "red"
    tab.press("Upper floor")
    assert tab.page.locator(".actor.elsewhere").get_attribute("aria-label") == "blue"


def test_names_stay_text(watch, maps):
    nodes = {"a": base("</script>", 5, 5), "b": base("[red]", 50, 5)}
    nodes["<img src=x>"] = node(20, 5, tags=["<b>"])
    tab = watch(maps.write((60, 10), nodes=nodes), "--need", "<b>")
    assert "</script> picks up <img src=x>" in tab.text("#events")
    assert tab.count("#events img") == 0


def test_a_replay_never_replaces_somebodys_page(tmp_path):
    (tmp_path / "mine.html").write_text("mine")
    words = ["games", "relay", GARDEN, "--need", "carrot", "--replay", tmp_path / "mine.html"]
    assert "gamespace did not make it" in refusal(*words)
    assert (tmp_path / "mine.html").read_text() == "mine"


def test_long_times_fit_beside_their_events(watch, maps):
    nodes = grown(blue=(30, 20), carrot_1=(50, 20), red=(80, 20))
    slow = maps.write((100, 60), nodes=nodes, movement={"walk": {"speed": 0.0001}})
    times = watch(slow, "--need", "carrot").page.locator(".event time")
    assert times.count()
    assert times.evaluate_all("all => all.every((one) => one.scrollWidth <= one.clientWidth)")


def test_space_plays_after_a_click_on_an_event_and_the_result_is_stated_at_the_end(watch, duel):
    tab = watch(duel, "--need", "carrot")
    tab.page.get_by_role("button", name="red is too late for carrot_1").click()
    tab.keys("Space")
    expect(tab.page.locator("#play")).to_have_text("Pause")
    assert not tab.page.locator("#result").is_visible()
    seek(tab, 1)
    assert tab.text("#result") == "Match 1: blue wins, after 40.0 s"


def test_the_list_of_events_follows_the_time(watch):
    tab = watch(GARDEN / "park.csv", "--need", "carrot,tomato")
    tab.page.add_style_tag(content="#verdicts > #events { flex: 0 0 50px; min-height: 0 }")
    for share, row in [(1, ".event.ending"), (0, ".event:first-child")]:
        seek(tab, share)
        expect(tab.page.locator(row)).to_be_in_viewport(ratio=0.9, timeout=2000)
