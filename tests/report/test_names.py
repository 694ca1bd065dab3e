"""A designer's names are text, whatever they look like to rich, matplotlib or a spreadsheet."""

import csv
from xml.etree import ElementTree

import pytest

from tests.support.commands import ODD_NAMES, refusal, run, strict_json
from tests.support.maps import base, node

TITLE, TEAM = "[bold]</svg> $a$", "_[/red]$t$"


@pytest.fixture
def odd(maps):
    nodes = {name: node(60 + at, 6 + 10 * at, value=1) for at, name in enumerate(ODD_NAMES)}
    nodes |= {"west": base("blue", 10, 50), "east": base(TEAM, 90, 50)}
    return maps.write((100, 100), name=TITLE, nodes=nodes)


def missing(text, names=ODD_NAMES):
    return [name for name in names if name not in text]


def test_names_stay_text_on_the_terminal(odd):
    assert not missing(run("check", odd, "--verbose").stdout, [*ODD_NAMES, TITLE, TEAM])
    assert not missing(run("distances", odd).stdout)
    assert run("route", odd, "[red]", "[/]").stdout.startswith("[red] to [/]: ")
    assert '"[/bold]" is not a node' in refusal("route", odd, "west", "[/bold]")


def test_names_stay_text_in_json(odd):
    assert not missing(strict_json(run("distances", odd, "--format", "json").stdout)["nodes"])
    assert strict_json(run("check", odd, "--format", "json").stdout)["maps"][0]["name"] == TITLE


def test_no_name_is_a_formula_in_csv(odd):
    rows = list(csv.reader(run("distances", odd, "--format", "csv").stdout.splitlines()))
    expected = [*("'=1+1" if name == "=1+1" else name for name in ODD_NAMES), "west", "east"]
    assert rows[0][1:] == [row[0] for row in rows[1:]] == expected


def test_names_stay_text_in_a_picture(odd):
    assert run("report", odd, "-o", odd / "odd.svg").exit_code == 0
    texts = [text.text for text in ElementTree.parse(odd / "odd.svg").findall(".//{*}text")]
    assert not missing(texts, [*ODD_NAMES, f"{TEAM}'s base"])
    assert any(text.startswith(f"{TITLE} is ") for text in texts)
