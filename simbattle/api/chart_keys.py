"""The keys of an experiment file that say how charts look. docs/charts.md describes them."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from simbattle.analysis.experiment import Experiment
from simbattle.errors import InputError, located
from simbattle.reports.charts.options import ChartOptions

Beside = Callable[[str], Path]
"""Finds a file that the experiment names."""


class _SharedKeys(BaseModel):
    """`ChartOptions` judges their values."""

    size: Any = None
    dpi: Any = None
    style: str | None = None
    caption: Any = None
    labels: Any = None
    colours: Any = None
    x_limits: Any = None
    y_limits: Any = None
    x_lines: Any = None
    y_lines: Any = None
    bin_width: Any = None

    def _choices(self, title: str | None, beside: Beside) -> dict[str, Any]:
        choices = {key: getattr(self, key) for key in _SharedKeys.model_fields}
        if self.style is not None:
            from matplotlib.style import library

            choices["style"] = self.style if self.style in library else beside(self.style)
        return ChartOptions(title=title, **choices).given


class ManyChartsKeys(_SharedKeys):
    """At the top of the file or in a section, where `title` is the report's."""

    chart_title: str | None = None

    def choices(self, beside: Beside) -> dict[str, Any]:
        return self._choices(self.chart_title, beside)


class OneChartKeys(_SharedKeys):
    kind: str
    title: str | None = None

    def choices(self, beside: Beside) -> dict[str, Any]:
        return self._choices(self.title, beside)


def section_chart_options(
    section: ManyChartsKeys,
    charts: Sequence[OneChartKeys],
    rule_labels: dict[str, str],
    beside: Beside,
) -> dict[str, dict[str, Any]]:
    """The choices for each kind of chart, and under "" those for all of them."""
    chart_options = {
        "": ChartOptions(labels=rule_labels)
        .overridden_by(ChartOptions(**section.choices(beside)))
        .given
    }
    for chart in charts:
        kind = chart.kind.strip().lower().replace("_", "-")
        with located(f"chart {kind!r}"):
            if chart_options.setdefault(kind, choices := chart.choices(beside)) != choices:
                raise InputError("a section has one of each kind; give the other its own section.")
    return chart_options


def check_names(experiment: Experiment, chart_options: ChartOptions) -> None:
    """Refuse, before any game is played, a label or a colour for something that isn't there."""
    known = [name for run in experiment.runs for name in (run.label, run.rules_name)]
    known += [name for s in experiment.sections for point in s.points for name in point.series]
    known += [text.strip() for text in experiment.typed.values()]
    chart_options.check_names(known)
    for section in experiment.sections:
        for choices in section.chart_options.values():
            ChartOptions(**choices).check_names(known)
