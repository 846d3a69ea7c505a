"""Charts: what they take instructions in, what they show, and the data saved beside them."""

import io
import re
import shutil

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from PIL import Image

import simbattle
from simbattle import InputError
from simbattle.reports.charts.options import ChartOptions, Name
from simbattle.reports.charts.styles import pens_for
from simbattle.reports.kinds.registry import CHARTS
from tests.processes import ROOT

EIGHT = ["random", "stack", "hunt", "parity", *(f"density:weight={n}" for n in (1, 2, 3, 5))]
PEOPLE = "Player;Shots\nAnn;40\nBo;52\nAnn;44\nBo;50\nAnn;48\n"


@pytest.fixture(scope="module")
def pair():
    return simbattle.compare(["normal", "hard"], games=200)


def legend(axes):
    return [text.get_text() for text in axes.get_legend().get_texts()]


def pens_in(figure):
    [axes] = figure.axes
    lines = zip(legend(axes), axes.get_legend().get_lines(), strict=True)
    return {name: (to_hex(line.get_color()), line.get_marker()) for name, line in lines}


def words(figure):
    return [text.get_text() for text in figure.findobj(lambda x: hasattr(x, "get_text"))]


def study(folder, text, **options):
    (folder / "study.toml").write_text(f"games = 40\ntables = []\n{text}")
    return simbattle.experiment("study.toml", **options)


def test_every_choice_reaches_the_figure(pair):
    figure = pair.plot(
        "distribution",
        size="7x3",
        title="Mine",
        caption="",
        labels={"hard": "$Hard$"},
        colours=["hard=teal"],
        x_limits=(20, None),
        y_limits="0:50",
        x_lines={38.4: "published"},
        y_lines=10,
        bin_width=10,
    )
    [axes] = figure.axes
    assert figure.get_size_inches().tolist() == [7, 3]
    assert (figure.get_suptitle(), figure.get_supxlabel()) == ("Mine", "")
    assert legend(axes)[0].startswith("$Hard$: ")
    assert (axes.get_xlim()[0], axes.get_ylim()) == (20, (0, 0.5))
    *_, upright, across = axes.lines
    assert (upright.get_xdata()[0], across.get_ydata()[0]) == (38.4, 0.1)
    assert "published" in words(figure)
    shares, edges, _ = axes.patches[1].get_data()
    assert set(edges % 10) == {0.5} and to_hex(axes.patches[1].get_edgecolor()) == "#008080"
    counts, _ = np.histogram(pair.runs["hard"].to_frame().shots, edges)
    assert shares == pytest.approx(counts / 200)


def test_a_command_a_file_and_python_draw_the_same_bytes(cli, folder):
    (folder / "sub").mkdir()
    (folder / "sub/paper.mplstyle").write_text('figure.facecolor: "#fdf6e3"  # sand\nfont.size: 8')
    (folder / "sub/study.toml").write_text(
        """
        games = 40
        strategies = ["normal", "hard"]
        style = "paper.mplstyle"
        chart_format = "png"
        dpi = 50
        labels = { hard = "Hard" }
        charts = [{ kind = "finished", title = "Ours", size = "6x3", x_lines = ["45=par"] }]
        """
    )
    cli("experiment sub/study.toml --out file")
    options = "--style sub/paper.mplstyle --dpi 50 --labels hard=Hard --title Ours --size 6x3"
    cli(f"compare normal hard --games 40 --out cli --chart-format png --x-lines 45=par {options}")
    same = {"style": "sub/paper.mplstyle", "dpi": 50, "labels": {"hard": "Hard"}, "title": "Ours"}
    same |= {"size": (6, 3), "x_lines": {45: "par"}, "chart_format": "png"}
    simbattle.compare(["normal", "hard"], games=40, out="python", **same)
    [picture] = {(folder / out / "finished.png").read_bytes() for out in ("file", "cli", "python")}
    with Image.open(io.BytesIO(picture)) as image:
        assert (image.size, image.getpixel((0, 0))[:3]) == ((300, 150), (0xFD, 0xF6, 0xE3))


