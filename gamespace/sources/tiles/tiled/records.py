"""The parts of Tiled's JSON format that bear on where things are, under the format's own names."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import AliasChoices, BeforeValidator, Field

from gamespace.sources.tiles.files import Count, Pixels, Record, Size

Gid = Annotated[int, Field(ge=0, lt=2**32)]  # a tile's number in a map, with four flags on top


def by_name(properties: Any) -> Any:
    """Custom properties as a table, which is how Tiled wrote them before 1.2."""
    if not isinstance(properties, list):
        return properties or {}
    # A file's path or another object's id says nothing of what a thing is.
    tables = (one for one in properties if isinstance(one, dict))
    telling = (one for one in tables if one.get("type") not in ("file", "object"))
    return {str(one.get("name")): one.get("value") for one in telling}


def _tiles_listed(tiles: Any) -> Any:
    """Before 1.2, a tileset's tiles were a table by id."""
    if not isinstance(tiles, dict):
        return tiles
    return [{**one, "id": key} if isinstance(one, dict) else one for key, one in tiles.items()]


Properties = Annotated[dict[str, Any], BeforeValidator(by_name)]
# Tiled 1.9 calls an object's or a tile's class "class", and all other versions call it "type".
Class = Annotated[str, Field(validation_alias=AliasChoices("class", "type"))]


class Point(Record):
    """A point or an offset, in pixels."""

    x: Pixels = 0
    y: Pixels = 0


class Object(Record):
    """A shape, point, text or tile that is placed freely. By default it is a rectangle."""

    id: int = 0
    name: str = ""
    kind: Class = ""
    properties: Properties = Field(default_factory=dict)
    x: Pixels = 0
    y: Pixels = 0
    width: Pixels = 0
    height: Pixels = 0
    rotation: Pixels = 0  # in degrees, clockwise round x and y
    gid: Gid = 0
    point: bool = False
    ellipse: bool = False
    capsule: bool = False
    polygon: list[Point] = Field(default_factory=list)
    polyline: list[Point] = Field(default_factory=list)
    text: Any = None


class Chunk(Record):
    """A rectangle of a layer's cells."""

    x: Annotated[int, Field(ge=-(10**7), le=10**7)] = 0
    y: Annotated[int, Field(ge=-(10**7), le=10**7)] = 0
    width: Count = 0
    height: Count = 0
    data: Any = None


class Layer(Record):
    """A layer of any type."""

    type: Literal["tilelayer", "objectgroup", "imagelayer", "group"] = "objectgroup"
    name: str = ""
    kind: str = Field("", alias="class")
    properties: Properties = Field(default_factory=dict)
    offsetx: Pixels = 0
    offsety: Pixels = 0
    width: Count = 0
    height: Count = 0
    encoding: Literal["", "csv", "base64"] = ""
    compression: Literal["", "zlib", "gzip", "zstd"] = ""
    data: Any = None
    chunks: list[Chunk] = Field(default_factory=list)
    # Each is validated as an Object once its template is put in.
    objects: list[dict[str, Any]] = Field(default_factory=list)
    layers: list[Layer] = Field(default_factory=list)


class Tile(Record):
    """What a tileset says of one of its tiles."""

    id: int = 0
    kind: Class = ""
    properties: Properties = Field(default_factory=dict)
    # In a collection of images: its image, the size of that, and of the part that it uses.
    image: str = ""
    imagewidth: Count = 0
    imageheight: Count = 0
    width: Count = 0
    height: Count = 0
    objectgroup: Layer | None = None  # its collision shapes


class TilesetGrid(Record):
    """The grid on which a tileset's collision shapes are drawn."""

    orientation: str = "orthogonal"
    width: Count = 0
    height: Count = 0


class Tileset(Record):
    """Tiles that share a size and a way of being drawn."""

    name: str = ""
    kind: str = Field("", alias="class")
    properties: Properties = Field(default_factory=dict)
    tilewidth: Count = 0
    tileheight: Count = 0
    tileoffset: Point = Point()
    objectalignment: str = "unspecified"
    tilerendersize: str = "tile"
    fillmode: str = "stretch"
    grid: TilesetGrid = TilesetGrid()
    tiles: Annotated[list[Tile], BeforeValidator(_tiles_listed)] = Field(default_factory=list)
    tileproperties: dict[int, Properties] = Field(default_factory=dict)  # before 1.2


class TilesetUse(Record, extra="allow"):
    """A tileset in a map or template. It names a file, or else has a Tileset's keys itself."""

    firstgid: Gid = 1
    source: str = ""


class Template(Record):
    """The keys that the objects made from it share."""

    object: dict[str, Any]
    tileset: TilesetUse | None = None


class Map(Record):
    """A whole map."""

    orientation: Literal["orthogonal", "isometric", "staggered", "hexagonal"]
    width: Count = 0
    height: Count = 0
    tilewidth: Size
    tileheight: Size
    infinite: bool = False
    hexsidelength: Count = 0
    staggeraxis: Literal["x", "y"] = "y"
    staggerindex: Literal["odd", "even"] = "odd"
    tilesets: list[TilesetUse] = Field(default_factory=list)
    layers: list[Layer] = Field(default_factory=list)
