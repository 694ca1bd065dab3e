"""Finds small changes to a map's nodes that make its failing checks pass."""
