"""The settings that the checks on ganks share, which say what a gank path is."""

from typing import Annotated

from pydantic import Field

from gamespace.checks.framework.margin import Margin
from gamespace.checks.framework.registry import Rough, Skip, inherited
from gamespace.checks.measures.ganks.paths import GankRules
from gamespace.checks.measures.terms import fronts
from gamespace.mapfile.fields import NotNegative, Positive
from gamespace.mapfile.schema import CheckSettings
from gamespace.model.case import Case

DEFENSE_RADIUS = 0.04  # the default `radius`, as a share of the floor's diagonal
NEAR_TIE = 0.05  # paths whose lengths differ by a smaller share may share the last of the `ways`
TWIN = 0.01  # paths that are not apart, and whose lengths differ by a smaller share, are twins


class GankSettings(Rough):
    """The settings of gank_paths."""

    ways: Annotated[int, Field(ge=1, le=32)] = 4
    """The greatest number of paths into each front."""
    radius: NotNegative | None = None
    """The range in map units of a defence that has none; 4% of the diagonal if unset."""
    apart: Positive = 0.15
    """How far a path must stray from each shorter one, as a share of the shortest's length."""


class SharedGankSettings(Rough):
    """For a check on the gank paths. Where it is silent, [checks.gank_paths] decides."""

    ways: Annotated[int, Field(ge=1, le=32)] | None = None
    """The greatest number of paths into each front; that of gank_paths if unset."""
    radius: NotNegative | None = None
    """The range in map units of a defence that has none; that of gank_paths if unset."""
    apart: Positive | None = None
    """How far a path must stray, as a share of the shortest; that of gank_paths if unset."""


def gank_rules(case: Case, settings: CheckSettings) -> GankRules:
    """What a gank path is, by a check's own settings or else those of gank_paths."""
    rules = inherited(case, settings, "gank_paths", GankSettings)
    radius = DEFENSE_RADIUS * case.map.diagonal if rules.radius is None else rules.radius
    tie, twin = (NEAR_TIE, TWIN) if Margin.of(case, settings).length else (0.0, 0.0)
    return GankRules(rules.ways, radius, rules.apart, tie, twin)


def require_differences(case: Case) -> None:
    """Skips a comparison of gank paths if every team must have the same ones."""
    fronts(case, least=2)  # or else the check is skipped
    has_defense = any(node.is_defense and node.team for node in case.nodes.values())
    if not has_defense and len({case.agent(team) for team in case.teams}) == 1:
        raise Skip('needs a node with a team and tags = ["defense"], or a team\'s own gate or link')
