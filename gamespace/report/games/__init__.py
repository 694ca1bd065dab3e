"""What the games print and draw."""
