"""One map file being edited: its draft, its history, and what the page is told of them."""

import threading
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from os import PathLike
from pathlib import Path

from gamespace.editor.outline import outline
from gamespace.editor.worker import AnalysisWorker, Stale, validated
from gamespace.errors import MapError
from gamespace.mapfile.draft import Draft
from gamespace.report.web.cases import cases
from gamespace.report.web.encoder import Data


class Session:
    """A draft with its undo history. Edits never wait for the analysis worker."""

    def __init__(self, path: str | PathLike[str]) -> None:
        self.draft = Draft(path)
        self.worker = AnalysisWorker(self.draft.path, self.draft.tables())
        self.document = self.worker.latest.map.document  # the last one that was valid
        self.revision = 0  # counts the changes, so that a page that is behind can be refused
        self._past: list[str] = []
        self._future: list[str] = []
        self._lock = threading.RLock()
        self.imported: Data = {}  # the nodes that come from another file
        self._start_revision()

    def state(self) -> Data:
        """All that the page is told without analysis."""
        with self._lock:
            return self.outline | {
                "revision": self.revision,
                "file": self.draft.path.name,
                "cases": cases(self.document),
                "unsaved": self.draft.is_changed,
                "can_undo": bool(self._past),
                "can_redo": bool(self._future),
            }

    def change(self, revision: int, action: Callable[[], Data | None]) -> Data:
        """Does all of an action or none of it, as one step of the history."""
        with self._lock:
            if revision != self.revision:
                raise Stale
            before = self.draft.text
            try:
                answer = action()
            except BaseException:
                self.draft.text = before
                raise
            if self.revision == revision and self.draft.text != before:
                self._past.append(before)
                self._future.clear()
                self._start_revision()
            return self.state() | (answer or {})

    def undo(self) -> None:
        self._step(self._past, self._future)

    def redo(self) -> None:
        self._step(self._future, self._past)

    def save(self) -> Data | None:
        """Writes the draft to its file, or returns why it could not."""
        try:
            self.draft.save()
        except MapError as error:
            return {"not_saved": f"{self.draft.path.name} {error.problems[0]}."}
        return None

    def reload(self) -> None:
        """Takes the file as it now is. Undoing this brings the draft back."""
        self.draft = Draft(self.draft.path)

    def follow(self) -> None:
        """Reloads, unless there is work to lose or the file is half written."""
        with suppress(MapError):
            if not self.draft.is_changed:
                self.reload()

    def keep_copy(self) -> Path:
        """Writes the draft to a new file beside the map, where its paths still hold."""
        path, numbers = self.draft.path, count(2)
        copy = path.with_suffix(".unsaved.toml")
        while copy.exists():
            copy = path.with_suffix(f".unsaved{next(numbers)}.toml")
        with copy.open("xb") as file:
            file.write(self.draft.content())
        return copy

    def _step(self, source: list[str], other: list[str]) -> None:
        """Moves one step through the history: the draft's text joins `other`."""
        if source:
            other.append(self.draft.text)
            self.draft.text = source.pop()
            self._start_revision()

    def _start_revision(self) -> None:
        """Brings the document, the outline and the worker up to date with the draft."""
        tables, is_valid = self.draft.tables(), False
        with suppress(MapError):  # the worker says what is wrong
            self.document, is_valid = validated(self.draft.path, tables, self.document), True
        if is_valid:
            typed = tables.get("nodes", {})
            self.imported = {
                name: node.model_dump(exclude_unset=True)
                for name, node in self.document.file.nodes.items()
                if node.model_fields_set - typed.get(name, {}).keys()
            }
        self.outline = outline(self.document, tables, self.imported)
        self.revision += 1
        self.worker.put(self.revision, tables)
