"""Drafts a first map file for an image, a mesh, a Godot scene or a tile map."""
