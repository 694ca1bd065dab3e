"""The checks. Each file holds one family, and a check is a function `(space, settings) -> Result`.

A check states its definition, and hands the outcome to an `_explain` function for its words, table
and picture. The geometry that it needs is in `measures`.

The definitions follow Bartossek, "Fair Gamespaces for Competitive Multiplayer Games", TU Munich,
2022; docs/checks.md says where they depart from it.
"""
