"""Turns the file that a map names under [source] into floor, nodes and links.

`document` reads a map file with all that its source and CSV files bring, and `source.open_source`
then gives its geometry. Each kind is one folder (image, mesh, navmesh, godot) and one line in
`registry`. `flat` and `spatial` hold what the 2D kinds and the 3D kinds share. `csv` brings nodes
and links to a map of any kind.

A *point* is in the designer's coordinates. A *position* is x, y and height, as on a navmesh.
"""
