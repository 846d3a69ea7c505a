"""What is declared of an option, and how a public function takes its options."""

import inspect
import textwrap
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache, wraps
from types import NoneType, UnionType
from typing import Any, TypeVar, cast, get_args, get_type_hints

from simbattle.errors import InputError, listed, switch, unknown_name

SECTIONS = MAIN, FIGURES, RULES, OUTPUT, CHARTS, PLAYING = (
    "Main options",
    "Figures and when to stop",
    "Changing the rules",
    "Output",
    "Charts",
    "Workers and your own bot",
)
"""Those of `--help`, in order."""

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Option:
    """It stands in `Annotated`, after the type that Python takes."""

    section: str
    placeholder: str
    """What `--help` calls its value; empty for a switch."""
    text: str
    """It names other options in backticks, as messages do."""
    default: Any = None
    default_text: str = ""
    """What happens without it, where there is no `default` to show."""
    repeats: bool = False
    """Whether a command takes it several times."""
    other_names: tuple[str, ...] = ()
    is_flag: bool = True
    """False if only Python takes it."""
    # `declared` fills these in.
    type: Any = None
    is_required: bool = False

    @property
    def simple_type(self) -> Any:
        """bool, int, float or str if it takes just that, or nothing; else None."""
        types = get_args(self.type) if isinstance(self.type, UnionType) else [self.type]
        first, *others = (each for each in types if each is not NoneType)
        return first if first in (bool, int, float, str) and not others else None

    @property
    def help(self) -> str:
        if self.is_required:
            return f"{self.text} Required."
        if self.default_text or self.default:
            default = self.default_text or str(self.default).removesuffix(".0")
            return f"{self.text} Default: {default}."
        return self.text


def choices(about: str, names: Iterable[str]) -> str:
    """The text of an option that takes one of some names."""
    return f"{about}: {listed(names, 'or')}."


def option_in(annotation: Any) -> Option | None:
    """The declaration in an `Annotated` type, with that type filled in."""
    kind, *extras = get_args(annotation) or [annotation]
    return next((replace(each, type=kind) for each in extras if isinstance(each, Option)), None)


@cache
def declared(group: Any) -> dict[str, Option]:
    """The options of a class, in order. A field without a declaration is another one's spelling."""
    required = getattr(group, "__required_keys__", ())
    return {
        name: replace(option, is_required=name in required)
        for name, annotation in get_type_hints(group, include_extras=True).items()
        if (option := option_in(annotation))
    }


def picked(options: Mapping[str, Any], group: Any) -> dict[str, Any]:
    """Those of a group that have a value."""
    return {name: options[name] for name in declared(group) if options.get(name) is not None}


def completed(given: Mapping[str, Any], group: Any) -> Any:
    """Every option of the group: as it was given, or else its default."""
    options = declared(group)
    names = {other: name for name in options for other in (name, *options[name].other_names)}
    values = {name: option.default for name, option in options.items()}
    for spelling, value in given.items():
        if spelling not in names:
            raise unknown_name("option", spelling, options)
        if value is not None:
            name = names[spelling]
            is_switch = options[name].simple_type is bool
            values[name] = switch(f"`{name}`", value) if is_switch else value
    for name, option in options.items():
        if option.is_required and values[name] is None:
            raise InputError(f"`{name}` is missing. {option.text}")
    return values


def takes_options(function: Function) -> Function:
    """For a function that ends in `**options: Unpack[Group]`, which then gets them `completed`.

    Its signature and its docstring list them, for `help` and notebooks.
    """
    signature = inspect.signature(function)
    *own, rest = signature.parameters.values()
    [group] = get_args(rest.annotation)

    @wraps(function)
    def with_options(*arguments: Any, **keywords: Any) -> Any:
        try:
            bound = signature.bind(*arguments, **keywords).arguments
        except TypeError as error:
            raise InputError(f"{function.__name__}: {error}.") from None
        options = completed(bound.pop(rest.name, {}), group)
        return function(**bound, **options)

    keywords, lines = [], [inspect.getdoc(function) or "", "", "Keyword Args:"]
    for name, option in declared(group).items():
        default = inspect.Parameter.empty if option.is_required else option.default
        kind = inspect.Parameter.KEYWORD_ONLY
        keywords.append(inspect.Parameter(name, kind, default=default, annotation=option.type))
        text = f"    {name}: {option.help}"
        lines.append(textwrap.fill(text, 96, subsequent_indent=" " * 8))
    with_options.__signature__ = signature.replace(parameters=own + keywords)  # type: ignore[attr-defined]
    with_options.__doc__ = "\n".join(lines)
    return cast(Function, with_options)
