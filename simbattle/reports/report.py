"""An experiment's tables and charts, named, and the Markdown report that shows them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar
from urllib.parse import quote

from simbattle.analysis.claims import Claim
from simbattle.analysis.experiment import Experiment, Outcome, Section, SectionOutcome
from simbattle.files import slug
from simbattle.reports import headlines
from simbattle.reports.charts.look import Look
from simbattle.reports.levels import about_bots
from simbattle.reports.table_kinds import TABLES
from simbattle.reports.tables import Table, markdown_text

if TYPE_CHECKING:
    from simbattle.reports.charts.chart import Chart

REPORT_MARK = "<!-- Written by simbattle; to write around its figures, use a document. -->"
Item = TypeVar("Item")


@dataclass(frozen=True)
class Part:
    """The claims, or a section. Tables go by their file names, less the ending."""

    title: str
    description: str
    tables: dict[str, Table]
    remarks: list[str]
    lead: str = ""
    """The answer in a sentence, and who played, to stand first."""


class Report:
    """Tables and charts are made when they are first asked for."""

    def __init__(self, outcome: Outcome, look: Look) -> None:
        self.outcome, self._look = outcome, look

    @cached_property
    def parts(self) -> list[Part]:
        from simbattle.reports import claims

        checks = self.outcome.checks
        tables = self._named(lambda: claims.claims_table(checks), _tables)
        parts = []
        if checks:
            bots = about_bots(check.claim.run for check in checks)
            parts.append(Part("Published figures", "", tables.pop(0), claims.remarks(checks), bots))
        for outcome, own in zip(self.outcome.sections, tables, strict=True):
            section, remarks = outcome.section, headlines.remarks(outcome)
            answer = headlines.of_comparison(outcome.comparisons[0]) if section.leads else ""
            lead = f"{answer} {about_bots(section.runs)}".strip()
            parts.append(Part(section.title, section.description, own, remarks, lead))
        return parts

    @cached_property
    def _charts_by_part(self) -> "list[dict[str, Chart]]":
        from simbattle.reports import chart_kinds as kinds

        parts = self._named(lambda: kinds.of_claims(self.outcome), kinds.section_charts)
        return kinds.as_a_set(parts, self._look, self.outcome.experiment.typed)

    @property
    def tables(self) -> dict[str, Table]:
        return {name: table for part in self.parts for name, table in part.tables.items()}

    @property
    def charts(self) -> "dict[str, Chart]":
        return {name: chart for charts in self._charts_by_part for name, chart in charts.items()}

    def markdown(self, chart_format: str) -> str:
        experiment = self.outcome.experiment
        blocks = [
            REPORT_MARK,
            f"# {markdown_text(experiment.title)}",
            _prose(experiment.description),
        ]
        for part, charts in zip(self.parts, self._charts_by_part, strict=True):
            blocks += [
                f"## {markdown_text(part.title)}" * bool(part.title),
                _prose(part.description),
                markdown_text(part.lead),
            ]
            blocks += [table.markdown().strip() for table in part.tables.values()]
            blocks += map(markdown_text, part.remarks)
            blocks += [image(chart, f"{name}.{chart_format}") for name, chart in charts.items()]
        if sources := dict.fromkeys(filter(None, map(_source, experiment.claims))):
            blocks += ["## Sources", "\n".join(f"- {source}" for source in sources)]
        return "\n\n".join(filter(None, blocks)) + "\n"

    def _named(
        self,
        of_claims: Callable[[], Item],
        of_section: Callable[[SectionOutcome], Iterator[tuple[str, str, Item]]],
    ) -> list[dict[str, Item]]:
        parts = [{"claims": of_claims()}] if self.outcome.checks else []
        for section in self.outcome.sections:
            parts.append({})
            for kind, rules, item in of_section(section):
                name = stem = _stem(self.outcome.experiment, section.section, kind, rules)
                copy = 1
                while any(name in part for part in parts):
                    copy += 1
                    name = f"{stem}-{copy}"
                parts[-1][name] = item
        return parts


def image(chart: "Chart", address: str) -> str:
    link = f"[{markdown_text(chart.alt_text)}]({address})"
    return link if address.endswith(".pdf") else f"!{link}"  # Markdown shows no PDF as an image


def name_stems(experiment: Experiment) -> list[str]:
    """How the names of its tables and charts will start, which is known without any games."""
    stems = ["claims"] * bool(experiment.claims)
    for section in experiment.sections:
        stems += [_stem(experiment, section, kind) for kind in (*section.tables, *section.charts)]
    return list(dict.fromkeys(stems))


def planned_names(experiment: Experiment) -> tuple[list[str], list[str]]:
    """Of the tables and of the charts that it will have, which are known without any games."""
    from simbattle.reports.chart_kinds import CHARTS, ForEachGroup

    tables, charts = (["claims"] * bool(experiment.claims) for _ in range(2))
    for section in experiment.sections:
        tables += [_stem(experiment, section, kind) for kind in _filled(section, section.tables)]
        rules = [group[0].rules_name for group in section.groups]
        for kind in _filled(section, section.charts):
            several = isinstance(CHARTS[kind], ForEachGroup) and len(rules) > 1
            charts += [_stem(experiment, section, kind, r) for r in (rules if several else [""])]
    return tables, charts


def _filled(section: Section, kinds: tuple[str, ...]) -> list[str]:
    """Less those that would have no rows, and so are never written."""
    has_rows = {
        "differences": len(section.runs) > len(section.groups),
        "changes": len(section.runs) > len({(run.rules.preset, run.label) for run in section.runs}),
        "worst": section.asked.worst > 0,
    }
    return [kind for kind in kinds if has_rows.get(kind, True)]


def _stem(experiment: Experiment, section: Section, *words: str) -> str:
    title = section.title * (len(experiment.sections) > 1)
    return "-".join(filter(None, map(slug, (title, *words))))


def _tables(outcome: SectionOutcome) -> Iterator[tuple[str, str, Table]]:
    tables = {kind: TABLES[kind](outcome) for kind in outcome.section.tables}
    return ((kind, "", table) for kind, table in tables.items() if table.rows)


def _source(claim: Claim) -> str:
    text = markdown_text(claim.source or claim.link)
    return f"[{text}]({quote(claim.link, safe=':/?#=&%+@,;~')})" if claim.link else text


def _prose(text: str) -> str:
    paragraphs = [" ".join(paragraph.split()) for paragraph in text.split("\n\n")]
    return "\n\n".join(map(markdown_text, filter(None, paragraphs)))
