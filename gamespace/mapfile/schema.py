"""What a map file may say. Each kind of source declares its own keys, in its folder of `sources`.

The docstring under a field gives its meaning and unit, and its type gives its range. Both go into
the JSON Schema.
"""

from typing import Annotated, Any, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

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
from gamespace.mapfile.playtest_table import PlaytestTable
from gamespace.mapfile.source_table import SourceTable

FORMAT = 1
MOST_NODES = 5000
MOST_LINKS = 50_000
MOST_HOPS = 10
LONGEST_JUMP = 20  # in heights of the agent, both up and along

FLOOR, WALL = "floor", "wall"
BASE, FRONT, DEFENSE, OBJECTIVE, SPAWN = "base", "front", "defense", "objective", "spawn"
STANDARD_TAGS = BASE, FRONT, DEFENSE, OBJECTIVE, SPAWN
PINNED = "pinned"  # keeps `suggest` off a node, and means nothing to the checks


class Bounds(Table):
    """The image's outer edges."""

    left: Number
    """The x of the image's left edge, in map units."""
    top: Number
    """The y of its top edge, in map units."""
    right: Number
    """The x of its right edge, in map units."""
    bottom: Number
    """The y of its bottom edge, in map units."""

    @model_validator(mode="after")
    def _has_area(self) -> Self:
        if self.left == self.right or self.top == self.bottom:
            raise ValueError("has no area: left must differ from right, and top from bottom")
        return self


class Csv(Table):
    """The CSV files that bring nodes and links."""

    nodes: Name | None = None
    """The path of a CSV file with one node in each row."""
    links: Name | None = None
    """The path of a CSV file with one link in each row."""
    kinds: dict[Name, Names] = Field(default_factory=dict)
    """The tags that each word in the column kind stands for."""


class Surface(Table):
    """A kind of ground, such as water, brush or a gate."""

    walkable: bool = True
    """Whether agents can stand on it."""
    teams: Names | None = None
    """Makes it a gate, which is a wall to all but these teams."""
    blocks_sight: bool | None = None
    """Whether it hides what is behind or in it. By default only what is not walkable does."""
    speed: Annotated[float, Field(ge=0.001, le=1000)] = 1
    """A factor for the speed of agents on it."""
    deadly: bool = False
    """Whether it kills, as lava does: there is no floor in it, and no jump or drop through it.
    It hides nothing unless it has blocks_sight."""

    @model_validator(mode="before")
    @classmethod
    def _deadly_is_no_floor(cls, keys: Any) -> Any:
        if not isinstance(keys, dict) or keys.get("deadly") is not True:
            return keys
        if keys.get("walkable"):
            raise ValueError("cannot be both deadly and walkable")
        return {"walkable": False, "blocks_sight": False} | keys


class Area(Table):
    """A polygon that is painted with a surface."""

    polygon: Annotated[list[Point], Field(min_length=3)]
    """Its corners in order, in map units. Corners of three numbers pick one storey."""
    surface: Name
    """The name of the surface that it paints."""
    trial: bool = False
    """Whether it stands for a change that the level's own file still lacks."""


class Hop(Table):
    """A jump through a wall, such as a dash or a blink."""

    distance: Positive
    """How far the agent's centre can jump, in map units."""
    uses: Annotated[int, Field(ge=0, le=MOST_HOPS)] = 1
    """The number of hops allowed in one walk."""


class Jump(Table):
    """A running jump, along a parabola."""

    height: Positive
    """How far the feet rise, in map units."""
    distance: Positive
    """How far it carries on level ground, in map units."""


