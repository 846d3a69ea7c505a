"""Whole games through the command line."""

import json
import os
import signal
import subprocess

import pytest

from simbattle import make_rules
from simbattle.game.cells import parse_cell
from simbattle.game.layouts import parse_layout
from simbattle.game.rules import PRESETS
from simbattle.terminal.match import Match
from tests.processes import finish, start, wait_until

EVERY_CELL = "".join(f"{letter}{row}\n" for row in range(1, 11) for letter in "abcdefghij")


def saved(folder):
    return json.loads((folder / "home/play.json").read_text())


def winning_shots(folder, preset="sea-battle"):
    layout = parse_layout(saved(folder)["match"]["enemy_fleet"], make_rules(preset))
    return "".join(f"{cell}\n" for ship in layout for cell in ship.cells)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_whole_game_in_80_plain_columns(cli, folder, preset):
    shown = cli(
        f"play --rules {preset} --level hard --random-fleet --seed 1", typed=f"heat\n{EVERY_CELL}"
    ).out
    assert "You lose" in shown
    assert "The enemy's fleet:" in shown
    assert "You and the bots, on the same fleet" in shown
    assert any("Enemy waters" in line and "Your fleet" in line for line in shown.split("\n"))
    assert max(map(len, shown.split("\n"))) <= 80
    assert "\x1b" not in shown
    assert saved(folder)["match"] is None
    assert saved(folder)["records"] == [
        {"rules": preset, "opponent": "hard", "played": 1, "won": 0, "best": None}
    ]


@pytest.mark.parametrize(
    ("options", "first", "best"), [("", "", 17), ("--seed 4", "", None), ("", "heat\n", None)]
)
def test_only_an_unaided_win_sets_the_best_score(cli, folder, options, first, best):
    cli(f"play --level easy --random-fleet {options}", typed=f"{first}quit\n")
    shown = cli("play", typed=f"y\n{winning_shots(folder)}").out
    assert "You win in 17 shots" in shown
    assert all(
        name in shown for name in ("carrier", "cruiser", "frigate", "submarine", "patrol boat")
    )
    assert saved(folder)["records"][0]["best"] == best
    assert "easy" in cli("play --records").out


def test_typos_and_closed_cells_cost_no_turn(cli, folder):
    shown = cli("play --random-fleet --seed 1", typed="b7\nB 7\nk1\nwhat\n\n8c\n d-9 \n").out
    assert saved(folder)["match"]["shots"] == "B7 C8 D9"
    assert shown.count("\nnormal: ") == 3
    assert all(reason in shown for reason in ("B7 is closed", "K1 is off the board", "not a cell"))
    assert "repeats" not in shown


def test_a_hit_earns_another_shot_where_the_rules_say_so(cli, folder):
    cli("play --rules battlesweeper --level hard --random-fleet", typed="")
    shown = cli("play", typed=f"\n{winning_shots(folder, 'battlesweeper')}").out
    assert "You win in 20 shots" in shown
    assert "\nhard: " not in shown


def test_under_repeats_a_closed_cell_ends_the_turn(cli, folder):
    cli("play --rules russian --repeats --level random:memory=false --random-fleet", typed="")
    hit = winning_shots(folder, "russian").split()[0]
    shown = cli("play", typed=f"y\n{hit}\n{hit}\n").out
    assert f"You: {hit} hit. Fire again." in shown
    assert f"You: {hit} wasted.\nrandom:memory=false: " in shown
    assert "false, 2 shots" in cli("play", typed="y\n").out


def test_if_both_sides_run_out_of_shots_it_is_a_draw(cli, folder):
    shown = cli("play --max-shots 17 --level easy --random-fleet --seed 1", typed=EVERY_CELL).out
    assert "A draw: neither fleet was sunk within 17 shots." in shown
    assert shown.count("\neasy: ") == shown.count("\nYou: ") == 17
    assert [(each["played"], each["won"]) for each in saved(folder)["records"]] == [(1, 0)]


