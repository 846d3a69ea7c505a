"""Fleets in tables, in JSON, in several files, and without lengths."""

import json

import pytest

from simbattle import InputError, make_rules
from simbattle.game.layouts import layout_text
from simbattle.readers.fleets import read_fleets, read_layout
from tests.readers.test_fleet_files import CLASSIC, FIVE, read, texts

SMALL = make_rules("classic", board=6, fleet="3,2")
FLEET = "B1-D1 E4-E5"
BY_AXES = {
    "ships": [
        {"x": 1, "y": 0, "size": 3, "horizontal": True},
        {"x": 4, "y": 3, "size": 2, "horizontal": False},
    ]
}
SHORT_NAMES = "Patrol boat,A1,H\nSub,A3,H\nDestroyer,A5,H\nBattleship,A7,H\nAircraft carrier,A9,H"
SHORTEST_FIRST = "A9-E9 A7-D7 A3-C3 A5-C5 A1-B1"


@pytest.mark.parametrize(
    ("content", "coordinates"),
    [
        ("ship_id,row,col\n0,0,1\n0,0,2\n0,0,3\n1,3,4\n1,4,4\n", "rowcol0"),
        ("col;n;ship;row\n4;1;b;3\n1;2;a;0\n2;3;a;0\n4;4;b;4\n3;5;a;0\n", "rowcol0"),
        ("0,1\n0,2\n0,3\n\n3,4\n4,4\n", "rowcol0"),
        ("B1\nC1\nD1\nE4\nE5\n", None),
        ("1.0e+00 0.0e+00 3.0e+00 0.0e+00\n4.0e+00 3.0e+00 4.0e+00 4.0e+00", "xy0"),
        ('3,"(1, 2)","(1, 3)","(1, 4)"\n2,"(4, 5)","(5, 5)"\n', "rowcol1"),
        ('sep=;\nClub;;\n;;\nNote;End;Start\n"left;\nA1";D1;B1\n;;\nn;E5;E4\n', None),
        ("| size | start | dir |\n|---|---|---|\n| 3 | D1 | W |\n| 2 | E4 | S |", None),
        ("startX startY endX endY\n2 1 4 1\n5 4 5 5", "rowcol1"),
        ("#,cell,direction,length,sunk\n#REF!,B1,H,3,N\n2,E4,V,2,N", None),
        ("length,dir,where,round\n3,H,B1,2\n2,V,E4,3", None),
        ("B1 H 3, 2\nE4 V 2, 3", None),
        ('name,fleet,made\n"plan A1",B1-D1 E4-E5,2024-01-05', None),
        (json.dumps(BY_AXES), "xy0"),
        (f"```json\n// mine\n{json.dumps(BY_AXES)}\n```", "xy0"),
        (json.dumps({"name": "Plan A1", "score": [3, 4]} | BY_AXES), "xy0"),
        ("1. B1 H 3\n2. E4 V 2", None),
        (json.dumps({"size": [6, 6], "shots": ["A1", "A3"], "fleet": [3, 2]} | BY_AXES), "xy0"),
        (json.dumps([{"at": 7, "cells": [[0, 1], [0, 2], [0, 3]]}, [[3, 4], [4, 4]]]), "rowcol0"),
        (json.dumps([{"position": {"y": 0, "x": 1}, "length": 3, "dir": "h"}, "E3-E4"]), "xy0"),
    ],
)
def test_tables_and_objects(tmp_path, content, coordinates):
    assert read(tmp_path, content, SMALL, coordinates) == [FLEET]


def test_a_ships_name_or_a_blank_line_divides_touching_cells(tmp_path):
    assert read(tmp_path, "A1\nB1\n\nC1\nD1\nE1", SMALL) == ["C1-E1 A1-B1"]
    assert read(tmp_path, "ship,cell\n1,A1\n1,B1\n1,C1\n2,D1\n2,E1", SMALL) == ["A1-C1 D1-E1"]
    with pytest.raises(InputError, match="two ways"):
        read(tmp_path, "A1\nB1\nC1\nD1\nE1", SMALL)


