import io
import json

import numpy as np
import pandas as pd
import pytest

from simbattle import InputError, make_rules, simulate
from simbattle.game.cells import Cell, Ship
from simbattle.game.layouts import layout_text
from simbattle.game.numbering import positions_for
from simbattle.readers import fleets as fleet_files
from simbattle.readers.fleets import read_fleets

RULES = make_rules(board="5x4", fleet="3,2,1")
FLEETS = ["A1-C1 E1-E2 A4", "B2-D2 A4-B4 E4"]
ENDS = "\n".join(FLEETS) + "\n"
ROWS = [["XXX.X", "....X", ".....", "X...."], [".....", ".XXX.", ".....", "XX..X"]]


def grids(separator="", water=".", between="\n", numbered=False, heading=""):
    def line(number, row):
        return separator.join([str(number)] * numbered + [m.replace(".", water) for m in row])

    return between.join(
        heading + "".join(f"{line(number, row)}\n" for number, row in enumerate(grid, 1))
        for grid in ROWS
    )


def texts(fleets, rules=RULES):
    return [layout_text(positions_for(rules).layout(fleet)) for fleet in fleets]


def read(tmp_path, content, rules=RULES, coordinates=None, lengths=None):
    path = tmp_path / "fleets.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return texts(read_fleets(path, rules, coordinates, lengths), rules)


