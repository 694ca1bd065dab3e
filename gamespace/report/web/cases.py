"""A map's cases (each variant, profile and matchup), as the viewer names them."""

from collections.abc import Sequence

from gamespace.checks.framework.result import Result
from gamespace.mapfile.read import Document
from gamespace.model.case import Case
from gamespace.report.web.encoder import Data


def cases(document: Document) -> list[Data]:
    """Each combination of variant, profile and matchup."""
    matchups: Sequence[list[str] | None] = document.file.matchups or [None]
    return [
        {"variant": variant, "movement": movement, "matchup": matchup}
        for variant in [None, *document.variants]
        for movement in document.file.profiles
        for matchup in matchups
    ]


def in_case(whole: Case, chosen: Data) -> Case:
    """The case that one entry of `cases` names."""
    return whole.variant(chosen["variant"]).using(chosen["movement"], chosen["matchup"])


def case_of(result: Result, whole: Case) -> Data:
    """The entry of `cases` that a result is from. A page of one variant calls that one None."""
    variant = None if whole.map.variant_name else result.variant
    return {"variant": variant, "movement": result.movement, "matchup": result.matchup}
