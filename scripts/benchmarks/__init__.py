"""The sections of scripts/benchmark.py. Each has a `run` that yields lines and targets."""
