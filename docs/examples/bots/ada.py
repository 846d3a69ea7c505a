def shoot(view, rng):
    """Fire beside a hit if there is one to follow up, else anywhere."""
    board = view.board
    cells = [(r, c) for r, row in enumerate(board) for c, mark in enumerate(row) if mark == "."]
    hits = {(r, c) for r, row in enumerate(board) for c, mark in enumerate(row) if mark == "x"}
    beside = {(r + i, c + j) for r, c in hits for i, j in ((0, 1), (1, 0), (0, -1), (-1, 0))}
    cells = [cell for cell in cells if cell in beside] or cells
    return cells[rng.integers(len(cells))]


def place(rules, rng):
    """Each ship in a row of its own, with water between them, so five ships at most."""
    rows = rng.permutation(range(0, rules.height, 2))
    ships = []
    for row, length in zip(rows, rules.fleet, strict=False):
        start = rng.integers(rules.width - length + 1)
        ships.append([(row, start + step) for step in range(length)])
    return ships
