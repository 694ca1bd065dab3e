"""Has the engine export a scene, with no window and none of the game's code."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from gamespace.errors import MapError
from gamespace.mapfile import disk
from gamespace.phrases import listed
from gamespace.progress import announce
from gamespace.sources.godot.export.read import export_path
from gamespace.sources.godot.export.stage import Stage
from gamespace.sources.godot.project import Project, head_of
from gamespace.sources.godot.values import MOST_BYTES

_ADDON = Path(__file__).parents[3] / "godot_addon"
_TIMEOUT = 1800  # seconds, as large models are slow to import
_MOST_FRAMES = 100  # the engine quits after these, since a script that breaks never would


def write_export(scene: Path, engine: str | None = None, *, force: bool = False) -> bool:
    """Exports a scene to the file beside it, and returns whether that changed. Raises MapError."""
    path = export_path(scene)
    if not force and b'"from_game":true' in head_of(path, 100):
        problem = "was exported from the game or as shown, and may hold what scripts build"
        raise MapError(path, f"{problem}; export it that way again, or use --force")
    content = exported(scene, engine)
    if head_of(path, MOST_BYTES).replace(b"\r\n", b"\n") == content:
        return False
    disk.write(path, content)
    return True


def exported(scene: Path, engine: str | None = None) -> bytes:
    """The export of a scene as it is saved. Raises MapError.

    The engine is the program `engine`, or else $GODOT, or else `godot` on the PATH.
    """
    wanted = engine or os.environ.get("GODOT") or "godot"
    if not (program := shutil.which(wanted)):
        advice = "set GODOT to the path of Godot 4.4 or later, or put godot on the PATH"
        raise MapError(scene, f'cannot be exported, since "{wanted}" was not found; {advice}')
    project, whole = Project(scene), Path(os.path.normpath(scene.absolute()))
    if not project.read(scene).entries:
        raise MapError(scene, "is a resource, not a scene; it is read without an export")
    with TemporaryDirectory(prefix="gamespace-", ignore_cleanup_errors=True) as folder:
        stage = Stage(project, whole, Path(folder))
        run = _Engine(str(Path(program).absolute()), scene, stage)
        if stage.unimported:
            run.import_models()
        return run.export(stage.named(whole), project.root)


class _Engine:
    """Godot, at work on the copy of a scene's project."""

    def __init__(self, program: str, scene: Path, stage: Stage) -> None:
        self._program, self._scene, self._stage = program, scene, stage

    def import_models(self) -> None:
        names = listed([path.name for path in self._stage.unimported], most=3)
        announce(f"Importing {names}")
        if errors := re.findall(r"(?m)^(?:SCRIPT ERROR|.*post-import).*", self._run("--import")):
            problem = f"cannot be exported, since an import script fails by itself ({errors[0]})"
            advice = f"open the project in Godot, so that it imports {names}, and export again"
            raise MapError(self._scene, f"{problem}; {advice}")

    def export(self, scene: str, origin: Path) -> bytes:
        """Exports the scene at a res:// path. `origin` is the real project's folder."""
        announce(f"Exporting {self._scene.name}")
        folder = self._stage.folder
        result, problem = folder / "gamespace_export", folder / "gamespace_problem"
        orders = {
            "scene": scene,
            "origin": origin.as_posix(),
            # As text, since the engine reads every number of JSON as a float.
            "uids": [[str(uid), path] for uid, path in self._stage.uids.items()],
            "export": result.as_posix(),
            "problem": problem.as_posix(),
        }
        (folder / "gamespace_orders.json").write_text(json.dumps(orders))
        shutil.copytree(_ADDON, folder / "addons" / "gamespace", dirs_exist_ok=True)
        script = "res://addons/gamespace/headless.gd"
        said = self._run("--quit-after", str(_MOST_FRAMES), "--script", script)
        # A script goes on after an error in a function that it called, so the file may be partial.
        if result.is_file() and "SCRIPT ERROR" not in said:
            return result.read_bytes()
        if problem.is_file():
            raise MapError(self._scene, f"cannot be exported. {problem.read_text('utf-8')}")
        words = re.findall(r"(?m)^SCRIPT ERROR.*", said) or said.strip().splitlines()[-1:]
        detail = f" ({words[0]})" if words else ""
        why = f"{self._program} gave no result{detail}"
        raise MapError(self._scene, f"cannot be exported: {why}; it takes Godot 4.4 or later")

    def _run(self, *arguments: str) -> str:
        """Runs the engine, and returns what it prints. Raises MapError."""
        try:
            return subprocess.run(
                [self._program, "--headless", "--path", self._stage.folder, *arguments],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
                timeout=_TIMEOUT,
                check=False,
            ).stdout
        except subprocess.TimeoutExpired:
            why = f"had not finished after {_TIMEOUT // 60} minutes"
        except OSError as error:
            why = f"cannot be started: {error.strerror}"
        raise MapError(self._scene, f"cannot be exported: {self._program} {why}")
