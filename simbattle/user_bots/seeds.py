"""Seeds that give nothing away.

The seeds that a bot gets for its games come from its run's by a quick mix, which someone who sets
out to can undo. So where fleets must stay secret, they are drawn from a secret seed and listed, and
the run that meets them takes a `derived_seed`.
"""

import hashlib


def derived_seed(secret: int, *purpose: object) -> int:
    """63 bits, from which neither the secret nor its seed for another purpose can be found."""
    digest = hashlib.sha256(" ".join(map(str, (secret, *purpose))).encode(errors="replace"))
    return int.from_bytes(digest.digest()[:8]) >> 1
