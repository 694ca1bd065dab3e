"""One map file being edited: its draft, its history, and what the page is told of them."""

import threading
from collections.abc import Callable, Collection
from contextlib import suppress
from os import PathLike
from pathlib import Path

from gamespace.editor.outline import outline
from gamespace.editor.recovery import Recovery
from gamespace.editor.rescaling import replay
from gamespace.editor.watch import Watch, files_named
from gamespace.editor.worker import AnalysisWorker, Stale, validated
from gamespace.errors import KeyPath, MapError, spelled
from gamespace.mapfile.draft import Draft
from gamespace.phrases import listed
from gamespace.report.web.cases import cases
from gamespace.report.web.encoder import Data

Step = tuple[str, str]
"""A change from one text to another. Only that change is replayed, so later ones are kept."""


class Session:
    """A draft with its undo history. Edits never wait for the analysis worker.

    Changes that others make to the file are merged in, and are no steps of the history.
    """

    def __init__(self, path: str | PathLike[str]) -> None:
        self.draft = Draft(path)
        self.opened_text = self.draft.text
        self.recovery = Recovery(self.draft.path)
        self._tables, self._watch = self.draft.tables(), Watch()
        self.worker = AnalysisWorker(self.draft.path, self._tables)
        self.document = self.worker.latest.map.document  # the last one that was valid
        self.revision = 0  # counts the changes, so that a page that is behind can be refused
        self.variant: str | None = None  # that the page showed when it sent the latest action
        self._past: list[Step] = []
        self._future: list[Step] = []
        self._lock = threading.RLock()
        self._unreadable: MapError | None = None  # why the file on the disk is no TOML now
        self._start_revision()
        # Whether a file has changed, so that `follow` is due. One may have during the first build.
        self._is_behind = self._look() or self.draft.is_changed_outside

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
                "is_unreadable": self._unreadable is not None,
                "left": [copy.name for copy in self.recovery.left],
            }

    def change(
        self, revision: int, action: Callable[[], Data | None], variant: str | None = None
    ) -> Data:
        """Does all of an action or none of it, as one step of the history."""
        with self._lock:
            if revision != self.revision:
                raise Stale
            draft, before, self.variant = self.draft, self.draft.text, variant
            try:
                answer = action() or {}
            except BaseException:
                draft.text = before
                raise
            if self.revision == revision and draft.text != before:
                self._past.append((draft.text, before))
                self._future.clear()
                self._start_revision()
            try:
                self.recovery.keep(self.draft)
            except MapError as error:
                answer = {"said": f"Save soon: no copy of your changes is kept. {error}"} | answer
            return self.state() | answer

    def undo(self) -> Data | None:
        return self._step(self._past, self._future)

    def redo(self) -> Data | None:
        return self._step(self._future, self._past)

    def save(self) -> Data | None:
        """Merges the draft with its file and writes it, or says why it could not."""
        self._is_behind |= self.draft.is_changed_outside
        answer = self.follow()
        try:
            if self._unreadable:
                raise self._unreadable
            self.draft.save()
        except MapError as error:
            copy = self.recovery.copy
            kept = f" Your changes are kept here, and in {copy.name}." if copy else ""
            return {"said": f"Not saved: {self.draft.path.name} {error.problems[0]}.{kept}"}
        self._is_behind = self._look(ignoring=[self.draft.path]) or self.draft.is_changed_outside
        return answer

    def is_behind(self) -> bool:
        """Whether any of the map's files has changed since `follow` was last called."""
        with self._lock:
            self._is_behind |= self._look()
            return self._is_behind

    def follow(self) -> Data | None:
        """Takes in the files as they now are, and makes the unsaved changes again on top."""
        if not self.is_behind():
            return None
        answer, self._is_behind = None, False
        try:
            fresh = Draft(self.draft.path)
            if not fresh.text.strip():  # as it is for a moment, while some programs save it
                raise MapError(fresh.path, "is empty")
            conflicts = replay(fresh, self.draft.saved_text, self.draft.text, self.document)
            answer = self._settle(conflicts, self.draft)
            self.draft, self._unreadable = fresh, None
        except MapError as error:
            self._unreadable = error
        self._start_revision()
        return answer

    def restore(self) -> Data | None:
        """Makes the changes that an earlier run left unsaved."""
        if not self.recovery.left:
            return None
        start, work = self.recovery.read_newest()
        conflicts = replay(self.draft, start or self.draft.saved_text, work.text, self.document)
        answer = self._settle(conflicts, work)
        self.recovery.keep(self.draft)
        self.recovery.discard_newest()
        return answer

    def discard(self) -> None:
        """Deletes the changes that an earlier run left unsaved."""
        if self.recovery.left:
            self.recovery.discard_newest()

    def _look(self, ignoring: Collection[Path] = ()) -> bool:
        """Whether any of the map's files has changed since the last look."""
        named = files_named(self.draft.path, self._tables)
        return bool(self._watch.changed(named, self.worker.latest.map.level.files) - {*ignoring})

    def _settle(self, conflicts: list[KeyPath], loser: Draft) -> Data | None:
        """Keeps a copy of the side that lost some conflicts, and says so."""
        if not conflicts:
            return None
        keys, copy = listed(map(spelled, conflicts)), self.recovery.keep_conflicting(loser)
        return {
            "said": f"{keys} changed both here and in {self.draft.path.name}. The file's version "
            f"stands, and yours is kept in {copy.name}."
        }

    def _step(self, source: list[Step], other: list[Step]) -> Data | None:
        """Replays the last step of `source`, and appends the step that reverses it to `other`."""
        if not source:
            return None
        before = self.draft.text
        conflicts = replay(self.draft, *source[-1], self.document)
        source.pop()
        other.append((self.draft.text, before))
        self._start_revision()
        keys = listed(map(spelled, conflicts))
        return {"said": f"{keys} changed in the file since, and stays so."} if conflicts else None

    def _start_revision(self) -> None:
        """Brings the document, the outline and the worker up to date with the draft."""
        self._tables = self.draft.tables()
        self._watch.add(files_named(self.draft.path, self._tables))
        with suppress(MapError):  # the worker says what is wrong
            self.document = validated(self.draft.path, self._tables, self.document)
        self.outline = outline(self.document, self._tables)
        self.revision += 1
        self.worker.put(self.revision, self._tables, self._unreadable)
