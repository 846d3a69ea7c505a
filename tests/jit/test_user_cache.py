"""A compiled bot is compiled again after any change that could alter it, and only then."""

import ctypes
import os
import sys
from contextlib import closing

import numba
import numpy as np
import pytest

import simbattle
from simbattle import make_rules
from simbattle.jit import user_cache, user_code
from simbattle.jit.user_fingerprint import fingerprint
from simbattle.user_bots.calls.compiled import CompiledShooter
from simbattle.user_bots.parsing import parse_strategy
from tests import arbitrary
from tests.jit.test_kernels import python
from tests.processes import ROOT

RULES = make_rules("classic")
FILES = {
    "bot.py": """
import enum, os, pathlib, collections
import numba, numpy as np, simbattle
import near
from near import IMPORTED

CONSTANT = 1
TABLE = np.loadtxt(pathlib.Path(__file__).with_name("table.txt"), np.int64)
SETTING = int(os.environ.get("BOT_SETTING", "1"))
PAIR = collections.namedtuple("Pair", "left right")(1, 2)
Mode = enum.IntEnum("Mode", {"HUNT": 1})
LATE = 1
unused = []

@numba.njit("int64()")
def compiled_at_import():
    return LATE

LATE = 5

@numba.njit(error_model="python")
def helper(extra=1):
    return extra + np.minimum(1, 2)

def make(closed_over):
    @simbattle.compiled
    def shoot(view, rng, option=1):
        inner = [CONSTANT for _ in range(1)][0]
        loaded = TABLE[1] + SETTING + PAIR.left + Mode.HUNT.value + compiled_at_import()
        imported = IMPORTED + near.ATTRIBUTE + near.deeper()
        return 1 + inner + loaded + imported + helper() + closed_over + option
    return shoot

shoot = make(1)
""",
    "near.py": "import numba, far\nIMPORTED = 1\nATTRIBUTE = 1\n"
    "@numba.njit\ndef deeper():\n    return far.deepest()\n",
    "far.py": "import numba\nFAR = 1\n@numba.njit\ndef deepest():\n    return FAR * 1\n",
    "table.txt": "0 1",
}
UNEDITED = 14
EDITS = {
    "its code": ("bot.py", "return 1 + inner", "return 2 + inner"),
    "a global in nested code": ("bot.py", "CONSTANT = 1", "CONSTANT = 2"),
    "a data file": ("table.txt", "0 1", "0 2"),
    "a named tuple's fields": ("bot.py", "left right", "right left"),
    "an enum": ("bot.py", '"HUNT": 1', '"HUNT": 2'),
    "what a helper froze at import": ("bot.py", "LATE = 1", "LATE = 2"),
    "a helper's default": ("bot.py", "extra=1", "extra=2"),
    "a library function": ("bot.py", "np.minimum", "np.maximum"),
    "a closure": ("bot.py", "make(1)", "make(2)"),
    "its default": ("bot.py", "option=1", "option=2"),
    "an imported name": ("near.py", "IMPORTED = 1", "IMPORTED = 2"),
    "a module's attribute": ("near.py", "ATTRIBUTE = 1", "ATTRIBUTE = 2"),
    "an import's import": ("far.py", "FAR * 1", "FAR * 2"),
    "a global there": ("far.py", "FAR = 1", "FAR = 2"),
}
FIRST_SHOT = """
import sys, simbattle
from simbattle.jit import user_code
from simbattle.user_bots.calls.compiled import CompiledShooter
def counted(*arguments, compiled=user_code._compiled):
    print("compiled")
    return compiled(*arguments)
user_code._compiled, sys.dont_write_bytecode = counted, True
import bot
shooter = CompiledShooter(simbattle.Rules("classic"), bot.shoot, {})
print(*shooter._call(), sep="")
"""


def write(folder, edit=("", "", "")):
    for name, text in FILES.items():
        assert name != edit[0] or edit[1] in text
        (folder / name).write_text(text.replace(*edit[1:]) if name == edit[0] else text)


