"""A marker quotes a pair from either side."""

import pytest

import simbattle
from tests.reports.test_documents import STUDY, contents, marked


def quoted(folder, study, *places):
    (folder / "study.toml").write_text(study)
    (readme := folder / "README.md").write_text("".join(f"So {marked(p)}\n\n" for p in places))
    simbattle.experiment("study.toml", workers=1)
    return contents(readme.read_text())


def test_a_turned_difference_is_what_the_other_order_gives(folder):
    columns = ["difference:4", "difference_low:4", "difference_high:4", "-difference", "better"]
    places = [f"differences a=hard b=normal {column}" for column in [*columns, "finding", ""]]
    turned = quoted(folder, STUDY, *places)
    assert turned == quoted(folder, STUDY.replace('"normal", "hard"', '"hard", "normal"'), *places)
    assert turned[0].startswith("-") and turned[-2] == "hard is better"


def test_one_sides_wins_are_the_others_losses(folder):
    sides = [("hard", "normal", "starts"), ("normal", "hard", "second")]
    places = [
        f"matches a={a} b={b} {column}{end}:6"
        for a, b, column in sides
        for end in (".value", "_low", "_high")
    ]
    won = list(map(float, quoted(folder, f'{STUDY}tables = "matches"', *places)))
    assert won[3:] == pytest.approx([100 - won[0], 100 - won[2], 100 - won[1]], abs=2e-6)


def test_a_change_is_undone(folder):
    study = f'{STUDY}tables = ["changes", "ranking"]\nplacements = ["sequential", "edges"]'
    there, back = (f"changes strategy=hard {column}=sea-battle" for column in ("against", "rules"))
    usual = "ranking strategy=hard rules=sea-battle mean"
    found = quoted(folder, study, f"{there} -change", f"{back} change", f"{back} mean", usual)
    assert found[0] == found[1] and found[2] == found[3]


def test_rows_are_turned_only_where_they_must_be(folder):
    study = STUDY.replace('"normal"', '"easy", "normal"')
    places = ["differences a=normal b", "differences a=normal b=easy b=hard"]
    opponent, table = quoted(folder, study, *places)
    assert opponent == "hard"
    assert table.count("| normal | ") == 2 and "| normal | easy | -" in table


def test_check_sees_a_turned_figure_move(cli, folder, upgrade):
    [was] = quoted(folder, STUDY, "differences a=hard b=normal difference")
    upgrade()
    cli("experiment study.toml --check")
    found = cli("experiment study.toml --check --seed 1 --json", status=1).json["reasons"][-1]
    assert (found["file"], found["cause"], found["moved"][0]["from"]) == ("README.md", "moved", was)
