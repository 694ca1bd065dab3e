"""Looks for repairs of the draft, with the versions of the map that the editor knows."""

import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress

from gamespace.editor.session import Session
from gamespace.errors import MapError
from gamespace.model.case import Case
from gamespace.model.map import Map
from gamespace.repair.search import Advice, suggest
from gamespace.repair.versions import Earlier, in_git


def advice_on(case: Case, checks: Sequence[str], session: Session) -> Advice:
    """The repairs of some checks. They are kept, so that the one previewed is the one applied."""
    return Case.of(case.map).cached(_advice, tuple(checks), session)


def _advice(case: Case, checks: Sequence[str], session: Session) -> Advice:
    with in_git(case.map.path) as committed:
        return suggest(case, checks, earlier=[*_saved(case, session), *committed])


def _saved(case: Case, session: Session) -> Iterator[Earlier]:
    """The file as it was last saved and as it was opened, where that was a valid, other map."""
    texts = {session.draft.saved_text: "since the last save"}
    texts.setdefault(session.opened_text, "since the editor was opened")
    for text, when in texts.items():
        if (tables := tomllib.loads(text)) != case.map.document.own_tables:
            with suppress(MapError):
                document = case.map.document.revalidate(tables)
                yield Earlier(Case.of(Map.open(document, case.map)), when)
