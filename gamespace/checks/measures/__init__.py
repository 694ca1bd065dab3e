"""What the checks measure on the floor. Nothing here has a verdict."""
