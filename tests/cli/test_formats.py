import re
import shutil
from itertools import combinations
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

import gamespace
from gamespace.changes import compare
from gamespace.cli.batch import publish
from gamespace.cli.verdict_options import VerdictFormat
from gamespace.report.outcome import DiffOutcome, Outcome
from tests.support.commands import BASES, ODD_NAMES, TWIN_RIVERS, TWO_ROOMS, duel, run, strict_json
from tests.support.history import commit, edit, git
from tests.support.maps import base, node

NAMES = [*ODD_NAMES, "%0A", "::error::x", "a\\|b", "**b**", "&amp;", "`c`", "##[error]", "é龍"]
ONLY = "--only", "resource_access"


def annotations(text):
    """As GitHub's runner reads them: level, properties and message."""
    found = re.findall(r"^::(\w+) (.*?)::(.*)$", text, re.M)
    return [
        (
            level,
            {k: unquote(v) for k, v in (p.split("=", 1) for p in some.split(","))},
            unquote(rest),
        )
        for level, some, rest in found
    ]


def rendered(markdown):
    """The text of each heading, paragraph and cell, with any markup in it left out."""
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(markdown)
    lines = [token.children for token in tokens if token.type == "inline"]
    return ["".join(part.content for part in line if part.type == "text") for line in lines]


@pytest.fixture
def printed(capsys):
    """What `check` of a new map or `diff` of two prints in each format, from one run of checks."""

    def printed(command, old, new, only=()):
        if command == "check":
            outcome = Outcome.of(gamespace.load(new).case, str(new), only)
        else:
            comparison = compare(old, new, only=only)
            outcome = DiffOutcome(comparison.new.name, str(new), str(old), comparison)
        said = {}
        for kind in VerdictFormat:
            publish([str(new)], lambda _: outcome, None, kind, verbose=False, summary=None)
            said[kind.value] = capsys.readouterr().out
        return said

    return printed


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("command", ["check", "diff"])
def test_names_stay_text_in_every_format(maps, printed, command, name):
    def arena(x):
        nodes = {"west": BASES["west"], "east": base(name, 90, 30), name: node(x, 30, value=6)}
        return maps.write(TWO_ROOMS, name=name, nodes=nodes, margin=0)

    said = printed(command, arena(50), arena(60), only=["resource_access"])
    finding, advice = f"{name} is 20 units nearer to {name}", f"Move {name} to ["
    assert finding in said["text"]
    assert strict_json(said["json"])["maps"][0]["name"] == name
    suite = ElementTree.fromstring(said["junit"])[0]
    assert suite.get("name") == name
    assert finding in suite.find("testcase/failure").get("message")
    texts = rendered(said["markdown"])
    assert texts[0].startswith(f"❌ {name} ")
    assert finding in texts[1]
    assert any(advice in text for text in texts)
    ((level, properties, message),) = annotations(said["github"])
    assert (level, properties["title"]) == ("error", f"{name}: resource_access")
    assert advice in message
    assert name not in said["github"].splitlines()[-1]


@pytest.mark.parametrize("options", [("check",), ("diff", "--since", "HEAD")])
def test_a_broken_map_is_a_failure_in_every_format_and_hides_no_other(maps, tmp_path, options):
    given = duel(maps, name="First"), duel(maps, snap=-1), tmp_path / "no\x1bne", duel(maps, 60)
    git(tmp_path, "init")

    def said(kind, *given):
        result = run(*options, *given, *ONLY, "--format", kind)
        assert result.exit_code == 2
        return result.stdout

    found = strict_json(said("json", *given))["maps"]
    assert [one["passed"] for one in found] == [True, False, False, False]
    assert strict_json(said("json", given[1]))["maps"][0]["errors"] == [
        "snap = -1 must be at least 0"
    ]
    root = ElementTree.fromstring(said("junit", *given))
    assert [root.get(key) for key in ("tests", "errors", "failures")] == ["4", "2", "1"]
    assert [suite[0][0].tag for suite in root] == ["system-out", "error", "error", "failure"]
    assert re.findall("^## (.)", said("markdown", *given), re.M) == list("✅❌❌❌")
    found = annotations(said("github", *given))
    assert [(level, at["file"]) for level, at, _ in found] == [
        ("error", file) for file in ("map1/gamespace.toml", "no\x1bne", "map2/gamespace.toml")
    ]


