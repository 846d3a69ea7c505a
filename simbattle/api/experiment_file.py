"""Turning an experiment file into the runs that it asks for."""

import os
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from simbattle.analysis import claims
from simbattle.analysis.experiment import Experiment, Section, SweepPoint
from simbattle.api.arguments import (
    chart_options_from,
    on_failure_from,
    stop_rule_from,
    summary_options_from,
)
from simbattle.api.experiment_claims import claim_from
from simbattle.api.experiment_keys import (
    EXPERIMENT_FORMAT,
    ChartKeys,
    ClaimKeys,
    FileKeys,
    GameKeys,
    RuleSetKeys,
    SectionKeys,
    StrategyKeys,
    StudyKeys,
    parse_keys,
    usual_spelling,
)
from simbattle.bots.interface import Strategy
from simbattle.bots.registry import BOTS, LEVELS, distinct_levels
from simbattle.bots.strategy import told_apart
from simbattle.errors import InputError, known_name, located, some_text, unknown_name, whole_number
from simbattle.files import as_path
from simbattle.game.rules import (
    DEFAULT_PRESET,
    RULE_OPTIONS,
    Rules,
    make_rules,
    rule_text,
)
from simbattle.readers.text_files import read_text
from simbattle.reports.charts.options import ChartOptions
from simbattle.reports.documents.filling import Documents
from simbattle.reports.folder.contents import Folder
from simbattle.reports.kinds.registry import CHARTS, TABLES
from simbattle.runs.setup import Fleets, Run, Setup, check_games, check_seed
from simbattle.user_bots.parsing import parse_strategy

MAX_RUNS = 10_000
_PLACING_KEYS = ("placement", "placements", "fleets")
_WORST = 5
Table = TypeVar("Table", bound=GameKeys)


class ExperimentFile(NamedTuple):
    experiment: Experiment
    chart_options: ChartOptions
    out: Path | None
    documents: Documents
    settings: dict[str, Any]
    """What the user chose, apart from the games, the seed and where things are written."""

    def folder(self, path: Path, chart_options: ChartOptions) -> Folder:
        return Folder(path, chart_options, self.settings, self.documents)


def read_experiment(
    path: Path, terms: dict[str, Any] | None = None, **overrides: Any
) -> ExperimentFile:
    """`overrides` (games, seed, rule options) beat the file's values everywhere, unless None."""
    text = read_text(path, "experiment file")
    given = {key: value for key, value in overrides.items() if value is not None}
    check_games(given.get("games", 1))
    check_seed(given.get("seed", 0))
    on_failure_from(given)
    with located(str(path)):
        keys = parse_keys(text)
        written = tomllib.loads(text) | given
        return _Reader(path, keys, given, terms or {}).read(_settings(written))


def _settings(value: Any, left_out: tuple[str, ...] = ("out", "documents", "games", "seed")) -> Any:
    """As the user wrote them, so that no default of a later version is among them."""
    if isinstance(value, dict):
        spelt = {usual_spelling(key): _settings(each, ()) for key, each in value.items()}
        return {key: each for key, each in spelt.items() if key not in left_out}
    return [_settings(each, ()) for each in value] if isinstance(value, list) else value


def _beside(experiment: Path, key: str, name: str) -> Path:
    return Path(os.path.normpath(experiment.parent / as_path(key, name)))


def _documents_of(experiment: Path, keys: FileKeys | None = None) -> dict[str, Path]:
    if keys is None:
        with located(str(experiment)):
            keys = parse_keys(read_text(experiment, "experiment file"))
    paths = {name: _beside(experiment, "a document", name) for name in keys.documents}
    if len(set(map(os.path.realpath, paths.values()))) < len(paths):
        raise InputError("two of the documents are the same file; keep one.")
    return paths