@pytest.mark.parametrize(
    ("content", "coordinates", "message"),
    [
        (json.dumps(BY_AXES), None, '`coordinates="xy0"`'),
        ("1,2 1,4\n4,5 5,5", None, "B3 by xy0, A2 by xy1, C2 by rowcol0, B1 by rowcol1"),
        ('{"3": {"point": "10", "orientation": "horizontal"}}', "xy0", "such as A1-A5"),
        ("1,0,1,1\n2,3,4,2", None, "A1-A5"),
        ("1,0,1,1\n2,3,4,2", "rowcol0", "line 2: .* such as A1-A5"),
        ("x,y,size,dir\n1,0,3,0\n4,3,2,1", "xy0", "line 2: '0' is not a direction"),
        ("x,y\n1,0\n2,\n3,0", "xy0", "line 3: a cell needs both"),
        ("x,y\n1,#DIV/0!\n2,0", "xy0", "line 2: #DIV/0! is not a row"),
        ("start,end\nB1,D1\nE4,E5\n#REF!,#REF!\n#REF!,#REF!", None, "line 4: #REF! stands"),
        ("start,end\nB1,D1\nend,start\nE4,E5", None, "line 3: this header differs"),
        ("Ship(x=1, y=0, size=3, dir='h')\nShip(x=4, y=3, size=2, dir='v')", "xy0", "line 1"),
        ("B1\nC1\nD1\nE4\nE4", None, "E4 is listed twice"),
        ("B1\nC1\nD1\nE4", None, "line 1: .* 4 cells, not 5"),
        ('start,end,note\nB1,D1,"so\nE4,E5,', None, "line 2: a quotation mark"),
        pytest.param('{"start":' * 200 + "1" + "}" * 200, "xy0", "nested deeper", id="deep"),
        (json.dumps([{"ships": []}, BY_AXES]), "xy0", "is neither"),
    ],
)
def test_refusals_name_the_cause(tmp_path, content, coordinates, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content, SMALL, coordinates)


@pytest.mark.parametrize(
    "lengths", [None, "2,3,3,4,5", [2, 3, 3, 4, 5], "Sub=3,Patrol boat=2", {"sub": 3}]
)
def test_lengths_come_from_names_or_the_option(tmp_path, lengths):
    assert read(tmp_path, SHORT_NAMES, CLASSIC, lengths=lengths) == [SHORTEST_FIRST]


@pytest.mark.parametrize(
    ("content", "coordinates"),
    [
        ("B2H A4V E5H J8V D9H", None),
        ("C 1 1 H\nB 3 0 V\nR 4 4 H\nS 7 9 V\nD 8 3 H", "rowcol0"),
        ("row,col,dir\nB,2,h\nA,4,v\nE,5,h\nJ,8,v\nD,9,h", None),
        ("Carrier B2 H\nBattleship A4 V\nDestroyer E5 H\nTug J8 V\nRaft D9 H", None),
    ],
)
def test_lengths_are_never_guessed_from_the_order(tmp_path, content, coordinates):
    with pytest.raises(InputError, match=r"could be 5,4,\d,3,\d or .*`lengths="):
        read(tmp_path, content, CLASSIC, coordinates)
    assert read(tmp_path, content, CLASSIC, coordinates, "5,4,3,3,2") == [FIVE]


@pytest.mark.parametrize("lengths", ["", "2,3", "Sub=7", "Sub=3,2", "x", 5])
def test_lengths_must_be_the_fleets(tmp_path, lengths):
    with pytest.raises(InputError, match="`lengths` must be"):
        read(tmp_path, SHORT_NAMES, CLASSIC, lengths=lengths)


def test_files_and_folders_are_read_in_order(tmp_path):
    fleets = [FLEET, "A2-A4 D6-E6"]
    for name, text in (("2.txt", fleets[1]), ("1.txt", fleets[0]), (".DS_Store", "\0")):
        (tmp_path / name).write_text(text)
    assert texts(read_fleets(tmp_path, SMALL), SMALL) == fleets
    assert texts(read_fleets([str(tmp_path / "2.txt"), tmp_path], SMALL), SMALL) == [
        fleets[1],
        *fleets,
    ]
    (tmp_path / "notes.txt").write_text("To do")
    with pytest.raises(InputError, match=r"notes\.txt has no fleets"):
        read_fleets(tmp_path, SMALL)


def test_one_layout_is_never_a_files_name(tmp_path):
    for value in (FLEET, FLEET.split(), BY_AXES, "B1 H 3\nE4 V 2", [((0, 1), (0, 3)), "E4-E5"]):
        assert layout_text(read_layout(value, SMALL)) == FLEET
    (tmp_path / "fleet.txt").write_text(FLEET)
    for value in ("fleet.txt", None, [FLEET, FLEET]):
        with pytest.raises(InputError, match="Give one"):
            read_layout(value, SMALL)