def test_the_check_follows_a_style_files_content_and_not_its_place(folder):
    (folder / "paper.mplstyle").write_text("font.size: 8")
    study(folder, 'out = "figures"\nstyle = "paper.mplstyle"\ncharts = "means"')
    manifest = (folder / "figures/manifest.json").read_text()
    simbattle.experiment(folder / "study.toml")
    assert (folder / "figures/manifest.json").read_text() == manifest
    (folder / "paper.mplstyle").write_text("font.size: 12")
    assert simbattle.experiment("study.toml", check=True).stale == ["means.svg"]


def test_shared_limits_go_only_to_charts_with_the_same_axis(folder):
    charts = '["finished", "means", "differences", { kind = "hit-rate", x_limits = [1, 9] }]'
    result = study(
        folder, f'strategies = ["normal", "hard"]\nx_limits = "20:70"\ncharts = {charts}'
    )
    limits = {kind: result.plot(kind).axes[0].get_xlim() for kind in ("finished", "means")}
    assert limits == {"finished": (20, 70), "means": (20, 70)}
    assert result.plot("differences").axes[0].get_xlim()[0] < 0
    assert result.plot("hit-rate").axes[0].get_xlim() == (1, 9)


def test_a_series_keeps_its_pen_through_a_report_and_its_name_as_typed(folder):
    six = EIGHT[:6]
    sections = (f"[[sections]]\nstrategies = {names}\n" for names in (six, six[:0:-1]))
    text = "".join(sections).replace("'stack'", "'stack:checkerboard'")
    result = study(folder, f'charts = "hit-rate"\ncolours = "stack:checkerboard=navy"\n{text}')
    first, second = (pens_in(result.plot(name)) for name in ("hit-rate", "hit-rate-2"))
    assert second.items() <= first.items()
    assert len({colour for colour, _ in first.values()}) == 6
    assert first["stack:checkerboard"][0] == "#000080"


def test_solid_lines_are_told_apart_by_markers_that_the_ranking_leaves_alone():
    result = simbattle.compare(["stack", "density", "hunt"], games=100)
    kinds = ("finished", "distribution", "hit-rate")
    finished, distribution, hit_rate = (result.plot(kind) for kind in kinds)
    assert len({marker for _, marker in pens_in(hit_rate).values()}) == 3
    for figure in (finished, distribution):
        assert {name.partition(":")[0]: p for name, p in pens_in(figure).items()} == pens_in(
            hit_rate
        )
        [axes] = figure.axes
        assert {each.get_linestyle() for each in (*axes.lines, *axes.patches)} <= {
            "-",
            "solid",
            "None",
        }


def test_no_two_series_share_a_colour():
    pens = pens_for([*map(str, range(38)), "hard", "easy"], {"7": "#CC79A7"}).values()
    assert len({to_hex(pen.colour) for pen in pens}) == 40


def test_rule_sets_are_told_apart_by_their_labels(folder):
    rules = '[{ preset = "classic", sunk = "none", label = "Nothing" }, "classic"]'
    top = f'rules = {rules}\nlabels = {{ classic = "Length" }}\nstrategies = "density"\n'
    sweep = '[[sections]]\nsweep = { option = "weight", values = [1, 5] }'
    result = study(folder, f'{top}[[sections]]\ncharts = ["means", "changes"]\n{sweep}')
    rows = result.plot("means").axes[0].get_yticklabels()
    assert [row.get_text() for row in rows] == ["Nothing", "Length"]
    assert "Nothing → Length" in words(changes := result.plot("changes"))
    assert "changing sunk" in changes.get_suptitle()
    [axes] = result.plot("sweep").axes
    assert legend(axes) == ["Nothing", "Length"]
    assert axes.lines[0].get_color() != axes.lines[1].get_color()


