"""Random fleets written in each form and read back, whole and damaged."""

import json
import random
from functools import cache
from string import ascii_uppercase

import numpy as np
import pytest

from simbattle import InputError, make_rules
from simbattle.game.cells import COORDINATES, ship_positions
from simbattle.game.layouts import checked_layout
from simbattle.game.numbering import positions_for
from simbattle.readers.fleets import read_fleets

RULES = [
    make_rules("classic"),
    make_rules("russian"),
    make_rules(board="7x6", fleet="3,2,1"),
    make_rules(board=6, fleet="3,2"),
    make_rules(board="12x8", fleet="4,4,2,2", touching=True),
]
places = cache(ship_positions)
RUSSIAN = "АБВГДЕЖЗИКЛМ"


def random_layout(rules, rng):
    ships, gap = [], 1 if rules.touching else 2
    for length in rules.fleet:
        spots = rng.choices(places(length, rules.width, rules.height), k=30)
        ship = next((s for s in spots if all(s.gap(other) >= gap for other in ships)), None)
        if ship is None:
            return random_layout(rules, rng)
        ships.append(ship)
    return checked_layout(ships, rules)


def numbers(cell, coordinates):
    pair = cell[::-1] if coordinates.startswith("xy") else cell
    return [number + int(coordinates[-1]) for number in pair]


def way(ship):
    return "H" if ship.first.row == ship.last.row else "V"


def listed(layouts, rules, rng):
    coordinates = rng.choice(COORDINATES)
    spelling = rng.choice(
        ["{L}{n}", "{l}{n}", "{n}{L}", "{L} {n}", "{R}{n}", "{0},{1}", "({0}, {1})"]
    )

    def name(cell):
        letter, row = ascii_uppercase[cell.column], cell.row + int(coordinates[-1])
        names = {"L": letter, "l": letter.lower(), "R": RUSSIAN[cell.column], "n": row}
        return spelling.format(*numbers(cell, coordinates), **names)

    forms = [
        lambda ship: f"{name(ship.last)}-{name(ship.first)}",
        lambda ship: f"{name(ship.first)} {name(ship.last)}",
        lambda ship: " ".join(map(name, ship.cells)),
        lambda ship: f"{name(ship.first)} {way(ship).replace('H', 'across')} {ship.length}".replace(
            "V", "down"
        ),
        lambda ship: f"{name(ship.first)} {way(ship)} {ship.length}",
    ]
    form = rng.choice(forms[:-1] if spelling == "{L} {n}" else forms)
    between, label = rng.choice(["\n", "; ", " | ", "\t"]), rng.choice(["", "Boat ", "Big boat: "])
    title = rng.choice(["", "\n", "Next\n", "Round {}\n", "# {}\n"])
    return coordinates, "".join(
        title.format(number)
        + between.join(label + form(ship) for ship in rng.sample(layout, len(layout)))
        + "\n"
        for number, layout in enumerate(layouts)
    )


def grid_of(layout, rules, water, marks):
    at = {cell: mark for ship, mark in zip(layout, marks, strict=False) for cell in ship.cells}
    return [[at.get((r, c), water) for c in range(rules.width)] for r in range(rules.height)]


def drawn(layouts, rules, rng):
    water = rng.choice(".~0W- ")
    marks = rng.choice(["ABCDEFGHIJ", "ZZYYXXVVUU" * (not rules.touching) or "123456789"])
    marks = marks if rules.touching else rng.choice([marks, *(mark * 10 for mark in "X#█*1")])
    shapes = [
        ("", ",", ""),
        ("", ";", ""),
        ("", "\t", ""),
        ("|", "|", "|"),
        ("[", "][", "]"),
        ("|", "", "|"),
    ]
    shapes += [("", "", ""), ("", " ", ""), ("[", ", ", "],"), ("| ", " ", " |")] * (water != " ")
    left, between, right = rng.choice(shapes)
    columns = rng.choice([None, ascii_uppercase, RUSSIAN])
    title = rng.choice(["", "\n", "Fleet number {}\n"])
    lines = []
    for number, layout in enumerate(layouts):
        lines.append(title.format(number))
        gap = between if between in (",", ";", "\t") else " "
        if columns:
            lines.append(gap + gap.join(columns[: rules.width]) + "\n")
        for row, cells in enumerate(grid_of(layout, rules, water, marks), start=1):
            label = f"{row}{gap}" if columns and left != "[" else ""
            lines.append(f"{label}{left}{between.join(cells)}{right}\n")
    return None, "".join(lines)


