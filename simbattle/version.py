"""The release's version, and the version of its play."""

VERSION = "0.3.0"

# Raised when any seeded game comes out differently; never for a change in speed alone.
ENGINE_VERSION = 1
