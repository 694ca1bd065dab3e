"""What a map file may say. Lengths are in the map's units, and times in seconds."""

from typing import Annotated, Any, Self

from pydantic import Field, field_validator, model_validator

from gamespace.errors import KeyPath
from gamespace.mapfile.fields import (
    Key,
    Name,
    Names,
    NotNegative,
    Number,
    Point,
    Positive,
    Range,
    Share,
    Table,
)
from gamespace.mapfile.source_table import SourceTable

FORMAT = 1
MOST_NODES = 5000
MOST_LINKS = 50_000
MOST_HOPS = 10

FLOOR, WALL = "floor", "wall"
BASE, FRONT, DEFENSE = "base", "front", "defense"
PINNED = "pinned"  # keeps `suggest` off a node, and means nothing to the checks


class Bounds(Table):
    """The image's outer edges."""

    left: Number
    top: Number
    right: Number
    bottom: Number

    @model_validator(mode="after")
    def _has_area(self) -> Self:
        if self.left == self.right or self.top == self.bottom:
            raise ValueError("has no area: left must differ from right, and top from bottom")
        return self


class Csv(Table):
    nodes: Name | None = None
    links: Name | None = None
    kinds: dict[Name, Names] = Field(default_factory=dict)  # the tags of each kind of row


class Surface(Table):
    walkable: bool = True
    teams: Names | None = None  # a gate: only these teams pass
    blocks_sight: bool | None = None
    speed: Annotated[float, Field(ge=0.001, le=1000)] = 1  # a factor


class Area(Table):
    polygon: Annotated[list[Point], Field(min_length=3)]
    surface: Name


class Hop(Table):
    distance: Positive
    uses: Annotated[int, Field(ge=0, le=MOST_HOPS)] = 1


class Movement(Table):
    speed: Positive | None = None
    radius: NotNegative = 0
    hop: Hop | None = None
    height: Positive | None = None
    climb: NotNegative | None = None  # the highest step
    slope: Annotated[float, Field(ge=0, lt=90)] = 45  # in degrees
    eye: Positive | None = None  # its height
    # The navigation layers of a Godot scene that it uses.
    layers: list[Annotated[int, Field(ge=1, le=32)]] = Field(default=[1], min_length=1)

    @model_validator(mode="after")
    def _climbs_less_than_its_height(self) -> Self:
        if self.height and self.step >= self.height:
            raise ValueError("has a climb that is not less than its height")
        return self

    @property
    def step(self) -> float:
        return (self.height or 0) / 4 if self.climb is None else self.climb

    @property
    def eye_height(self) -> float:
        return self.eye or 0.9 * (self.height or 0)


class Link(Table):
    start: Point | Name = Field(alias="from")
    end: Point | Name = Field(alias="to")
    one_way: bool = False
    teams: Names | None = None
    movement: Names | None = None
    length: NotNegative | None = None


class NodeEntry(Table):
    at: Point
    team: Name | None = None
    tags: Names = Field(default_factory=list)
    value: NotNegative = 0
    importance: NotNegative | None = None
    radius: NotNegative | None = None
    respawn: NotNegative | None = None
    claim_time: NotNegative = 0

    @field_validator("team", mode="before")
    @classmethod
    def team_or_none(cls, team: Any) -> Any:
        return None if str(team).strip().casefold() in ("", "neutral") else team

    @field_validator("tags")
    @classmethod
    def standard_tags(cls, tags: list[str]) -> list[str]:
        known = {BASE: BASE, FRONT: FRONT, DEFENSE: DEFENSE, "defence": DEFENSE}
        return [known.get(tag.casefold(), tag) for tag in tags]

    @model_validator(mode="after")
    def _base_has_team(self) -> Self:
        if BASE in self.tags and self.team is None:
            raise ValueError('is a base without a team; add one, such as team = "blue"')
        return self


class Lead(Table):
    team: Name
    over: Name
    seconds: Range


class Timing(Table):
    """A walk's time, or one team's lead over another, that must lie in a range."""

    start: Name | None = Field(None, alias="from")
    end: Name = Field(alias="to")
    seconds: Range | None = None
    lead: Lead | None = None
    team: Name | None = None
    via: Names = Field(default_factory=list)
    both_ways: bool = False
    movement: Names | None = None

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if (self.seconds is None) == (self.lead is None):
            raise ValueError("needs either seconds = [least, most] or a lead")
        if self.lead and (self.start or self.team or self.both_ways):
            raise ValueError("is a lead, which starts at the bases: drop from, team and both_ways")
        if not (self.lead or self.start or self.team):
            raise ValueError("needs from, or a team whose base is the start")
        return self


class Accept(Table):
    """A failure that the designer knows of and lets stand."""

    gap: Share
    reason: Annotated[str, Field(min_length=1)]
    favours: Name | None = None
    movement: Names | None = None
    nodes: Names | None = None
    matchup: Names | None = None


class CheckSettings(Table):
    """What every check's table takes. A check adds its own settings by subclassing."""

    enabled: bool = True
    tolerance: Share = 0.03
    accept: list[Accept] = Field(default_factory=list)


class MapFile(Table):
    format: int = FORMAT
    name: Name | None = None
    snap: NotNegative | None = None
    asymmetric: bool = False
    matchups: list[Annotated[list[Name], Field(min_length=2)]] = Field(default_factory=list)
    source: SourceTable
    csv: Csv = Csv()
    surfaces: dict[Key, Surface] = Field(default_factory=dict)
    areas: list[Area] = Field(default_factory=list)
    movement: dict[Key, Movement] = Field(default_factory=dict)
    links: list[Link] = Field(default_factory=list, max_length=MOST_LINKS)
    nodes: dict[Key, NodeEntry] = Field(default_factory=dict, max_length=MOST_NODES)
    checks: dict[str, dict[str, Any]] = Field(default_factory=dict)
    timings: list[Timing] = Field(default_factory=list)
    variants: dict[Key, dict[str, Any]] = Field(default_factory=dict)

    @property
    def all_surfaces(self) -> dict[str, Surface]:
        return {FLOOR: Surface(), WALL: Surface(walkable=False)} | self.surfaces

    @property
    def profiles(self) -> dict[str, Movement]:
        """The movement profiles. The first is the default."""
        return self.movement or {"walk": Movement()}

    @property
    def least_hindered(self) -> Movement:
        """An agent of no width that goes wherever any profile does."""
        agents = self.profiles.values()
        return Movement.model_construct(
            height=min((agent.height for agent in agents if agent.height), default=None),
            climb=max(agent.step for agent in agents),
            slope=max(agent.slope for agent in agents),
            layers=sorted({layer for agent in agents for layer in agent.layers}),
        )

    @property
    def points(self) -> dict[KeyPath, list[float]]:
        """The points of the nodes, and then of each link's start and end, by key."""
        points: dict[KeyPath, list[float]] = {
            ("nodes", name, "at"): node.at for name, node in self.nodes.items()
        }
        for index, link in enumerate(self.links):
            for key, end in (("from", link.start), ("to", link.end)):
                points["links", index, key] = self.nodes[end].at if isinstance(end, str) else end
        return points

    @property
    def teams(self) -> list[str]:
        """The teams that have a base."""
        bases = (node for node in self.nodes.values() if BASE in node.tags)
        return list(dict.fromkeys(node.team for node in bases if node.team))
