"""Compares a map with the play that was recorded on it.

`files` finds the recordings and their columns, `reading` copies them into DuckDB within the
`limits`, and `recording` sorts them into tracks. `frame` turns their axes into the map's, `fitting`
suggests better axes, `spots` puts the positions on the floor, and `steps` cuts tracks into lives.

Each answer has a module: `floor`, `speed`, `arrivals`, `shortcuts`, `results` and `presence`.
`analysis` runs them all, and `traces` keeps what the layers show. `expected` predicts presence from
the map alone.
"""
