"""The keys of an experiment file and their types. See docs/reference/experiments.md."""

import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    WrapValidator,
    create_model,
    model_validator,
)

from simbattle.analysis.claims import ClaimDetails
from simbattle.api.options.charts import AxesOptions, ReportChartOptions
from simbattle.api.options.declaration import declared
from simbattle.api.options.games import (
    AdjustOption,
    FailureOption,
    FigureOptions,
    FleetOptions,
    GamesOption,
    RuleSettings,
    SeedOption,
    StopOptions,
)
from simbattle.errors import InputError, unknown_name

EXPERIMENT_FORMAT = 1
PUBLISHED = Path(__file__).with_name("published.toml")
Item = TypeVar("Item")
MaybeNone = Annotated[list[Item], BeforeValidator(lambda v: v if isinstance(v, list) else [v])]
"""A list, or one value for a list of one."""
OneOrMore = Annotated[MaybeNone[Item], Field(min_length=1)]
# A whole number stays one, so that a figure is shown as it was published.
Figure = Annotated[
    float,
    Field(ge=0, allow_inf_nan=False),
    WrapValidator(lambda value, check: check(value) and value),
]

_EXPECTED = {
    "string_type": "text in quotes",
    "int_type": "a whole number",
    "float_type": "a number",
    "bool_type": "true or false",
    "list_type": "a list",
    "model_type": "a table",
    "dict_type": "a table",
    "greater_than_equal": "a number from 0 up",
    "finite_number": "a number from 0 up",
}


def usual_spelling(key: str) -> str:
    spelling = key.strip().lower().replace("-", "_")
    return "colours" if spelling == "colors" else spelling


class Keys(BaseModel):
    """A table. Keys may be in any case, with hyphens for underscores."""

    model_config = ConfigDict(strict=True)

    @model_validator(mode="before")
    @classmethod
    def _spelt_alike(cls, table: Any) -> Any:
        if not isinstance(table, dict):
            return table
        values = {}
        for written, value in table.items():
            if (key := usual_spelling(written)) not in cls.model_fields:
                if key in FileKeys.model_fields.keys() - SectionKeys.model_fields.keys():
                    raise InputError(f"the key {written!r} stands only at the top; move it there.")
                raise unknown_name("key", written, cls.model_fields)
            if key in values:
                raise InputError(f"the key {key!r} is given twice; keep one.")
            values[key] = value
        return values

    def given(self, keys: Iterable[str] | None = None) -> dict[str, Any]:
        """The keys that the file sets; or those of these."""
        wanted = type(self).model_fields if keys is None else keys
        return {key: getattr(self, key) for key in wanted if key in self.model_fields_set}


def _short_for(key: str) -> BeforeValidator:
    return BeforeValidator(lambda value: {key: value} if isinstance(value, str) else value)


def _keys_for(*groups: Any, without: tuple[str, ...] = ()) -> Any:
    """A table with these options as keys. What takes a value with many forms also judges it."""
    fields: dict[str, Any] = {
        name: (option.simple_type or Any, None)
        for group in groups
        for name, option in declared(group).items()
        if name not in without
    }
    return create_model("OptionKeys", __base__=Keys, **fields)


RuleKeys: Any = _keys_for(RuleSettings)
_PlayKeys: Any = _keys_for(RuleSettings, FleetOptions, GamesOption, SeedOption, AdjustOption)
_FigureKeys: Any = _keys_for(
    FigureOptions, StopOptions, without=("misses",)
)  # that is a table here
_ChartKeys: Any = _keys_for(AxesOptions, without=("theme",))
_TopKeys: Any = _keys_for(ReportChartOptions, FailureOption)


class RuleSetKeys(RuleKeys):
    preset: str | None = None
    label: str = ""


class StrategyKeys(Keys):
    strategy: str
    label: str = ""


class SweepKeys(Keys):
    option: str
    values: Annotated[list[Any], Field(min_length=1)]


class ChartKeys(_ChartKeys):
    kind: str


class GameKeys(_PlayKeys):
    """What claims and sections share."""

    rules: OneOrMore[Annotated[RuleSetKeys, _short_for("preset")]] = [RuleSetKeys()]
    placements: OneOrMore[str] = []
    fleets: OneOrMore[str] | None = None


class ClaimKeys(GameKeys, ClaimDetails):
    strategy: str
    published: Figure
    id: str | None = None
    kind: str | None = None
    tolerance: Figure | None = None


class StudyKeys(GameKeys, _FigureKeys):
    """What a section inherits from the top of the file."""

    strategies: OneOrMore[Annotated[StrategyKeys, _short_for("strategy")]] = []
    sweep: SweepKeys | None = None
    tables: MaybeNone[str] | None = None
    charts: MaybeNone[Annotated[ChartKeys, _short_for("kind")]] | None = None
    baseline: str | None = None
    hide: int | None = None


class SectionKeys(StudyKeys, _ChartKeys):
    title: str = ""
    """The report's, so the charts' has another name."""
    chart_title: str | None = None
    description: str = ""


def _or_those_of_verify(claims: Any) -> Any:
    return tomllib.loads(PUBLISHED.read_text("utf-8"))["claims"] if claims == "verify" else claims


class FileKeys(SectionKeys, _TopKeys):
    format: int = EXPERIMENT_FORMAT
    out: str | None = None
    documents: MaybeNone[str] = []
    sections: OneOrMore[SectionKeys] = []
    claims: Annotated[OneOrMore[ClaimKeys], BeforeValidator(_or_those_of_verify)] = []


def parse_keys(text: str) -> FileKeys:
    try:
        values = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"this is not valid TOML: {error}. Correct that line.") from None
    except (RecursionError, ValueError):
        raise InputError(
            "it has lists hundreds deep, or a number thousands of digits long."
        ) from None
    if isinstance(version := values.get("format"), int) and version > EXPERIMENT_FORMAT:
        raise InputError(f"format {version} is from a newer simbattle; upgrade.")
    try:
        return FileKeys.model_validate(values)
    except ValidationError as error:
        raise InputError(_explained(error.errors()[0])) from None


def _explained(error: Any) -> str:
    places: list[str] = []
    for step in error["loc"]:
        if isinstance(step, str):
            places.append(step)
        elif places[-1] in ("sections", "claims"):
            places[-1] = f"{places[-1][:-1]} {step + 1}"
    if error["type"] == "value_error":
        return ": ".join([*places, str(error["ctx"]["error"])])
    key = places.pop()
    expected = _EXPECTED.get(error["type"], "something else")
    fault = {
        "missing": f"the key {key!r} is missing; add it.",
        "too_short": f"{key} is empty; give at least one value.",
    }.get(error["type"], f"{key} must be {expected}, not {error['input']!r:.60}.")
    return ": ".join([*places, fault])
