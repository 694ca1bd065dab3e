"""How the things of a map look, alike in a picture, on a page and in the Godot editor."""

from collections.abc import Sequence
from typing import NamedTuple

from gamespace.checks.framework.causes import Cause
from gamespace.checks.framework.drawing import Drawing, Ring
from gamespace.checks.framework.finding import MOST_RINGED
from gamespace.checks.framework.result import Result
from gamespace.mapfile.references import team_mentions
from gamespace.mapfile.schema import MapFile, Surface
from gamespace.model.case import Case
from gamespace.report import palette


class SurfaceLook(NamedTuple):
    """The fill of a surface that is not plain floor."""

    colour: str | None = None
    team: str | None = None  # whose gate it is, in place of a colour


def teams_of(file: MapFile) -> list[str]:
    """Every team that has a colour: first those with a base."""
    return list(dict.fromkeys([*file.teams, *(team for _, team in team_mentions(file))]))


def colours_of(file: MapFile) -> dict[str, str]:
    """Each team's colour, as #rrggbb."""
    return palette.team_colours(teams_of(file))


def surface_look(surface: Surface) -> SurfaceLook | None:
    """A surface's fill, or None if it is walked and seen through like plain floor."""
    if not surface.walkable:
        return SurfaceLook(palette.WATER if surface.blocks_sight is False else palette.OBSTACLE)
    if surface.teams:
        return SurfaceLook(team=surface.teams[0])
    if surface.blocks_sight:
        return SurfaceLook(palette.COVER)
    if surface.speed != 1:
        return SurfaceLook(palette.SLOW if surface.speed < 1 else palette.FAST)
    return None


def heading_of(case: Case) -> str:
    """The map's name, with its profile and variant where those tell it from others."""
    chosen = [case.movement] if len(case.map.profiles) > 1 else []
    if case.map.variant_name:
        chosen.append(case.map.variant_name)
    return f"{case.map.name} ({', '.join(chosen)})" if chosen else case.map.name


def stressed(result: Result) -> list[str]:
    """The nodes that get a halo in the drawing of a check: those most responsible for its fault."""
    return result.nodes[:MOST_RINGED] if result.status != "pass" else []


def blamed(cause: Cause) -> list[str]:
    """The nodes that get a halo for a cause: those of the finding that gives it its message."""
    return list(cause.finding.ringed)


def missing_rings(cause: Cause, case: Case) -> list[Ring]:
    """A ring wherever a cause says that a node is missing."""
    positions = case.map.to_positions(cause.finding.missing_at[:MOST_RINGED])
    return [Ring(at, label="missing", is_fault=True, key="missing node") for at in positions]


def faults_in(case: Case, causes: Sequence[Cause]) -> Drawing:
    """What the causes that arise in one case point at, such as a narrow exit or a missing node."""
    shown = case.movement, case.map.variant_name
    own = [cause for cause in causes if (cause.result.movement, cause.result.variant) == shown]
    drawings = {cause.result.id: cause.result.drawing for cause in own}.values()
    lines = [line for drawing in drawings for line in drawing.lines if line.is_fault]
    rings = [ring for drawing in drawings for ring in drawing.rings if ring.is_fault]
    return Drawing(lines, rings + [ring for cause in own for ring in missing_rings(cause, case)])


def size_of(cause: Cause) -> str:
    """A cause's size in seconds, as text. It is empty if the size is not a time."""
    return cause.finding.size.in_full if cause.seconds else ""
