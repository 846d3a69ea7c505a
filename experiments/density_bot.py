"""A density bot as a user would write one, for luck.toml."""

import numpy as np

import simbattle


@simbattle.compiled
def shoot(view, rng):
    heat = np.zeros((view.height, view.width))
    for length in view.afloat:
        for down, across in (length, 1), (1, length):
            for row in range(view.height - down + 1):
                for column in range(view.width - across + 1):
                    hits = view.unresolved[row : row + down, column : column + across].sum()
                    free = view.open[row : row + down, column : column + across].sum()
                    if hits + free == length:
                        heat[row : row + down, column : column + across] += 50.0**hits
    return divmod(((heat + 1) * view.open).argmax(), view.width)
