"""The manual's commands and examples work, and its links lead somewhere."""

import re
import shlex
import shutil
import subprocess
import sys
import tomllib

import pytest

import gamespace
from tests.support.commands import run
from tests.support.maps import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


def commands(page):
    """Those that need no map of the reader's."""
    return re.findall(r"^    gamespace ((?:games )?\w+ maps/.*)$", page.read_text("utf-8"), re.M)


@pytest.mark.parametrize("command", sorted({one for page in PAGES for one in commands(page)}))
def test_a_command_in_the_manual_runs(command, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "maps", tmp_path / "maps")
    monkeypatch.chdir(tmp_path)
    fails = command.startswith(("check", "diff")) and "unfair" in command
    result = run(*shlex.split(command, comments=True))
    assert result.exit_code == int(fails), result.output


def test_the_readme_quotes_what_the_command_prints():
    printed = run("check", ROOT / "maps/summoners_rift", "--movement", "walk").stdout.splitlines()
    quoted = blocks(ROOT / "README.md", "text")[0].splitlines()
    assert [line for line in quoted if line not in printed] == []


def test_the_tutorial_works_from_its_first_command_to_its_last(tmp_path, monkeypatch):
    shutil.copy(ROOT / "maps/twin_rivers/minimap.png", tmp_path)
    monkeypatch.chdir(tmp_path)
    file, printed, done = tmp_path / "gamespace.toml", "", []
    steps = r"^```(\w+)\n(.*?)^```|^    (gamespace|git) ([^\n]*)"
    for kind, block, program, words in re.findall(
        steps, (ROOT / "docs/tutorial.md").read_text("utf-8"), re.S | re.M
    ):
        if kind == "text":
            assert block in printed
        elif block.startswith("[source]"):
            file.write_text(block)
        elif block.startswith("["):
            file.write_text(file.read_text() + block)
        elif block:
            file.write_text(re.sub(rf"(?m)^{block.split()[0]} .*\n", block, file.read_text()))
        elif program == "git":
            who = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
            subprocess.run(["git", *who, *shlex.split(words)], check=True, capture_output=True)
        else:
            result = run(*shlex.split(words, comments=True))
            assert result.exit_code == ("exits 1" in words), result.output
            printed = result.stdout
            done.append(words.split()[0])
    assert {"init", "check", "report", "diff", "suggest"} <= set(done)


def test_the_python_examples_run():
    # In a process of its own, since an example registers a check.
    script = "\n".join(blocks(ROOT / "docs/python.md", "python"))
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_readme_map_file_can_be_checked(maps):
    folder = maps.write((480, 320))
    (folder / "floor.png").rename(folder / "minimap.png")
    (folder / "gamespace.toml").write_text(blocks(ROOT / "README.md", "toml")[0])
    assert gamespace.load(folder).check("resource_access").gap == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_has_valid_toml_and_no_dead_links(page):
    assert all(tomllib.loads(block) for block in blocks(page, "toml"))
    for target, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
    ):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
