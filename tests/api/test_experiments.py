import csv
import shutil
from xml.etree import ElementTree

import numpy as np
import pytest

import simbattle
from simbattle.reports.kinds.registry import CHARTS, TABLES
from tests.processes import ROOT

SMALL = 'out = "figures"\ngames = 200\nstrategies = ["normal", "hard"]\ncharts = ["means"]\n'


def snapshot(folder):
    return {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in folder.rglob("*.*")}


def rows(path):
    with path.open() as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("games", [1, 100])
def test_every_table_and_chart(cli, folder, games):
    (folder / "all.toml").write_text(
        f"""
        games = {games}
        hide = 200
        theme = "dark"
        strategies = ["normal", "hard"]
        sweep = {{ option = "board", values = [8, 9] }}
        tables = {list(TABLES)}
        charts = {list(CHARTS)}
        """
    )
    shown = cli("experiment all.toml --out all").out
    report = (folder / "all/report.md").read_text()
    assert "nan" not in shown + report
    assert {path.stem for path in folder.glob("all/*.csv")} >= set(TABLES)
    for kind in CHARTS:
        charts = list(folder.glob(f"all/{kind}*.svg"))
        assert charts
        assert all(
            rows(c.with_suffix(".chart.csv" if c.stem in TABLES else ".csv")) for c in charts
        )
        assert all(
            f"({chart.name})" in report and "#0d1117" in chart.read_text() for chart in charts
        )


@pytest.mark.parametrize(
    "name", ["means.svg", "means.csv", "ranking.csv", "finished-hasbro.svg", "matches.csv"]
)
def test_a_users_own_file_is_refused_before_any_game(cli, folder, name):
    (folder / "study.toml").write_text(
        'out = "figures"\ngames = 9\nrules = ["classic", "hasbro"]\nstrategies = "easy"\n'
        'tables = ["ranking", "matches"]\ncharts = ["means", "finished"]'
    )
    (folder / "figures").mkdir()
    for each in (name, "finished.svg", "means-of-mine.svg"):
        (folder / "figures" / each).write_text("mine")
    assert f"{name} exists" in cli("experiment study.toml", status=2).err
    assert not (folder / "figures/games").exists()
    if name == "means.svg":
        (folder / "figures" / name).unlink()
        cli("experiment study.toml")


def test_a_users_own_file_may_have_the_name_of_what_would_be_empty(cli, folder):
    (folder / "study.toml").write_text(
        'out = "."\ngames = 9\nstrategies = "easy"\n'
        'tables = ["ranking", "differences", "changes"]\ncharts = ["differences", "changes"]'
    )
    mine = [folder / name for name in ("differences.csv", "changes.csv", "differences.svg")]
    for each in mine:
        each.write_text("mine")
    cli("experiment study.toml")
    assert {each.read_text() for each in mine} == {"mine"}


@pytest.mark.parametrize(
    ("baseline", "pairs"),
    [
        ("Mine", [("easy", "Mine")]),
        ("normal", [("easy", "Mine")]),
        ("Easy", [("Mine", "easy")]),
        ("density:weight=5", [("easy", "density:weight=5"), ("Mine", "density:weight=5")]),
    ],
)
def test_a_baseline_is_a_label_or_a_strategy(folder, baseline, pairs):
    study = 'games = 9\nstrategies = ["easy", {strategy = "normal", label = "Mine"}]\nbaseline = '
    (folder / "study.toml").write_text(f'{study}"{baseline}"')
    [group] = simbattle.experiment("study.toml").to_dict()["comparisons"]
    assert [(pair["a"], pair["b"]) for pair in group["pairs"]] == pairs
    (folder / "study.toml").write_text(f'{study}"mine"')
    with pytest.raises(simbattle.InputError, match="unknown baseline 'mine'"):
        simbattle.experiment("study.toml")


