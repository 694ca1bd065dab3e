"""Copies a scene and what it needs into a project of its own, without the game's code.

The copy has no scripts, autoloads, plugins or extensions, so the engine cannot run them. Nor can it
change the real project.
"""

import hashlib
import re
from pathlib import Path

from gamespace.errors import MapError
from gamespace.mapfile.disk import Unreadable, read_bytes
from gamespace.sources.godot.binary import MAGIC, binary_externals, binary_replaced
from gamespace.sources.godot.project import Project, head_of
from gamespace.sources.godot.references import SCENES
from gamespace.sources.godot.settings import PROJECT_FILE
from gamespace.sources.godot.text import text_externals
from gamespace.sources.godot.values import External
from gamespace.sources.media import MEDIA
from gamespace.sources.spatial.formats.faces import MOST_BYTES
from gamespace.sources.spatial.references import files_named_by_model

MODELS = (".glb", ".gltf", ".blend", ".fbx", ".dae", ".obj", ".escn")

_CODE = (".gd", ".cs", ".gdextension")
# A built-in script is left empty by giving its text to a property that does not exist.
_SOURCE, _NO_SOURCE = b"script/source", b"script/unused"
_IMPORT_SETTINGS = re.compile(r"(?ms)^\[(?:importer_defaults|filesystem)\].*?(?=^\[|\Z)")


class Stage:
    """The copy, in `folder`, of a scene's part of a project. Raises MapError."""

    def __init__(self, project: Project, scene: Path, folder: Path) -> None:
        self.folder = folder
        self.uids: dict[int, str] = {}  # the res:// path of each
        self.unimported: list[Path] = []  # the models that the engine has to import first
        self._project, self._scene = project, scene
        self._seen, self._waiting = {scene}, [scene]
        while self._waiting:
            path = self._waiting.pop()
            try:
                self._copy(path)
            except Unreadable as error:
                raise MapError(path, str(error)) from None
        settings = head_of(project.root / PROJECT_FILE).decode("utf-8-sig", "replace")
        own = "config_version=5\n[debug]\nfile_logging/enable_file_logging.pc=false\n"
        kept = "".join(_IMPORT_SETTINGS.findall(settings))
        (folder / PROJECT_FILE).write_text(own + kept, "utf-8")

    def named(self, path: Path) -> str:
        """A file of the project as the engine names it."""
        return f"res://{path.relative_to(self._project.root).as_posix()}"

    def _copy(self, path: Path) -> None:
        content = _read(path)
        if path.suffix.lower() in MODELS or Path(f"{path}.import").is_file():
            self._copy_imported(path, content)
        elif content.startswith(MAGIC):
            self._follow(binary_externals(path, content))
            content = binary_replaced(path, content, _SOURCE, _NO_SOURCE)
        elif path.suffix.lower() in (".tscn", ".tres"):
            self._follow(text_externals(path, content))
            content = content.replace(_SOURCE, _NO_SOURCE)
        if path.suffix.lower() in (".tscn", ".scn") and ".godot" not in path.parts:
            entries = self._project.read(path).entries
            self._follow([one.instance for one in entries if one.instance and one.is_placeholder])
        self._write(path, content)

    def _follow(self, externals: list[External]) -> None:
        """Queues the files that some references lead to. Raises MapError if geometry is missing."""
        for external in externals:
            path = self._project.find(external)
            if path and path.is_relative_to(self._project.root):
                if external.uid is not None:
                    self.uids[external.uid] = self.named(path)
                if path.suffix.lower() not in (*MEDIA, *_CODE) and path not in self._seen:
                    self._seen.add(path)
                    self._waiting.append(path)
            elif external.path.lower().endswith((*SCENES, *MODELS)):
                problem = f'needs "{external.path}", which is not in the project'
                raise MapError(external.owner, f"{problem} at {self._project.root}")

    def _copy_imported(self, model: Path, content: bytes) -> None:
        """Takes what the editor has made of a model, if that is current, or else its inputs."""
        settings = Path(f"{model}.import")
        text = head_of(settings, MOST_BYTES).decode("utf-8", "replace")
        named = (one for one in files_named_by_model(model, content) if one.is_file())
        inputs = [one for one in named if one.suffix.lower() not in MEDIA]
        if text:
            inputs.append(settings)
        for path in inputs:
            self._write(path, _read(path))
        scripts = self._found(r'(?m)^import_script/path="([^"]+)"', text, settings)
        made = self._found(r'(?m)^path="([^"]+)"', text, settings)
        if made and _is_current(made[0], content, inputs + scripts):
            self._waiting += [made[0], made[0].with_suffix(".md5")]
            return
        self.unimported.append(model)
        # An import script may be what makes the collision, so it has to run.
        for script in scripts:
            self._write(script, _read(script))
            if uid := head_of(Path(f"{script}.uid")):
                self._write(Path(f"{script}.uid"), uid)
        resources = self._found(r'"((?:res|uid)://[^"]+)"', text.partition("[params]")[2], settings)
        self._follow([External(self.named(path), None, settings) for path in resources])

    def _found(self, pattern: str, text: str, owner: Path) -> list[Path]:
        """The files of the project that a text names."""
        named = (External(typed, None, owner) for typed in re.findall(pattern, text))
        found = filter(None, map(self._project.find, named))
        return [path for path in found if path.is_relative_to(self._project.root)]

    def _write(self, path: Path, content: bytes) -> None:
        if path.is_relative_to(self._project.root):
            copy = self.folder / path.relative_to(self._project.root)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(content)


def _is_current(imported: Path, model: bytes, inputs: list[Path]) -> bool:
    """Whether the editor made a file from this very model, and after its other inputs changed."""
    record = imported.with_suffix(".md5")
    digest = hashlib.md5(model, usedforsecurity=False).hexdigest()
    return f'source_md5="{digest}"'.encode() in head_of(record) and all(
        path.stat().st_mtime_ns <= record.stat().st_mtime_ns for path in inputs
    )


def _read(path: Path) -> bytes:
    return read_bytes(path, "file itself", MOST_BYTES)
