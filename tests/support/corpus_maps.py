"""The real maps in the corpus's maps/ folder, with their landmarks as nodes."""

from tests.support.rift import rows_of


def nodes_of(path, base_kind="spawn"):
    """Starts are bases and towers are defences. An expansion is anybody's, whoever is nearest."""
    nodes = {}
    for row in rows_of(path):
        node = {"at": [float(row["x"]), float(row["y"])], "value": float(row["value"])}
        if tag := {base_kind: "base", "tower": "defense"}.get(row["kind"]):
            node |= {"team": row["team"], "tags": [tag]}
        elif row["kind"] == "flag":
            node |= {"team": row["team"]}
        nodes[row["name"]] = node
    return nodes


def real_map(maps, corpus, name, floor="", landmarks="", more_nodes=None, **tables):
    """`floor` and `landmarks` are the endings of the files' names, such as "_before"."""
    folder = corpus / "maps" / name
    # Dota's fountains were moved onto the floor by unequal amounts; its ancients were not.
    base_kind = "ancient" if name.startswith("dota") else "spawn"
    nodes = nodes_of(folder / f"landmarks{landmarks}.csv", base_kind) | (more_nodes or {})
    return maps.load(folder / f"walkable{floor}.png", nodes=nodes, **tables)
