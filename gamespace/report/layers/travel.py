"""The time from the bases to all the floor, or the length if the profile has no speed."""

from gamespace.checks.framework.drawing import Drawing, Shading
from gamespace.checks.measures.terms import patch_walks
from gamespace.model.case import Case
from gamespace.report.layers.layer import Layer, require_teams
from gamespace.report.raster import greatest


def draw(case: Case, team: str | None = None) -> Drawing:
    """The walk from a team's base, or from the nearest of all. The teams share one scale."""
    if not case.spawns:
        require_teams(case, 1)
    patches = case.profile.patches()
    walks = patch_walks(case, patches) / case.speed
    unit = "seconds" if case.profile.movement.speed else "units"
    if team is None:
        title = f"{unit} from the nearest {'spawn' if case.spawns else 'base'}"
        return Drawing(shading=Shading(patches, walks.min(axis=0), title))
    own = walks[case.teams.index(team)]
    return Drawing(shading=Shading(patches, own, f"{unit} from {team}'s base", top=greatest(walks)))


LAYER = Layer(
    button="Travel time",
    title="Travel time",
    about="How long the walk from a base takes. Darker is farther.",
    draw=draw,
    draw_for_team=draw,
    covers_floor=True,
)
