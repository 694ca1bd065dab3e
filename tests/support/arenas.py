"""The corpus's shooter levels as maps, and the walks of the game's own bots on them."""

import csv
import os
import re
from pathlib import Path

import numpy as np

from tests.support.maps import toml

PLAYER = {"speed": 320, "radius": 15, "height": 56, "climb": 18, "slope": 45.6}
LEAPS = {"drop": 2000, "jump": {"height": 45, "distance": 216}}
NAMES = ["oacmpctf1", "oacmpctf2", "oacmpdm2", "oacmpdm5", "oacmpdm6", "oacmpdm10"]


def rows(name, file):
    path = Path(os.environ["GAMESPACE_CORPUS"]) / "arenas" / name / file
    return list(csv.DictReader(path.read_text("utf-8").splitlines())) if path.exists() else []


def _two_bases(name):
    """The spawns farthest apart are bases, and items are resources."""
    spots = {row["name"]: [float(row[axis]) for axis in "xyz"] for row in rows(name, "nodes.csv")}
    nodes = {one: {"at": at, "value": int("spawn" not in one)} for one, at in spots.items()}
    starts = [one for one in spots if "spawn" in one] or list(spots)
    pairs = ((a, b) for a in starts for b in starts)
    homes = max(pairs, key=lambda two: np.linalg.norm(np.subtract(spots[two[0]], spots[two[1]])))
    for team, home in zip(("blue", "red"), homes, strict=True):
        nodes[home] = {"at": spots[home], "team": team, "tags": ["base"]}
    return nodes


def game_mode(name, mode):
    """The nodes of a level as its author placed them, for "ctf" or "deathmatch"."""
    nodes = {}
    for row in rows(name, "entities.csv"):
        kind, entry = row["kind"], {"at": [float(row[axis]) for axis in "xyz"]}
        if found := re.fullmatch("team_ctf_(red|blue)(flag|player)", kind):
            tag = "objective" if found[2] == "flag" else "base"
            entry = entry | {"team": found[1], "tags": [tag]} if mode == "ctf" else None
        elif kind == "info_player_deathmatch":
            entry = entry | {"tags": ["spawn"]} if mode == "deathmatch" else None
        else:
            entry["value"] = 1 if kind.startswith("weapon") else 2
        if entry:
            nodes[re.sub("team_ctf_|info_player_|weapon_|item_", "", row["name"])] = entry
    return nodes


def write_arena(folder, name, leaps=LEAPS, nodes=None):
    """Writes a level's map file."""
    level = Path(os.environ["GAMESPACE_CORPUS"]).resolve() / "arenas" / name / "level.glb"
    nodes = nodes or _two_bases(name)
    links = [
        {
            "from": [float(row[f"{axis}0"]) for axis in "xyz"],
            "to": [float(row[f"{axis}1"]) for axis in "xyz"],
            "one_way": row["one_way"] == "yes",
            "length": float(row["length"]),
        }
        for row in rows(name, "links.csv")
    ]
    tables = {"source": {"mesh": level.as_posix(), "up": "z"}, "nodes": nodes, "links": links}
    tables["movement"] = {"run": PLAYER | leaps}
    if b'"deadly"' in level.read_bytes():
        tables["source"]["names"] = {"deadly": "void"}
        tables["surfaces"] = {"void": {"deadly": True}}
    folder.mkdir(parents=True, exist_ok=True)
    text = "".join(f"{key} = {toml(value)}\n" for key, value in tables.items())
    (folder / "gamespace.toml").write_text(text, encoding="utf-8")
    return folder


def against_bots(space, name, column="with_jumps"):
    """For each pair between which the bots have a way: its two nodes, their length and ours."""
    index, table = {node: at for at, node in enumerate(space.case.nodes)}, space.distances()
    return [
        (row["from"], row["to"], float(row[column]), table[index[row["from"]]][index[row["to"]]])
        for row in rows(name, "reference.csv")
        if row[column]
    ]


def too_long(pairs):
    """The pairs whose walk is more than a tenth and a second longer than the bots'."""
    return [pair for pair in pairs if pair[3] > 1.1 * pair[2] + PLAYER["speed"]]
