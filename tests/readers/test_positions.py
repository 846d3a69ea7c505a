"""Positions as people write them."""

import random
from contextlib import suppress

import pytest

from simbattle import InputError, make_rules
from simbattle.game.cells import Cell, Ship
from simbattle.game.view import Shot
from simbattle.readers.positions import parse_position


@pytest.mark.parametrize(
    "text",
    [
        "e5 MISS; c3 2; f6 Hit; f7 sunk f7 - f6.",
        "E5 miss C3 2 F6 hit F7 sunk F6-F7",
        'cell,result\n"E5","water"\n\nC3,2\nF6,hit,\nF7,sunk,F6-F7\n',
        "# my game\nE 5: miss\nC3\tmiss 2  # a number\nF6 hit\nF7 sunk F6-F7",
    ],
)
def test_spellings_read_alike(text):
    observations = parse_position(text, make_rules("battlesweeper"))
    assert (
        ", ".join([seen.in_full for seen in observations]) == "E5 miss, C3 2, F6 hit, F7 sunk F6-F7"
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("E5 miss, F6 hti", "observation 2, 'F6 hti'"),
        ("E5", "observation 1, 'E5'"),
        ("nonsense", "observation 1, 'nonsense'"),
        ("K5 miss", "off the board"),
        ("E5 miss, E5 hit", "repeats the cell E5"),
        ("E5 2", "shows none"),
        ("E5 sunk 0", "can't be 0 long"),
    ],
)
def test_bad_positions_are_refused(text, message):
    with pytest.raises(InputError, match=message):
        parse_position(text, make_rules("classic"))


def test_a_mistyped_first_line_is_no_heading(cli):
    assert "observation 1" in cli("odds --shots", "EE5 hit\nF6 miss", status=2).err


def read(text, preset="classic", coordinates=None, **changes):
    shots = parse_position(text, make_rules(preset, **changes), coordinates)
    return ", ".join(shot.in_full for shot in shots)


@pytest.mark.parametrize(
    ("text", "coordinates"),
    [
        ('Player1: C 2 "miss"\nPlayer1: D 4 "miss"\nPlayer1: B 2 "hit"', None),
        ("Shot #1: C2 miss\nShot #2: D4 miss\nShot #3: B2 hit # at last", None),
        (
            "[12:00:01] at 2C - miss\n[12:00:09] at 4D - miss\n[12:01:00] at 2B - hit",
            None,
        ),
        ("turn,column,row,result\n1,C,2,miss\n2,D,4,miss\n3,B,2,hit", None),
        ("В2 miss, Г4 miss, Б2 hit", None),
        ("C1 miss, D3 miss, B1 hit", "xy0"),
        ("3,2 miss, 4,4 miss, 2,2 hit", "xy1"),
        ("(1, 2) miss\n(3, 3) miss\n(1, 1) hit", "rowcol0"),
        ("------\n-hm---\n------\n---m--\n------\n------", None),
        (
            "My game\n  A B C D E F\n1 ~ ~ ~ ~ ~ ~\n2 ~ X M ~ ~ ~\n3 ~ ~ ~ ~ ~ ~\n\n4 ~ ~ ~ M ~ ~\n"
            "5 ~ ~ ~ ~ ~ ~\n6 ~ ~ ~ ~ ~ ~",
            None,
        ),
        (",,,,,\n,x,o,,,\n\n,,,o,,\n,,,,,\n,,,,,\n", None),
    ],
)
def test_logs_and_grids(text, coordinates):
    assert read(text, coordinates=coordinates, board=6, fleet="3,2") == "C2 miss, D4 miss, B2 hit"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("E5x\nF6 hit", "line 1: can't read observation 1, 'E5x'"),
        ("E5x F6 hit", "observation 1"),
        ("ES hit\nF6 hit", "line 1"),
        ("A1 hit\nsecond game\nF6 hit", "line 2"),
        ("Player 1: A1 hit\nPlayer 2: B1 miss", "line 2: .* one player's shots"),
        ("1: A1 hit\n2: B1 miss\n1: C1 miss", "line 3: .* one player's shots"),
        ("A0 hit", "seem to count from 0"),
        ("3,2 miss", "could be x,y or row,column"),
        ("......\n" * 5, "line 1: this grid has 5 rows"),
        ("......\n" * 5 + "..q...", "line 6: 'Q' is no mark"),
        ("......\n" * 6 + "then A1 hit", "line 7: this looks like a shot"),
        ("......\n" * 5 + "x##...", "no order of shots"),
        ("......\n" * 5 + "#####.", "no order of shots"),
    ],
)
def test_nothing_that_could_be_a_shot_is_passed_over(text, message):
    with pytest.raises(InputError, match=message):
        read(text, board=6, fleet="3,2")


def test_sunk_marks_are_read_where_the_order_cannot_matter():
    changes = {"board": "5x2", "fleet": "3,2"}
    assert read("##..x\n..o..", **changes) == "C2 miss, A1 hit, B1 sunk 2, E1 hit"
    assert read("#x...\n.....", "sea-battle", **changes) == "A1 hit, B1 sunk A1-B1"


def test_a_ship_may_be_named_measured_or_left_unsaid():
    text = "F6 hit Cruiser, A1 hit 3, F7 sunk cruiser, B2 sunk, C3 sunk 2"
    assert [shot[1:] for shot in parse_position(text, make_rules("hasbro"))] == [
        ("hit", None, 3, None, 2),
        ("hit", None, 3, None, None),
        ("sunk", None, 3, None, 2),
        ("sunk", None, None, None, None),
        ("sunk", None, 2, None, None),
    ]


def test_what_is_printed_is_read_back_and_damage_loses_no_shot():
    rules, rng = make_rules("battlesweeper"), random.Random(0)
    for _ in range(300):
        shots = []
        for place in rng.sample(range(100), 4):
            cell = Cell(*divmod(place, 10))
            ship = Ship.between(cell, Cell(rng.randrange(10), cell.column))
            told = [
                ("miss",),
                ("miss", 2),
                ("hit",),
                ("hit", None, 3),
                ("sunk",),
                ("sunk", None, 2),
            ]
            shots.append(Shot(cell, *rng.choice([*told, ("sunk", None, ship.length, ship)])))
        between = rng.choice([", ", "\n", " "])
        text = between.join(shot.in_full for shot in shots)
        assert parse_position(text, rules) == shots, text
        short = [shot._replace(ship=None) for shot in shots]
        assert parse_position(between.join(map(str, shots)), rules) == short
        at = rng.randrange(len(text))
        text = text[:at] + rng.choice(["", *"Ax1 ,:.\n"]) + text[at + 1 :]
        with suppress(InputError):
            assert len(parse_position(text, rules)) == len(shots), text