@pytest.mark.parametrize(
    ("shots", "bot_shots", "won", "lost"),
    [
        ("A1 B1 D1 E1", "D1 E1 F1 A1", False, False),
        ("A1 B1 D1 E1", "D1 A1 B1 C1", False, True),  # after the player's last shot
        ("D1 A1 B1 C1", "A1 B1 D1 E1", True, False),
        ("D1 E1 F1 A1", "A1 B1 D1 E1", False, False),  # the bot is out of shots first
    ],
)
def test_a_side_with_shots_left_plays_on(shots, bot_shots, won, lost):
    rules = make_rules(board="6x1", fleet="3", shoot_again=True, max_shots=4)
    layout = parse_layout("A1-C1", rules)
    match = Match(rules, "easy", 0, layout, ships=list(layout))
    match.start([parse_cell(name, 6, 1) for name in bot_shots.split()])
    for name in shots.split():
        assert not match.over
        match.fire(parse_cell(name, 6, 1))
    assert (match.over, match.won, match.lost) == (True, won, lost)


def test_placing_by_hand(cli, folder):
    moves = ["h", "h1", "a1", "b2", "a3 down", "turn a3", "j1-j3", "take j2", "", "7 a"]
    shown = cli("play", typed="\n".join(moves)).out
    assert all(
        reason in shown for reason in ("off the board", "B2-E2 touches A1-E1", "Left to place")
    )
    assert saved(folder)["match"]["ships"] == "A1-E1 A3-D3 A7-C7"
    cli("play", typed="y\nj10 j8\nA10 to B10\n\ne5\n")
    match = saved(folder)["match"]
    assert (match["ships"], match["shots"]) == ("A1-E1 A3-D3 A7-C7 J8-J10 A10-B10", "E5")


def test_a_resumed_game_is_the_unbroken_one(cli):
    command = "play --rules russian --level hard --random-fleet --seed 8"
    unbroken = cli(command, typed=EVERY_CELL).out
    cli(command, typed=EVERY_CELL[:30])
    resumed = cli("play", typed=f"yes\n{EVERY_CELL[30:]}").out
    assert "A game is in progress" in resumed

    def last_screen(shown):
        return shown.rpartition("Enemy waters")[2].partition("Your record")[0]

    assert last_screen(resumed) == last_screen(unbroken)


def test_the_last_settings_are_kept(cli):
    cli("play --rules russian --board 9x10 --level easy --random-fleet", typed="")
    assert "russian board=9x10 against easy" in cli("play --new --random-fleet", typed="").out


def test_ctrl_c_loses_nothing_and_a_second_game_must_wait(cli, folder):
    process = start("play --random-fleet", stdin=subprocess.PIPE)
    process.stdin.write("c3\n")
    process.stdin.flush()
    wait_until(lambda: (folder / "home/play.json").exists() and saved(folder)["match"]["shots"])
    assert "another terminal" in cli("play", status=2).err
    os.killpg(process.pid, signal.SIGINT)
    process.wait(timeout=120)
    finish(process, status=130)
    assert saved(folder)["match"]["shots"] == "C3"


@pytest.mark.parametrize("damage", ["", "[]", '{"format": 1}', "\0\0", "cut", "moves"])
def test_a_damaged_save_is_set_aside(cli, folder, damage):
    cli("play --random-fleet", typed="a1\n")
    path = folder / "home/play.json"
    whole = path.read_text()
    damaged = {"cut": whole[:200], "moves": whole.replace('"shots": "A1"', '"shots": "A1 A1"')}.get(
        damage, damage
    )
    for number in (1, 2):
        path.write_text(damaged)
        assert "set aside" in cli("play --random-fleet", typed="").err
        assert (folder / f"home/play.damaged-{number}.json").read_text() == damaged


def test_a_newer_save_is_left_alone(cli, folder):
    (folder / "home").mkdir()
    (folder / "home/play.json").write_text('{"format": 99}')
    assert "newer simbattle" in cli("play", status=2).err
    assert saved(folder) == {"format": 99}
