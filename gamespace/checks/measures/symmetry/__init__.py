"""How one team's side corresponds to another's, and what has no counterpart."""
