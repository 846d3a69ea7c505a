"""What a release promises to keep: its commands, flags, JSON keys and seeded games.

`tests/samples/release-VERSION.json` holds what these functions gave at each release.
"""

import hashlib
import inspect

import typer.main

import simbattle
from simbattle.cli.main import app

PRESETS = ["sea-battle", "sea-battle-touching", "battlesweeper", "russian", "classic"]
BOTS = ["random", "stack", "hunt", "parity", "density", "reader", "expert"]
LEVELS = ["blind", "easy", "normal", "hard"]
GAMES = [
    *((preset, strategy, {}) for preset in PRESETS for strategy in BOTS + LEVELS),
    *((preset, "bot.py:shoot", {}) for preset in PRESETS),
    *(("classic", "hunt", {"placement": name}) for name in ("edges", "clustered", "spread")),
    ("classic", "stack:checkerboard", {"touching": False}),
    ("classic", "parity:checkerboard", {"board": "9x7"}),
    ("sea-battle", "density:weight=3,attention=0.8", {"sunk": "length", "placement": "uniform"}),
    ("battlesweeper", "reader:fit=0.3", {"numbers": "misses", "touching": True}),
    # Since 0.2.0.
    *((preset, strategy, {}) for preset in ("hasbro", "sploosh") for strategy in BOTS),
    *((preset, "wary", {}) for preset in (*PRESETS, "hasbro", "sploosh")),
    *((preset, "expert:lookahead=1", {}) for preset in ("classic", "sea-battle", "battlesweeper")),
    ("classic", "optimal", {"board": "4x4", "fleet": "3,2"}),
    ("classic", "density", {"sunk": "none"}),
    ("sea-battle", "density", {"open_water": False}),
    ("battlesweeper", "reader:repeat,remember,attention=0.5", {"zeros_open": True}),
    ("battlesweeper", "random:skip_diagonals", {}),
    # Since 0.3.0.
    *(("classic", strategy, {"corners": True}) for strategy in (*BOTS, "wary")),
    ("classic", "random:memory=false", {"repeats": True}),
    ("classic", "hunt", {"max_shots": 60}),
    *((preset, "wary:caution=1", {}) for preset in ("classic", "sea-battle", "battlesweeper")),
    ("classic", "wary:caution=0.5", {}),
]
GAMES_ON_LARGER_GRIDS = [
    *(("classic", "wary", {"board": side}) for side in (15, 16, 20, 26)),
]
COMMANDS = [
    "run --games 9 --out g.parquet",
    "compare --games 9",
    "verify --games 9",
    "tune --target 44 --games 50",
    "experiment study.toml",
    "experiment study.toml --check",
    "plot g.parquet",
    "count --board 4x4 --fleet 3,2",
    "odds --board 4x4 --fleet 3,2",
    "replay g.parquet",
    "replay --out game.svg",
    "list",
    "bench --strategy hunt --seconds 0.05 --workers 2",
    # Since 0.2.0.
    "run hunt --games 200 --adjust --within 50 --precision 1",
    "run optimal --games 9 --rules classic --board 3x3 --fleet 2",
    "compare normal hard --adjust --until-decided",
    "hide hunt --games 2000 --out hardest.txt",
    "odds --board 4x4 --fleet 3,2 --out odds.svg",
    # Since 0.3.0.
    "tournament random hunt --games 20 --seed 1 --out contest",
    "replay contest --entrant hunt --against random",
    "compare normal hard --games 200 --baseline normal --fail-if-worse 1",
    "run hunt --games 200 --fleets hardest.txt",
    "plot g.parquet --theme both",
]
STUDY = 'games = 9\nstrategies = ["easy", "hard"]\n[[claims]]\nstrategy = "hard"\npublished = 38'


def flags():
    commands = typer.main.get_command(app).commands
    return {
        name: sorted(
            flag
            for parameter in command.params
            for flag in parameter.opts + parameter.secondary_opts
            if flag.startswith("-")
        )
        for name, command in commands.items()
    }


def keys(value, path=""):
    """Every path through some JSON, such as `.pairs[].ci95`."""
    if isinstance(value, list):
        return {key for item in value for key in keys(item, f"{path}[]")}
    if not isinstance(value, dict):
        return set()
    inner = (keys(item, f"{path}.{name}") for name, item in value.items())
    return {f"{path}.{name}" for name in value}.union(*inner)


def parameters():
    called = ["simulate", "make_rules", "Rules", "Shot", "View", "BotError", "load", "run"]
    called += ["compare", "verify", "tune", "experiment", "hide", "count", "odds", "replay", "plot"]
    called += ["tournament", "Game", "bot"]
    return {
        name: list(inspect.signature(getattr(simbattle, name)).parameters.values())
        for name in called
    }


def case_name(preset, strategy, options):
    return " ".join([preset, strategy, *(f"{name}={value}" for name, value in options.items())])


def digest(preset, strategy, options):
    games = 20 if strategy.startswith(("expert", "bot.py")) else 500
    shots = simbattle.simulate(preset, strategy, games, seed=1, workers=1, **options).shots
    return hashlib.sha256(str(shots.tolist()).encode()).hexdigest()[:10]
