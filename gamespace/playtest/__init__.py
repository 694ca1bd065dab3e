"""Holds a map against recorded play.

`files` finds the recordings and their columns, and `database` reads them with DuckDB. `frame` turns
their axes into the map's, and `spots` puts them on the floor. Each answer has a module: `floor`,
`speed`, `arrivals`, `shortcuts`, `results` and `presence`. `analysis` runs them all.
"""
