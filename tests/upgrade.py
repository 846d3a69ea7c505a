"""A later simbattle, for tests of what must outlast one."""

from dataclasses import replace

import pytest

from simbattle.reports import report
from simbattle.reports.charts import chart, figures
from simbattle.reports.tables import Table


@pytest.fixture
def upgrade(monkeypatch):
    """Call it for new wording, a new column, rows in a new order, a new table and a new look."""
    tables, render, markdown = report._tables, figures.render, Table.markdown

    def reworded(row):
        return {"new": 1.5} | row | ({"finding": "reworded"} if "finding" in row else {})

    def later_tables(findings):
        for kind, rules, table in tables(findings):
            rows = list(map(reworded, reversed(table.rows)))
            yield kind, rules, replace(table, title="Reworded", rows=rows)
        yield "endings", "", Table("New", [{"figure": 1}])

    def install():
        monkeypatch.setattr(report, "_tables", later_tables)
        monkeypatch.setattr(report, "markdown_text", str.upper)
        monkeypatch.setattr(Table, "markdown", lambda table: f"{markdown(table)}\nReworded.\n")
        monkeypatch.setattr(figures, "render", lambda *given: render(*given) + b"\n")
        monkeypatch.setattr(chart, "_drawing_code", lambda: ["later"])

    return install
