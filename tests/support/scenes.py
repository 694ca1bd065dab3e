"""Writes small Godot scenes as text, the way the editor does."""

import json

import numpy as np

import gamespace


def spelled(value):
    if isinstance(value, tuple):
        return f"Vector{len(value)}({numbers(value)})"
    if isinstance(value, list):
        return f"PackedStringArray({json.dumps(value)[1:-1]})"
    return value.text if isinstance(value, Raw) else json.dumps(value, ensure_ascii=False)


def numbers(values):
    return ", ".join(f"{number:.9g}" for number in np.ravel(values))


class Raw:
    def __init__(self, text):
        self.text = text


def slab(left, top, right, bottom, height=0):
    """A rectangle of 3D floor, clockwise from above."""
    return [(x, height, z) for x, z in patch(left, top, right, bottom)]


def patch(left, top, right, bottom):
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


class Scene:
    def __init__(self, path, size=3, root=None, **properties):
        self.path, self.size, self.resources, self.nodes = path, size, [], []
        self.node("Level", **(root or {"kind": f"Node{size}D"}), parent=None, **properties)

    def external(self, path, uid=None):
        at = 'type="Script" ' if path.endswith(".gd") else 'type="PackedScene" '
        at += f'uid="{uid}" ' if uid else ""
        self.resources.append(f'[ext_resource {at}path="{path}" id="{len(self.resources)}"]')
        return Raw(f'ExtResource("{len(self.resources) - 1}")')

    def resource(self, kind, **properties):
        self.resources.append(
            _section(f'sub_resource type="{kind}" id="{len(self.resources)}"', properties)
        )
        return Raw(f'SubResource("{len(self.resources) - 1}")')

    def node(self, name, kind=None, parent=".", instance=None, uid=None, **properties):
        head = f'node name="{name}"' + f' type="{kind}"' * bool(kind)
        head += f' parent="{parent}"' * bool(parent)
        head += f" instance={self.external(instance, uid).text}" if instance else ""
        if "gate" in properties:
            properties["metadata/gamespace_teams"] = properties.pop("gate")
        self.nodes.append(_section(head, properties))
        return self

    def mesh(self, *polygons):
        ends = np.cumsum([len(polygon) for polygon in polygons])
        rings = (range(end - len(it), end) for end, it in zip(ends, polygons, strict=True))
        return self.resource(
            "NavigationMesh" if self.size == 3 else "NavigationPolygon",
            vertices=Raw(f"PackedVector{self.size}Array({numbers(np.concatenate(polygons))})"),
            polygons=Raw(f"[{', '.join(f'PackedInt32Array({numbers(it)})' for it in rings)}]"),
        )

    def region(self, name, *polygons, **properties):
        key = "navigation_mesh" if self.size == 3 else "navigation_polygon"
        properties[key] = self.mesh(*polygons)
        return self.node(name, f"NavigationRegion{self.size}D", **properties)

    def link(self, name, start, end, **properties):
        kind = f"NavigationLink{self.size}D"
        return self.node(name, kind, start_position=start, end_position=end, **properties)

    def marker(self, name, at, **properties):
        script = self.external(f"res://addons/gamespace/marker_{len(at)}d.gd")
        return self.node(name, f"Marker{len(at)}D", position=at, script=script, **properties)

    def base(self, team, at):
        return self.marker(team, at, team=team, tags=["base"])

    def settings(self, name="Settings", **properties):
        script = self.external("res://addons/gamespace/settings.gd")
        return self.node(name, "Node", script=script, **properties)

    def save(self, uid=None):
        head = "[gd_scene format=3" + f' uid="{uid}"' * bool(uid) + "]"
        resources = sorted(self.resources, key=lambda text: text.startswith("[sub"))
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.write_text("\n\n".join([head, *resources, *self.nodes]) + "\n", "utf-8")
        return self.path

    def load(self):
        return gamespace.load(self.save())


def _section(head, properties):
    return "\n".join([f"[{head}]", *(f"{k} = {spelled(v)}" for k, v in properties.items())])


def refusal(path):
    """The message with which a map is refused."""
    try:
        gamespace.load(path)
    except gamespace.MapError as error:
        return str(error)
    raise AssertionError(f"{path} loads")
