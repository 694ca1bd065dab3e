"""Turns the file that a map names under [source] into floor, nodes and links.

`document` reads a map file with all that its source and CSV files bring, and `source.open_source`
then gives its geometry. Each kind is a folder (image, mesh, navmesh, godot, tiles) and a line in
`registry`. `flat` and `spatial` hold what the 2D kinds and the 3D kinds share. `csv` brings nodes
and links to a map of any kind, and `roles` makes nodes of the level's own objects. Each kind's
`draft` writes its part of a new map file for `init`.

A *point* is in the designer's coordinates. A *position* is x, y and height, as on a navmesh.
"""