@pytest.mark.parametrize(
    "content",
    [
        ENDS,
        ENDS.lower(),
        f"#1A-1C 1E-2E 4A\n{ENDS}",
        ENDS.replace("\n", "\r\n").encode("utf-8-sig"),
        ENDS.replace("\n", "\r").encode("utf-16"),
        *(ENDS.replace(" ", separator) for separator in (",", ";", "\t", ", ", " | ")),
        *(ENDS.replace("-", dash) for dash in (" - ", "–", ":", " to ", "..")),
        "A1,C1,E1,E2,A4,A4\nB2,D2,A4,B4,E4,E4",
        "a4 e2-e1 c1-a1\nE4-E4 B4-A4 D2-B2",
        f"My fleets, v2\n\nS1,S2,S3\n,,\n{ENDS}\n,,\n# the end\n",
        f"# Fleets for the A1-E4 board\n{ENDS}",
        'sep=;\nname;big;small;tiny\n"one";"A1-C1";"E1-E2";"A4"\n2;B2-D2;A4-B4;E4;;\n',
        "fleet 1: A1-C1 E1-E2 A4\nfleet 2: B2-D2 A4-B4 E4  # a corner",
        grids(),
        grids(between=""),
        grids(" ", "~").lower(),
        grids().replace("\n", "\r\n\r\n"),
        grids(",", "0").replace("X", "1"),
        grids(",", "", between=""),
        grids(";", "", between=";;;;\n"),
        grids(",", between=",,,,\n") + ",,,,\n",
        grids("\t", "", numbered=True, heading="\tA\tB\tC\tD\tE\n"),
        grids(" ", numbered=True, heading="Fleet one\n  A B C D E\n"),
        grids(",", "", heading="Fleet,,,,\nA,B,C,D,E\n") + ",,,,\n,,,,\n",
        *(
            f"{title}\n{grids()}"
            for title in ("Fleets", "my-fleet", "fleet_1", "fl.txt", "2024-01-05")
        ),
        grids(between="---\n"),
        grids(",", heading="0,1,2,3,4\n"),
        ENDS.replace("-", ""),
        *(
            "".join(f"{name.format(number)}{fleet}\n" for number, fleet in enumerate(FLEETS, 1))
            for name in ("Fleet #{}: ", "Fleet{}: ", "v{}: ", "P{},", "v{} ", "Round {}\n")
        ),
        grids(",", "0.0").replace("X", "1.0"),
        grids(",", between="").replace("\n", ",checked\n"),
        ENDS.replace("\n", ", looks good\n") + "```",
    ],
)
def test_reads_files_as_people_save_them(tmp_path, content):
    assert read(tmp_path, content) == FLEETS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"title\n\n{ENDS}A1-C1 B2-B3 E4", "line 5: B2-B3 touches A1-C1"),
        ("A1-C1 C1-C2 E4", "line 1: C1-C2 overlaps A1-C1"),
        ("A1-C2 E1-E2 A4", "line 1: A1-C2 is not straight"),
        ("A1-C1 F1-F2 A4", "line 1: F1 is off the board"),
        ("A1-C1 E1-E2", "line 1: .* lengths are 3,2, but .* 3,2,1"),
        (f"{ENDS}A1-C1 E1-EE A4", "line 3: 'E1-EE' is not a ship"),
        (f"A1-C1 E1-EE AA\n{ENDS}", "line 1: 'E1-EE' is not a ship"),
        (f"A1,C1,E1,E2\n{ENDS}", "line 1: .* lengths are 3,2, but"),
        ("XXX..\n...XX\n.....\nX....", "line 1: D2-E2 touches A1-C1"),
        ("XXX.X\n....X\n.....\n.....", "line 1: .* marks 5 ship cells"),
        ("XXX.X\n....X\n....\nX....", "line 3: this row has 4 cells"),
        ("XXX.X\n....X\nX....", "line 1: .* 3 rows"),
        (f"{ENDS}#REF!,#REF!,#REF!", "line 3: #REF! stands where a spreadsheet lost a value"),
        (f"{ENDS}#N/A", "line 3: #N/A stands where"),
        ("", "has no fleets"),
        (b"PK\x03\x04\0\0", "not text"),
    ],
)
def test_an_illegal_fleet_is_refused_with_its_line(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


@pytest.mark.parametrize(
    "content",
    [
        "Fleet,,,,\n,,,,\nX,X,X,,X\n,,,,X\nX,,,,\n",
        "Fleet,,,,\n,,,,\nX,X,X,,X\n,,,,X\nX,,,,\n,,,,\n",
        "X,X,X,,X\n\nX,X,,,\n",
    ],
)
def test_a_row_that_may_be_a_gap_or_water_is_refused_with_both_readings(tmp_path, content):
    with pytest.raises(
        InputError, match=r"line 3: this could be row \d or row \d .* Number the rows"
    ):
        read(tmp_path, content)


def test_a_blank_row_after_a_title_is_a_gap_if_the_grid_needs_all_the_others(tmp_path):
    assert read(tmp_path, "Fleet,,,,\n,,,,\nX,X,X,,X\n,,,,X\n,,,,\nX,,,,\n") == FLEETS[:1]


def test_touching_ships_need_letters_only_when_ambiguous(tmp_path):
    rules = make_rules(board="5x2", fleet="3,2", touching=True)
    assert read(tmp_path, "XXX..\n..XX.", rules) == ["A1-C1 C2-D2"]
    assert read(tmp_path, "DDCCC\n.....", rules) == ["C1-E1 A1-B1"]
    with pytest.raises(InputError, match="two ways: A1-C1 D1-E1, or C1-E1 A1-B1"):
        read(tmp_path, "XXXXX\n.....", rules)


def test_touching_ships_need_no_letters_where_no_sinking_is_told(tmp_path):
    rules = make_rules(board="5x2", fleet="3,2", touching=True, sunk="none")
    assert read(tmp_path, "1,1,1,1,1\n0,0,0,0,0", rules) == ["A1-C1 D1-E1"]


def test_ships_that_meet_at_corners_need_no_letters(tmp_path):
    rules, grid = make_rules(board="5x4", fleet="3,2,1", corners=True), "XXX..\n...X.\n...X.\n....X"
    assert read(tmp_path, grid, rules) == ["A1-C1 D2-D3 E4"]
    with pytest.raises(InputError, match="touches"):
        read(tmp_path, grid)
    with pytest.raises(InputError, match="only at a corner"):
        read(tmp_path, "XXX..\n..XX.\n.....\n....X", rules)


def test_games_take_the_fleets_in_turn(cli, folder):
    (folder / "fleets.txt").write_text(ENDS)
    options = "--board 5x4 --fleet 3,2,1 --fleets fleets.txt"
    cli(f"run {options} --games 9 --out games.parquet")
    shots = simulate(RULES, games=9, fleets="fleets.txt").shots
    (folder / "fleets.txt").unlink()  # the saved games carry their fleets
    for game in (0, 1, 2):
        replayed = cli(f"replay games.parquet --game {game} --json").json
        assert (" ".join(replayed["fleet"]), replayed["shots"]) == (FLEETS[game % 2], shots[game])


CLASSIC, RUSSIAN = make_rules("classic"), make_rules("russian")
FIVE = "B2-F2 A4-A7 E5-G5 J8-J10 D9-E9"
TEN = "A1-D1 A3-A5 D5-F5 I1-J1 J7-J8 A9-A10 G3 D7 E10 H10"
TEN_IN_RUSSIAN = "А1-Г1 А3-А5 Г5-Е5 И1-К1 А9-А10 К7-К8 Ж3 Г7 Д10 З10"
NAMED_NUMBERS = """{"Battleship": ["0", "3", "v"], "Carrier": ["1", "1", "h"],
"Cruiser": ["4", "4", "h"], "Destroyer": ["3", "8", "h"], "Submarine": ["9", "7", "v"]}"""
NUMBERED_ENDS = "8 3:8 4\n7 9:9 9\n4 4:4 6\n3 0:6 0\n1 1:1 5"


@pytest.mark.parametrize(
    ("content", "coordinates"),
    [
        ("B2 F2\nA4 A7\nE5 G5\nJ8 J10\nD9 E9", None),
        ("B2 H 5\nA4 V 4\nE5 H 3\nJ8 V 3\nD9 H 2", None),
        ("F2 left 5\nA7 up 4\nE5 right 3\nJ8 down 3\nD9 E 2", None),
        (
            "Carrier,B2,C2,D2,E2,F2\nBattleship,A4,A5,A6,A7\nCruiser,E5,F5,G5\n"
            "Submarine,J8,J9,J10\nDestroyer,D9,E9",
            None,
        ),
        (
            "Ship,Start,Direction\nDestroyer,D9,H\nCarrier,B2,H\nBattleship,A4,V\nCruiser,E5,H\n"
            "Submarine,J8,V",
            None,
        ),
        (
            "Patrol Boat D9 H\nAircraft Carrier B2 H\nBattleship A4 V\nDestroyer E5 H\n"
            "Submarine J8 V",
            None,
        ),
        ("Game # 2: f2-b2 a4-a7 e5-g5 j8-j10 d9-e9", None),
        ("2F-2B 4A-7A 5E-5G 8J-10J 9D-9E", None),
        ("F 2-B 2, A 4-A 7, E 5-G 5, J 8-J 10, D 9-E 9", None),
        ("B1-F1 A3-A6 E4-G4 J7-J9 D8-E8", "xy0"),
        (NAMED_NUMBERS, "xy0"),
        (NUMBERED_ENDS, "rowcol0"),
        ("id,size,y,x,dir\n1,5,2,2,h\n2,4,4,1,v\n3,3,5,5,h\n4,3,8,10,v\n5,2,9,4,h", "xy1"),
        (json.dumps({"made": "2024-01-05", "mean": 41.5, "fleet": FIVE}), None),
    ],
)
def test_ships_are_read_in_each_usual_form(tmp_path, content, coordinates):
    assert read(tmp_path, content, CLASSIC, coordinates) == [FIVE]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
def test_cyrillic_columns(tmp_path, encoding):
    content = f"Мои корабли\n{TEN}\n{TEN_IN_RUSSIAN}\n".encode(encoding)
    assert read(tmp_path, content, RUSSIAN) == [TEN, TEN]
    content = ";А;Б;В;Г;Д\n1;X;X;X;;X\n2;;;;;X\n3;;;;;\n4;X;;;;".encode(encoding)
    assert read(tmp_path, content) == FLEETS[:1]


def test_utf_8_is_never_taken_for_a_code_page(tmp_path):
    assert read(tmp_path, "# 0\nBig boat: А1 H 3; Big boat: Д1 V 2; Big boat: А4 H 1") == FLEETS[:1]


def test_an_empty_line_inside_a_grid_shifts_nothing(tmp_path):
    rules = make_rules(board=5, fleet="3,2,1")
    assert read(tmp_path, "X,X,X,,\n\n,,,,X\n,,,,X\nX,,,,", rules) == ["A1-C1 E3-E4 A5"]
    assert read(tmp_path, "***\n\n    *\n    *\n*\n", rules) == ["A1-C1 E3-E4 A5"]


@pytest.mark.parametrize(
    ("content", "rules", "message"),
    [
        (f"{FLEETS[0]}\n\nX...X\nX....\nX..XX\n.....", RULES, "line 1: .* no row of a grid"),
        (grids() * 30 + FLEETS[0], RULES, "line 271: .* no row of a grid"),
        (NAMED_NUMBERS, CLASSIC, "could be x,y or row,column.*`coordinates="),
        (NUMBERED_ENDS, CLASSIC, "line 1: .* could be x,y or row,column.*`coordinates="),
        ("A0-C0 E0-E1 A3", RULES, "line 1: .* seem to count from 0.*`coordinates="),
        (f"{ENDS}Ä1-Ç1 É1-É2 Ä4", RULES, "line 3: .* is not a cell"),
        ("A1 C1\nE1 E2\nA4 A4\nB2 D2\nA4 B4", RULES, "line 4: .* 2 ships, not 3"),
        (f"{ENDS}A1 C1 X E1 E3 A4 A4", RULES, "line 3"),
        ("A1 C1\nE1 D2\nA4 A4", RULES, "line 2: E1-D2 is not straight"),
        ("Big one A1 C2\nSmall one E1 E2\nTiny one A4", RULES, "line 1: A1-C2 is not straight"),
        ("A1 H 3\nE1 H 2\nA4 H 1", RULES, "line 2: .* runs off the board"),
        ('[["A1-C1", "E1-E2", "A4"], ["A1-C1", "B2-B3", "E4"]]', RULES, "fleet 2: B2-B3 touches"),
        ('{"fleets": ["A1-C1 E1-E2 A4",\n"B2', RULES, "line 2: this is not valid JSON"),
        ("[" * 2000 + "]" * 2000, RULES, "nested deeper than the limit of 20"),
        ("[" * 30 + "]" * 30, RULES, "nested deeper than the limit of 20"),
        (f"{ENDS}A1,{'x' * 200_000}", RULES, "line 3: it is longer than the limit"),
        (f"{ENDS}A1-C1 E1-E{'2' * 5000} A4", RULES, "line 3: .* is not a ship"),
        (f"[[{'1' * 5000}, 1, 2, 3]]", RULES, "fleet 1"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_cannot_be_read_is_refused_with_its_place(tmp_path, content, rules, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content, rules)


def test_a_title_with_a_cell_in_it_is_refused_with_the_way_out(tmp_path):
    with pytest.raises(InputError, match=r"line 1: .* start it with #"):
        read(tmp_path, f"Fleets for the A1-E4 board\n{ENDS}")


GRIDS = [[[int(mark == "X") for mark in row] for row in grid] for grid in ROWS]
PAIRS = [
    [((0, 0), (0, 2)), ((1, 4), (0, 4)), ((3, 0), (3, 0))],
    [((1, 1), (1, 3)), ((3, 0), (3, 1)), ((3, 4), (3, 4))],
]


@pytest.mark.parametrize(
    "value",
    [
        FLEETS,
        iter(FLEETS),
        [fleet.split() for fleet in FLEETS],
        [[ship.split("-") for ship in fleet.split()] for fleet in FLEETS],
        PAIRS,
        np.array(PAIRS),
        [[Ship.between(Cell(*one), Cell(*other)) for one, other in fleet] for fleet in PAIRS],
        ROWS,
        ["\n".join(grid) for grid in ROWS],
        GRIDS,
        *(np.array(GRIDS, kind) for kind in (int, bool, float, str)),
        [np.array(GRIDS[0]), FLEETS[1]],
    ],
)
def test_python_values(value):
    assert texts(read_fleets(value, RULES)) == FLEETS


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ([], "has no fleets"),
        (7, "has no fleets"),
        ([FLEETS[0], None], "fleet 2"),
        ([FLEETS[0], "nonsense"], "fleet 2"),
        ([PAIRS[0], []], "fleet 2"),
        ([PAIRS[0][:2]], "2 ships, not 3"),
        ([[((0, 0), (0, 2)), ((0, 4), (1, 4)), ((-1, 0), (-1, 0))]], "-1,0 is off the board"),
        ([[((0, 0), (0, 2.5)), ((0, 4), (1, 4)), ((3, 0), (3, 0))]], "2.5 is not a row"),
        ([[Ship(Cell(0, 30), Cell(0, 32))]], "fleet 1"),
        ([[10**5000]], "too large"),
        (np.zeros((2, 6, 5)), "this grid is 5x6, but the board is 5x4"),
    ],
    ids=range(11),
)
def test_bad_python_values_are_refused(value, message):
    with pytest.raises(InputError, match=message):
        read_fleets(value, RULES)


def test_a_dash_is_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(ENDS.encode("utf-16"))))
    assert texts(read_fleets("-", RULES)) == FLEETS


