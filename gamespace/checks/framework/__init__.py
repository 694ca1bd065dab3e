"""What every check shares: the registry, findings, results, and the running of checks."""
