"""A tournament as tables, charts and a report."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, permutations
from pathlib import Path

from simbattle.analysis.tournament.results import ForfeitedMatches, Tournament
from simbattle.analysis.tournament.standings import Standing
from simbattle.errors import listed
from simbattle.reports.charts.chart import Chart
from simbattle.reports.charts.cross_table import CrossTable
from simbattle.reports.charts.intervals import IntervalRow, Intervals
from simbattle.reports.charts.options import Name, Phrase
from simbattle.reports.images import Images
from simbattle.reports.kinds.columns import empty_columns
from simbattle.reports.report import REPORT_MARK, Part
from simbattle.reports.tables import Formatted, Table, markdown_text, plain_text
from simbattle.reports.wording import glossary
from simbattle.reports.wording.captions import with_interval_note
from simbattle.reports.wording.commands import match_command
from simbattle.reports.wording.titles import under
from simbattle.stats import Estimate

TABLES = ("standings", "pairs", "failures")
CHARTS = ("cross-table", "standings")
_MATCH = (
    "In a match, two entrants take turns, and the first to sink the other's fleet wins. Each "
    "starts half of the matches."
)
_SAME_FLEETS = "All entrants fire at the same fleets."
_OWN_FLEETS = "Every opponent meets the fleets that an entrant hides, or that are drawn for it."
_LONGEST_MESSAGE = 100  # in the brief table


@dataclass(frozen=True)
class TournamentReport:
    tournament: Tournament
    left_out: list[str]
    """What was in the entrants' folders, and is no entrant."""
    folder: Path | None

    @property
    def _standings(self) -> list[Standing]:
        return self.tournament.matches.standings

    @property
    def _about(self) -> str:
        return f"{self.tournament.games:,} matches for each pair, seed {self.tournament.seed}"

    @cached_property
    def tables(self) -> dict[str, Table]:
        made = self._standings_table(), self._pairs_table(), self._failures_table()
        return dict(zip(TABLES, made, strict=True))

    @property
    def part(self) -> Part:
        tables = {name: table for name, table in self.tables.items() if table.rows}
        return Part("", "", tables, self._remarks(), self._lead())

    def brief(self, table_format: str) -> Part:
        tables, failures = {"standings": self.tables["standings"]}, self.tables["failures"]
        if failures.rows and table_format != "csv":
            rows = [row | {"message": _shortened(row["message"])} for row in failures.rows]
            tables["failures"] = replace(failures, rows=rows)
        return replace(self.part, tables=tables)

    def replay_command(self, forfeits: ForfeitedMatches) -> str | None:
        entrant, _, first, opponent = forfeits
        return match_command(self.folder, entrant, opponent, first.game) if self.folder else None

    def _lead(self) -> str:
        first = self._standings[0]
        score = f"a score of {first.score.value:.1%}"
        if first.places == (1, 1):
            return f"{first.entrant} wins, with {score}."
        leaders = [each.entrant for each in self._standings if each.place == 1]
        verb = "leads" if len(leaders) == 1 else "lead"
        return f"{listed(leaders)} {verb}, with {score}, but first place isn't settled."

    def _remarks(self) -> list[str]:
        remarks, spans = ["Every place is settled."], []
        places = enumerate(self._standings, start=1)
        for is_settled, run in groupby(places, lambda each: each[1].is_settled):
            if not is_settled:
                numbers = [number for number, _ in run]
                spans.append(_span(numbers[0], numbers[-1]))
        if spans:
            remarks = [f"Places {listed(spans)} aren't settled; more matches may tell."]
        return [*remarks, of_left_out(self.left_out)] if self.left_out else remarks

    def _standings_table(self) -> Table:
        rows = [
            {
                "place": each.place,
                "entrant": each.entrant,
                "score": _with_ends(each.score.percent()),
                "could be": _possible_places(each),
                "attack": _in_shots(each.attack),
                "defence": _in_shots(each.defence),
                "extra": _in_shots(each.extra_defence, "+"),
                "forfeited": each.forfeited,
                "unfinished": each.unfinished,
                "others failed": each.opponents_failed,
            }
            for each in self._standings
        ]
        counts = ("forfeited", "unfinished", "others failed")
        empty = [name for name in counts if not any(row[name] for row in rows)]
        spared = [*empty, *empty_columns(rows)]
        any_failed = len(empty) < len(counts)
        note = "The score is the per cent of matches won."
        if any_failed:
            note += " A match in which both sides fail is a draw, which counts half."
        note += " Attack is the shots that an entrant needs."
        if "could be" not in spared:
            note += " 'Could be' gives the places that the matches leave possible."
        if self._all_hide_alike:
            spared += ["defence", "extra"]
        else:
            note += (
                " Defence is the shots that others need on its fleets, and extra is how many more "
                "that is than they usually need."
            )
        if any_failed:
            fewest, most = self.tournament.matches.shot_range
            note += f" A failed game counts as {most} shots"
            note += f", and a failed fleet as {fewest}." if self._any_unplaced else "."
        title = f"Standings ({self.tournament.rules.name}, {self._about})"
        return with_interval_note(Table(title, rows, note).without(*spared))

    @property
    def _any_unplaced(self) -> bool:
        return any(self.tournament.unplaced.values())

    @property
    def _all_hide_alike(self) -> bool:
        """Then an entrant's defence would only tell how good its opponents are."""
        fleets = {games.run.setup.fleets for games in self.tournament.played.values()}
        return len(fleets) == 1 and not self._any_unplaced

    def _pairs_table(self) -> Table:
        rows = [
            {
                "entrant": a,
                "against": b,
                "score": _with_ends(self.tournament.matches.score(a, b).percent()),
            }
            for a, b in permutations((each.entrant for each in self._standings), 2)
        ]
        return with_interval_note(Table("Each entrant's score against each other", rows))

    def _failures_table(self) -> Table:
        rows = [
            {
                "entrant": each.entrant,
                "cause": each.first.cause.value,
                "matches": each.matches,
                "message": each.first.message,
                "last lines": _printable_lines(each.first.last_lines),
                "replay": self.replay_command(each),
            }
            for each in self.tournament.forfeits
        ]
        return Table("Failures", rows).without("last lines", "replay")

    @cached_property
    def charts(self) -> dict[str, Chart]:
        return dict(zip(CHARTS, (self._cross_table(), self._standings_chart()), strict=True))

    def _cross_table(self) -> Chart:
        names, score = [each.entrant for each in self._standings], self.tournament.matches.score
        scores = [[None if a == b else score(a, b) for b in names] for a in names]
        return CrossTable(
            ("Per cent of matches won against each opponent", self._under),
            f"{self._about}. A draw counts half. On the right is the overall score.",
            names,
            scores,
            ("strategy", "against", "score"),
            "against",
            totals=tuple(each.score.value for each in self._standings),
        ).with_precision()

    @property
    def _under(self) -> Phrase:
        return under([self.tournament.rules.name])

    def _standings_chart(self) -> Chart:
        rows = [
            IntervalRow(
                Name(each.entrant),
                {"strategy": each.entrant},
                each.score.percent(),
                _with_ends(each.score.percent()).text,
                verdict="place settled" if each.is_settled else "place not settled",
            )
            for each in self._standings
        ]
        first = self._standings[0]
        won = Name(first.entrant), " wins the tournament"
        title = won if first.places == (1, 1) else "Per cent of matches won", self._under
        about = f"{self._about}. A draw counts half. Each bar is a 95% interval."
        return Intervals(title, about, rows, "score", "score: per cent of matches won")

    def markdown(self, images: Images) -> str:
        blocks = [
            REPORT_MARK,
            f"# Tournament under {markdown_text(self.tournament.rules.name)}",
            markdown_text(self._lead()),
            images.markdown("standings", self.charts["standings"]),
            self.tables["standings"].markdown().strip(),
            *map(markdown_text, self._remarks()),
            images.markdown("cross-table", self.charts["cross-table"]),
        ]
        if self.tournament.forfeits:
            blocks.append("## Failures")
        for each in self.tournament.forfeits:
            blocks += self._failure_blocks(each)
        return "\n\n".join(filter(None, [*blocks, *self._glossary()])) + "\n"

    def _glossary(self) -> list[str]:
        rules, played = self.tournament.rules, self.tournament.played
        runs = [replace(games.run, label=entrant) for (entrant, _), games in played.items()]
        words = glossary.rules_in_words(
            rules, _SAME_FLEETS if self._all_hide_alike else _OWN_FLEETS
        )
        return glossary.glossary({rules.name: f"{words} {_MATCH}"}, runs)

    def _failure_blocks(self, forfeits: ForfeitedMatches) -> list[str]:
        entrant, matches, first, opponent = forfeits
        forfeited = "1 match" if matches == 1 else f"{matches:,} matches"
        blocks = [
            f"### {markdown_text(entrant)}: {first.cause.value}",
            markdown_text(f"It forfeited {forfeited}. In the first, against {opponent}:"),
            _fenced(plain_text(first.message)),
        ]
        if first.last_lines:
            blocks += [
                "Its last lines of standard error:",
                _fenced(_printable_lines(first.last_lines)),
            ]
        if command := self.replay_command(forfeits):
            blocks += ["To watch that match:", _fenced(command, "sh")]
        return blocks


def of_left_out(names: list[str]) -> str:
    files = plain_text(listed(names))
    return f"Left out, as neither executable nor Python with shoot or Bot: {files}."


def _with_ends(score: Estimate) -> Formatted:
    """Few scores' intervals are symmetric, and a column reads better in one form."""
    return Formatted(score, "{:.1f} ({:.1f} to {:.1f})".format(*score))


def _in_shots(shots: Estimate, sign: str = "") -> Formatted:
    return Formatted(shots, shots.text(1, sign))


def _span(first: int, last: int) -> str:
    return str(first) if first == last else f"{first} to {last}"


def _possible_places(standing: Standing) -> Formatted:
    columns = dict(zip(("best_place", "worst_place"), standing.places, strict=True))
    return Formatted(columns, "" if standing.is_settled else _span(*standing.places))


def _shortened(message: str) -> str:
    """In its middle, since a message often ends with what was wrong."""
    half = _LONGEST_MESSAGE // 2
    return message if len(message) <= _LONGEST_MESSAGE else f"{message[:half]}…{message[-half:]}"


def _printable_lines(text: str) -> str:
    return "\n".join(map(plain_text, text.splitlines()))


def _fenced(text: str, language: str = "text") -> str:
    """In a fence that nothing in the text can close."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"