def test_the_grid_and_a_sweep_give_the_runs_that_run_gives(cli, folder):
    (folder / "grid.toml").write_bytes(
        """
        Games = 100
        [[sections]]
        title = "Grid"
        rules = ["russian", { preset = "classic", board = "9x9" }]
        strategies = ["easy", "hard"]
        placements = ["edges", "spread"]
        charts = []
        [[sections]]
        title = "Sweep"
        strategies = "hard"
        sweep = { option = "weight", values = [1, 3] }
        """.replace("\n", "\r\n").encode("utf-8-sig")
    )
    cli("experiment grid.toml --out grid")
    ranking, sweep = rows(folder / "grid/grid-ranking.csv"), rows(folder / "grid/sweep-sweep.csv")
    assert len(ranking) == 8
    for row, options in [
        (ranking[6], "--rules classic --board 9x9 --placement spread"),
        (sweep[1], "--strategy density:weight=3"),
    ]:
        assert float(row["mean"]) == cli(f"run --games 100 --json {options}").json["mean"]


def test_check_changes_nothing_and_notices_every_kind_of_staleness(cli, folder):
    study, figures = folder / "study.toml", folder / "figures"
    study.write_text(SMALL)
    cli("experiment study.toml --check", status=1)
    assert not figures.exists()
    cli("experiment study.toml")
    games = snapshot(figures / "games")
    cli("experiment study.toml")
    assert snapshot(figures / "games") == games

    shutil.rmtree(figures / "games")  # as in a fresh clone
    before = snapshot(figures)
    cli("experiment study.toml --check")
    study.write_text(SMALL + "seed = 1")
    assert "means.svg" in cli("experiment study.toml --check --json", status=1).json["stale"]
    study.write_text(SMALL + 'theme = "dark"')
    assert cli("experiment study.toml --check --json", status=1).json["stale"] == ["means.svg"]
    assert snapshot(figures) == before

    study.write_text(SMALL)
    for name in ("means.svg", "report.md"):
        with (figures / name).open("a") as file:
            file.write("edited")
    assert cli("experiment study.toml --check --json", status=1).json["stale"] == [
        "report.md",
        "means.svg",
    ]


def reasons(cli, *words):
    found = cli("experiment study.toml --check --json", *words, status=1).json
    assert found["stale"] == [reason["file"] for reason in found["reasons"]]
    return {reason["file"]: reason["cause"] for reason in found["reasons"]}


def test_check_says_which_figure_moved_and_from_what_to_what(cli, folder):
    (folder / "study.toml").write_text(SMALL)
    was, now = (simbattle.run("hard", games=200, seed=seed).summary.headline for seed in (0, 1))
    cli("experiment study.toml")
    shown = cli("experiment study.toml --check --seed 1", status=1).out
    assert f"strategy=hard: mean moved from {was.text()} to {now.text()}" in shown
    found = cli("experiment study.toml --check --seed 1 --json", status=1).json["reasons"]
    move = next(reason for reason in found if reason["file"] == "ranking.csv")["moved"][0]
    assert (move["row"], move["column"]) == ({"strategy": "hard"}, "mean")
    assert [move["from"], *move["from_ci95"], move["to"], *move["to_ci95"]] == pytest.approx(
        [*was, *now]
    )


def test_check_lets_a_later_version_reword_restyle_and_add(cli, folder, upgrade):
    (folder / "study.toml").write_text(SMALL)
    cli("experiment study.toml")
    before = snapshot(folder / "figures")
    upgrade()
    cli("experiment study.toml --check")
    for name in ("report.md", "ranking.csv", "means.svg", "means.csv"):
        path = folder / "figures" / name
        path.write_bytes(before[path][1].replace(b"\n", b"\r\n"))  # as git may
        cli("experiment study.toml --check")
        path.write_bytes(before[path][1].replace(b"hard", b"herd"))
        assert reasons(cli) == {name: "edited"}
        path.unlink()
        assert reasons(cli) == {name: "missing"}
        path.write_bytes(before[path][1])
    cli("experiment study.toml")
    after = snapshot(folder / "figures")
    assert {path.name for path in after if after[path][1] != before.get(path, "  ")[1]} >= {
        *("report.md", "ranking.csv", "differences.csv", "means.svg", "endings.csv")
    }


