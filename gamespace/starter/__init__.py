"""Drafts a first map file for an image, a mesh or a Godot scene."""
