"""Finds small changes to a map's nodes that make its failing checks pass.

`candidates` says which edits may be made, `trials` runs the checks on them, and `search` chooses.
"""
