import pandas as pd
import pytest

from simbattle import InputError
from simbattle.readers.shot_tables import read_table, shot_counts


def read(tmp_path, text, by=None):
    (path := tmp_path / "club.csv").write_text(text)
    found = shot_counts(read_table(path, b"own"), str(path), by)
    return {each.name: (each.shots.games, each.shots.mean) for each in found}


@pytest.mark.parametrize(
    ("text", "series"),
    [
        ("game,shots\n1,45\n2,51\n3,39\n4,60\nTotal,195\n", {"club": (4, 48.75)}),
        ("shots,games\n40,1\n50,3\n60,6\n", {"club": (10, 55)}),
        ("shots,games,note\n40,1,a\n50,3,b\n60,6,c\n", {"club": (10, 55)}),
        ("player,shots\n#red,40\n# red,50\nblue,60", {"#red": (1, 40), "blue": (1, 60)}),
        ("player,shots,frequency\na,40,3\nb,50,1\n", {"a": (3, 40), "b": (1, 50)}),
        ("shots,Number of games\n40,1\n50,3\n60,6\n", {"club": (10, 55)}),
        ("level,shots\neasy,70\naverage,55\naverage,51\nhard,44", {"club": (4, 55)}),
        ("player,shots\nann,50\nMax,40\nbo,44", {"ann": (1, 50), "Max": (1, 40), "bo": (1, 44)}),
        ("day,player,game,shots\nx,ann,1,40\nx,ann,2,50\n,,Total,90", {"ann": (2, 45)}),
        ("player,shots\nZoë,40\nZOE\u0308,50", {"Zoë": (2, 45)}),
        ("strategy,shots\nmax-total,40\nmax-total,50", {"max-total": (2, 45)}),
        ("player,shots\nTeam Total,40\nbo,50", {"Team Total": (1, 40), "bo": (1, 50)}),
        ("player,shots\nann,40\nann,50\nann Total,90\nGrand Total,90", {"ann": (2, 45)}),
        ("shots,note\n40,ok\n90,lost count of total\n50,ok", {"club": (3, 60)}),
        ("shots,num_games\n40,1\n50,3\n60,6\n", {"club": (10, 55)}),
        ("round,shots\n1,40\n2,50\n3,60\n", {"club": (3, 50)}),
        ("sep=,\n44\n58", {"club": (2, 51)}),
        ("44\n50\n53\n5.7e+01\n", {"club": (4, 51)}),
        ("Number of shots\n\nShots\n44.0\n50,0\n# lost\nShots\n53\n57", {"club": (4, 51)}),
        (
            "sep=;\nClub night;;\n;;\nplayer;shots;minutes\np1;45;10,5\np1;51;12\np2;60;8,5\n"
            "p2;48;11\n;;\n;;\n",
            {"p1": (2, 48), "p2": (2, 54)},
        ),
        ('#,shots,player\n#REF!,40,"Lee, A"\n2,50,"Lee, A"', {"Lee, A": (2, 45)}),
    ],
)
def test_tables_as_people_save_them(tmp_path, text, series):
    assert read(tmp_path, text) == series


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("game,shots\n1,45\n2,51\n3,39\n,135", "line 5: .* sum up the rows"),
        ("game,shots\n1,45\n2,51\nAverage,48", "line 4: .* sum up the rows"),
        ("day,shots\nMon,45\nTue,51\nMean shots,48\nBest,45", "line 4: .* sum up the rows"),
        ("player,game,shots\na,1,40\na,sum,40\n" + "b,1,60\n" * 9, "line 3: .* sum up the rows"),
        ("player,shots\nAverage,50\n" + "b,60\n" * 9, "line 2: .* sum up the rows"),
        ("player,shots\na,40\na Mean,40\n" + "b,60\n" * 9, "line 3: .* sum up the rows"),
        ("shots,wins\n40,1\n50,3\n60,6\n", "'wins' could say how many games"),
        ("game,shots\n1,45\n2,51\nSchnitt,48", "line 4: .* sum up the rows"),
        ("game,shots\n1,45\n2,51\n,48", "line 4: .* sum up the rows"),
        ("player,game,shots\na,1,40\na,Mean,40\nb,1,60\nb,Mean,60", "line 3: .* sum up the rows"),
        ("shots,shots\n40,50", "two columns called 'shots'"),
        ('player,shots\nann,40\n",50\n",60', "line 3: a quotation mark"),
        ("rules,strategy,shots,share\nclassic,hard,40,0.25", "line 2: .* doesn't say how many"),
        ("games,shots\n1,45\n2,51\n3,39", "call that column frequency"),
        ("player,shots,games\nann,450,10\nbo,200,4", "call that column frequency"),
        ("player,minutes,shots\nann,10,5,45", "line 2: .* more fields"),
        ("player,shots\nann,45\nbo,", "line 3: shots must be"),
        ("shots\n1.000", "line 2: shots must be"),
        ("45\nshots\n50", "line 1: .* above the header"),
        ("minutes\n45", "unknown column 'shots'"),
        ("1,45\n2,50", "line 1: shots must be"),
    ],
)
def test_what_could_be_misread_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_names_in_a_code_page_are_right_or_refused(tmp_path):
    read_rightly = 0
    for encoding, names in (("cp1251", "Ян Аня Боб Иван Оля Мария"), ("cp1252", "José Zoë Jürgen")):
        for name in names.split():
            (path := tmp_path / "club.csv").write_text(f"player;shots\n{name};40", encoding)
            try:
                assert shot_counts(read_table(path, b"own"), "club", None)[0].name == name
                read_rightly += 1
            except InputError as error:
                assert "Save it as UTF-8" in str(error)
    assert read_rightly


def test_a_data_frame_is_read_as_a_file_is():
    frame = pd.DataFrame(
        {"Team name": ["a", "a", None], "shots": [40.0, 50, 60], "games": [1, 3, 6]}
    )
    found = shot_counts(frame, "all", "team name")
    assert [(s.name, s.shots.games, s.shots.mean) for s in found] == [
        ("a", 4, 47.5),
        ("all", 6, 60),
    ]
