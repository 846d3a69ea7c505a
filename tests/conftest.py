import json
import logging
import os
import re
import signal
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings
from typer.testing import CliRunner

from simbattle.cli.main import app
from simbattle.cli.printing import for_the_terminal
from tests.upgrade import upgrade  # noqa: F401  # a fixture

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# A background job ignores these, and so would the commands that the tests interrupt.
for name in ("SIGINT", "SIGHUP"):
    if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_IGN:
        signal.signal(getattr(signal, name), signal.default_int_handler)
settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The slow bots, and each further size of board, take minutes to compile."""
    for item in items:
        if re.search(r"expert|lookahead|optimal|perfect|larger_boards|17x17", item.nodeid):
            item.add_marker("slow")


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        def refuse(constant):
            raise AssertionError(f"{constant} is not strict JSON")

        return json.loads(self.out, parse_constant=refuse)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working folder, with saved games kept apart from the user's."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SIMBATTLE_HOME", str(tmp_path / "home"))
    return tmp_path


@pytest.fixture
def cli(folder, caplog):
    """Runs a command in this process, and checks its exit status."""

    def invoke(*words, status=0, typed=None):
        caplog.clear()
        caplog.set_level(logging.INFO, "simbattle")
        arguments = words[0].split() + [str(word) for word in words[1:]]
        done = CliRunner().invoke(app, arguments, input=typed, catch_exceptions=False)
        result = Result(
            done.exit_code, done.stdout, done.stderr + for_the_terminal("\n".join(caplog.messages))
        )
        assert result.status == status, result
        return result

    return invoke
