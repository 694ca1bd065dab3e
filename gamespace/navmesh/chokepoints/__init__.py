"""The chokepoints."""
