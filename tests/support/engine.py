"""Runs the real Godot engine on projects in temporary folders, with settings of their own."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys

from gamespace.cli import addon
from tests.support.commands import environment
from tests.support.maps import ROOT

ARENA = ROOT / "maps" / "godot_arena"
SCRIPTS = ROOT / "tests" / "godot" / "scripts"
# A shell would split it, expand it and choke on it.
ODD_FOLDER = "my lévels 地図 $HOME 'a\" &"
PATIENCE = 300  # seconds, for a script that breaks and so never quits


def empty_project(folder, settings=""):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "project.godot").write_text(f"config_version=5\n{settings}")
    return folder


class Project:
    def __init__(self, engine, home, copy_of=None, settings=""):
        self.engine, self.home, self.folder = engine, home, home / ODD_FOLDER
        if copy_of:
            shutil.copytree(copy_of, self.folder, ignore=shutil.ignore_patterns(".godot"))
        else:
            addon.install(empty_project(self.folder, settings))
        shutil.copytree(SCRIPTS, self.folder / "addons" / "driver")
        # The command of this checkout, whichever one is installed.
        self.command = home / "the tööl" / "gamespace"
        self.command.parent.mkdir()
        self.command.write_text(
            f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m gamespace "$@"\n'
        )
        self.command.chmod(0o755)
        (self.folder / ".godot" / "gamespace_command").unlink(missing_ok=True)

    def run(self, *arguments, screen=False, path=()):
        """The engine's output. It has no gamespace on its PATH, unless `path` gives one."""
        own = {f"XDG_{kind}_HOME": str(self.home / kind) for kind in ("CONFIG", "DATA", "CACHE")}
        folders = [f for f in os.get_exec_path() if not shutil.which("gamespace", path=f)]
        own |= {"HOME": str(self.home), "PATH": os.pathsep.join(map(str, [*path, *folders]))}
        start = [self.engine, "--headless"]
        if screen:
            start = ["xvfb-run", "-a", "-s", "-screen 0 1600x1000x24", self.engine]
            start += ["--rendering-driver", "opengl3", "--audio-driver", "Dummy"]
            start += ["--windowed", "--resolution", "1600x1000", "--position", "0,0"]
        # Unlike subprocess's own limit, timeout also ends the virtual screen.
        result = subprocess.run(
            ["timeout", "--kill-after=5", str(PATIENCE), *start, "--path", self.folder, *arguments],
            env=environment(LC_ALL="C.UTF-8", **own),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        assert result.returncode == 0, result.stdout
        return result.stdout

    def script(self, name, *options, **question):
        """What a script in tests/godot/scripts answers. The engine must not complain."""
        # A script that breaks never quits.
        script = f"res://addons/driver/{name}.gd"
        return self._ask(question, *options, "--quit-after", "2000", "--script", script)

    def editor(self, name, *options, screen=False, path=(), **question):
        """Likewise for a script that works the editor."""
        plugin = (
            f'[plugin]\nname="Driver"\ndescription=""\nauthor=""\nversion=""\nscript="{name}.gd"'
        )
        (self.folder / "addons" / "driver" / "plugin.cfg").write_text(plugin)
        settings = self.folder / "project.godot"
        both = '/gamespace/plugin.cfg", "res://addons/driver/plugin.cfg")'
        settings.write_text(settings.read_text().replace('/gamespace/plugin.cfg")', both))
        return self._ask(question, "--editor", *options, screen=screen, path=path)

    def _ask(self, question, *arguments, **options):
        (self.folder / ".question.json").write_text(json.dumps(question))
        (answer := self.folder / "answer.json").unlink(missing_ok=True)
        output = self.run(*arguments, **options)
        assert not complaints(output), output
        assert answer.exists(), output
        return json.loads(answer.read_text(encoding="utf-8"))


def complaints(output):
    """Errors and warnings, but for a virtual screen's drivers, and thumbnails without a screen."""
    harmless = "VK_KHR|V-Sync|rendering_context_driver_vulkan|dummy/storage/texture_storage"
    lines = re.findall(r"^.*(?:ERROR|WARNING):.*\n?.*", output, re.MULTILINE)
    return [line for line in lines if not re.search(harmless, line)]