@pytest.mark.parametrize(
    ("line", "stale"),
    [
        ('title = "Ours"', {}),
        ('description = "Ours"', {}),
        ('tables = ["ranking"]', {}),
        ("within = 40", {"ranking.csv": "settings"}),
        ('chart_format = "png"', {"means.png": "missing"}),
        ("worst = 1", {"worst.csv": "missing"}),
    ],
)
def test_check_notices_what_the_user_asks_anew(cli, folder, line, stale):
    (folder / "study.toml").write_text(SMALL)
    cli("experiment study.toml")
    (folder / "study.toml").write_text(f"# Nothing new.\nSeed = 0\nformat = 1\n{SMALL}")
    cli("experiment study.toml --check")
    (folder / "study.toml").write_text(SMALL + line)
    assert reasons(cli) == {"report.md": "settings"} | stale


def test_check_notices_one_charts_options_and_its_style_file(cli, folder):
    study, style = folder / "study.toml", folder / "paper.mplstyle"
    style.write_text("font.size: 8")
    study.write_text(SMALL.replace('"means"', '{ kind = "means", style = "paper.mplstyle" }'))
    cli("experiment study.toml")
    style.write_text("font.size: 12")
    assert reasons(cli) == {"means.svg": "settings"}
    style.write_text("font.size: 8")
    study.write_text(study.read_text().replace("style =", 'size = "5x3", style ='))
    assert reasons(cli) == {"means.svg": "settings"}


@pytest.mark.slow
def test_check_notices_two_bots_that_swap_their_results(cli, folder):
    def bots(first, second):
        pick = "\ndef {}(view, rng):\n    return tuple(np.argwhere(view.open)[{}])\n".format
        (folder / "bot.py").write_text("import numpy as np" + pick(first, 0) + pick(second, -1))

    (folder / "study.toml").write_text(
        'games = 9\nstrategies = ["bot.py:a", "bot.py:b"]\n'
        'adjust = false\ntables = "ranking"\ncharts = "finished"'
    )
    bots("a", "b")
    cli("experiment study.toml")
    bots("b", "a")
    names = ["report.md", "ranking.csv", "finished.svg", "finished.csv"]
    assert reasons(cli) == dict.fromkeys(names, "moved")


def test_check_needs_no_games_for_what_the_report_leaves_out(cli, folder):
    (folder / "study.toml").write_text(SMALL + "tables = []")
    cli("experiment study.toml")
    shutil.rmtree(folder / "figures/games")
    assert cli("experiment study.toml --check --json").json["ok"]


def test_check_notices_an_edited_bot_beside_the_file(cli, folder):
    (folder / "docs").mkdir()
    bot = folder / "docs/bot.py"
    shutil.copy(ROOT / "docs/examples/bot.py", bot)
    (folder / "docs/study.toml").write_text(
        'games = 10\nstrategies = ["bot.py:shoot"]\ncharts = []'
    )
    cli("experiment docs/study.toml")
    cli("experiment docs/study.toml --check")
    bot.write_text(
        bot.read_text()
        .replace("view.unresolved", "view.hits")
        .replace("rng.integers(len(cells))", "0")
    )
    cli("experiment docs/study.toml --check", status=1)


def test_claims_pass_fail_or_show_a_known_gap(cli, folder):
    def claim(published, more):
        return f'[[claims]]\nstrategy = "normal"\npublished = {published}\n{more}\n'

    study = folder / "claims.toml"
    study.write_text(
        "games = 3000\n" + claim(50, "") + claim(55, 'tolerance = 0.5\ngap = "other rules"')
    )
    assert [c["verdict"] for c in cli("experiment claims.toml --json").json["claims"]] == [
        "pass",
        "gap",
    ]
    study.write_text("games = 3000\n" + claim(52.5, "sample = 2000"))
    assert "fail" in cli("experiment claims.toml", status=1).out


def test_a_sections_placement_beats_the_files_and_claims_inherit_it(cli, folder):
    (folder / "study.toml").write_text(
        'games = 5\nplacements = "uniform"\n[[sections]]\nplacement = "edges"\ncharts = []\n'
        '[[claims]]\nstrategy = "hard"\npublished = 39'
    )
    result = cli("experiment study.toml --json", status=1).json
    assert [group["rules"] for group in result["comparisons"]] == ["sea-battle placement=edges"]
    assert result["claims"][0]["rules"] == "sea-battle placement=uniform"


