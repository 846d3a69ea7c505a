def shoot(view, rng):
    return divmod(int(view.open.argmax()), view.width)


def place(rules, rng):
    return "A4-C4 D4-E4" if rng.random() < 0.7 else "A1"
