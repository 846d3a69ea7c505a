"""A document may be HTML, with the same markers."""

import codecs
import html
import shutil

import pytest

from tests.reports.test_documents import FIGURE, STUDY, contents, hard, marked
from tests.reports.test_markup import cells, elements

PAGE = STUDY.replace("README.md", "page.HTM")
NONSENSE = "<!-- simbattle: nonsense -->"


@pytest.fixture
def page(folder):
    (folder / "study.toml").write_text(PAGE)
    return folder / "page.HTM"


def test_figures_tables_and_charts_are_html(cli, page, folder):
    label = "<i>a_*b* & c</i> <!-- /simbattle -->"
    study = PAGE.replace('"hard"', f'{{ strategy = "hard", label = "{label}" }}')
    (folder / "study.toml").write_text(study.replace("charts = []", 'charts = "means"'))
    places = ["differences b", "ranking strategy mean", "means"]
    page.write_text("".join(f"<div>\n      {marked(words)}\n</div>\n" for words in places))
    cli("experiment study.toml --theme both")
    name, table, chart = elements(page.read_text())
    assert name.text.strip() == label
    assert cells(table.find("table"))[:2] == [["strategy", "mean"], [label, hard().text()]]
    source, image = chart.find("picture")
    assert (source.get("srcset"), image.get("src")) == (
        "figures/means-dark.svg",
        "figures/means.svg",
    )
    cli("experiment study.toml --theme both --check")
    page.write_text(filled := page.read_text().replace("<thead>", "<thead class='mine'>"))
    assert "line 5: this place holds text" in cli("experiment study.toml", status=2).err
    shutil.rmtree(folder / "figures")  # only their form now shows that the places are simbattle's
    cli("experiment study.toml --chart-format pdf")
    assert (folder / "page.earlier-1.HTM").read_text() == filled
    assert elements(page.read_text())[2].find("a").get("href") == "figures/means.pdf"


def test_only_what_a_browser_takes_for_a_comment_is_a_marker(cli, page):
    hidden = [
        f"<!doctype html><title>{NONSENSE}</title>",
        f"<SCRIPT data-x='>'>let a = '</scripts> {NONSENSE}'</Script >",
        f"<style>\n/* {NONSENSE} */</style><textarea\n>{NONSENSE}</textarea>",
        f"""<a title="> {NONSENSE}" alt = '" {NONSENSE}' class=it's>""",
        "<!-- <script> --><!--> a < b, `it's \\",
    ]
    text = "\n".join([*hidden, "\n\n    <pre>`\\@`</pre><script-like>@"])
    page.write_text(text.replace("@", marked(FIGURE)))
    cli("experiment study.toml")
    figure = hard().text().replace("±", "&#177;")
    assert page.read_text() == text.replace("@", marked(FIGURE, figure))


@pytest.mark.parametrize(
    ("mark", "encoding", "head", "sign"),
    [
        (b"", "ascii", '<meta charset="UTF-8">', "±"),
        (b"", "ascii", '<meta charset="windows-1252">', "&#177;"),
        (b"", "cp1252", "<p>é", "&#177;"),
        (codecs.BOM_UTF8, "utf-8", "", "±"),
        (codecs.BOM_UTF16_LE, "utf-16-le", "", "±"),
    ],
)
def test_the_page_keeps_its_bytes_and_its_encoding(cli, page, mark, encoding, head, sign):
    text = f"{head}{marked('ranking')}\r\n\t{marked(FIGURE)} \r\n"
    page.write_bytes(mark + text.encode(encoding))
    cli("experiment study.toml")
    written = page.read_bytes().removeprefix(mark).decode(encoding.replace("ascii", "utf-8"))
    table, figure = contents(written)
    assert sign in figure and html.unescape(figure) == hard().text()
    assert table.count("\n") == table.count("\r\n") > 0
    assert written.replace(table, "").replace(figure, "") == text
    cli("experiment study.toml --check")


def test_an_unclosed_marker_swallows_no_section(cli, page):
    page.write_text(text := f"<p>\n{marked(FIGURE, '<H2>Next</H2>')}")
    assert "line 2: this marker is not closed" in cli("experiment study.toml", status=2).err
    assert page.read_text() == text
