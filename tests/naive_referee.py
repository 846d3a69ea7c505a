"""The rules, written slowly and obviously with sets of (row, column). The engine must agree."""

from collections import Counter
from functools import reduce
from itertools import product
from operator import or_

SIDES = [(0, 1), (1, 0), (0, -1), (-1, 0)]


def around(cells):
    steps = list(product((-1, 0, 1), repeat=2))
    return {(r + dr, c + dc) for r, c in cells for dr, dc in steps} - set(cells)


def kept_clear(cells, rules):
    if rules.corners:
        return {(r + dr, c + dc) for r, c in cells for dr, dc in SIDES} - set(cells)
    return set() if rules.touching else around(cells)


def positions(length, rules):
    found = set()
    for row, column in product(range(rules.height), range(rules.width)):
        if column + length <= rules.width:
            found.add(frozenset((row, column + i) for i in range(length)))
        if row + length <= rules.height:
            found.add(frozenset((row + i, column) for i in range(length)))
    return sorted(found, key=sorted)


def fits(ship, others, rules):
    taken = set().union(*others)
    return not ship & (taken | kept_clear(taken, rules))


def ordered_layouts(rules, placed=()):
    """Every way to place the ships in turn, with its chance if each is placed uniformly."""
    if len(placed) == len(rules.fleet):
        yield placed, 1.0
        return
    lengths = sorted(rules.fleet, reverse=rules.placement != "shortest-first")
    legal = [ship for ship in positions(lengths[len(placed)], rules) if fits(ship, placed, rules)]
    for ship in legal:
        for layout, chance in ordered_layouts(rules, (*placed, ship)):
            yield layout, chance / len(legal)


class NaiveGame:
    def __init__(self, rules, layout):
        self.rules = rules
        self._ships = [frozenset(ship.cells) for ship in layout]
        self._ship_cells = set().union(*self._ships)
        self._layings = {(frozenset(), rules.fleet)}  # the cells covered, and the lengths left over
        self._names = {}
        self.open = set(product(range(rules.height), range(rules.width)))
        self.afloat = list(rules.fleet)
        self.fired, self.hits, self.resolved, self.numbers = [], set(), set(), {}
        self.struck = {}
        self.turns = self.wasted = 0
        self._goes_again = False

    @property
    def finished(self):
        return self.hits == self._ship_cells

    @property
    def over(self):
        return self.finished or len(self.fired) + self.wasted == self.rules.max_shots

    @property
    def unresolved(self):
        return self.hits - self.resolved

    def fire(self, cell):
        """What the referee says: the result, a number, a length, the ship's cells and its name."""
        rules = self.rules
        self.turns += not self._goes_again
        if rules.repeats and cell not in self.open:
            self.wasted += 1
            self._goes_again = False
            return "wasted", None, None, None, None
        self.open.remove(cell)
        self.fired.append(cell)
        self._goes_again = rules.shoot_again and cell in self._ship_cells
        if cell not in self._ship_cells:
            self._show_numbers([cell] * (rules.numbers != "none"))
            if rules.zeros_open and self.numbers[cell] == 0:
                self.open -= around([cell])
            return "miss", self.numbers.get(cell), None, None, None
        self.hits.add(cell)
        [ship] = [ship for ship in self._ships if cell in ship]
        name = self._name(ship, cell) if rules.named_hits else None
        if not ship <= self.hits or rules.sunk == "none":
            return "hit", None, len(ship) if rules.named_hits else None, None, name
        if rules.open_water:
            opened = kept_clear(ship, rules) & self.open
            self.open -= opened
            self._show_numbers(opened if rules.numbers == "opened" else [])
        length = None if rules.sunk == "bare" else len(ship)
        shown = length and (rules.sunk == "outline" or rules.named_hits or not rules.touching)
        self._resolve([ship] if shown else self._ways(cell, length))
        return "sunk", None, length, ship if shown else None, name

    def _name(self, ship, cell):
        if ship not in self._names:
            namesakes = sum(len(other) == len(ship) for other in self._names)
            self._names[ship] = self.rules.fleet.index(len(ship)) + namesakes
        self.struck[cell] = self._names[ship]
        return self._names[ship]

    def _show_numbers(self, cells):
        self.numbers |= {cell: len(around([cell]) & self._ship_cells) for cell in cells}

    def _ways(self, cell, length):
        return [
            way
            for each in ({length} if length else set(self.rules.fleet))
            for way in positions(each, self.rules)
            if cell in way and way <= self.hits and fits(way, [self.hits - way], self.rules)
        ]

    def _resolve(self, ways):
        self._layings = {
            (covered | way, left[: left.index(len(way))] + left[left.index(len(way)) + 1 :])
            for covered, left in self._layings
            for way in ways
            if len(way) in left and not covered & way
        }
        self.resolved = set(frozenset.intersection(*(covered for covered, _ in self._layings)))
        most_left = reduce(or_, (Counter(left) for _, left in self._layings))
        self.afloat = sorted(most_left.elements(), reverse=True)

    def board(self):
        def mark(cell):
            if cell in self.open:
                return "."
            if cell in self.hits:
                return "#" if cell in self.resolved else "x"
            return str(self.numbers.get(cell, "o" if cell in self.fired else "~"))

        columns = range(self.rules.width)
        return tuple("".join(mark((r, c)) for c in columns) for r in range(self.rules.height))
