"""The kernel cache and other CPUs, each in a fresh process."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from simbattle.jit.words import cpu_has
from tests.processes import ROOT
from tests.test_release import RELEASED

pytestmark = pytest.mark.slow

MEAN = """
import logging, sys, simbattle
logging.basicConfig(level=logging.INFO)
print(simbattle.simulate("sea-battle-touching", sys.argv[1], 2000).shots.mean())
"""


@pytest.fixture
def copy(tmp_path):
    shutil.copytree(ROOT / "simbattle", tmp_path / "simbattle", ignore=lambda *_: ["__pycache__"])
    return tmp_path


def python(folder, code, *arguments, **variables):
    inherited = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.Popen(command, cwd=folder, env=inherited | variables, **pipes)


def outcome(process):
    out, err = process.communicate()
    assert process.returncode == 0, err
    return out.strip(), "Compiling" in err


def test_the_cache_keeps_bots_apart_and_notices_an_edit_to_a_callee(copy):
    at_once = [python(copy, MEAN, name) for name in ("random", "hunt", "hunt")]
    random, hunt, hunt_too = (float(outcome(process)[0]) for process in at_once)
    assert hunt == hunt_too < 62 < 94 < random
    assert outcome(python(copy, MEAN, "hunt")) == (str(hunt), False)

    geometry = copy / "simbattle/engine/geometry.py"
    geometry.write_text(
        geometry.read_text().replace("return sideways(cells, 1) | sideways(", "return sideways(")
    )
    edited, compiled = outcome(python(copy, MEAN, "hunt"))
    assert compiled
    assert float(edited) > hunt + 1


TRIPLE = """
from simbattle.jit.kernels import Kernel
@Kernel
def triple(number):
    return 3 * number + 0x1234567
@Kernel
def double(number):
    return 2 * number
print(triple(5) - 0x1234567, double(5))
"""


def machine_code_overwritten(content, _other):
    """All of it but the header, so that it still unpickles."""
    start = re.search(b"\x7fELF|\xcf\xfa\xed\xfe", content).start() + 64
    return content[:start] + b"\xff" * 400 + content[start + 400 :]


def constant_changed(content, _other):
    """Where the instructions hold it whole, this code would run, and give a wrong answer."""
    changed = content.replace(b"\x67\x45\x23\x01", b"\x68\x45\x23\x01")
    return changed if changed != content else content + b"."


@pytest.mark.parametrize(
    "damage",
    [
        machine_code_overwritten,
        constant_changed,
        pytest.param(lambda content, _other: content[:40], id="cut short"),
        pytest.param(lambda content, _other: bytes(len(content)), id="zeros"),
        pytest.param(lambda _content, other: other, id="another kernel's"),
    ],
)
def test_a_damaged_kernel_is_compiled_again(tmp_path, damage):
    def run():
        code = "import logging; logging.basicConfig(level='INFO'); import triple"
        return outcome(python(tmp_path, code, PYTHONPATH=str(ROOT)))

    (tmp_path / "triple.py").write_text(TRIPLE)
    assert run() == ("15 10", True)
    [file], [other] = tmp_path.rglob("*.triple_*.nbc"), tmp_path.rglob("*.double_*.nbc")
    file.write_bytes(damage(file.read_bytes(), other.read_bytes()))
    assert run() == ("15 10", True)
    assert run() == ("15 10", False)


HELD_AT_ITS_FIRST_BOT = """
import logging, pathlib, time, simbattle, simbattle.runs.execution.ahead as ahead
from simbattle.jit import kernels
logging.basicConfig(level=logging.INFO)
ahead.usable_cores, compile_and_save = lambda: 2, kernels._compile_and_save
def held(cached, signature):
    deadline = time.monotonic() + 200
    while "play" in cached.__name__ and not any(pathlib.Path().rglob("*_replay_batch*.nbc")):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return compile_and_save(cached, signature)
kernels._compile_and_save = held
print(simbattle.run("random", games=300, adjust=True))
"""


def test_a_second_process_compiles_the_luck_adjustment_meanwhile(copy):
    out, err = python(copy, HELD_AT_ITS_FIRST_BOT).communicate()
    assert "with the luck taken out" in out, err
    assert "Compiling the random bot" in err
    assert "Compiling the luck adjustment" not in err


PRINTING = """
import faulthandler
from simbattle.jit.kernels import Kernel, inlined
faulthandler.dump_traceback_later(100, exit=True)
@inlined
def show(number):
    print("number", number)
@Kernel
def once(number):
    show(number)
@Kernel
def plus_one(number):
    show(number + 1)
once(1), plus_one(1)
"""


def test_a_helper_can_print_when_compiled_and_when_loaded(tmp_path):
    (script := tmp_path / "printing.py").write_text(PRINTING)
    for compiles in (True, False):
        code = f"import logging; logging.basicConfig(level='INFO'); import {script.stem}"
        process = python(tmp_path, code, PYTHONPATH=str(ROOT))
        assert outcome(process) == ("number 1\nnumber 2", compiles)


def test_runs_without_any_writable_cache(copy):
    for package in [path.parent for path in copy.rglob("__init__.py")]:
        (package / "__pycache__").write_text("a file, so that no folder can be made")
    nowhere = str(copy / "simbattle/__pycache__/home")
    mean, _ = outcome(python(copy, MEAN, "random", HOME=nowhere, XDG_CACHE_HOME=nowhere))
    assert 94 < float(mean) < 97
    assert not list(copy.rglob("*.nbc"))


@pytest.mark.parametrize("features", ["", "+avx2,+bmi2"])
def test_a_cpu_with_fewer_extensions_plays_the_same_games(features):
    if not all(cpu_has(feature) for feature in re.findall(r"\w+", features)):
        pytest.skip("this CPU can't run them")
    cases = [("sea-battle", "hunt"), ("classic", "density"), ("battlesweeper", "normal")]
    code = f"from tests.release import digest; print(*(digest(*case, {{}}) for case in {cases}))"
    digests, _ = outcome(python(ROOT, code, NUMBA_CPU_NAME="generic", NUMBA_CPU_FEATURES=features))
    assert digests.split() == [RELEASED["games"][" ".join(case)] for case in cases]
