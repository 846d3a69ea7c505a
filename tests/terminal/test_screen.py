"""Whole games on the full screen, through Textual's pilot, at 80 by 24."""

import asyncio
import errno
import json
import os

import pytest

from simbattle import Rules, RunError
from simbattle.game.rules import PRESETS
from simbattle.terminal.saves import open_saves
from simbattle.terminal.screen import PlayScreen
from simbattle.terminal.session import Session


def play(script, rules=None, level="easy", random_fleet=False):
    async def sit():
        with open_saves() as saves:
            app = PlayScreen(Session(saves, rules, level, None, 10), random_fleet, new=False)
            async with app.run_test(size=(80, 24)) as pilot:
                await app.workers.wait_for_complete()
                await script(app, pilot)

    asyncio.run(sit())


def shown(app):
    """The screen's characters, without their colours."""
    return "\n".join(strip.text for strip in app.screen._compositor.render_strips())


async def click(pilot, cell, button=1):
    await pilot.click("#left", offset=(4 + 3 * cell[1], 2 + cell[0]), button=button)


def saved(folder):
    return json.loads((folder / "home/play.json").read_text())


def test_placing_with_keys_and_the_mouse(folder):
    async def script(app, pilot):
        assert " 1 >+< +  +  +  +  . " in shown(app)
        await pilot.press("enter", "down")
        assert " 2 >!< !  !  !  . " in shown(app)
        await pilot.press("enter")
        assert "A2-D2 touches A1-E1" in shown(app)
        await pilot.press("5", "r", "down", "enter", "s")
        assert "Left to place: 4,3,3" in shown(app)
        await click(pilot, (6, 6), button=3)
        await click(pilot, (6, 6))
        assert saved(folder)["match"]["ships"] == "A1-E1 A3-A4 G7-J7"
        await pilot.press("delete", "1")
        assert saved(folder)["match"]["ships"] == "A3-A4"
        await pilot.press("a", "s")
        await app.workers.wait_for_complete()
        await pilot.press("h", "right", "enter")
        assert "heat, from low" in shown(app)
        await pilot.press("enter")
        assert "H7 is closed" in shown(app)

    play(script)
    assert (saved(folder)["match"]["shots"], saved(folder)["match"]["used_heat"]) == ("H7", True)


@pytest.mark.parametrize(
    "preset", [pytest.param(p, marks=[pytest.mark.slow] * (p != "sploosh")) for p in PRESETS]
)
def test_a_whole_game_fits_and_is_recorded(cli, folder, preset):
    async def script(app, pilot):
        for cell in (cell for ship in app.session.match.enemy_fleet for cell in ship.cells):
            boards = app.query_one("#boards")
            assert boards.max_scroll_x == boards.max_scroll_y == 0
            await click(pilot, cell)
        assert f"You win in {sum(Rules(preset).fleet)} shots" in shown(app)
        await pilot.press("n")
        await app.workers.wait_for_complete()
        assert app.phase == "battle"

    play(script, Rules(preset), random_fleet=True)
    assert saved(folder)["records"][0]["best"] == sum(Rules(preset).fleet)


def test_a_typed_game_goes_on_on_the_screen_and_takes_two_keys_to_give_up(cli, folder):
    async def script(app, pilot):
        assert "in progress: sea-battle against normal (hunt), 1 shot in" in shown(app)
        await pilot.press("n", "enter", "n")
        assert saved(folder)["match"]["shots"] == "C3 A1"
        await pilot.press("n")
        assert app.phase == "placing"

    cli("play --random-fleet --seed 1", typed="c3\n")
    play(script)


@pytest.mark.slow
def test_the_cursor_stays_in_sight_on_a_large_board(folder):
    async def script(app, pilot):
        await pilot.press(*["down"] * 25)
        assert "26 >+<" in shown(app)

    play(script, Rules(width=4, height=26, fleet=(3, 2)))


@pytest.mark.parametrize("keys", [["s"], ["n"], ["a", "s"]])
def test_a_disk_error_ends_the_game_with_a_message(folder, monkeypatch, keys):
    def fail(_descriptor):
        raise OSError(errno.EIO, "")

    async def script(app, pilot):
        await pilot.press("a")
        before = saved(folder)
        monkeypatch.setattr(os, "fsync", fail)
        await pilot.press(*keys)
        assert isinstance(app.return_value, RunError) and "play.json" in str(app.return_value)
        assert not app.workers and saved(folder) == before

    play(script)