def test_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(fleet_files, "MOST_SHIPS", 6)
    assert read(tmp_path, ENDS) == FLEETS
    for content in (ENDS * 2, grids() * 2):
        with pytest.raises(InputError, match="limit of 2 fleets"):
            read(tmp_path, content)
    monkeypatch.setattr(fleet_files, "MOST_MEGABYTES", 1)
    with pytest.raises(InputError, match="limit of 1 MB"):
        read(tmp_path, "#\n" * 500_001)


_DRAWN = [
    "SSSSSWWWWW",
    "W" * 10,
    "SSSSWWWWWW",
    "W" * 10,
    "SSSWWWSSSW",
    "W" * 10,
    "SSWWWWWWWW",
    *["W" * 10] * 3,
]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps({"alice": _DRAWN, "bob": ["W" * 10, *_DRAWN[1:]]}),
        json.dumps({"easy": [_DRAWN], "hard": [_DRAWN[:9], _DRAWN]}),
        "\n\n".join(map("\n".join, [_DRAWN, [row[:9] for row in _DRAWN], _DRAWN])),
    ],
)
def test_a_faulty_grid_among_sound_ones_is_refused(tmp_path, content):
    with pytest.raises(InputError, match="grid"):
        read(tmp_path, content, make_rules("classic"))


