"""Fleets, positions and tables of shot counts, read from what users write."""
