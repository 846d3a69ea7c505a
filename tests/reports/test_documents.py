import codecs
import csv
import html
import re

import pytest
from markdown_it import MarkdownIt

import simbattle
from simbattle.api import experiments

STUDY = """
out = "figures"
documents = ["README.md"]
games = 50
strategies = ["normal", "hard"]
charts = []
"""
FIGURE = "ranking strategy=hard mean"


def marked(words, content=""):
    return f"<!-- simbattle: {words} -->{content}<!-- /simbattle -->"


def contents(text):
    return re.findall(r"<!-- simbattle:.*?-->(.*?)<!-- /simbattle -->", text, re.DOTALL)


def rendered(path):
    return MarkdownIt().enable("table").render(path.read_text())


def hard(seed=0):
    return simbattle.run("hard", games=50, seed=seed).summary.headline


@pytest.fixture
def readme(folder):
    (folder / "study.toml").write_text(STUDY)
    return folder / "README.md"


def test_figures_tables_and_parts_of_tables(cli, readme, folder):
    places = [
        FIGURE,
        f"{FIGURE}.value:1",
        "differences finding",
        "ranking",
        "ranking mean strategy",
    ]
    places += ["ranking strategy=normal", "ranking\n  strategy='hard' max"]
    places += ["differences difference", "differences -difference", f"{FIGURE}:3"]
    readme.write_text("".join(f"Here {marked(words, 'old')}.\n\n" for words in places))
    cli("experiment study.toml")
    figure, bare, finding, table, columns, rows, most, *more = contents(readme.read_text())
    assert more[1:] == [f"-{more[0]}", hard().text(3)]
    assert (figure, bare, finding) == (hard().text(), f"{hard().value:.1f}", "hard is better")
    assert table.strip() in (folder / "figures/report.md").read_text()
    assert f"| mean | strategy |\n| --: | --- |\n| {figure} | hard |\n" in columns
    assert "| normal |" in rows and "| hard |" not in rows
    with (folder / "figures/ranking.csv").open() as file:
        assert most == next(csv.DictReader(file))["max"]
    assert rendered(readme).count("<table>") == 3
    before = readme.stat().st_mtime_ns
    cli("experiment study.toml --check")
    cli("experiment study.toml")
    assert readme.stat().st_mtime_ns == before


def test_a_chart_has_alt_text_and_a_path_from_the_document(folder):
    (folder / "docs").mkdir()
    page = folder / "docs/page.md"
    page.write_text("\n\n".join(map(marked, ["means", "differences chart", "differences"])))
    (folder / "study.toml").write_text(
        'out = "our (1)"\ndocuments = "docs/page.md"\ngames = 9\ncharts = ["means", "differences"]'
    )
    simbattle.experiment("study.toml")
    images = re.findall(r'<img src="(.*?)" alt="(.*?)"', rendered(page))
    assert [source for source, _ in images] == [
        "../our%20%281%29/means.svg",
        "../our%20%281%29/differences.svg",
    ]
    report = rendered(folder / "our (1)/report.md")
    assert [alt for _, alt in images] == re.findall(r'alt="(.+?)"', report)
    assert rendered(page).count("<table>") == 1


def test_alt_text_has_the_figures_only_if_all_fit(folder):
    simbattle.verify(games=9, out="checked")
    claims, shots, *others = re.findall(r'alt="(.+?)"', rendered(folder / "checked/report.md"))
    assert claims == "Measured against published mean shots"
    assert "; easy: " in shots
    assert max(map(len, others)) <= 150


@pytest.mark.parametrize("margin", ["> ", "- ", "1. ", "> - "])
def test_a_table_stays_in_its_list_or_quotation(cli, readme, margin):
    readme.write_text(margin + marked("ranking") + "\n")
    cli("experiment study.toml")
    assert re.search(r"</table>.*/simbattle -->\s*</(li|blockquote)>", rendered(readme), re.DOTALL)
    cli("experiment study.toml --check")


@pytest.mark.parametrize(
    ("mark", "encoding", "newline"),
    [
        (b"", "utf-8", "\n"),
        (codecs.BOM_UTF8, "utf-8", "\r\n"),
        (codecs.BOM_UTF16_LE, "utf-16-le", "\r\n"),
        (codecs.BOM_UTF16_BE, "utf-16-be", "\r"),
        (b"", "cp1251", "\r\n"),
        (b"", "shift-jis", "\n"),
    ],
)
def test_every_other_byte_stays(cli, readme, folder, mark, encoding, newline):
    text = f"{marked('ranking')}{newline}Бой \t\r\n\f\r{{}} {marked(FIGURE)}\n\n\nno last newline"
    (target := folder / "target.md").write_bytes(mark + text.encode(encoding))
    target.chmod(0o751)
    readme.symlink_to(target)
    cli("experiment study.toml")
    assert readme.is_symlink() and target.stat().st_mode & 0o777 == 0o751
    written = target.read_bytes()
    table, figure = contents(written.decode(encoding))
    assert html.unescape(figure) == hard().text()
    assert set(re.findall(r"\r\n?|\n", table)) == {newline}
    for content in (table, figure):
        written = written.replace(content.encode(encoding), b"")
    assert written == mark + text.encode(encoding)
    cli("experiment study.toml --check")


