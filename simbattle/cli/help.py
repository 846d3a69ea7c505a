"""How `--help` is laid out: in sections, with what most people need first."""

from typing import Any

from typer.core import TyperCommand, TyperGroup

from simbattle.api.options.declaration import SECTIONS
from simbattle.cli.printing import for_the_terminal


class Command(TyperCommand):
    def collect_usage_pieces(self, context: Any) -> list[str]:
        return ["[OPTIONS]", *(_spelling(each) for each in self.params if _is_argument(each))]

    def format_options(self, context: Any, formatter: Any) -> None:
        shown: list[Any] = self.params
        _write(formatter, "Arguments", [_row(each) for each in shown if _is_argument(each)])
        options = [each for each in shown if not _is_argument(each)]
        for title in SECTIONS:
            rows = [_row(each) for each in options if each.rich_help_panel == title]
            _write(formatter, title, rows)


class Commands(TyperGroup):
    def format_options(self, context: Any, formatter: Any) -> None:
        commands: dict[str, Any] = dict(self.commands)
        width, jobs = max(map(len, commands)), dict[str, list[tuple[str, str]]]()
        for name, command in commands.items():
            summary = command.help.partition("\n")[0]
            jobs.setdefault(command.rich_help_panel, []).append((name.ljust(width), summary))
        for job, rows in jobs.items():
            _write(formatter, job, rows)
        _write(formatter, "Options", [_row(each) for each in self.get_params(context)])


def _write(formatter: Any, title: str, rows: list[tuple[str, str]]) -> None:
    if rows:
        with formatter.section(title):
            formatter.write_dl(rows, col_max=24)


def _is_argument(parameter: Any) -> bool:
    return parameter.param_type_name == "argument"


def _spelling(parameter: Any) -> str:
    if _is_argument(parameter):
        return parameter.metavar
    flags = ", ".join(parameter.opts)
    flags = flags.replace("--", "--[no-]") if parameter.secondary_opts else flags
    return f"{flags} {parameter.metavar or ''}".rstrip()


def _row(parameter: Any) -> tuple[str, str]:
    return _spelling(parameter), for_the_terminal(parameter.help or "")
