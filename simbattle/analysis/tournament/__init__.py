"""Everyone against everyone: the entrants' fleets, their games, and the standings."""