def test_annotations_land_on_the_right_line_from_any_folder(tmp_path, monkeypatch):
    folder = shutil.copytree(TWIN_RIVERS, tmp_path / "maps" / "a,b")
    commit(tmp_path)
    monkeypatch.chdir(folder)

    def line_of(*arguments):
        ((_, at, _),) = annotations(run(*arguments, ".", *ONLY, "--format", "github").stdout)
        assert at["file"] == "maps/a,b/gamespace.toml"
        return (tmp_path / at["file"]).read_text().splitlines()[int(at["line"]) - 1]

    edit(folder, "[12, 13]", "[18, 5]")  # farther from blue, so red's mine is the better one
    assert line_of("check").startswith("red_mine")
    assert line_of("diff", "--since", "HEAD").startswith("blue_mine")
    edit(folder, "speed = 5", "speed = -5")
    assert line_of("check") == "speed = -5"
    edit(folder, "[18, 5]", "[18 5]")
    assert line_of("check").startswith("blue_mine")


def test_old_faults_and_stopped_checks_are_shown_but_are_no_failures(maps, printed):
    old, new = duel(maps, 60), duel(maps, 60, checks={"connected": {"enabled": False}})
    result = run("diff", old, new, "--format", "github")
    levels = {
        at["title"].split()[1].strip(","): level for level, at, _ in annotations(result.stdout)
    }
    assert (result.exit_code, levels["connected"], levels["resource_access"]) == (
        0,
        "warning",
        "notice",
    )
    said = printed("diff", old, new)
    root = ElementTree.fromstring(said["junit"])
    assert (root.get("failures"), root.get("skipped")) == ("0", "1")
    assert "STOPPED connected" in said["text"]
    assert "is no longer run" in said["markdown"]


@pytest.mark.parametrize("command", ["check", "diff"])
def test_every_format_tells_the_one_cause_once(maps, printed, command):
    said = printed(command, duel(maps, 50), duel(maps, 60))
    (cause,) = strict_json(said.pop("json"))["maps"][0]["causes"]
    assert len(cause["checks"]) > 2
    failures = ElementTree.fromstring(said.pop("junit")).findall(".//failure")
    assert [cause["message"] in one.get("message") for one in failures] == [True] + [False] * (
        len(cause["checks"]) - 1
    )
    said["markdown"] = "\n".join(rendered(said["markdown"].partition("<details>")[0]))
    assert [text.count(cause["message"]) for text in said.values()] == [1, 1, 1]
    assert len(annotations(said["github"])) == 1


def test_many_teams_in_many_matchups_get_one_ranked_table(maps, printed):
    nodes = {f"t{at}": base(f"t{at}", 5 + 15 * at, 30) for at in range(6)}
    matchups = [list(pair) for pair in combinations(nodes, 2)]
    folder = maps.write(
        TWO_ROOMS, nodes=nodes | {"gold": node(1, 30, value=1)}, matchups=matchups, margin=0
    )
    said = printed("check", None, folder, only=["resource_access"])
    for kind in ("text", "markdown", "github", "junit"):
        (table,) = unquote(said[kind]).split("behind in")[1:]
        assert re.findall(r"t\d", table)[:6] == ["t5", "t4", "t3", "t2", "t1", "t0"]


def test_an_annotation_ends_within_githubs_limit_and_says_so():
    given = [f"{'🙂' * 50}{at}" for at in range(60)]
    _, _, message = annotations(run("check", *given, "--format", "github").stdout)[0]
    assert 3900 < len(message.encode("utf-16-le")) / 2 <= 4096
    assert message.endswith("cannot be checked\n... the job's summary has the rest")


@pytest.mark.parametrize("count", [10, 12])
def test_annotations_past_githubs_ten_are_listed_in_the_first(tmp_path, count):
    given = [tmp_path / f"gone{at}" for at in range(count)]
    shown = annotations(run("check", *given, "--format", "github").stdout)[:10]
    assert all(any(f"{path}: cannot" in str(one) for one in shown) for path in given)
    assert (shown[0][1]["title"] == "3 more errors") == (count == 12)
