"""The map on the page: where a cause puts the view, what the key names, and the keyboard."""

from tests.support.browser import two_storeys
from tests.support.commands import BASES, TWO_ROOMS, duel
from tests.support.maps import ROOT, base, box, node

PAIRS = ROOT / "maps" / "principles"


def is_in_view(tab, selector):
    frame, own = (tab.page.locator(one).bounding_box() for one in ("#map", selector))
    return all(
        frame[start] <= own[start] and own[start] + own[size] <= frame[start] + frame[size]
        for start, size in (("x", "width"), ("y", "height"))
    )


def test_a_cause_comes_into_view_with_every_node_that_it_names_labelled(report, maps):
    chests = {f"chest_{at}": node(3 + at % 4, 3 + at // 4, value=1) for at in range(12)}
    nodes = {"blue": base("blue", 100, 200), "red": base("red", 300, 200)} | chests
    tab = report(
        maps.write((400, 400), nodes=nodes, areas=[box(10, 0, 12, 12), box(0, 10, 12, 12)])
    )
    cause = tab.page.locator(".cause > button").first
    cause.click()
    tab.page.get_by_title("Show the whole map").click()
    tab.page.locator("#map").drag_to(tab.page.locator("#name"))
    assert not is_in_view(tab, ".mark[aria-label=chest_0]")
    cause.click()
    tab.settle()
    assert is_in_view(tab, ".mark[aria-label=chest_0]")
    assert set(chests) <= set(tab.labels())


def test_a_cause_is_shown_on_its_storey_and_the_key_names_the_other(report, tmp_path):
    with (two_storeys(tmp_path) / "gamespace.toml").open("a") as file:
        file.write("gold = { at = [30, 4, 15], value = 5 }\n")
    tab = report(tmp_path)
    assert tab.nodes() == ["high", "gold"]
    others = {"another storey", "walk on another storey", "node on another storey"}
    assert others <= set(tab.key())
    assert tab.page.locator("path.far").first.get_attribute("stroke-dasharray") is None


def test_the_key_calls_exits_rings_cells_and_hops_by_their_names(report, maps):
    key = report(PAIRS / "base_exits" / "unfair.toml", "--show", "base_exits").key()
    assert any("exit" in words for words in key)
    assert not any("walk" in words for words in key)
    hop = {"walk": {"hop": {"distance": 25}}}
    tab = report(duel(maps, gold=30, movement=hop), "--show=cells", "--show=links")
    assert {"hop", "cell: the floor nearest to a node, tinted by its team"} <= set(tab.key())
    tab.page.locator("[data-fold=checks] summary").click()
    tab.page.locator("[data-check=resource_priority] > button").click()
    tab.settle()
    assert "blue's first arrival" in tab.key()


def test_all_the_nodes_are_one_stop_for_the_tab_key(report, maps):
    posts = {f"post_{at}": node(3 + 3 * (at % 10), 3 + 4 * (at // 10)) for at in range(40)}
    tab = report(maps.write(TWO_ROOMS, nodes=BASES | posts))

    def focus_after(key):
        tab.page.keyboard.press(key)
        return tab.page.evaluate("document.activeElement.ariaLabel")

    first, second = BASES
    tab.page.locator("#map").focus()
    keys = ["Tab", "ArrowRight", "ArrowLeft", "ArrowLeft", "Tab"]
    assert [*map(focus_after, keys)] == [first, second, first, "post_39", "Zoom in"]


def test_bases_of_teams_that_are_all_called_team_have_different_letters(report, maps):
    nodes = {"home": base("team_a", 10, 10), "away": base("Team Blue", 50, 10)}
    tab = report(maps.write((60, 20), nodes=nodes))
    assert tab.page.locator(".mark text").all_text_contents() == ["A", "B"]
