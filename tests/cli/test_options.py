"""What the commands' options have in common."""

import re

import pytest
import typer.main

from simbattle.cli.main import app

COMMANDS = typer.main.get_command(app).commands
SMALL = "--board 5x4 --fleet 3,2"


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_every_option_and_no_type(cli, name):
    shown = cli(name, "--help").out
    assert not re.search(r"<\w|Default: (None|False|True)", shown)
    for each in COMMANDS[name].params:
        if each.opts[0].startswith("--") and not each.hidden:
            assert re.search(rf"^  --(\[no-\])?{each.opts[0][2:]}\b", shown, re.MULTILINE)


def test_help_starts_with_what_most_people_need(cli):
    first_section = cli("run --help").out.partition("Main options:\n")[2].partition("\n\n")[0]
    flags = re.findall(r"^  (--\w+)", first_section, re.MULTILINE)
    assert flags == ["--strategy", "--rules", "--games", "--seed", "--out"]


@pytest.mark.parametrize(
    "command",
    ["run --games 9", "tune --games 50 --target 44", "replay", "compare normal --games 9"],
)
def test_a_strategy_is_an_argument_or_an_option(cli, command):
    strategy = "density:weight=9"
    result = cli(f"{command} --json", strategy).json
    assert result == cli(f"{command} --json --strategy", strategy).json
    assert strategy in str(result)


def test_play_bench_and_count_take_an_argument(cli):
    assert "against easy" in cli(f"play easy --random-fleet {SMALL}", typed="quit\n").out
    timed = cli("bench easy --strategy normal --games 9 --workers 1 --json").json["bots"]
    assert len(timed) == 2
    assert cli(f"count classic {SMALL}").out == cli(f"count --rules classic {SMALL}").out
    assert cli(f"count classic {SMALL}").out != cli(f"count {SMALL}").out


def test_two_strategies_are_too_many_for_run(cli):
    assert "use compare" in cli("run easy --strategy hard", status=2).err


def test_run_prints_tables_as_compare_does(cli):
    assert cli("run --games 9 --format csv").out.startswith("strategy,mean,mean_low,mean_high,")
    assert "Choose from: text" in cli("run --format xml", status=2).err


@pytest.mark.parametrize(
    ("command", "warning"),
    [
        ("run --games 9 --coordinates xy0", "--coordinates does nothing without --fleets"),
        ("run --games 9 --scheduler-timeout 5", "does nothing without --scheduler"),
        ("run --games 9 --json --format csv", "--format does nothing with --json"),
        ("replay --theme dark", "--theme does nothing without --out"),
        ("replay --json --step", "--step does nothing with --json"),
        ("replay --transcript --delay 1", "--delay does nothing unless"),
        ("replay --out game.svg --dpi 50", "--dpi does nothing in an SVG"),
        ("play --records --new", "--new does nothing with --records"),
        ("replay --out game.png --dpi 50 --theme dark", None),
        (f"odds {SMALL} --coordinates xy0", None),
        ("replay --theme dark --quiet", None),
    ],
)
def test_an_option_that_does_nothing_gets_a_warning(cli, command, warning):
    messages = cli(command).err
    assert messages.count("does nothing") == bool(warning)
    assert not warning or warning in messages


def test_a_margin_needs_a_verdict_to_serve(cli, folder):
    assert "--margin is for --until-decided" in cli("compare --margin 0.5", status=2).err
    (folder / "study.toml").write_text("margin = 0.5\nstrategies = 'hard'")
    assert "margin is for until_decided" in cli("experiment study.toml", status=2).err


def test_saved_games_are_known_whatever_their_name(cli):
    for name in ("before.pq", "hard"):
        mean = cli("run normal --games 9 --json --out", name).json["mean"]
    saved, bot, other = cli("compare before.pq hard ./hard --json").json["strategies"]
    assert (saved["mean"], bot["bot"], other["mean"]) == (mean, "density", mean)
    assert cli("replay before.pq --json").json["strategy"] == "normal"


def test_flags_are_described_in_one_style():
    placeholders = {}
    for command in COMMANDS.values():
        for each in command.params:
            assert re.fullmatch(r"[A-Z].*\.", each.help), each.help
            if each.opts[0].startswith("--"):
                assert re.fullmatch(r"[A-Z:=\[\]]*|WxH", each.metavar or ""), each.metavar
                placeholders.setdefault(each.opts[0], set()).add(each.metavar)
    assert {flag for flag in placeholders if len(placeholders[flag]) > 1} == {"--against", "--out"}


@pytest.mark.parametrize(
    "command", ["run --games 9", "compare --games 9", "count", "odds --placement uniform", "replay"]
)
def test_json_says_what_the_rules_were(cli, command):
    assert cli(f"{command} {SMALL} --json").json["rules"].startswith("sea-battle board=5x4")


def test_a_key_is_spelt_as_its_flag_is_and_told_where_it_belongs(cli, folder):
    study = 'games = 9\nstrategies = "hard"\ncharts = "means"\nColors = ["hard=#123456"]\n'
    (folder / "study.toml").write_text(study)
    cli("experiment study.toml --out figures")
    assert "#123456" in (folder / "figures/means.svg").read_text()
    (folder / "study.toml").write_text(f'{study}[[sections]]\ntheme = "both"')
    assert "'theme' stands only at the top" in cli("experiment study.toml", status=2).err