def test_a_label_changes_only_the_name():
    chart_options = ChartOptions(labels=["1=Ann", "classic=Boxed", "density:weight=5 = w=5"])
    assert chart_options.worded((Name("1"), ", seed 1")) == "Ann, seed 1"
    assert chart_options.worded(Name("classic board=9x9")) == "Boxed board=9x9"
    assert chart_options.worded((Name("density:weight=5"), Name("classical"))) == "w=5classical"


def test_distributions_get_rows_when_they_would_hide_each_other(pair):
    assert pair.plot("distribution").axes[0].get_xlabel().endswith(", in bins of 5")
    for names in (EIGHT, ["random", "hard"]):
        result = simbattle.compare(names, rules="classic", games=99)
        axes = result.plot("distribution", bin_width=1).axes[0]
        ranked = list(result.tables["ranking"].strategy)
        assert [row.get_text() for row in axes.get_yticklabels()] == ranked
        # On one scale, every shape has the same area, since each holds all of its games.
        shapes = [patch.get_data() for patch in axes.patches]
        areas = [(base - heights).sum() for heights, _, base in shapes]
        assert areas == pytest.approx([areas[0]] * 2 * len(names))


def test_finished_gives_the_medians(pair):
    for text, name in zip(legend(pair.plot("finished").axes[0]), ["hard", "normal"], strict=True):
        assert text.startswith(f"{name}: median {pair.runs[name].to_frame().shots.median():g}")


def test_many_curves_get_a_panel_each_on_shared_axes():
    result = simbattle.compare(EIGHT, rules="classic", games=99)
    panels = result.plot("finished").axes
    titles = [axes.get_title("left").partition("\n")[0] for axes in panels]
    assert titles == list(result.tables["ranking"].strategy)
    assert len({(axes.get_xlim(), axes.get_ylim()) for axes in panels}) == 1


@pytest.mark.parametrize("kind", ["finished", "matches"])
def test_the_figures_of_many_strategies_dont_overlap_in_a_small_chart(kind):
    named = dict(zip(["a name that goes on for much too long", *"bcdefgh"], EIGHT, strict=True))
    figure = simbattle.compare(named, games=30, max_shots=50).plot(kind, size="6x4")
    figure.draw_without_rendering()
    texts = [text for axes in figure.axes for text in (axes._left_title, *axes.texts)]
    boxes = [text.get_window_extent() for text in texts if text.get_text()]
    assert len(boxes) >= 8 and [box.count_overlaps(boxes) for box in boxes] == [1] * len(boxes)


def test_a_title_has_a_finding_only_if_the_intervals_show_it(pair):
    assert (
        pair.plot("means").get_suptitle() == "hard needs fewer shots than normal under sea-battle"
    )
    close = simbattle.compare(["density", "density:weight=49", "hunt"], games=99)
    assert close.plot("means").get_suptitle() == "Mean shots to sink the fleet under sea-battle"
    for kind in ("distribution", "finished", "differences", "matches"):
        assert not re.search("[0-9]|density", close.plot(kind).get_suptitle())


def test_plot_draws_every_kind_with_its_data(folder):
    a, b = (simbattle.run(f"density:weight={n}", games=30) for n in (1, 9))
    other = simbattle.run("density:weight=1", games=30, placement="edges")
    shots = {"a": a.to_frame().shots, "b": b.to_frame().shots}
    data = {}
    for kind in CHARTS.keys() - {"hardest"}:
        runs, labels = ([a, other], []) if kind == "changes" else ([a, b], ["a", "b"])
        result = simbattle.plot(runs, kind=kind, label=labels, out=f"{kind}.svg")
        data[kind] = pd.read_csv(result.to_dict()["data"])
    for name, played in shots.items():
        own = {k: t[t.strategy == name] for k, t in data.items() if "strategy" in t}
        assert own["distribution"].share @ own["distribution"].shots == pytest.approx(
            played.mean(), abs=1e-3
        )
        shares = [(played <= most).mean() for most in own["finished"].shots]
        assert own["finished"].finished.tolist() == pytest.approx(shares, abs=1e-6)
        assert own["means"]["mean"].item() == pytest.approx(played.mean())
        width = 2 * 2.262157 * played[:10].std() / 10**0.5  # Student's t, 9 degrees of freedom
        assert own["precision"].set_index("games").width[10] == pytest.approx(width)
    assert data["sweep"].value.tolist() == [1, 9]
    assert data["sweep"]["mean"].tolist() == data["means"].sort_values("strategy")["mean"].tolist()
    assert data["differences"].difference.item() == pytest.approx((shots["a"] - shots["b"]).mean())
    assert data["fleets"].share.sum() == pytest.approx(17, abs=1e-3)


