"""The checks. Each file holds one family, and a check is a function `(space, settings) -> Result`.

The definitions follow Bartossek, "Fair Gamespaces for Competitive Multiplayer Games", TU Munich,
2022; docs/checks.md says where they depart from it.
"""
