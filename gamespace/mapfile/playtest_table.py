"""The [playtest] table: where a map's recordings are, and how to read them."""

from typing import Literal, get_args

from pydantic import Field, field_validator

from gamespace.mapfile.fields import Key, Name, Names, Point, Positive, Table

Column = Literal["match", "round", "time", "player", "team", "x", "y", "z", "event", "winner"]
COLUMNS: tuple[Column, ...] = get_args(Column)


class PlaytestTable(Table):
    """How recorded play is read."""

    data: Names = Field(default_factory=list)
    """The paths or patterns of the recordings, from the map file's folder."""
    columns: dict[Column, Name] = Field(default_factory=dict)
    """The recordings' own title for each column, such as time = "tick"."""
    teams: dict[Key, Name] = Field(default_factory=dict)
    """The map's team for each recorded one, such as TERRORIST = "t"."""
    events: dict[Key, Name] = Field(default_factory=dict)
    """What each recorded event is: position, death, spawn, teleport, take or a resource's name."""
    axes: list[Name] | None = None
    """The column for each of the map's coordinates, such as ["x", "z", "-y"]."""
    scale: Positive = 1
    """The length of one recorded unit, in map units."""
    offset: Point | None = None
    """Where the recordings' origin is, in map units."""
    ticks_per_second: Positive = 1
    """How many units of the column time make a second: 1000 for milliseconds."""

    @field_validator("axes")
    @classmethod
    def _each_axis_once(cls, axes: list[str] | None) -> list[str] | None:
        if axes is None:
            return None
        axes = [axis.lower() for axis in axes]
        names = {axis.removeprefix("-") for axis in axes}
        if len(axes) < 2 or len(names) < len(axes) or not names <= set("xyz"):
            raise ValueError('must name two or three of x, y and z, such as ["x", "z", "-y"]')
        return axes
