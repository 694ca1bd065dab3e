"""A map as its users know it: named nodes, teams and movement profiles over the geometry."""
