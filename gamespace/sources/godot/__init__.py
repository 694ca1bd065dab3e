"""Reads Godot 4 scenes and navigation resources without the engine. No script is ever run."""
