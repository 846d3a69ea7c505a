"""Programs written against a release keep working, and its seeded games stay the same."""

import json
import shutil

import pytest
from typer.testing import CliRunner

import simbattle
from simbattle.cli.main import app
from simbattle.version import ENGINE_VERSION
from tests import release
from tests.processes import ROOT

SAMPLES = sorted((ROOT / "tests/samples").glob("release-*.json"))
RELEASES = [json.loads(path.read_text()) for path in SAMPLES]
RELEASED = RELEASES[0]
every_release = pytest.mark.parametrize("released", RELEASES, ids=[path.stem for path in SAMPLES])


@every_release
def test_the_commands_and_their_flags(released):
    flags = release.flags()
    for command, then in released["flags"].items():
        assert set(then) <= set(flags[command])


@every_release
def test_the_python_names_and_their_parameters(released):
    assert set(released["names"]) <= set(simbattle.__all__)
    parameters = release.parameters()
    for name, then in released["parameters"].items():
        by_position = [each.name for each in parameters[name] if each.kind != each.KEYWORD_ONLY]
        assert set(then) <= {each.name for each in parameters[name]}
        assert by_position[: len(then)] == then[: len(by_position)]


def test_the_json_keys(folder):
    (folder / "study.toml").write_text(release.STUDY)
    for command in dict.fromkeys(command for each in RELEASES for command in each["keys"]):
        done = CliRunner().invoke(app, [*command.split(), "--json"], catch_exceptions=False)
        then = {key for released in RELEASES for key in released["keys"].get(command, [])}
        assert then, command
        assert then <= release.keys(json.loads(done.stdout)), command


@pytest.mark.parametrize(
    "case",
    [
        *release.GAMES,
        *(pytest.param(case, marks=pytest.mark.slow) for case in release.GAMES_ON_LARGER_GRIDS),
    ],
    ids=lambda case: release.case_name(*case),
)
def test_the_seeded_games(case, folder):
    shutil.copy(ROOT / "tests/samples/experiment-1-own-bot/bot.py", folder)
    assert ENGINE_VERSION == 1
    then = {released["games"].get(release.case_name(*case)) for released in RELEASES} - {None}
    assert then == {release.digest(*case)}


@pytest.mark.slow
def test_experts_seeded_games_on_a_board_whose_grid_the_first_release_lacked():
    games = simbattle.simulate("classic", "expert:effort=0.2", 6, workers=1, board="16x16")
    assert games.shots.tolist() == [115, 85, 76, 100, 96, 77]
