"""What an editor or a type checker sees of the public functions."""

import inspect
import re
import subprocess
import sys

import pytest

import simbattle
from tests.processes import ROOT

SCRIPT = """\
import simbattle

result: simbattle.RunResult = simbattle.run("hard", games=5, board=(8, 9), colours=None)
simbattle.run("hard", gmes=5)
simbattle.run("hard", games="many")
wrong: simbattle.OddsResult = simbattle.run("hard")
simbattle.rnu("hard")
simbattle.tune("density")
good: simbattle.CompareResult = simbattle.compare(["easy", len], colors={"easy": "teal"})
good.plot("finished", title="")
"""


@pytest.mark.slow
def test_mypy_flags_wrong_keywords_values_and_results(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", tmp_path / "script.py"]
    found = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    assert re.findall(r"script.py:(\d+): error", found) == ["3", "4", "5", "6", "7", "8"], found


FUNCTIONS = ["run", "compare", "verify", "tune", "hide", "experiment", "plot", "odds", "count"]


@pytest.mark.parametrize("name", [*FUNCTIONS, "replay", "load", "simulate"])
def test_the_docstring_describes_every_argument(name):
    function = getattr(simbattle, name)
    described = re.findall(r"^    (\w+): \S", function.__doc__, re.MULTILINE)
    assert described == list(inspect.signature(function).parameters)
