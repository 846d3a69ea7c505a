"""Which files in a folder are bots, and what they are called."""

from pathlib import Path

import pytest

from simbattle import make_rules
from simbattle.api.entrants import entrants_from
from simbattle.api.options.commands import TournamentOptions
from simbattle.api.options.declaration import completed
from tests.api.test_tournaments import FORWARDS, write


def found(*given):
    entrants, left_out = entrants_from(
        [*given, "hunt"], completed({}, TournamentOptions), make_rules()
    )
    return {each.name: (each.bot.spec, each.bot.terms.start_in) for each in entrants[:-1]}, left_out


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (FORWARDS, "shoot"),
        ("\ufeffclass Bot:\r\n    pass\r\n", "Bot"),
        ("from helper import best as shoot", "shoot"),
        ("if True:\n    shoot = print", "shoot"),
        ("def shoot(", "shoot"),
        ("class Helper:\n    def shoot(self): pass\n# def shoot\nshoot()", None),
    ],
)
def test_a_python_file_is_known_without_running_it(folder, text, name):
    write({"a.py": text, "b.py": FORWARDS})
    bots, left_out = found("bots")
    assert bots.get("a") == (name and (f"bots/a.py:{name}", None))
    assert left_out == ([] if name else ["bots/a.py"])


def test_programs_and_folders(folder):
    files = {"my bot.js": "", "main.py": "input()", "c/run": "", "d/bot.py": FORWARDS, "e/run": ""}
    write(files, ["my bot.js", "main.py", "c/run"])
    bots, left_out = found("bots")
    assert bots == {
        "c": ("exec:bots/c/run", "bots/c"),
        "d": ("bots/d/bot.py:shoot", "bots/d"),
        "main": ("exec:bots/main.py", None),
        "my bot": ("exec:'bots/my bot.js'", None),
    }
    assert left_out == ["bots/e"]
    assert found(folder / "bots")[0] == bots
    assert found("bots/c/", Path("bots/d"), "bots/main.py", "./bots/my bot.js")[0] == bots


def test_bots_of_one_name_are_told_apart_in_any_order(folder):
    write({"x/a.py": FORWARDS, "y/a.py": FORWARDS})
    assert found("bots/x", "bots/y") == found("bots/y", "bots/x")
    assert list(found("bots/x", "bots/y")[0]) == ["bots/x/a.py:shoot", "bots/y/a.py:shoot"]
