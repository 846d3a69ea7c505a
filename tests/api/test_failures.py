"""A bot that fails, from the commands down: what is counted, said, saved and refused."""

import pandas as pd
import pytest

import simbattle

BOT = """
def shoot(view, rng, slips=0.01):
    chance = rng.random()
    if chance < slips:
        raise ValueError("lost \\x1b[31m")
    if chance < 2 * slips:
        return "Z99"
    return divmod(int(view.open.argmax()), view.width)

def never(view, rng):
    raise ValueError("no")
"""
RULES = {"rules": "classic", "board": "5x5", "fleet": "3,2"}
PLAY = "--rules classic --board 5x5 --fleet 3,2 --workers 1 --no-adjust"
RUN = f"run bot.py:shoot {PLAY} --games 60 --out games.parquet"
FORFEIT = "--on-failure forfeit"


@pytest.fixture(autouse=True)
def bot(folder):
    (folder / "bot.py").write_text(BOT)


def words(text):
    return " ".join(text.split())


def test_forfeits_are_counted_alike_when_played_loaded_and_reused(cli):
    found = cli(f"{RUN} {FORFEIT} --within 25 --json").json
    rows = pd.read_parquet("games.parquet")
    forfeits = rows[rows.outcome == "forfeited"]
    assert 0 < found["forfeited"] == len(forfeits) < 60
    assert set(forfeits.shots) == {25}
    assert found["mean"] == rows.shots.mean()
    assert found["within"]["share"] == (60 - len(forfeits)) / 60
    causes = {each["cause"]: (each["games"], each["game"]) for each in found["failures"]}
    assert causes == {cause: (len(of), of.game.min()) for cause, of in forfeits.groupby("cause")}
    assert causes.keys() == {"raised", "off-board"}
    assert cli(f"{RUN} {FORFEIT} --within 25 --json --reuse").json == found
    assert simbattle.load("games.parquet", within=25, adjust=False).to_dict() == found
    said = cli(f"{RUN} {FORFEIT} --reuse").out
    assert f"forfeited {causes['raised'][0]} games (raised)" in words(said)
    assert "\x1b" not in said


def test_saved_forfeits_do_not_pass_for_a_clean_run(cli, folder):
    cli(RUN, status=1)
    cli(f"{RUN} {FORFEIT} --reuse")
    saved = (folder / "games.parquet").read_bytes()
    assert FORFEIT in cli(f"{RUN} --reuse", status=2).err
    cli(RUN, status=1)
    assert (folder / "games.parquet").read_bytes() == saved


def test_a_forfeited_game_replays_with_the_shots_that_were_fired(cli):
    [failure, _] = cli(f"{RUN} {FORFEIT} --json").json["failures"]
    game = failure["game"]
    saved = cli("replay games.parquet --json --game", game).json
    again = cli("replay games.parquet --strategy bot.py:shoot --json --game", game, status=1).json
    assert (saved["outcome"], saved["failure"]["cause"]) == ("forfeited", failure["cause"])
    assert (saved["moves"], saved["failure"]["cause"]) == (
        again["moves"],
        again["failure"]["cause"],
    )
    moves = simbattle.load("games.parquet").moves()
    assert (moves.game == game).sum() == saved["shots"] < 25
    assert failure["message"][:20] in cli("replay games.parquet --game", game).out


@pytest.mark.slow
def test_every_table_and_chart_of_an_experiment_gives_the_forfeits(cli, folder):
    (folder / "study.toml").write_text(
        """
        rules = { preset = "classic", board = "5x5", fleet = "3,2" }
        strategies = ["bot.py:shoot", "bot.py:never"]
        games = 30
        adjust = false
        on_failure = "forfeit"
        tables = ["ranking", "differences", "matches", "misses", "endings", "first-hit", "worst"]
        charts = [
            "distribution", "finished", "means", "differences", "matches", "first-shot",
            "hit-rate", "precision",
        ]
        """
    )
    cli("experiment study.toml --on-failure stop --workers 1", status=1)
    result = simbattle.experiment("study.toml", out="study", workers=1)
    for name, table in result._report.tables.items():
        assert "forfeited" in table.text(), name
    for name, chart in result._report.charts.items():
        assert "bot.py:never has 30 forfeited" in chart.options.worded(chart.caption), name
    ranking, misses = result.tables["ranking"], result.tables["misses"]
    spent = misses.hits + misses.searching + misses.finishing + misses.unfired
    assert spent.tolist() == pytest.approx(ranking["mean"].tolist())
    assert result.tables["first-hit"].first_hit[1] == 25
    finished = pd.read_csv("study/finished.csv").groupby("strategy").finished.max()
    assert finished[ranking.strategy].tolist() == pytest.approx(
        (1 - ranking.forfeited / 30).tolist(), abs=1e-6
    )


def test_a_frame_of_games_keeps_its_outcomes_as_a_table():
    frame = simbattle.simulate(strategy="bot.py:shoot", games=60, on_failure="forfeit", **RULES)
    [*_, last] = simbattle.plot(frame).chart("finished").data()
    assert last["finished"] == pytest.approx((frame.outcome == "finished").mean())
    assert last["finished"] < 1


def test_hide_counts_a_forfeit_as_the_longest_game():
    found = simbattle.hide("bot.py:never", games=200, on_failure="forfeit", **RULES).to_dict()
    each = found["games_each"]
    assert {(fleet["mean"], fleet["not_finished"]) for fleet in found["fleets"]} == {(25, each)}


@pytest.mark.slow
def test_tune_says_what_its_mean_includes(cli):
    options = f"--option slips --range 0.0:0.1 --target 23 --games 40 {FORFEIT}"
    assert "The games include" in cli(f"tune bot.py:shoot {PLAY} {options}").out


def test_unfinished_games_of_a_built_in_bot(cli):
    found = cli("run hunt --rules classic --max-shots 60 --games 500 --within 60 --json").json
    unlimited = simbattle.simulate("classic", "hunt", 500).shots
    assert found["unfinished"] == (unlimited > 60).sum() > 0
    assert found["mean"] == unlimited.clip(upper=60).mean()
    assert found["within"]["share"] == (unlimited <= 60).mean()
    rows = pd.read_parquet(found["path"])
    assert (rows.outcome == "unfinished").equals(unlimited > 60)


def test_a_forfeit_at_a_closed_cell_names_the_flag_that_would_allow_it():
    result = simbattle.run(lambda view, rng: "A1", games=2, on_failure="forfeit", workers=1)
    assert "With --repeats that" in result.to_dict()["failures"][0]["message"]
