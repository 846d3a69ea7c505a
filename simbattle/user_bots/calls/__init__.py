"""Calling a Python bot of each kind with what a player knows. Nothing here sees a fleet."""
