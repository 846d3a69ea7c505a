def shoot(view, rng):
    """A slip: it fires at the same cell every time."""
    print("firing at A1")
    return 0, 0
