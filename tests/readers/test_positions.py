"""Positions as people write them."""

import json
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
        (",,,,,\n,x,o,,,\n  \n,,,,,\n,,,o,,\n,,,,,\n,,,,,\n\n", None),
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
        (",,,,,o\n,,,,,\n,,,,,\n,x,,,,\n" + ",,,,,\n" * 3, "line 1: this grid has 7 rows"),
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


def test_sunk_ships_that_meet_at_a_corner_are_two():
    shots = read("##...\n..#..\n...x.", "sea-battle", board="5x3", fleet="2,2,1", corners=True)
    assert shots == "A1 hit, B1 sunk A1-B1, C2 sunk C2, D3 hit"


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


SMALL = make_rules("classic", board=6, fleet="3,2")
SEEN = "E5 miss, B2 hit, B3 sunk, D1 hit"
TWO_PLAYERS = [
    "round,human_shot,human_result,cpu_shot,cpu_result\n"
    "1,B2,miss,E5,hit\n2,D3,hit,E6,miss\n3,D4,miss,A1,miss",
    "result;player;cell\nmiss;Human;B2\nhit;CPU;E5\nhit;Human;D3\nmiss;Human;D4",
    "Turn 1 human: B2 miss\nTurn 1 cpu: E5 hit\nTurn 2 human: D3 hit, D4 miss",
]


def seen(text, rules=SMALL, **options):
    return ", ".join(shot.in_full for shot in parse_position(text, rules, **options))


@pytest.mark.parametrize("text", TWO_PLAYERS)
def test_a_log_of_two_players_needs_a_choice(text):
    with pytest.raises(InputError, match=r"(?i)'human' and of 'cpu'.*`player="):
        seen(text)
    assert seen(text, player="HUMAN") == "B2 miss, D3 hit, D4 miss"
    with pytest.raises(InputError, match="Choose from: human, cpu"):
        seen(text, player="ann")


@pytest.mark.parametrize(
    "text",
    [
        "result,cell,turn\nmiss,E5,1\nhit,B2,2\nsunk,B3,3\nhit,D1,4",
        'turn,cell,result,Remarks\n1,E5,miss,checked\n2,B2,hit,\n3,B3,sunk,"A1,\nnext"\n4,D1,hit,ok',
        json.dumps([{"result": r, "cell": c} for c, r in map(str.split, SEEN.split(", "))]),
        "turn,cell,result\n#REF!,E5,miss\n2,B2,hit\n3,B3,sunk\n4,D1,hit",
        "#REF!,E5,miss\n#REF!,B2,hit\n#REF!,B3,sunk\n#REF!,D1,hit",
        "sep=;\nMy game;;\n;;\nrow;col;Result\n5.0;5;miss\n2;2;hit\n;;\n3;2;sunk\n1;4;hit",
        "cell,result,destroyed\nE5,miss,no\nB2,hit,no\nB3,hit,yes\nD1,hit,no",
        "shot,cell,result,sunk\n1,E5,miss,no\n2,B2,hit,no\n3,B3,hit,yes\n4,D1,hit,no",
    ],
)
def test_tables(text):
    assert seen(text, coordinates="rowcol1") == SEEN


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("turn,cell,result\n2,B3,sunk\n1,B2,hit", "line 3: turn 1 follows turn 2"),
        ("No.,cell,result\n2,B3,sunk\n1,B2,hit", "line 3: turn 1 follows turn 2"),
        ("game,cell,result\n1,B3,miss\n2,B2,hit", "line 3: .* 'game 1' and of 'game 2'"),
        (
            "cell,result,note\nB2,hit,\nB3,hit,sank it",
            "line 3: 'sank it' under 'note' could be part",
        ),
        ("cell,result,detail\nB2,hit,\nB3,sunk,2", "line 3: '2' under 'detail' could be part"),
        (
            "cell,result,Spieler\nB2,hit,Uwe\nC4,miss,Eva\nA1,miss,Uwe",
            "line 3: .* 'Uwe' and of 'Eva'",
        ),
        ("1,1,A1,hit\n1,2,B2,miss\n2,1,C3,miss", "line 2: .* '1' and of '2'"),
        ("p,cell,result\n1,A1,hit\n2,B2,miss\n1,C3,miss", "line 3: .* '1' and of '2'"),
        ("seat,cell,result\np1,A1,hit\np2,B2,miss\np1,C3,miss", "line 3: .* 'p1' and of 'p2'"),
        ("shot1,result1,shot2,result2\nE5,miss,A1,hit", "'1' and of '2'"),
        ("Ann,Bo\nE5 miss,A1 hit\nE6 miss,A2 hit", "one player's shots, or two players'"),
        ("cell,result,a,b\nB2,miss,C3,hit", "line 2: 'hit' under 'b'"),
        ("row,col,result\n1,2,hit", "could count from 0 or from 1"),
        ("cell,result\nB2,hit\n,miss", "line 3"),
        ("A1 miss\ncell,result\nB2,hit", "line 1: .* above the table's header"),
        ("1,B2,miss,E5,hit\n2,D3,hit,E6,miss", "one player's shots, or two players'"),
        ('{"hit": ["32"], "missed": ["11", "33"], "destroyed": []}', "E5 miss, C3 2"),
        ("Д5 miss\nЕ6 hit".encode("cp1251").decode("cp1252"), "line 1: .* save it as UTF-8"),
    ],
)
def test_a_log_that_could_be_misread_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        seen(text)


def test_marks_settle_what_a_grid_means():
    grid = "......\n.X....\n...H..\n...X..\n......\n......"
    with pytest.raises(InputError, match=r'X could mean hit or miss.*`marks="x=miss,h=hit"`'):
        seen(grid)
    for marks in ("x=miss,h=hit", "X = Miss", {"x": "miss"}):
        assert seen(grid, marks=marks) == "B2 miss, D4 miss, D3 hit"
    digits = grid.replace(".", "9").replace("X", "0").replace("H", "1")
    assert seen(digits, marks="9=open,0=miss,1=hit") == "B2 miss, D4 miss, D3 hit"
    sunk = "ZZ....\n" + "......\n" * 5
    with pytest.raises(InputError, match='`marks="z=sunk"`'):
        seen(sunk)
    assert seen(sunk, marks="z=sunk") == "A1 hit, B1 sunk 2"
    for marks in ("x", "x=ship", "x=hit,X=miss"):
        with pytest.raises(InputError, match="`marks` gives each mark one meaning"):
            seen(grid, marks=marks)