def test_markers_in_code_are_text(cli, readme):
    nonsense = "<!-- simbattle: nonsense -->"
    code = [
        f"\ufeff```md\n{nonsense}\n```",
        f"````\n```\n{nonsense}\n```\n{nonsense}\n````",
        f"- item\n\n  ~~~\n  {nonsense}\n  ~~~",
        f"> ```\n> {nonsense}\n> ```",
        f"Text.\n\n    {nonsense}",
        f"Say `{nonsense}`, ``a ` {nonsense}``, `over\ntwo {nonsense}` or \\{nonsense}.",
        "<!-- simbattle is what makes these -->",
        "A lone ` ends with its paragraph.",
    ]
    text = "\n\n".join([*code, "So \\` {} `and`", f"```\n{nonsense}\n"])
    readme.write_text(text.format(marked(FIGURE)))
    cli("experiment study.toml")
    assert readme.read_text() == text.format(marked(FIGURE, hard().text()))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (marked("rankng"), "unknown table or chart 'rankng'. Did you mean 'ranking'"),
        (marked("hit-rate"), "Add it to charts"),
        (marked(""), "name a table or a chart"),
        (marked("ranking strategy='hard"), "close its quotation marks"),
        (marked("ranking mean:9"), "0 to 6 decimals"),
        (marked("nowhere/ranking"), "no experiment nowhere.toml"),
        ("<!-- simbattle: ranking -->", "not closed"),
        (f"<!-- simbattle: ranking -->\n{marked('ranking')}", "not closed"),
        ("<!-- simbattle: ranking\n<!-- /simbattle -->", "never ends"),
        ("<!-- simbattle ranking -->\n<!-- /simbattle -->", "write this marker as"),
        ("<!-- /simbattle -->", "closes nothing"),
    ],
)
def test_a_broken_marker_is_refused_before_any_game(cli, readme, folder, text, message):
    readme.write_bytes(before := f"# Title\r\n\r{text}\n".encode())
    for flag in ("", "--check"):
        error = cli(f"experiment study.toml {flag}", status=2).err
        assert "README.md, line 3: " in error and message in error
    assert readme.read_bytes() == before
    assert not (folder / "figures").exists()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("ranking strategy=hard maen", "Did you mean 'mean'"),
        ("ranking strategy=easy mean", "unknown strategy 'easy'"),
        ("ranking mean", "2 rows fit this single figure; say which, such as strategy=hard"),
        ("ranking chart", "unknown chart 'ranking'"),
        ("ranking-2", "unknown table or chart"),
    ],
)
def test_a_marker_that_fits_no_result_stops_all_writing(cli, readme, folder, words, message):
    (folder / "study.toml").write_text(STUDY.replace('"README.md"', '"good.md", "README.md"'))
    (folder / "good.md").write_text(marked(FIGURE))
    readme.write_text(f"\n{marked(words)}")
    error = cli("experiment study.toml", status=2).err
    assert "README.md, line 2: " in error and message in error
    assert (folder / "good.md").read_text() == marked(FIGURE)
    assert [path.name for path in (folder / "figures").iterdir()] == ["games"]


def test_a_figure_that_would_turn_its_line_into_html_is_warned_of(cli, readme):
    readme.write_text(f"It needs {marked(FIGURE)}.\n\n{marked(FIGURE)} is *few*.\n")
    assert re.findall(r"line (\d): Markdown reads", cli("experiment study.toml").err) == ["3"]


def test_a_document_must_exist(cli, readme):
    assert "README.md is not a file" in cli("experiment study.toml", status=2).err


def test_labels_stay_text(cli, readme, folder):
    label = "=a|b `*x*` <!-- /simbattle --> [c](d)"
    (folder / "study.toml").write_text(
        STUDY.replace('"hard"', f'{{ strategy = "hard", label = "{label}" }}').replace(
            "charts = []", 'charts = "differences"'
        )
    )
    readme.write_text(
        f"So {marked('differences b')}.\n\n{marked('ranking')}\n\n{marked('differences chart')}"
    )
    cli("experiment study.toml")
    assert rendered(readme).count(f">{html.escape(label)}<") == 2
    assert rendered(readme).count("<img") == 1
    cli("experiment study.toml --check")


