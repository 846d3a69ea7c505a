"""An experiment's tables and charts, named, and the Markdown report that shows them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar
from urllib.parse import quote

from simbattle.analysis.claims import Claim
from simbattle.analysis.experiment import Experiment, Findings, Section, SectionFindings
from simbattle.files import slug
from simbattle.reports.chart_sets import as_a_set, of_claims, section_charts
from simbattle.reports.charts.chart import Chart
from simbattle.reports.charts.options import ChartOptions
from simbattle.reports.images import Images
from simbattle.reports.kinds.columns import shown_columns
from simbattle.reports.kinds.registry import KINDS, TABLES
from simbattle.reports.subjects import claims
from simbattle.reports.tables import Table, markdown_text
from simbattle.reports.wording import glossary, headlines
from simbattle.reports.wording.levels import about_bots

REPORT_MARK = "<!-- Written by simbattle. For text of your own, put markers in a page. -->"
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

    def __init__(self, findings: Findings, chart_options: ChartOptions) -> None:
        self.findings, self._chart_options = findings, chart_options

    @cached_property
    def parts(self) -> list[Part]:
        checks = self.findings.checks
        tables = self._named(lambda: claims.claims_table(checks), _tables)
        parts = []
        if checks:
            bots = about_bots(check.claim.run for check in checks)
            parts.append(Part("Published figures", "", tables.pop(0), claims.remarks(checks), bots))
        for findings, own in zip(self.findings.sections, tables, strict=True):
            section, remarks = findings.section, headlines.remarks(findings)
            bots = about_bots(section.runs) if own or remarks else ""
            lead = f"{_answer(findings)} {bots}".strip()
            parts.append(Part(section.title, section.description, own, remarks, lead))
        return parts

    @cached_property
    def _charts_by_part(self) -> list[dict[str, Chart]]:
        parts = self._named(lambda: of_claims(self.findings), section_charts)
        return as_a_set(parts, self._chart_options, self.findings.experiment.typed)

    @property
    def tables(self) -> dict[str, Table]:
        return {name: table for part in self.parts for name, table in part.tables.items()}

    @property
    def charts(self) -> dict[str, Chart]:
        return {name: chart for charts in self._charts_by_part for name, chart in charts.items()}

    def markdown(self, images: Images) -> str:
        experiment = self.findings.experiment
        blocks = [
            REPORT_MARK,
            f"# {markdown_text(experiment.title)}",
            _prose(experiment.description),
            glossary.POINTER if experiment.claims else "",
        ]
        sections = [None] * bool(self.findings.checks) + [*self.findings.sections]
        for part, charts, own in zip(self.parts, self._charts_by_part, sections, strict=True):
            pictures = {name: images.markdown(name, chart) for name, chart in charts.items()}
            blocks += _blocks(part, pictures, own)
        blocks += self._glossary()
        if sources := dict.fromkeys(filter(None, map(_source, experiment.claims))):
            blocks += ["## Sources", "\n".join(f"- {source}" for source in sources)]
        return "\n\n".join(filter(None, blocks)) + "\n"

    def _glossary(self) -> list[str]:
        checks, runs = self.findings.checks, self.findings.experiment.runs
        summaries = [check.summary for check in checks]
        summaries += [summary for section in self.findings.sections for summary in section.runs]
        return [
            *glossary.glossary(glossary.rule_sets(runs), runs),
            markdown_text(claims.who_played(checks)),
            glossary.LUCK if any(summary.is_luck_out for summary in summaries) else "",
            glossary.WORTH if any(map(_shows_worth, self.tables.values())) else "",
        ]

    def _named(
        self,
        for_claims: Callable[[], Item],
        of_section: Callable[[SectionFindings], Iterator[tuple[str, str, Item]]],
    ) -> list[dict[str, Item]]:
        parts = [{"claims": for_claims()}] if self.findings.checks else []
        for section in self.findings.sections:
            parts.append({})
            for kind, rules, item in of_section(section):
                name = stem = _stem(self.findings.experiment, section.section, kind, rules)
                copy = 1
                while any(name in part for part in parts):
                    copy += 1
                    name = f"{stem}-{copy}"
                parts[-1][name] = item
        return parts


def _blocks(part: Part, pictures: dict[str, str], findings: SectionFindings | None) -> list[str]:
    """The answer, and any chart of means; each table with its own chart; the other charts."""
    blocks = [f"## {markdown_text(part.title)}" if part.title else "", _prose(part.description)]
    if findings:
        blocks.append(markdown_text(_answer(findings)))
        if findings.section.charts[:1] == ("means",):
            blocks.append(pictures.pop(next(iter(pictures))))
    remarks = list(map(markdown_text, part.remarks))
    for name, table in part.tables.items():
        blocks += [table.markdown().strip(), *remarks, pictures.pop(name, "")]
        remarks = []
    return [*blocks, *remarks, *pictures.values()]


def _shows_worth(table: Table) -> bool:
    return "games' worth" in shown_columns(table)


def _answer(findings: SectionFindings) -> str:
    return headlines.of_comparison(findings.comparisons[0]) if findings.section.leads else ""


def name_stems(experiment: Experiment) -> list[str]:
    """How the names of its tables and charts will start, which is known without any games."""
    stems = ["claims"] if experiment.claims else []
    for section in experiment.sections:
        stems += [_stem(experiment, section, kind) for kind in (*section.tables, *section.charts)]
    return list(dict.fromkeys(stems))


def planned_names(experiment: Experiment) -> tuple[list[str], list[str]]:
    """Of the tables and of the charts that it will have, which are known without any games."""
    tables, charts = (["claims"] if experiment.claims else [] for _ in range(2))
    for section in experiment.sections:
        tables += [_stem(experiment, section, kind) for kind in _filled(section, section.tables)]
        for kind in _filled(section, section.charts):
            rule_sets = KINDS[kind].rule_sets(section)
            charts += [_stem(experiment, section, kind, rules) for rules in rule_sets]
    return tables, charts


def _filled(section: Section, kinds: tuple[str, ...]) -> list[str]:
    """Less those that would have no rows, and so are never written."""
    return [kind for kind in kinds if KINDS[kind].applies(section)]


def _stem(experiment: Experiment, section: Section, *words: str) -> str:
    title = section.title if len(experiment.sections) > 1 else ""
    return "-".join(filter(None, map(slug, (title, *words))))


def _tables(findings: SectionFindings) -> Iterator[tuple[str, str, Table]]:
    kinds = _filled(findings.section, findings.section.tables)
    return ((kind, "", TABLES[kind](findings)) for kind in kinds)


def _source(claim: Claim) -> str:
    text = markdown_text(claim.source or claim.link)
    return f"[{text}]({quote(claim.link, safe=':/?#=&%+@,;~')})" if claim.link else text


def _prose(text: str) -> str:
    paragraphs = [" ".join(paragraph.split()) for paragraph in text.split("\n\n")]
    return "\n\n".join(map(markdown_text, filter(None, paragraphs)))