class Movement(Table):
    """A movement profile: the size, speed and abilities of an agent."""

    speed: Positive | None = None
    """In map units a second. Once it is given, results are in seconds."""
    radius: NotNegative = 0
    """How far the agent keeps from walls, in map units."""
    hop: Hop | None = None
    """Lets the agent jump through walls and shut gates."""
    drop: NotNegative | None = None
    """The greatest fall, in map units. Lets the agent walk off ledges. By default the height of
    its jump."""
    jump: Jump | None = None
    """Lets the agent jump over gaps and onto ledges."""
    height: Positive | None = None
    """How tall the agent is, in map units."""
    climb: NotNegative | None = None
    """The highest step, in map units. By default a quarter of the height."""
    slope: Annotated[float, Field(ge=0, lt=90)] = 45
    """The steepest ramp, in degrees."""
    eye: Positive | None = None
    """The height of the eyes, in map units. By default 90% of the height."""
    layers: list[Annotated[int, Field(ge=1, le=32)]] = Field(default=[1], min_length=1)
    """The numbers of the navigation layers of a Godot scene that the agent uses."""

    @model_validator(mode="after")
    def _climbs_less_than_its_height(self) -> Self:
        if self.height and self.step >= self.height:
            raise ValueError("has a climb that is not less than its height")
        return self

    @model_validator(mode="after")
    def _jumps_within_the_limit(self) -> Self:
        jump, height = self.jump, self.height
        if jump and height and max(jump.height, jump.distance) > LONGEST_JUMP * height:
            raise ValueError(
                f"has a jump of more than {LONGEST_JUMP} times its height, which is the limit; "
                "give both in map units"
            )
        return self

    @property
    def leaves_the_ground(self) -> bool:
        """Whether it can drop or jump."""
        return bool(self.drop or self.jump)

    @property
    def step(self) -> float:
        """The highest step, in map units."""
        return (self.height or 0) / 4 if self.climb is None else self.climb

    @property
    def eye_height(self) -> float:
        """The height of the eyes, in map units."""
        return self.eye or 0.9 * (self.height or 0)


class Link(Table):
    """A way between two places other than across the floor, such as a ladder or a teleport."""

    start: Point | Name = Field(alias="from")
    """Where it starts: a point in map units, or a node's name."""
    end: Point | Name = Field(alias="to")
    """Where it ends: a point in map units, or a node's name."""
    one_way: bool = False
    """Whether it can be used only from its start."""
    teams: Names | None = None
    """The teams that may use it. By default all."""
    movement: Names | None = None
    """The movement profiles that may use it. By default all."""
    length: NotNegative | None = None
    """What it costs, in map units. By default the straight line; 0 is a teleport."""


def standard_tags(tags: list[str], team: str | None) -> list[str]:
    """A node's tags, with those that have meaning spelled one way. A team's spawn is its base.

    >>> standard_tags(["Spawn", "Defence", "Roof"], "red")
    ['base', 'defense', 'Roof']
    """
    known = {tag: tag for tag in STANDARD_TAGS} | {"defence": DEFENSE}
    if team and BASE not in map(str.casefold, tags):
        known[SPAWN] = BASE
    return [known.get(tag.casefold(), tag) for tag in tags]


class Role(Table):
    """What a node is to the game: all that it has but its place."""

    team: Name | None = None
    """The team that owns it. "neutral" means none."""
    tags: Names = Field(default_factory=list)
    """base, spawn, objective, front and defense have meaning to the checks, and pinned keeps
    suggest off it. A spawn that has a team is one of that team's bases."""
    value: NotNegative = 0
    """Its worth, in any unit that all nodes share. Above 0, it is a resource."""
    importance: NotNegative | None = None
    """A factor for its weight as a front or as a route's end. By default 1."""
    radius: NotNegative | None = None
    """A defense's range, or how far from a resource it can be claimed, in map units."""
    respawn: NotNegative | None = None
    """How long a resource takes to come back, in seconds."""
    claim_time: NotNegative = 0
    """How long a resource takes to claim, in seconds."""

    @field_validator("team", mode="before")
    @classmethod
    def team_or_none(cls, team: Any) -> Any:
        return None if str(team).strip().casefold() in ("", "neutral") else team

    @field_validator("tags")
    @classmethod
    def _standard_tags(cls, tags: list[str], earlier: ValidationInfo) -> list[str]:
        return standard_tags(tags, earlier.data.get("team"))


class NodeEntry(Role):
    """A named place, such as a base or a resource."""

    at: Point
    """Where it is, in map units: two numbers, or three on a 3D source."""
    trial: bool = False
    """Whether it stands for an object that the level's own file still lacks."""

    @model_validator(mode="after")
    def _base_has_team(self) -> Self:
        if BASE in self.tags and self.team is None:
            raise ValueError('is a base without a team; add one, such as team = "blue"')
        return self


class Lead(Table):
    """By how long one team reaches a node before another, both from their bases."""

    team: Name
    """The team that should arrive first."""
    over: Name
    """The team that it is compared with."""
    seconds: Range
    """The least and the most by which it arrives first, in seconds."""


