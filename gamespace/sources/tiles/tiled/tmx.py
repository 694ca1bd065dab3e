"""Reads Tiled's XML files into the same tree as its JSON files hold. Numbers stay text."""

from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from gamespace.mapfile.disk import Unreadable, read_bytes
from gamespace.mapfile.toml import MOST_NESTING
from gamespace.sources.tiles.files import MOST_BYTES

Tree = dict[str, Any]

XML_SUFFIXES = (".tmx", ".tsx", ".tx", ".xml")

_LAYERS = {
    "layer": "tilelayer",
    "objectgroup": "objectgroup",
    "imagelayer": "imagelayer",
    "group": "group",
}
_LISTS = {"tileset": "tilesets", "tile": "tiles", "object": "objects"}


def read_xml(path: Path, what: str) -> Tree:
    """The map, tileset or template in an XML file. Raises Unreadable."""
    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = _refuse_entity
    try:
        parser.Parse(read_bytes(path, what, MOST_BYTES), True)
    except (expat.ExpatError, LookupError, ValueError) as error:  # or an unknown encoding
        raise Unreadable(f"is broken or cut off ({error}); save it again") from None
    root = builder.close()
    if root.tag != what:
        raise Unreadable(f"is no Tiled {what}: it holds a <{root.tag}>")
    return _tree(root, 0)


def _refuse_entity(name: str, *_: Any) -> None:
    raise Unreadable(f'declares the XML entity "{name}", which is not expanded; save it with Tiled')


def _tree(element: Element, depth: int) -> Tree:
    if depth > MOST_NESTING:
        raise Unreadable(f"nests more than {MOST_NESTING} deep, which is the limit")
    # An attribute must not pass for a list of children.
    tree: Tree = {k: v for k, v in element.items() if k not in ("layers", *_LISTS.values())}
    for child in element:
        tag = child.tag
        if element.tag == "template" or (element.tag, tag) == ("tile", "objectgroup"):
            tree[tag] = _tree(child, depth + 1)
        elif tag in _LAYERS:
            tree.setdefault("layers", []).append(_tree(child, depth + 1) | {"type": _LAYERS[tag]})
        elif tag in _LISTS:
            tree.setdefault(_LISTS[tag], []).append(_tree(child, depth + 1))
        elif tag == "properties":
            tree[tag] = [_property(one) for one in child]
        elif tag == "data":
            tree |= _data(child)
        elif tag == "image":
            tree |= {f"image{key}": child.get(key, 0) for key in ("width", "height")}
            tree[tag] = child.get("source", "")
        elif tag in ("polygon", "polyline"):
            pairs = (pair.partition(",") for pair in child.get("points", "").split())
            tree[tag] = [{"x": x, "y": y} for x, _, y in pairs]
        elif tag in ("ellipse", "capsule", "point"):
            tree[tag] = True
        elif tag in ("tileoffset", "grid", "text"):
            tree[tag] = child.attrib
    return tree


def _property(element: Element) -> Tree:
    value = element.get("value", element.text)
    is_switch = element.get("type") == "bool"
    return {**element.attrib, "value": value == "true" if is_switch else value}


def _data(element: Element) -> Tree:
    """A tile layer's encoding, with its data or its chunks."""

    def content(holder: Element) -> Any:
        if element.get("encoding"):
            return holder.text or ""
        return [tile.get("gid", 0) for tile in holder.findall("tile")]

    tree: Tree = {key: element.get(key, "") for key in ("encoding", "compression")}
    chunks = [{**chunk.attrib, "data": content(chunk)} for chunk in element.findall("chunk")]
    return tree | ({"chunks": chunks} if chunks else {"data": content(element)})
