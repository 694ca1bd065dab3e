"""The project's Summoner's Rift, and its nodes on the game's own grid."""

import csv
import tomllib

from tests.support.maps import ROOT

FOLDER = ROOT / "maps" / "summoners_rift"

# Ends of reference walks that landmarks.csv does not list.
LANE_CENTRES = {
    "top_centre": [2196, 12586],
    "mid_centre": [7424, 7426],
    "bot_centre": [12550, 2426],
}


def rows_of(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def drawn_nodes():
    return tomllib.loads((FOLDER / "gamespace.toml").read_text(encoding="utf-8"))["nodes"]


def on_real_grid(maps, corpus, nodes):
    """The 2020 grid, for an agent of radius 0."""
    bounds = {"left": -1.1049, "top": 14832.7558, "right": 14748.8951, "bottom": 32.7558}
    colors = {"#ffffff": "floor", "#007a0e": "floor", "#0000ff": "blue_gate", "#ff0000": "red_gate"}
    colors |= dict.fromkeys(["#404040", "#00d2d6", "#ffa500"], "wall")
    return maps.load(
        corpus / "rift" / "rift_2020.png",
        source={"bounds": bounds, "colors": colors},
        surfaces={"blue_gate": {"teams": ["blue"]}, "red_gate": {"teams": ["red"]}},
        nodes=nodes,
    )