def printed(layouts, rules, rng):
    grids = [np.array(grid_of(layout, rules, -1, range(10))) for layout in layouts]
    show = rng.choice(
        [str, repr, lambda grid: str(grid.tolist()), lambda grid: " ".join(map(str, grid.flat))]
    )
    return None, "\n".join(map(show, grids))


def as_json(layouts, rules, rng):
    coordinates = rng.choice(COORDINATES)
    first = int(coordinates[-1])

    def name(cell):
        return f"{ascii_uppercase[cell.column]}{cell.row + first}"

    form = rng.choice(
        [
            lambda ship: f"{name(ship.first)}-{name(ship.last)}",
            lambda ship: list(map(name, ship.cells)),
            lambda ship: [numbers(cell, coordinates) for cell in ship.cells],
            lambda ship: [numbers(end, coordinates) for end in ship],
            lambda ship: [*numbers(ship.first, coordinates), way(ship), ship.length],
            lambda ship: {"id": 7, "start": name(ship.first), "end": name(ship.last)},
            lambda ship: {
                "size": ship.length,
                "col": ship.first.column + first,
                "row": ship.first.row + first,
                "horizontal": way(ship) == "H",
            },
        ]
    )
    holder = rng.choice(
        [
            lambda layout: list(map(form, layout)),
            lambda layout: {"player": "Ann", "ships": list(map(form, layout))},
            lambda layout: {f"ship {i}": form(ship) for i, ship in enumerate(layout)},
            lambda layout: {"board": grid_of(layout, rules, None, range(1, 11))},
        ]
    )
    fleets = list(map(holder, layouts))
    documents = rng.choice([fleets, [fleets], [{"fleets": fleets}]])
    return coordinates, "\n".join(
        json.dumps(each, indent=rng.choice([None, 1])) for each in documents
    )


def examples(write, count):
    for seed in range(count):
        rng = random.Random(seed)
        rules = rng.choice(RULES)
        layouts = [random_layout(rules, rng) for _ in range(rng.randint(1, 3))]
        yield rng, rules, layouts, *write(layouts, rules, rng)


def read(path, text, rules, coordinates):
    path.write_text(text, encoding="utf-8")
    return [positions_for(rules).layout(fleet) for fleet in read_fleets(path, rules, coordinates)]


each_form = pytest.mark.parametrize("write", [listed, drawn, printed, as_json])


@each_form
def test_fleets_are_read_back(write, tmp_path):
    in_doubt = 0
    for _, rules, layouts, coordinates, text in examples(write, 150):
        try:
            assert read(tmp_path / "fleets", text, rules, coordinates) == layouts, text
        except InputError as error:
            assert "a blank row may be water or a gap" in str(error), text
            in_doubt += 1
    assert in_doubt <= (5 if write is drawn else 0)


def damaged(text, rng):
    """With a character or a few lost, added or changed. A `#` would make a comment, on purpose."""
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(text))
        new = rng.choice(["", *"AXZh019 ,;:|-.[]{}\"'\n\tЖé\0", "9" * 50])
        text = text[:at] + new + text[at + rng.randint(0, 1) :]
    return text


@each_form
def test_damage_never_loses_a_fleet_in_silence(write, tmp_path):
    refused = 0
    for rng, rules, layouts, coordinates, whole in examples(write, 150):
        text = damaged(whole.replace("# ", "No. "), rng)
        try:
            found = read(tmp_path / "fleets", text, rules, coordinates)
        except InputError:
            refused += 1
        else:
            assert len(found) == len(layouts), text
    assert 30 < refused < 150
