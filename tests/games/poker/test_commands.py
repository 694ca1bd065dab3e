import re
import shlex
import shutil

import pytest
from PIL import Image
from typer.testing import CliRunner

from gamespace.cli import app
from gamespace.games import Deal
from tests.support import poker as plain
from tests.support.commands import refusal, run, strict_json
from tests.support.maps import ROOT

TOWN = ROOT / "maps" / "city_poker"
DEAL = TOWN / "two_pairs.toml"
PAGE = ROOT / "docs" / "citypoker.md"


def play(*options, typed):
    words = ["games", "poker-play", DEAL, TOWN, "--moves", 1, *options]
    result = CliRunner().invoke(app, list(map(str, words)), input=typed)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_a_deals_value_is_given_as_json():
    result = run("games", "poker", DEAL, "--time-model", 1, "--moves", 3, "--format", "json")
    found = strict_json(result.stdout)
    assert (result.exit_code, found["value"], found["fair"]) == (0, -1, False)
    assert found["cases"] == [{"time_model": 1, "moves": 3, "first": "max", "value": -1}]
    assert [move["side"] for move in found["best_play"]] == ["max", "min"] * 3


def test_several_cases_make_a_table():
    printed = run("games", "poker", DEAL, "--all", "--moves", 1, "--moves", 2).stdout
    assert re.search(r"3: one pass each +max +max wins +draw\n", printed)


def test_a_found_deal_is_written_and_replaces_no_file_unasked(tmp_path):
    words = "games", "poker-deals", "--moves", 2, "-o", tmp_path / "fair.toml"
    [found] = strict_json(run(*words, "--format", "json").stdout)["deals"]
    deal = Deal.read(tmp_path / "fair.toml")
    assert deal == Deal.parse(**found)
    assert plain.value(deal.max, deal.min, deal.caches, 1, 2) == 0
    assert "add --force" in refusal(*words, "--seed", 2)
    assert run(*words, "--seed", 2, "--force").exit_code == 0
    assert Deal.read(tmp_path / "fair.toml") != deal


def test_a_fruitless_search_says_so_and_writes_nothing(tmp_path):
    words = "--near", DEAL, "--moves", 2, "--tries", 1, "-o", tmp_path / "fair.toml"
    result = run("games", "poker-deals", *words)
    assert result.exit_code == 0
    assert "no fair deals" in result.stdout
    assert "fair.toml was not written" in result.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (("poker", DEAL, "--moves", 6), "1 to 5 moves"),
        (("poker", TOWN), "is not a deal"),
        (("poker-deals", "--count", 0), "count: must be from 1"),
        (("poker-match", DEAL, TOWN, "--min-model", 0), "no time model 0"),
        (("poker-match", DEAL, TOWN, "--records", "none.csv"), "none.csv: does not exist"),
        (("poker-match", DEAL, "times.csv", "--variant", "night"), "has no variants"),
        (("poker-match", TOWN, DEAL), "city_poker: is not a deal"),
        (("poker-play", TOWN, DEAL), "city_poker: is not a deal"),
        (("poker-match", DEAL, TOWN, "-o", TOWN / "ground.png"), "own source"),
    ],
)
def test_bad_input_is_refused(words, said):
    assert said in refusal("games", *words)


def test_a_match_is_given_as_json_and_drawn(tmp_path):
    picture = tmp_path / "match.png"
    words = "games", "poker-match", DEAL, TOWN, "--moves", 2, "--format", "json", "-o", picture
    found = strict_json(run(*words).stdout)
    assert sum(event["kind"] == "swaps" for event in found["events"]) == 4
    assert found["trails"]["max"][0] == [40, 330]
    with Image.open(picture) as image:
        colours = {colour for _, colour in image.convert("RGB").getcolors(1 << 24)}
    assert {(0x00, 0x72, 0xB2), (0xD6, 0x45, 0x2B)} <= colours


def test_a_person_is_asked_again_after_a_slip_and_can_win_by_waiting():
    # The opponent takes an ace at the mill and leaves a ten there, which makes a full house.
    printed = play(typed="9\nwait Mill\n\nKs Qd\nzz\nas for 10c\n")
    assert printed.endswith("You win.\n")
    assert "Type 1, 2, 3, 4 or 5, or its name." in printed
    assert "Name a card in your hand" in printed
    assert '"zz", which is not a card' in printed
    assert printed.index("min swaps") < printed.index("max swaps")
    assert "heads for" not in printed  # the opponent's plans are its own


def test_a_person_may_leave():
    assert "left unfinished" in play("--side", "min", typed="")


def test_the_manuals_commands_and_python_run_and_print_what_it_says(tmp_path, monkeypatch):
    shutil.copytree(TOWN, tmp_path / "maps" / "city_poker")
    monkeypatch.chdir(tmp_path)
    page, printed = PAGE.read_text("utf-8").replace("\\\n", ""), ""
    for command in re.findall(r"^    gamespace (games poker.*)$", page, re.M):
        if "--all" not in command:  # five moves take too long
            result = run(*shlex.split(command, comments=True))
            assert result.exit_code == 0, result.output
            printed += result.stdout
    for block in re.findall(r"^```text\n(.*?)^```", page, re.S | re.M):
        assert block in printed
    [script] = re.findall(r"^```python\n(.*?)^```", page, re.S | re.M)
    exec(script, {})


def test_shutting_the_bridge_changes_the_winner_as_the_manual_says():
    words = "games", "poker-match", DEAL, TOWN, "--records", TOWN / "past_games.csv"
    words += "--max-team", "hares", "--min-team", "owls"
    assert "max wins" in run(*words).stdout
    assert "min wins" in run(*words, "--variant", "bridge_shut").stdout
