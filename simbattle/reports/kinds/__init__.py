"""A module for each kind of table or chart that a section can ask for; see `registry`."""
