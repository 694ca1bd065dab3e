"""The editor's slow work: building the draft's map, and answering questions about it."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from gamespace import progress
from gamespace.checks.framework.registry import all_settings
from gamespace.errors import MapError
from gamespace.jit import on_first_compile
from gamespace.mapfile.read import Document
from gamespace.model.case import Case
from gamespace.model.map import Map
from gamespace.report.web.cases import in_case
from gamespace.report.web.encoder import Data
from gamespace.sources.document import validate

Answer = TypeVar("Answer")

_FLOOR_KEYS = ("name", "source", "surfaces", "areas", "movement")


def validated(path: Path, tables: Data, previous: Document | None = None) -> Document:
    """The map that a file at `path` would be with these tables. Raises MapError if none."""
    return validate(path, tables, all_settings(), previous)


class Stale(Exception):
    """The draft is no longer the one that was asked about."""


class AnalysisWorker:
    """Answers one question at a time, and gives up on it as soon as the draft changes."""

    def __init__(self, path: Path, tables: Data) -> None:
        """Raises MapError if the map has no floor to show."""
        self._path, self._lock = path, threading.Lock()
        self._wanted: tuple[int, Data, MapError | None] = (0, tables, None)
        self._built: int | None = None  # the revision that `latest` and `_error` are of
        self._error: MapError | None = None
        self.doing = ""  # the step in progress, for the page to show
        self.latest: Case  # the latest map that could be built, if need be without its nodes
        self._catch_up(0, tables)
        if self._error and not hasattr(self, "latest"):
            raise self._error

    def put(self, revision: int, tables: Data, error: MapError | None = None) -> None:
        """Announces a new draft, or new files under it. Nothing is built until a question is asked.

        With an `error`, the draft counts as invalid whatever it holds.
        """
        self._wanted = (revision, tables, error)

    def ask(
        self,
        revision: int,
        case: Data,
        question: Callable[[Case], Answer],
        *,
        even_if_invalid: bool = False,
    ) -> Answer:
        """Answers a question about one case of a revision of the draft.

        Raises Stale as soon as there is a newer revision. If the draft is no valid map, raises
        MapError, or with `even_if_invalid` asks about the latest map that could be built.
        """
        remark = ""

        def note_progress(doing: str) -> None:
            if revision != self._wanted[0]:
                raise Stale
            self.doing = remark or doing

        def say_compiling() -> None:
            nonlocal remark
            self.doing = remark = "Compiling, on this first run only"

        with self._lock, progress.listening(note_progress), on_first_compile(say_compiling):
            _, tables, error = self._wanted
            note_progress("")
            try:
                self._catch_up(revision, tables)
                if error := error or self._error:
                    raise error
                return question(in_case(self.latest, case))
            except MapError:
                note_progress("")
                if not even_if_invalid:
                    raise
                return question(self.latest)

    def _catch_up(self, revision: int, tables: Data) -> None:
        """Builds the map of some tables, or else their floor alone, and keeps the error."""
        if revision == self._built:
            return
        self._built = None  # in case this is cut short
        error = self._build(tables)
        if error:
            # A node inside a wall is mended by dragging it, so the floor must still be seen.
            self._build({key: tables[key] for key in _FLOOR_KEYS if key in tables})
        self._built, self._error = revision, error

    def _build(self, tables: dict[str, Any]) -> MapError | None:
        """Replaces `latest`, reusing its work, or returns the error that prevents it."""
        try:
            previous = getattr(self, "latest", None)
            document = validated(self._path, tables, previous and previous.map.document)
            self.latest = Case.of(Map.open(document, previous and previous.map))
        except MapError as error:
            return error
        return None
