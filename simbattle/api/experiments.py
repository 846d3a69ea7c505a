"""`experiment`, and `verify`, which is an experiment that ships in the package."""

import os
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any, Unpack

from simbattle.analysis.experiment import Experiment, run_experiment
from simbattle.api.arguments import (
    Options,
    chart_options_from,
    out_path,
    runner_from,
    terms_from,
)
from simbattle.api.experiment_file import ExperimentFile, read_experiment
from simbattle.api.experiment_keys import PUBLISHED
from simbattle.api.options.commands import (
    ExperimentOptions,
    VerifyOptions,
)
from simbattle.api.options.declaration import takes_options
from simbattle.api.options.games import (
    FileName,
)
from simbattle.api.result import Charts, Result, written
from simbattle.errors import InputError, known_name
from simbattle.files import as_path, digest, slug
from simbattle.game.rules import DEFAULT_GAMES, PLACEMENTS
from simbattle.reports.charts.options import ChartOptions
from simbattle.reports.folder.contents import GAMES, REPORT, Folder
from simbattle.reports.folder.staleness import find_stale
from simbattle.reports.report import Part, Report
from simbattle.runs.games import Games
from simbattle.runs.storage.store import OtherFolders


class ReportResult(Result):
    def __init__(self, report: Report, folder: Path | None, chart_options: ChartOptions) -> None:
        self._report, self.findings, self.chart_options = report, report.findings, chart_options
        self.folder, self.report = folder, folder and folder / REPORT

    @property
    def ok(self) -> bool:
        return self.findings.ok

    def to_dict(self) -> dict[str, Any]:
        return {"ok": self.ok, "claims": [check.to_dict() for check in self.findings.checks]}

    def _written(self) -> dict[str, str]:
        return written(report=self.report)

    def _parts(self) -> list[Part]:
        return self._report.parts

    def _charts(self) -> Charts:
        return {
            name: partial(self._report.charts.__getitem__, name) for name in self._report.charts
        }


class VerifyResult(ReportResult):
    def to_dict(self) -> dict[str, Any]:
        run = self.findings.checks[0].claim.run
        return super().to_dict() | {"games": run.games, "seed": run.setup.seed} | self._written()


class ExperimentResult(ReportResult):
    def to_dict(self) -> dict[str, Any]:
        groups = [group.to_dict() for each in self.findings.sections for group in each.comparisons]
        aiming = [each for each in self.findings.sections if each.section.until.precision]
        found = {"precise": all(each.is_precise for each in aiming)} if aiming else {}
        return super().to_dict() | {"stale": []} | self._written() | {"comparisons": groups} | found


class CheckResult(ReportResult):
    def __init__(self, report: Report, folder: Folder) -> None:
        super().__init__(report, folder.path, folder.chart_options)
        self.reasons = find_stale(report, folder)
        self.stale = list(dict.fromkeys(reason.name for reason in self.reasons))
        self._checked = [folder.path, *folder.documents.paths.values()]

    @property
    def ok(self) -> bool:
        return self.findings.ok and not self.stale

    def to_dict(self) -> dict[str, Any]:
        reasons = [reason.to_dict() for reason in self.reasons]
        return super().to_dict() | {"stale": self.stale, "reasons": reasons} | self._written()

    def text(self, format: str = "text") -> str:
        findings = [str(reason) for reason in self.reasons]
        findings += [f"Claim {c.claim.id}: {c.verdict}" for c in self.findings.checks if not c.ok]
        return "\n".join(findings or [f"{path} is up to date." for path in self._checked])


def carry_out(
    experiment: Experiment,
    folder: Path | None,
    chart_options: ChartOptions,
    options: Options,
    related: OtherFolders | None = None,
    played: Iterable[Games] = (),
    file: ExperimentFile | None = None,
) -> tuple[Report, Path | None, ChartOptions]:
    """Play what isn't there yet, and fill the folder if there is one."""
    _check_names(experiment, chart_options)
    target = folder and (
        file.folder(folder, chart_options) if file else Folder(folder, chart_options)
    )
    with runner_from(options, folder and folder / GAMES, related=related) as runner:
        for games in played:
            runner.adopt(games)
        runner.check(experiment.runs)  # first, so that bad input makes no folder
        if target:
            target.check(experiment, options["force"])
        report = Report(run_experiment(experiment, runner), chart_options)
    if target:
        target.write(report, options["force"])
    return report, folder, chart_options.as_typed(experiment.typed)


def _check_names(experiment: Experiment, chart_options: ChartOptions) -> None:
    """Refuse, before any game is played, a label or a colour for something that isn't there."""
    known = [name for run in experiment.runs for name in (run.label, run.rules_name)]
    known += [name for s in experiment.sections for point in s.points for name in point.series]
    known += [text.strip() for text in experiment.typed.values()]
    chart_options.check_names(known)
    for section in experiment.sections:
        for choices in section.chart_options.values():
            ChartOptions(**choices).check_names(known)


@takes_options
def verify(**options: Unpack[VerifyOptions]) -> VerifyResult:
    """Check the shot averages that Sea Battle and Battlesweeper publish."""
    games = DEFAULT_GAMES if options["games"] is None else options["games"]
    seed = 0 if options["seed"] is None else options["seed"]
    placement, out = options["placement"], options["out"]
    placement = None if placement is None else known_name("placement", placement, PLACEMENTS)
    published = read_experiment(PUBLISHED, games=games, seed=seed, placement=placement)
    folder = out_path(out, "_".join(filter(None, ["verify", placement, str(games), f"seed{seed}"])))
    related = OtherFolders(f"verify_*/{GAMES}") if out is True else None
    charts = chart_options_from(options)
    return VerifyResult(
        *carry_out(published.experiment, folder, charts, options, related, file=published)
    )


@takes_options
def experiment(
    file: FileName, **options: Unpack[ExperimentOptions]
) -> ExperimentResult | CheckResult:
    """Run a saved study, and write its documents, and its folder if it or `out` names one.

    Args:
        file: The experiment, in TOML.
    """
    path, out, check = as_path("`file`", file), options["out"], options["check"]
    games, seed = options["games"], options["seed"]
    overrides = {name: options[name] for name in ("games", "seed", "adjust", "on_failure")}
    study = read_experiment(path, terms_from(options), **overrides)
    charts = study.chart_options.overridden_by(chart_options_from(options))
    stem = slug(path.stem) or "experiment"
    usual = f"{stem}_{digest([os.path.relpath(path), games, seed], 6)}"
    # Documents link to the folder, so it can't be one that git ignores.
    own = study.out or (path.with_name(f"{stem}-figures") if study.documents.paths else None)
    folder = own if own and out in (None, True) else out_path(out or check, usual)
    if not (check and folder):
        related = OtherFolders(f"{stem}_*/{GAMES}") if out is True and not own else None
        return ExperimentResult(
            *carry_out(study.experiment, folder, charts, options, related, file=study)
        )
    if options["force"]:
        raise InputError("`check=True` changes nothing, so leave out `force=True`.")
    study.documents.check(study.experiment, for_writing=False)
    with runner_from(options, folder / GAMES, read_only=True) as runner:
        report = Report(run_experiment(study.experiment, runner), charts)
        return CheckResult(report, study.folder(folder, charts))
