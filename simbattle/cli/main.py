"""The `simbattle` command: its subcommands, and how failures and Ctrl-C end it."""

import atexit
import errno
import inspect
import io
import logging
import os
import signal
import sys
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

from simbattle.api.hints import hint_for
from simbattle.cli.commands import (
    bench,
    compare,
    count,
    experiment,
    hide,
    list_names,
    odds,
    play,
    plot,
    replay,
    run,
    tournament,
    tune,
    verify,
)
from simbattle.cli.flags import with_flags
from simbattle.cli.help import Command, Commands
from simbattle.cli.idle import warn_of_idle
from simbattle.cli.printing import MessageHandler, for_the_terminal
from simbattle.errors import SimbattleError
from simbattle.version import VERSION
from simbattle.waits import ticking

INTERRUPTED = 130
_COMMANDS: dict[str, dict[str, Any]] = {
    "Reproduce": {"verify": verify.verify, "run": run.run},
    "Compare": {
        "compare": compare.compare,
        "tournament": tournament.tournament,
        "tune": tune.tune,
        "hide": hide.hide,
    },
    "Chart": {"experiment": experiment.experiment, "plot": plot.plot},
    "Work out exactly": {"count": count.count, "odds": odds.odds},
    "Watch and play": {"replay": replay.replay, "play": play.play},
    "Look up": {"list": list_names.list_names, "bench": bench.bench},
}

app = typer.Typer(
    cls=Commands,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"simbattle {VERSION}")
        raise typer.Exit


@app.callback(context_settings={"help_option_names": ["--help", "-h"]})
def overview(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, help="Show the version and exit."),
    ] = False,
) -> None:
    """How many shots does this Battleship bot need?

    \b
    Examples:
      simbattle verify
      simbattle compare normal hard density:weight=5
      simbattle run hard --out hard.parquet
      simbattle plot hard.parquet --out hard.svg
    """


def _guarded(name: str, command: Callable[..., None]) -> Callable[..., None]:
    offered = inspect.signature(command).parameters

    @wraps(command)
    def guarded(**values: Any) -> None:
        given = {key: value for key, value in values.items() if value != offered[key].default}
        try:
            warn_of_idle(name, given, offered)
            with ticking():
                command(**values)
        except SimbattleError as error:
            print(for_the_terminal(f"Error: {error}{hint_for(error)}"), file=sys.stderr)
            raise typer.Exit(error.exit_status) from None
        except KeyboardInterrupt:
            _leave_at_once()

    return guarded


def _leave_at_once() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    print("Interrupted.", file=sys.stderr)
    sys.stdout.flush()
    # A normal exit would wait for a thread that may be deep in the compiler.
    atexit._run_exitfuncs()
    os._exit(INTERRUPTED)


for _job, _commands in _COMMANDS.items():
    for _name, _command in _commands.items():
        app.command(_name, cls=Command, rich_help_panel=_job)(_guarded(_name, with_flags(_command)))


def main() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would give a pipe its old code page.
            is_piped = not (stream.isatty() or os.environ.get("PYTHONIOENCODING"))
            stream.reconfigure(encoding="utf-8" if is_piped else None, errors="replace")
    # Charts go only to files. A notebook sets a backend that only its own environment has.
    os.environ["MPLBACKEND"] = "agg"
    # Dask logs tracebacks for what we report. It sets its client's level apart from the others'.
    os.environ.setdefault("DASK_LOGGING__DISTRIBUTED", "critical")
    logging.getLogger("distributed.client").disabled = True
    # Nothing here multiplies large matrices, and idle BLAS threads spin in every process.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    logging.getLogger("simbattle").addHandler(MessageHandler())
    logging.getLogger("simbattle").setLevel(logging.INFO)
    # These end a run as Ctrl-C does, stopping workers and bots; but `nohup` is respected.
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    try:
        app(prog_name="simbattle")
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python would try again as it exits
        sys.exit(f"Error: can't write the results: {error.strerror}.")
