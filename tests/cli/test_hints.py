"""What a message tells the user to type must work as it is typed."""

import shlex

import pytest

from simbattle.cli.printing import for_the_terminal


@pytest.mark.parametrize("name", ["-x.parquet", "hard", "exec:x.parquet", "it's $mine.parquet"])
def test_the_command_for_a_bad_game(cli, name):
    [worst] = cli("run hunt --games 9 --worst 1 --json", f"--out={name}").json["worst"]
    words = shlex.split(worst["replay"])[1:]
    assert cli(*words, "--json").json["shots"] == worst["shots"]


@pytest.mark.parametrize("value", ["", "exec:./bot --name 'a b'", 'say "$HOME"', "a\\b", "a;b"])
def test_a_value_is_quoted_for_the_shell(value):
    assert shlex.split(for_the_terminal(f"`strategy={value!r}`")) == ["--strategy", value]