@dataclass
class _Reader:
    path: Path
    top: FileKeys
    overrides: dict[str, Any]
    terms: dict[str, Any]
    _runs: int = 0
    _fleets: dict[tuple[Any, ...], Fleets] = field(default_factory=dict)

    def read(self, settings: dict[str, Any]) -> ExperimentFile:
        top, sections, published = self.top, [], []
        whole_number("format", top.format, 1, EXPERIMENT_FORMAT)
        for number, section in enumerate(top.sections, start=1):
            with located(f"section {number}"):
                sections.append(self._section(self._inheriting(section, StudyKeys)))
        for number, claim in enumerate(top.claims, start=1):
            with located(f"claim {number}"):
                published.append(self._claim(self._inheriting(claim, GameKeys)))
        asking = [
            "strategies",
            "sweep",
            "tables",
            "charts",
            *([] if published else ["rules", "placements"]),
        ]
        if not sections and top.given(asking):
            sections.append(self._section(self._inheriting(SectionKeys(), StudyKeys)))
        if not sections and not published:
            raise InputError('it has nothing to run; add strategies = ["normal", "hard"] or more.')
        title = top.given(["title"]).get("title", self.path.stem)
        return ExperimentFile(
            Experiment(title, sections, tuple(published), top.description),
            self._chart_options(top, top.chart_title),
            None if top.out is None else _beside(self.path, "out", top.out),
            Documents(_documents_of(self.path, top), self.path, _documents_of),
            settings,
        )

    def _inheriting(self, table: Table, inherited: type[GameKeys]) -> Table:
        keys = set(inherited.model_fields) - table.model_fields_set
        keys -= set(_PLACING_KEYS if table.given(_PLACING_KEYS) else ())
        overrides = {
            key: value for key, value in self.overrides.items() if key in inherited.model_fields
        }
        table = table.model_copy(update=self.top.given(keys) | overrides)
        if len(clashing := table.given(_PLACING_KEYS)) > 1:
            raise InputError(f"{' and '.join(clashing)} each say where the ships lie; keep one.")
        return table

    def _chart_options(self, keys: SectionKeys | ChartKeys, title: str | None) -> ChartOptions:
        given = keys.given() | {"title": title}
        if keys.style is not None:
            from matplotlib.style import library

            if some_text("style", keys.style) not in library:
                given["style"] = _beside(self.path, "style", keys.style)
        return chart_options_from(given)

    def _chart_options_by_kind(self, table: SectionKeys) -> dict[str, dict[str, Any]]:
        """Under "" are those for all of the section's charts."""
        rule_labels = {_rules(table, own).name: own.label for own in table.rules if own.label}
        shared = self._chart_options(table, table.chart_title)
        by_kind = {"": ChartOptions(labels=rule_labels).overridden_by(shared).given}
        for chart in table.charts or []:
            kind = chart.kind.strip().lower().replace("_", "-")
            with located(f"chart {kind!r}"):
                own = self._chart_options(chart, chart.title).given
                if by_kind.setdefault(kind, own) != own:
                    raise InputError(
                        "a section has one of each kind; give the other its own section."
                    )
        return by_kind

    def _count(self, runs: int) -> None:
        self._runs += runs
        if self._runs > MAX_RUNS:
            raise InputError(f"an experiment has at most {MAX_RUNS:,} runs; split this one up.")

    def _rule_sets(self, table: GameKeys) -> list[Rules]:
        placements: list[Any] = table.placements or [None]
        self._count(len(table.rules) * len(placements))
        rule_sets = (_rules(table, own) for own in table.rules)
        placed = (make_rules(rules, placement=name) for rules in rule_sets for name in placements)
        return list(dict.fromkeys(placed))

    def _strategy(self, text: str, rules: Rules) -> Strategy:
        terms = self.terms.copy()
        terms["on_failure"] = on_failure_from(self.top.given() | self.overrides)
        return parse_strategy(text, rules.preset, str(self.path.parent), **terms)

    def _run(self, table: GameKeys, rules: Rules, strategy: Strategy) -> Run:
        source = repr([table.fleets, table.lengths]), table.coordinates, rules
        if table.fleets is not None and source not in self._fleets:
            paths = [_beside(self.path, "fleets", name) for name in table.fleets]
            self._fleets[source] = Fleets.read(paths, rules, table.coordinates, table.lengths)
        setup = Setup(rules, strategy.bot, table.seed or 0, self._fleets.get(source))
        games = (
            stop_rule_from(table.given()).usual_games(setup.fleets)
            if table.games is None
            else table.games
        )
        return Run(setup, strategy.label, games)

    def _section(self, table: SectionKeys) -> Section:
        swept = table.sweep.option.strip().replace("-", "_") if table.sweep else ""
        swept = swept.lower() if swept.lower() in RULE_OPTIONS else swept
        values = table.sweep.values if table.sweep else [None]
        alone = table.strategies[0] if len(table.strategies) == 1 else None
        is_alone = alone and table.baseline in (None, alone.label, alone.strategy)
        if is_alone and swept in ("", *RULE_OPTIONS):  # there is no pair
            table = table.model_copy(update={"until_decided": False})
        groups: dict[Rules, dict[Run, None]] = {}
        points, typed = [], dict[str, str]()
        for rules in self._rule_sets(table):
            levels = [StrategyKeys(strategy=level) for level in distinct_levels(rules.preset)]
            entries = table.strategies or levels
            self._count(len(entries) * len(values) - 1)
            parsed = [self._strategy(entry.strategy, rules) for entry in entries]
            labels = told_apart(e.label or s.label for e, s in zip(entries, parsed, strict=True))
            typed |= {
                s.label: e.strategy for e, s in zip(entries, parsed, strict=True) if not e.label
            }
            for label, strategy in zip(labels, parsed, strict=True):
                for value in values:
                    run = self._run(
                        table, *_varied(rules, Strategy(label, strategy.bot), swept, value)
                    )
                    groups.setdefault(run.rules, {})[run] = None
                    shown = rule_text(tuple(value) if isinstance(value, list) else value)
                    is_number = type(value) in (int, float)
                    points.append(
                        SweepPoint((rules.name, label), value if is_number else shown, run)
                    )
        baseline = table.baseline
        for group in groups.values() if table.baseline is not None else ():
            group[reference := self._baseline(table, list(group))] = None
            baseline = reference.label
        tables = _names("table", table.tables, ["ranking", "differences"], swept)
        worst = table.worst
        if worst is None:
            worst = _WORST if "worst" in tables else 0
        implied = [name for name, asked in (("worst", worst), ("hardest", table.hide)) if asked]
        kinds = None if table.charts is None else [chart.kind for chart in table.charts]
        return Section(
            [list(group) for group in groups.values()],
            tuple(dict.fromkeys([*tables, *implied])),
            _names("chart", kinds, ["distribution", "finished"], swept),
            table.title,
            table.description,
            swept,
            tuple(points) if swept else (),
            summary_options_from(table.given() | {"worst": worst}),
            baseline,
            chart_options=self._chart_options_by_kind(table),
            typed=typed,
            until=stop_rule_from(table.given()),
            hide=table.hide,
        )

    def _baseline(self, table: SectionKeys, group: list[Run]) -> Run:
        """A label or a strategy, as for `compare`; a strategy may not be in the group yet."""
        text, runs, rules = str(table.baseline), {run.label: run for run in group}, group[0].rules
        labels = [text, *(entry.label for entry in table.strategies if entry.strategy == text)]
        if listed := next(filter(None, map(runs.get, labels)), None):
            return listed
        is_strategy = ":" in text or text.strip().lower() in (*LEVELS, *BOTS)
        if not is_strategy or text.lower() in (entry.label.lower() for entry in table.strategies):
            raise unknown_name("baseline", text, dict.fromkeys([*runs, *LEVELS, *BOTS]))
        strategy = self._strategy(text, rules)
        return runs.get(strategy.label) or self._run(table, rules, strategy)

    def _claim(self, table: ClaimKeys) -> claims.Claim:
        rules, *others = self._rule_sets(table)
        if others:
            raise InputError("a claim is about one rule set; give it its own rules and placement.")
        return claim_from(table, self._run(table, rules, self._strategy(table.strategy, rules)))