def test_users_text_stays_text(cli, folder):
    label = "=_a|b $x^2$ <b>../*é*"
    strategies = f'[{{ strategy = "hard", label = "{label}" }}, "easy"]'
    (folder / "odd.toml").write_text(f'title = "{label}"\ngames = 20\nstrategies = {strategies}')
    cli("experiment odd.toml --out odd")
    assert label in "".join(ElementTree.parse(folder / "odd/distribution.svg").getroot().itertext())
    assert rows(folder / "odd/ranking.csv")[0]["strategy"] == f"'{label}"
    assert r"\_a\|b \$x^2\$ \<b\>../\*é\*" in (folder / "odd/report.md").read_text()
    assert len(list(folder.glob("odd/games/*.parquet"))) == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('stratgies = ["hard"]', "unknown key 'stratgies'. Did you mean 'strategies'"),
        ("[[sections]]\ngmes = 5", "section 1: unknown key 'gmes'"),
        ('rules = [{ preset = "classic", bord = 5 }]', "unknown key 'bord'"),
        ('sweep = { option = "weight", value = [1] }', "sweep: unknown key 'value'"),
        ('sweep = { option = "weight", values = [1] }', "sweep easy: unknown option"),
        ('strategies = ["hard"]\ngames = "many"', "games must be a whole number"),
        ('strategies = ["hard"]\ntouching = "yes"', "touching must be true or false"),
        ('placements = ["edges"]\nplacement = "spread"', "keep one"),
        ("strategies = []", "is empty"),
        ('charts = ["distributoin"]', "Did you mean 'distribution'"),
        ('charts = ["sweep"]', "needs a sweep"),
        ('[[claims]]\nstrategy = "hard"', "claim 1: the key 'published' is missing"),
        ('[[claims]]\nstrategy = "hard"\npublished = 38.4', "add its sample"),
        ("games = ", "not valid TOML"),
        ("games = " + "[" * 2000 + "]" * 2000, "hundreds deep"),
        ("games = " + "9" * 5000, "thousands of digits"),
        ('strategies = "hard"\nout = "a\\u0000b"', "out must be a file's"),
        (
            f'strategies = "hard"\nsweep = {{ option = "board", values = {[9] * 10_001} }}',
            "at most 10,000 runs",
        ),
        (
            '[[claims]]\nstrategy="hard"\npublished=61\nstatistic="within"\nshots=40\nsample=99',
            "write 0.61",
        ),
        ("format = 2", "newer simbattle"),
        ("", "nothing to run"),
    ],
    ids=lambda text: text[:40],
)
def test_a_faulty_file_is_refused_by_name(cli, folder, text, message):
    (folder / "bad.toml").write_text(text)
    assert message in cli("experiment bad.toml", status=2).err


def test_traces_agree_with_the_games_shot_by_shot():
    result = simbattle.run("hunt", rules="battlesweeper", board="10x9", games=12)
    traced, moves, occupied = result.summary.traces, result.moves(), np.zeros((9, 10))
    finishing = []
    for game in range(12):
        replayed = simbattle.replay(result, game=game)
        views, history = replayed.recording.views, replayed.recording.views[-1].history
        order = {shot.cell: number for number, shot in enumerate(history, 1)}
        hits = [[order[cell] for cell in ship.cells] for ship in replayed.recording.layout]
        assert traced.found[game].tolist() == list(map(min, hits))
        assert traced.sunk[game].tolist() == list(map(max, hits))
        assert (np.flatnonzero(traced.hit[game]) + 1).tolist() == sorted(np.concatenate(hits))
        assert divmod(traced.first_cell[game], 10) == history[0].cell
        assert moves[moves.game == game].values.tolist() == replayed.moves().values.tolist()
        occupied += views[-1].hits
        before = zip(views, history, strict=False)
        finishing.append(sum(view.unresolved.any() and not shot.is_hit for view, shot in before))
    assert traced.fleet_map == pytest.approx(occupied / 12)
    assert traced.misses["finishing"].value == pytest.approx(np.mean(finishing))
    assert traced.misses["searching"].value == pytest.approx(
        traced.shots.mean() - 20 - np.mean(finishing)
    )
