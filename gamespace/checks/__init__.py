"""The checks. Each is one file, with a function `(case, settings) -> Measurement`.

A check reads like its definition. It returns each team's values and its typed findings, and
`framework` turns those into a verdict, sentences and a table. Its geometry is in `measures`.

The definitions follow Bartossek, "Fair Gamespaces for Competitive Multiplayer Games", TU Munich,
2022; docs/checks.md says where they depart from it.
"""