def test_a_row_is_found_however_an_editor_spells_it(cli, readme, folder):
    entry = '{ strategy = "hard", label = "très dur" }'
    (folder / "study.toml").write_text(STUDY.replace('"hard"', entry))
    readme.write_text("So " + marked('ranking\xa0strategy="tre\u0300s\r\n  dur" mean'))
    cli("experiment study.toml")
    assert contents(readme.read_text()) == [hard().text()]
    readme.write_text(marked('ranking strategy="très dur" mean'), "cp1252")
    assert "line 1: a marker with such letters" in cli("experiment study.toml", status=2).err


def check(cli, *words):
    found = cli("experiment study.toml --check --json", *words, status=1).json
    assert "README.md" in found["stale"]
    return [reason for reason in found["reasons"] if reason["file"] == "README.md"]


def test_check_says_which_figure_moved(cli, readme):
    readme.write_text(f"Prose.\n\nIt needs {marked(FIGURE)}, and {marked('differences finding')}.")
    assert [reason["cause"] for reason in check(cli)] == ["missing", "missing"]
    cli("experiment study.toml")
    readme.write_text(text := readme.read_text().replace("Prose.", "Other\nprose."))
    cli("experiment study.toml --check")
    [reason] = check(cli, "--seed", 1)
    [move] = reason.pop("moved")
    assert reason == {"file": "README.md", "line": 4, "marker": FIGURE, "cause": "moved"}
    assert [move["from"], move["to"]] == pytest.approx([hard().value, hard(1).value])
    shown = cli("experiment study.toml --check --seed 1", status=1).out.partition("README.md")[2]
    assert "line 4" in shown and f"from {hard().text()} to {hard(1).text()}" in shown
    assert readme.read_text() == text


def test_check_catches_hand_edits_but_no_upgrade(cli, readme, upgrade):
    readme.write_text(f"It needs {marked(FIGURE)}.\n\n{marked('ranking')}\n")
    cli("experiment study.toml")
    text = readme.read_text()
    upgrade()
    readme.write_bytes(text.replace("\n", "\r\n").encode())
    cli("experiment study.toml --check")
    for old, new, line in [
        (hard().text(), "1", 1),
        ("| sd |", "| SD |", 3),
        ("=hard", "=normal", 1),
    ]:
        readme.write_text(text.replace(old, new, 1))
        assert [(each["line"], each["cause"]) for each in check(cli)] == [(line, "edited")]
    readme.write_text(text)
    cli("experiment study.toml")
    assert readme.read_text() != text
    assert not list(readme.parent.glob("*.earlier-*"))


def test_experiments_share_a_document(cli, readme, folder):
    (folder / "other.toml").write_text(STUDY.replace("figures", "other") + "seed = 1")
    readme.write_text(text := f"A {marked(f'study/{FIGURE}')}, b {marked(f'./other/{FIGURE}')}")
    cli("experiment study.toml")
    assert contents(readme.read_text()) == [hard().text(), ""]
    cli("experiment study.toml --check")
    cli("experiment other.toml --check", status=1)
    cli("experiment other.toml")
    assert contents(readme.read_text()) == [hard().text(), hard(1).text()]
    cli("experiment study.toml --check")

    readme.write_text(text + marked("ranking"))
    assert "must too, as in study/ranking" in cli("experiment study.toml", status=2).err
    readme.write_text(text)
    (folder / "other.toml").write_text('strategies = "hard"')
    assert "other.toml doesn't keep this marker" in cli("experiment study.toml", status=2).err


def test_a_file_takes_the_claims_of_verify(cli, readme, folder):
    (folder / "study.toml").write_text('documents = "README.md"\ngames = 3\nclaims = "verify"')
    readme.write_text(marked("claims claim=sea-battle/hard published"))
    claims = cli("experiment study.toml --json", status=1).json["claims"]
    assert claims == simbattle.verify(games=3).to_dict()["claims"]
    assert contents(readme.read_text()) == ["38.4"]


def test_what_is_typed_while_games_are_played_is_kept(cli, readme, monkeypatch):
    def while_typing(*given, play=experiments.run_experiment):
        readme.write_text(f"Final {marked(FIGURE)}")
        return play(*given)

    monkeypatch.setattr(experiments, "run_experiment", while_typing)
    readme.write_text(f"A draft {marked(FIGURE)}")
    cli("experiment study.toml")
    assert readme.read_text() == f"Final {marked(FIGURE, hard().text())}"
