"""What every command shares: its options, the screen, Ctrl-C, and how an error ends it."""