def test_plot_takes_anyones_table(cli, folder):
    (folder / "people.csv").write_text(PEOPLE)
    played = simbattle.run("hard", games=20).to_frame()
    played.to_parquet("frame.parquet")
    shown = cli("plot people.csv frame.parquet --kind means --out people.svg --force --json").json
    data = pd.read_csv(shown["data"]).sort_values("strategy")
    assert data.strategy.tolist() == ["Ann", "Bo", "hard"]
    assert set(data.rules) == {"sea-battle"}
    assert data["mean"].tolist() == pytest.approx([44, 51, played.shots.mean()])
    assert (folder / "people.csv").read_text() == PEOPLE
    pooled = simbattle.plot(pd.read_csv("people.csv", sep=";"), by="").tables["ranking"]
    assert pooled["mean"].tolist() == [46.8]


@pytest.mark.parametrize(
    ("table", "said"),
    [
        ("shot\n3", "unknown column 'shots'"),
        ("shots\n", "no games"),
        ("shots\n30\n4.5", "line 3"),
        ("shots,player\n,a", "line 2"),
        ("shots\n1e300", "whole number"),
        ('shots\n"3', "isn't closed"),
        ("", "no games"),
        ("player,shots\n" + "".join(f"{n},40\n" for n in range(101)), "101 series"),
    ],
)
def test_a_bad_table_is_refused(cli, folder, table, said):
    (folder / "t.csv").write_text(table)
    assert said in cli("plot t.csv --out new/t.svg", status=2).err
    assert not (folder / "new").exists()


def test_only_our_own_data_is_replaced(cli, folder):
    for name, games in (("a", 5), ("b", 9)):
        cli(f"run --games {games} --out {name}.parquet")
    cli("plot a.parquet --out chart.pdf")
    first = (folder / "chart.csv").read_text()
    cli("plot b.parquet --kind means --out chart.png")
    assert (folder / "chart.csv").read_text() != first
    (folder / "chart.csv").write_text("mine")
    assert "isn't saved" in cli("plot a.parquet --out chart.pdf").err
    assert (folder / "chart.csv").read_text() == "mine"
    cli("plot a.parquet --out chart.pdf --force")
    assert (folder / "chart.csv").read_text() == first
    assert (folder / "chart.earlier-1.csv").read_text() == "mine"
    pdf = (folder / "chart.pdf").read_bytes()
    assert b"/FontFile2" in pdf and b"/Type3" not in pdf


