"""The workflow and the hooks that users copy."""

import re
import shlex
import subprocess
import sys

import pytest

from tests.support.commands import duel, environment, run
from tests.support.history import commit, edit
from tests.support.maps import ROOT

WORKFLOW = ROOT / "docs" / "examples" / "gamespace.yml"


def test_the_workflow_fits_githubs_schema():
    pytest.importorskip("check_jsonschema")
    check = "check_jsonschema", "--builtin-schema", "vendor.github-workflows", WORKFLOW
    done = subprocess.run([sys.executable, "-m", *check], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_workflows_gate_annotates_and_summarises_a_bad_commit(maps, tmp_path):
    folder = duel(maps)
    commit(tmp_path)
    edit(folder, "[50, 30]", "[60, 30]")
    commit(tmp_path)
    script = re.search(r"the base\n +run: \|\n(.*?)\n\n", WORKFLOW.read_text(), re.S)[1]
    command = f'gamespace() {{ {shlex.quote(sys.executable)} -m gamespace "$@"; }}\n{script}'
    settings = environment(GITHUB_STEP_SUMMARY=str(tmp_path / "summary"))
    shell = "bash", "-eo", "pipefail", "-c", command
    done = subprocess.run(shell, cwd=tmp_path, env=settings, capture_output=True, text=True)
    assert done.returncode == 1
    assert "::error file=map0/gamespace.toml,line=1," in done.stdout
    assert "Got worse" in (tmp_path / "summary").read_text("utf-8")


def test_the_diff_hook_lets_an_old_fault_pass_and_the_check_hook_does_not(maps, monkeypatch):
    monkeypatch.chdir(folder := duel(maps, 60))
    commit(folder)
    entries = re.findall(r"entry: gamespace (.*)", (ROOT / ".pre-commit-hooks.yaml").read_text())
    assert [run(*entry.split(), ".").exit_code for entry in entries] == [0, 1]
