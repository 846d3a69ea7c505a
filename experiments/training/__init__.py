"""What fitted the weights that ship in the package. Run these from the repository's root."""