@pytest.mark.parametrize("index", [True, False])
@pytest.mark.parametrize("kind", [int, float, bool])
def test_flattened_grids_saved_by_pandas(tmp_path, index, kind):
    table = pd.DataFrame(np.array(GRIDS, kind).reshape(2, -1))
    assert read(tmp_path, table.to_csv(index=index)) == FLEETS


@pytest.mark.parametrize(
    ("content", "fleets"),
    [
        ("A3 V 3; C2 H 2\nA5 V 2; C5 H 3", ["A3-A5 C2-D2", "C5-E5 A5-A6"]),
        ("(3, 1) V 3, (3, 5) H 2", ["C1-C3 C5-D5"]),
        ("3,1 V 3, 3,5 H 2", ["C1-C3 C5-D5"]),
    ],
)
def test_two_ships_on_a_line_are_not_cut_in_the_wrong_place(tmp_path, content, fleets):
    assert read(tmp_path, content, make_rules(board=6, fleet="3,2"), "xy1") == fleets


def test_a_numbered_label_starts_no_comment(tmp_path):
    lines = [f"2024-01-05 game #{number}: {fleet}" for number, fleet in enumerate(FLEETS, 1)]
    assert read(tmp_path, "\n".join([*lines, FLEETS[0]])) == [*FLEETS, FLEETS[0]]
