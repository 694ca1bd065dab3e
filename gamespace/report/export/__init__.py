"""A map as files for other programs: navmeshes, graphs, and what the Godot dock shows."""