def test_odds_and_replay_draw_a_shot_alike(folder):
    game = simbattle.replay("hard", rules="classic", shot=12)
    shots = game.to_dict()["moves"][:12]
    odds = simbattle.odds(shots, rules="classic", out="odds.svg")

    def symbols(result):
        """A position doesn't say which hits a sinking accounts for, so X and x count as one."""
        lines = result.plot().axes[0].lines
        return {(*line.get_xydata()[0], line.get_marker().lower()) for line in lines}

    assert symbols(odds) == symbols(game) and len(symbols(odds)) == 12
    assert {"miss", "hit", "last shot"} <= set(legend(game.plot().axes[0]))
    chances = pd.read_csv("odds.csv").chance
    assert chances.tolist() == pytest.approx(np.ravel(odds.to_dict()["odds"]), abs=1e-6)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("--size 8", "8x4.5"),
        ("--size 800x600", "in inches"),
        ("--size nanx3", "in inches"),
        ("--size 50x50 --dpi 1200", "pixels"),
        ("--dpi 0", "--dpi"),
        ("--x-limits 60:20", "lower end"),
        ("--x-limits 500:", "whole chart"),
        ("--x-lines soon", "--x-lines"),
        ("--kind precision --y-lines 0", "logarithmic"),
        ("--bin-width 0", "--bin-width"),
        ("--labels hard", "then ="),
        ("--labels hart=Hard", "Did you mean 'hard'"),
        ("--colours hard=reddish", "no colour"),
        ("--style none.mplstyle", "no style file"),
        ("--style key.mplstyle", "font.sise on line 2"),
        ("--style value.mplstyle", "line 1"),
        ("--style g.parquet", "no matplotlib style"),
        ("--kind differences", "two or more"),
        ("--kind sweep", "differ in one option"),
    ],
)
def test_a_bad_choice_is_refused(cli, folder, options, said):
    shutil.copy(ROOT / "tests/samples/games-1.parquet", "g.parquet")
    (folder / "key.mplstyle").write_text("font.size: 8\nfont.sise: 8")
    (folder / "value.mplstyle").write_text("font.size: big")
    assert said in cli(f"plot g.parquet --label hard --out g.png {options}", status=2).err
    assert not list(folder.glob("g.[pc][ns][gv]"))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('charts = [{ kind = "means", titel = "" }]', "Did you mean 'title'"),
        ('charts = [{ kind = "means", size = 3 }]', "chart 'means': size"),
        ('charts = ["means", { kind = "means", title = "" }]', "one of each kind"),
        ('[[sections]]\ncolours = { herd = "red" }', "Did you mean 'hard'"),
    ],
)
def test_a_bad_key_is_refused_before_any_game(folder, text, said):
    with pytest.raises(InputError, match=said):
        study(folder, text, out="figures")
    assert not (folder / "figures").exists()


def test_an_adjusted_figure_is_drawn_and_said_to_be():
    result = simbattle.compare(["normal", "hard"], games=100, adjust=True)
    found, figure = result.to_dict(), result.plot("means")
    points = [line.get_xdata()[0] for line in figure.axes[0].lines if len(line.get_xdata()) == 1]
    assert points == sorted(each["adjusted"]["mean"] for each in found["strategies"])
    assert "luck" in figure.axes[0].get_xlabel()
    point = result.plot("differences").axes[0].lines[2].get_xdata()[0]
    assert point == found["pairs"][0]["adjusted"]["difference"]
    *_, plain, adjusted = result.plot("precision").axes[0].lines
    hard = found["strategies"][1]
    assert plain.get_ydata()[-1] == pytest.approx(np.ptp(hard["ci95"]))
    assert adjusted.get_ydata()[-1] == pytest.approx(np.ptp(hard["adjusted"]["ci95"]))


def test_a_sweep_with_searches_draws_both_figures_of_their_table(folder):
    sweep = 'strategies = "density"\nsweep = { option = "weight", values = [9, 1] }\nhide = 400\n'
    study(folder, f'{sweep}[[sections]]\ntables = "hardest"\ncharts = "sweep"', out="out")
    table, chart = (pd.read_csv(folder / f"out/{name}.csv") for name in ("hardest", "sweep"))
    assert chart.value.tolist() == [1, 9, 1, 9]
    assert chart.fleets.tolist() == ["hardest found"] * 2 + ["usual"] * 2
    assert chart["mean"].tolist() == pytest.approx([*table.hardest[::-1], *table.usual[::-1]])


def test_the_gallery_has_every_kind():
    page = (ROOT / "results/gallery/report.md").read_text()
    assert [kind for kind in CHARTS if f"-{kind}.svg)" not in page] == []
