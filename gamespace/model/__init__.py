"""A map as its users know it: named nodes, teams and movement profiles over the geometry.

- A `Map` is a valid map file with its floor, and its nodes and links placed on that floor.
- A `Case` is one variant, movement profile and matchup of a map. Checks and layers take one.
- A `Profile` is the floor, cells and patches of one movement profile.
- An `Agent` is a profile with one team's gates and links. It measures walks.

Maps and cases never change. What they compute is kept in the map's cache.
"""