class Timing(Table):
    """A walk's time, or one team's lead over another, that must lie in a range."""

    start: Name | None = Field(None, alias="from")
    """The node at which the walk starts. By default the base of the team."""
    end: Name = Field(alias="to")
    """The node at which the walk ends."""
    seconds: Range | None = None
    """The least and the most that the walk may take, in seconds."""
    lead: Lead | None = None
    """In place of seconds: by how long one team is there before another."""
    team: Name | None = None
    """Whose gates and links to use. By default only those that are open to everybody."""
    via: Names = Field(default_factory=list)
    """The nodes to call at, in order."""
    both_ways: bool = False
    """Whether the way back must be in range too."""
    movement: Names | None = None
    """The movement profiles that it applies to. By default all."""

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

    gap: Share | None = None
    """The largest gap that is accepted, as a share: 0.05 is 5%."""
    seconds: NotNegative | None = None
    """The largest fault that is accepted, in seconds."""
    reason: Annotated[str, Field(min_length=1)]
    """Why it is accepted, which results show."""
    favours: Name | None = None
    """The check fails again if another team is favoured."""
    movement: Names | None = None
    """Accepts it only for these movement profiles."""
    nodes: Names | None = None
    """The check fails again if a node that is not listed is to blame."""
    matchup: Names | None = None
    """Accepts it only in the matchup of these teams."""

    @model_validator(mode="after")
    def _has_bound(self) -> Self:
        if self.gap is None and self.seconds is None:
            raise ValueError("needs a gap or seconds, to say how much it accepts")
        return self


class CheckSettings(Table):
    """What every check's table takes. A check adds its own settings by subclassing."""

    enabled: bool = True
    """Whether the check runs."""
    tolerance: Share = 0.03
    """The largest gap between teams that passes, as a share: 0.03 is 3%."""
    margin: NotNegative | None = None
    """The seconds that do not count in this check; by default the map's margin."""
    accept: list[Accept] = Field(default_factory=list)
    """The failures that are known and let stand."""


class MapFile(Table):
    """A gamespace map. Only [source] is required."""

    format: int = Field(FORMAT, ge=FORMAT, le=FORMAT)
    """The version number of this file's format."""
    name: Name | None = None
    """The name that results show. By default that of the folder or file."""
    snap: NotNegative | None = None
    """How far a point may move to reach the floor, in map units. By default 2% of the diagonal of
    the upright box round the floor in play."""
    margin: NotNegative | None = None
    """The seconds that do not count; by default 2% of the shortest time between rival bases, or
    with no teams of the mean time between spawns."""
    asymmetric: bool = False
    """For attack and defence: checks that compare teams run only if they have a table."""
    matchups: list[Annotated[list[Name], Field(min_length=2)]] = Field(default_factory=list)
    """The sets of teams that are played, each checked by itself. By default all together."""
    source: SourceTable
    """Where the level's geometry comes from."""
    csv: Csv = Csv()
    """CSV files that bring nodes and links."""
    surfaces: dict[Key, Surface] = Field(default_factory=dict)
    """The kinds of ground, by name. floor and wall are built in."""
    areas: list[Area] = Field(default_factory=list)
    """Polygons that are painted over the source, in order."""
    movement: dict[Key, Movement] = Field(default_factory=dict)
    """The movement profiles, by name. Every check runs for each, and the first is the default."""
    links: list[Link] = Field(default_factory=list, max_length=MOST_LINKS)
    """Ladders, drops and teleports."""
    roles: dict[Key, Role] = Field(default_factory=dict)
    """Which of the level's own objects are nodes, by name, path, class, group, layer, scene file or
    kind. * and ? are wildcards, case is ignored, and the first match wins."""
    nodes: dict[Key, NodeEntry] = Field(default_factory=dict, max_length=MOST_NODES)
    """The named places."""
    checks: dict[str, dict[str, Any]] = Field(default_factory=dict)
    """The settings of each check, by its id."""
    timings: list[Timing] = Field(default_factory=list)
    """The times that the timings check holds the map to."""
    playtest: PlaytestTable = PlaytestTable()
    """Where recorded play is, and how to read it."""
    variants: dict[Key, dict[str, Any]] = Field(default_factory=dict)
    """Named changes to the map, each written as the keys that differ."""

    @property
    def all_surfaces(self) -> dict[str, Surface]:
        """The surfaces by name, with the built-in floor and wall."""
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

    @property
    def spawns(self) -> list[str]:
        """Where the players of a duel or free-for-all start. A map with teams has none.

        Levels often hold the spawns of both modes, and it takes two spawns to play.
        """
        found = [name for name, node in self.nodes.items() if SPAWN in node.tags]
        return found if len(found) > 1 and not self.teams else []
