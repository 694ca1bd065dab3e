"""Reads Tiled maps.

`tmx` turns XML into the tree that a JSON file holds, `records` checks that tree, `cells` decodes a
layer's tiles, `library` opens tilesets and templates, `shapes` outlines objects, and `read` puts a
level together from them.

The libraries for the format are not used, since they open files and inflate layers themselves,
with no limit. pytmx also reads neither JSON nor infinite maps, and pytiled-parser refuses older
maps and lets a JSON template overrule its instance.
"""