def _rules(table: GameKeys, own: RuleSetKeys) -> Rules:
    options = table.given(RULE_OPTIONS) | own.given(RULE_OPTIONS)
    return make_rules(own.preset or DEFAULT_PRESET, **options)


def _varied(rules: Rules, strategy: Strategy, swept: str, value: Any) -> tuple[Rules, Strategy]:
    if not swept:
        return rules, strategy
    if swept in RULE_OPTIONS:
        return make_rules(rules, **{swept: value}), strategy
    with located(f"can't sweep {strategy.label}"):
        bot = strategy.bot.with_option(swept, value)
    is_plain = (
        strategy.label.partition(":")[0] in (*BOTS, *LEVELS) or strategy.label == strategy.bot.spec
    )
    return rules, Strategy(bot.spec if is_plain else f"{strategy.label}, {swept}={value}", bot)


def _names(kind: str, given: list[str] | None, usual: list[str], swept: str) -> tuple[str, ...]:
    if given is None:
        return ("sweep",) if swept else tuple(usual)
    known = TABLES if kind == "table" else CHARTS
    names = [known_name(kind, name.replace("_", "-"), known) for name in given]
    if "sweep" in names and not swept:
        raise InputError(f"the sweep {kind} needs a sweep with an option and its values.")
    return tuple(dict.fromkeys(names))
