def shoot(view, rng):
    chance = rng.random()
    if chance < 0.02:
        raise ValueError("lost")
    if chance < 0.04:
        return "Z9"
    return divmod(int(view.open.argmax()), view.width)
