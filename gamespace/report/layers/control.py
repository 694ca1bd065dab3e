"""The floor that each team reaches before any other."""

from gamespace.checks.framework.drawing import Drawing, Shading
from gamespace.checks.measures.terms import first_by, patch_walks
from gamespace.model.case import Case
from gamespace.report.layers.layer import Layer, require_teams


def draw(case: Case) -> Drawing:
    require_teams(case, 2)
    patches = case.profile.patches()
    first = first_by(patch_walks(case, patches))
    return Drawing(shading=Shading(patches, first, "first there", case.teams))


LAYER = Layer(
    button="Control",
    title="Which team is there first",
    about="The floor that each team reaches first from its base.",
    draw=draw,
    covers_floor=True,
)
