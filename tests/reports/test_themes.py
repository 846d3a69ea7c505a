"""The theme `both`: two files for a chart, of which a page shows the one that suits its reader."""

import json
import re
from pathlib import Path

import pytest
from matplotlib.colors import to_hex
from PIL import Image

import simbattle
from simbattle.reports.charts.options import ChartOptions
from simbattle.reports.images import Images
from tests.reports.test_documents import STUDY, marked, rendered

PICTURE = (
    r'<picture><source media="\(prefers-color-scheme: dark\)" srcset="(.*?)" />'
    r'<img src="(.*?)" alt="([^"]+)" /></picture>'
)


def is_dark(path):
    return "#0d1117" in Path(path).read_text()


@pytest.fixture
def readme(folder):
    study = STUDY.replace("charts = []", 'charts = "means"\ntheme = "both"')
    (folder / "study.toml").write_text(study)
    (folder / "README.md").write_text(marked("means"))
    return folder / "README.md"


def test_a_marker_and_the_report_show_both_files(cli, readme, folder):
    cli("experiment study.toml")
    for page in (readme, folder / "figures/report.md"):
        [(dark, light, _)] = re.findall(PICTURE, rendered(page))
        assert (Path(dark).name, Path(light).name) == ("means-dark.svg", "means.svg")
        assert is_dark(page.parent / dark) and not is_dark(page.parent / light)
    cli("experiment study.toml --check")
    with (dark := folder / "figures/means-dark.svg").open("a") as file:
        file.write("<!-- mine -->")
    assert cli("experiment study.toml --check --json", status=1).json["stale"] == [dark.name]
    assert "means-dark.svg was edited" in cli("experiment study.toml", status=2).err
    dark.unlink()
    assert "means-dark.svg is missing" in cli("experiment study.toml --check", status=1).out


def test_the_theme_changes(cli, readme, folder):
    cli("experiment study.toml --theme light")
    drawn = (folder / "figures/means.svg").stat().st_mtime_ns
    stale = cli("experiment study.toml --check --json", status=1).json["stale"]
    assert stale == ["report.md", "means-dark.svg", "README.md"]
    cli("experiment study.toml")
    said = cli("experiment study.toml --theme light").err
    assert "not updated: means-dark.svg" in said and "<picture>" not in readme.read_text()
    assert (folder / "figures/means.svg").stat().st_mtime_ns == drawn
    assert "means-dark.svg" in json.loads((folder / "figures/manifest.json").read_text())["files"]
    assert not list(folder.rglob("*.earlier-*"))


def test_no_two_charts_of_a_folder_share_a_file():
    images = Images(ChartOptions(theme="both"), names := ["x", "x-dark", "x-dark-dark"])
    assert len({file for name in names for file in images.files(name).values()}) == 6
    assert images.files("x-dark")["light"] == "x-dark.svg"


def test_a_single_chart_spares_one_that_is_called_dark(cli, folder):
    (folder / "t.csv").write_text("shots\n40\n50\n45\n")
    cli("plot t.csv --kind means --out x-dark.svg")
    own = (folder / "x-dark.svg").read_bytes()
    command = "plot t.csv --kind means --out x.svg --theme both"
    assert "x-dark.svg is a chart of its own" in cli(command, status=2).err
    assert not (folder / "x.svg").exists()
    written = cli(f"{command} --force --json").json
    assert written == {"path": "x.svg", "dark": "x-dark.svg", "data": "x.csv"}
    assert is_dark("x-dark.svg") and not is_dark("x.svg")
    assert (folder / "x-dark.earlier-1.svg").read_bytes() == own
    assert "x-dark.svg" in cli(f"{command} --title New").err
    assert len(list(folder.glob("*.earlier-*"))) == 1
    assert "not updated: x-dark.svg" in cli(command.replace("both", "light")).err


def test_a_game_is_pictured_twice_and_a_returned_figure_is_light(folder):
    game = simbattle.replay("hard", out="game.PNG", theme="both", dpi=30)
    corners = [Image.open(p).convert("RGB").getpixel((0, 0)) for p in (game.path, game.dark_path)]
    assert (game.dark_path.name, corners) == ("game-dark.PNG", [(255, 255, 255), (13, 17, 23)])
    assert to_hex(game.plot().get_facecolor()) == "#ffffff"


def test_alt_text_is_neither_html_nor_markdown(cli, readme):
    cli("experiment study.toml --title", '"><b> *a* [b](c) | `d`')
    [(_, _, alt_text)] = re.findall(PICTURE, readme.read_text())
    assert alt_text.startswith("&quot;&gt;&lt;b&gt; &#42;a&#42; &#91;b&#93;(c) &#124; &#96;d")


@pytest.mark.parametrize(
    ("name", "setting", "is_warned"),
    [("page", "", True), ("index", "", False), ("page", "use_directory_urls: false", False)],
)
def test_mkdocs_needs_a_setting(cli, readme, folder, name, setting, is_warned):
    (folder / "docs").mkdir()
    readme.rename(folder / f"docs/{name}.md")
    study = (folder / "study.toml").read_text()
    (folder / "study.toml").write_text(study.replace("README", f"docs/{name}"))
    (folder / "mkdocs.yml").write_text(f"site_name: Ours\n{setting}\n")
    assert ("use_directory_urls" in cli("experiment study.toml").err) == is_warned
