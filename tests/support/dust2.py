"""Counter-Strike's Dust2, from the corpus."""

import csv

import gamespace
from tests.support.storeys import write_map

FOLDER = "maps/csgo_dust2"
SPEED = 250  # units a second


def read_csv(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def point(row, end=""):
    return [float(row[axis + end]) for axis in "xyz"]


def landmarks(corpus):
    return {
        row["name"]: {"at": point(row), "value": float(row["value"])}
        | ({"team": row["team"], "tags": ["base"]} if row["team"] else {})
        for row in read_csv(corpus / FOLDER / "landmarks_3d.csv")
    }


def links(corpus):
    return [
        {"from": point(row, "0"), "to": point(row, "1"), "one_way": row["two_way"] == "0"}
        for row in read_csv(corpus / FOLDER / "links.csv")
    ]


def dust2(corpus, folder, *, has_links=True, **tables):
    source = {"navmesh": corpus / FOLDER / "navmesh.obj"}
    movement = {"run": {"speed": SPEED, "radius": 16, "height": 72}}
    tables = {"nodes": landmarks(corpus), "links": links(corpus) * has_links} | tables
    return gamespace.load(
        write_map(folder, asymmetric=True, source=source, movement=movement, **tables)
    )


def for_playtest(corpus, folder, own_links=None, more_nodes=None):
    """With the game's axes, and every landmark marked, so that each has arrivals."""
    nodes = {name: {"tags": ["callout"]} | node for name, node in landmarks(corpus).items()}
    nodes |= more_nodes or {}
    tables = {} if own_links is None else {"links": own_links}
    return dust2(corpus, folder, nodes=nodes, playtest={"axes": ["x", "z", "-y"]}, **tables)
