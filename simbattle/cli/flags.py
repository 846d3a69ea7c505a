"""Making a command's flags from the declarations of its options."""

import inspect
import os
from collections.abc import Callable
from dataclasses import is_dataclass
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, get_args

import typer

from simbattle.api.options.declaration import MAIN, Option, declared, option_in
from simbattle.errors import InputError

FLAGS: set[str] = set()
"""All that any command has."""

_SAME_AS_ARGUMENT = "Another way to give the strategy."
StrategyFlag = Annotated[
    str | None, Option(MAIN, "STRATEGY", _SAME_AS_ARGUMENT, other_names=("level",))
]
StrategiesFlag = Annotated[
    list[str] | None,
    Option(MAIN, "STRATEGY", _SAME_AS_ARGUMENT, repeats=True, other_names=("level",)),
]
StrategyArgument = Annotated[
    str | None,
    typer.Argument(
        metavar="[STRATEGY]",
        help='A level (hard), a bot (density:weight=20), bot.py:NAME or "exec:node bot.js". '
        "Default: hard.",
    ),
]


def either(kind: str, argument: str | None, flagged: Any, advice: str = "") -> str | None:
    """What may be given as an argument or as an option."""
    if argument is not None and flagged is not None:
        raise InputError(f"give one {kind}, not {argument} and {flagged}{advice}.")
    return flagged if argument is None else argument


def one_strategy(argument: str | None, flagged: str | None) -> str:
    strategy = either("strategy", argument, flagged, "; or use compare")
    return "hard" if strategy is None else strategy


def with_flags(command: Callable[..., None]) -> Callable[..., None]:
    """The same command, with a parameter for Typer in place of each option that it declares.

    A parameter may be one option, a dataclass of them, or `**options: Unpack[Group]`.
    """
    parameters, classes = [], dict[str, Any]()
    for parameter in inspect.signature(command).parameters.values():
        annotation = parameter.annotation
        if parameter.kind is parameter.VAR_KEYWORD:
            options = declared(*get_args(annotation))
        elif isinstance(annotation, type) and is_dataclass(annotation):
            options, classes[parameter.name] = declared(annotation), annotation
        elif option := option_in(annotation):
            options = {parameter.name: option}
        else:
            parameters.append(parameter.replace(kind=parameter.KEYWORD_ONLY))
            continue
        parameters += [_flag(name, each) for name, each in options.items() if each.is_flag]

    @wraps(command)
    def with_values(**values: Any) -> None:
        if files := values.get("fleets"):  # a list of strings would be taken for layouts
            values["fleets"] = list(map(Path, files)) if len(files) > 1 else files[0]
        for name, group in classes.items():
            values[name] = group(**{field: values.pop(field) for field in declared(group)})
        command(**values)

    with_values.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    with_values.__annotations__ = {each.name: each.annotation for each in parameters}
    return with_values


def _flag(name: str, option: Option) -> inspect.Parameter:
    flags = [f"--{each.replace('_', '-')}" for each in (name, *option.other_names)]
    FLAGS.update(flags)
    kind: Any = list[str] if option.repeats else option.simple_type or str
    if kind is bool and option.default is None:
        flags = [f"{flag}/--no-{flag[2:]}" for flag in flags]
    declaration = typer.Option(
        *flags,
        metavar=option.placeholder or None,
        help=f"{option.help} May be repeated." if option.repeats else option.help,
        rich_help_panel=option.section,
        parser=_file_name if (name, option.placeholder) == ("out", "FILE") else None,
    )
    return inspect.Parameter(
        name,
        inspect.Parameter.KEYWORD_ONLY,
        default=inspect.Parameter.empty if option.is_required else option.default,
        annotation=Annotated[kind | None, declaration],
    )


def _file_name(typed: str) -> str:
    if typed.endswith(("/", os.sep)):
        raise typer.BadParameter(f"{typed} is a folder; give the name of a file.")
    return typed
