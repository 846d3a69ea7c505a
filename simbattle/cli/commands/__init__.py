"""A module for each command. Its docstring is its `--help`."""
