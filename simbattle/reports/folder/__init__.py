"""A report's folder: what goes in it, the record of that, and whether it is still true."""
