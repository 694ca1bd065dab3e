"""The file beside a scene in which the engine leaves what only it can read.

`read` opens one, through `format_1` or `format_2`, and tells whether it is out of date. `engine`
has Godot write one, in the copy of the project that `stage` makes. The writer is the addon's
export.gd.
"""