@pytest.fixture
def loaded(tmp_path, monkeypatch):
    """Loads the bot afresh, after an edit."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def load(*edit):
        write(tmp_path, *edit)
        try:
            return __import__("bot").shoot
        finally:
            for name in "bot", "near", "far":
                del sys.modules[name]

    return load


@pytest.fixture
def compiles(tmp_path, monkeypatch):
    """An empty cache for bots alone, and a list of those that are then compiled."""
    files, names, compiled = user_cache._files(), [], user_code._compiled
    files._folder = tmp_path / "cache"
    files._folder.mkdir()
    monkeypatch.setattr(user_cache, "_files", lambda: files)

    def counted(function, *arguments):
        names.append(function.__name__)
        return compiled(function, *arguments)

    monkeypatch.setattr(user_code, "_compiled", counted)
    return names


def first_shot(bot, rules=RULES, **options):
    shooter = CompiledShooter(rules, bot, options)
    row, column = shooter._call()
    return row * rules.width + column


# A compiled helper is named by a counter, which repeats only in a fresh process.
WITHOUT_EAGER_HELPER = ("bot.py", '@numba.njit("int64()")', "@numba.njit")


@pytest.mark.parametrize("name", [name for name in EDITS if "froze" not in name])
def test_an_edit_changes_the_fingerprint(loaded, monkeypatch, name):
    monkeypatch.setitem(FILES, "bot.py", FILES["bot.py"].replace(*WITHOUT_EAGER_HELPER[1:]))
    before = fingerprint(loaded().__wrapped__)
    assert before
    assert fingerprint(loaded(("bot.py", "unused = []", "unused = {}")).__wrapped__) == before
    assert fingerprint(loaded(EDITS[name]).__wrapped__) not in (before, None)


def test_what_else_a_fingerprint_holds(loaded, monkeypatch):
    monkeypatch.setitem(FILES, "bot.py", FILES["bot.py"].replace(*WITHOUT_EAGER_HELPER[1:]))
    bot = loaded().__wrapped__
    values = 1, 1.0, True, "1", (1,), np.int8(1), np.uint8(1), 0.0, -0.0
    arrays = np.ones(2), np.ones((1, 2)), np.ones((2, 2)), np.ones((2, 2), order="F")
    found = [fingerprint(bot, value) for value in values + arrays] + [fingerprint(bot)]
    found.append(fingerprint(loaded(("bot.py", '="python"', '="numpy"')).__wrapped__))
    monkeypatch.setenv("BOT_SETTING", "2")
    found.append(fingerprint(loaded().__wrapped__))
    for owner, name in (numba, "__version__"), (np, "__version__"), (numba.config, "OPT"):
        monkeypatch.setattr(owner, name, 1)
        found.append(fingerprint(bot))
    monkeypatch.setattr(numba.core.codegen.JITCPUCodegen, "magic_tuple", lambda _: "another CPU")
    found.append(fingerprint(bot))
    assert None not in found
    assert len(set(found)) == len(found)


@pytest.mark.parametrize(
    "value",
    [
        pytest.param(numba.extending.register_jitable(lambda: 1), id="register_jitable"),
        pytest.param(numba.njit(write, cache=True), id="numba's own cache"),
        pytest.param(numba.njit(lambda: 1, parallel=True), id="parallel"),
        pytest.param(numba.vectorize(lambda x: x), id="vectorize"),
        pytest.param(ctypes.CFUNCTYPE(ctypes.c_int)(lambda: 1), id="ctypes"),
        pytest.param(numba.objmode, id="objmode"),
        pytest.param(np.zeros(200_000), id="a large array"),
        pytest.param(os, id="a module as a value"),
        pytest.param(type("Mine", (Exception,), {}), id="a class"),
    ],
)
def test_what_cannot_be_told_from_outside_has_no_fingerprint(value):
    assert fingerprint(lambda view, rng: value) is None


def test_nothing_has_a_fingerprint_once_numba_is_extended(monkeypatch):
    def bot(view, rng):
        return view.open.mine()

    assert fingerprint(bot)
    registry = numba.core.typing.templates.builtin_registry
    for name in "functions", "attributes", "globals":
        monkeypatch.setattr(registry, name, list(getattr(registry, name)))
    numba.extending.overload_method(numba.types.Array, "mine")(lambda array: lambda array: 1)
    assert fingerprint(bot) is None


@pytest.mark.slow
def test_each_start_plays_the_bot_as_it_is_now(tmp_path):
    def start(*edit):
        write(tmp_path / "bots", *edit)
        variables = {"PYTHONPATH": str(ROOT), "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        out, err = python(tmp_path / "bots", FIRST_SHOT, **variables).communicate()
        assert out, err
        return out.split()

    (tmp_path / "bots").mkdir()
    assert start() == ["compiled", str(UNEDITED)]
    assert start() == [str(UNEDITED)]
    for name in "what a helper froze at import", "a global there":
        assert start(EDITS[name]) == ["compiled", str(UNEDITED + 1)]
    assert start() == [str(UNEDITED)]
    assert {path.name for path in (tmp_path / "bots").iterdir()} == set(FILES)


@pytest.mark.slow
def test_options_rules_and_memory_have_code_of_their_own(compiles):
    def bot(view, rng, option=0):
        return option + view.width + len(view.memory)

    small, wide = simbattle.compiled(memory=1), make_rules("classic", board="9x10")
    for _ in range(2):
        assert first_shot(small(bot)) == 11
        assert first_shot(small(bot), option=5) == 16
        assert first_shot(small(bot), wide) == 10
        assert first_shot(simbattle.compiled(memory=3)(bot)) == 13
    assert len(compiles) == 4


@pytest.mark.slow
def test_cached_bots_keep_their_own_helpers_of_one_name(compiles):
    def make(table):
        @numba.njit
        def helper(place):
            return np.sort(table)[place]

        return simbattle.compiled(lambda view, rng: helper(len(view.history)))

    tables = [np.array([3, 4]), np.array([7, 8])]
    for table in tables:
        first_shot(make(table))
    shown = [
        [
            each.name
            for each in module.functions
            if each.linkage.name != "internal" and not each.is_declaration
        ]
        for module in (
            CompiledShooter(RULES, make(t), {}).code.library._shared_module for t in tables
        )
    ]
    assert [first_shot(make(table)) for table in tables] == [3, 7]
    assert len(compiles) == 2
    assert [len(names) for names in shown] == [1, 1]
    assert shown[0] != shown[1]


@pytest.mark.slow
def test_a_cached_bot_draws_and_fails_as_a_fresh_one_does(compiles):
    @simbattle.compiled
    def bot(view, rng):
        cells = np.argwhere(view.open)
        return cells[(rng.integers(9) + np.random.randint(9)) % len(cells) + len(view.history)]

    logs = np.zeros((2, 1, RULES.cells), np.int16)
    for log in logs:
        player = parse_strategy(bot, "classic").bot.player(RULES)
        with closing(player), pytest.raises(simbattle.BotError, match="IndexError"):
            player.play(0, 0, arbitrary.fleets(RULES, 0, 1), log)
    assert len(compiles) == 1
    assert logs[0].any()
    assert (logs[0] == logs[1]).all()


@pytest.mark.slow
def test_code_that_needs_its_process_is_compiled_each_time(compiles, capsys):
    @simbattle.compiled
    def printing(view, rng):
        print("width", view.width)
        return 1

    def strided():
        every_other = np.arange(10)[::2]  # numba compiles in its address
        return simbattle.compiled(lambda view, rng: every_other[len(view.history) + 1])

    assert [first_shot(bot) for bot in (printing, strided(), printing, strided())] == [1, 2, 1, 2]
    assert len(compiles) == 4
    assert capsys.readouterr().out == "width 10\n" * 2


def test_only_the_last_used_are_kept(compiles):
    files = user_cache._files()
    (kernel := files._folder / "kernels.other.nbc").write_bytes(b"")
    for key in range(5):
        files.save(key, bytes(1000))
        os.utime(files._path(key), (key, key))
    files.mark_used(0)
    files.keep_last_used(4, 10**6)
    assert [key for key in range(5) if files.load(key)] == [0, 2, 3, 4]
    files.keep_last_used(4, 2500)
    assert [key for key in range(5) if files.load(key)] == [0, 4]
    assert kernel.exists()
