"""Tournaments as an organiser runs them."""

import json
import re
import shlex
import shutil
import threading
from pathlib import Path

import pandas as pd
import pytest

import simbattle
from simbattle import InputError
from simbattle.runs.runner import Runner
from tests.processes import ROOT

SMALL = {"rules": "classic", "board": "5x4", "fleet": "3,2", "workers": 1}
FLAGS = "--rules classic --board 5x4 --fleet 3,2 --workers 1"
NOTE = "def note(text):\n    with open({log!r}, 'a') as log: print(text, file=log)\n"
FORWARDS = "def shoot(view, rng): return divmod(int(view.open.argmax()), view.width)\n"
BACKWARDS = "def shoot(view, rng): return divmod(19 - int(view.open.ravel()[::-1].argmax()), 5)\n"
TOP, BOTTOM = "A1-C1 D1-E1", "A4-C4 D4-E4"


def placing(layout):
    return f"def place(rules, rng): return {layout!r}\n"


def write(files, executable=()):
    for name, text in files.items():
        path = Path("bots", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        path.chmod(0o755 if name in executable else 0o644)


def by_name(result):
    return {row["entrant"]: row for row in result["standings"]}


def saved_games(result):
    return sorted(Path(result["report"]).parent.glob("games/*.parquet"))


def test_standings_that_are_known_beforehand(cli):
    """From the top, a fleet at the top takes 5 shots and one at the bottom 20."""
    write({"a.py": FORWARDS + placing(TOP), "b.py": FORWARDS + placing(BOTTOM)})
    write({"c/bot.py": BACKWARDS + placing(TOP)})
    result = cli(f"tournament bots --games 6 --json {FLAGS}").json
    rows = [(r["entrant"], r["score"], r["mean"], r["mean_against"]) for r in result["standings"]]
    assert rows == [("b", 0.75, 5, 12.5), ("a", 0.5, 12.5, 12.5), ("c", 0.25, 12.5, 5)]
    pairs = {(pair["a"], pair["b"]): pair["score"] for pair in result["pairs"]}
    assert pairs == {("b", "a"): 1, ("b", "c"): 0.5, ("a", "c"): 1}
    assert (result["games"], result["failures"]) == (6, [])
    report = Path(result["report"]).parent
    assert list(pd.read_csv(report / "standings.csv").entrant) == ["b", "a", "c"]
    assert len(pd.read_csv(report / "pairs.csv")) == 6
    assert (report / "cross-table.svg").is_file()


@pytest.mark.parametrize("shoot_again", [False, True])
def test_each_match_that_is_replayed_agrees_with_the_scores(shoot_again):
    options = SMALL | {"games": 10, "seed": 3, "shoot_again": shoot_again}
    result = simbattle.tournament(["hunt", "random"], hides="hunt=edges", **options)
    won = 0
    for game in range(10):
        match = simbattle.replay(result, entrant="hunt", against="random", game=game).to_dict()
        first, second = sorted(match["sides"], key=lambda side: not side["starts"])
        assert (first["starts"], second["starts"]) == (True, False)
        winner = first if first["turns"] <= second["turns"] else second
        assert winner["points"] == 1
        won += winner["entrant"] == "hunt"
    assert by_name(result.to_dict())["hunt"]["score"] == pytest.approx(won / 10)


def test_shared_fleets_give_the_odds_of_independent_boards_for_linear_work(cli):
    bots = "hunt random random:memory=true"
    result = cli(f"tournament {bots} --games 20000 --seed 1 --json {FLAGS}").json
    assert len(saved_games(result)) == 3
    [odds] = simbattle.compare(["hunt", "random"], games=200_000, **SMALL).to_dict()["pairs"]
    [pair] = [each for each in result["pairs"] if (each["a"], each["b"]) == ("hunt", "random")]
    margin = pair["ci95"][1] - pair["score"]
    assert pair["score"] == pytest.approx(
        (odds["win_first"] + odds["win_second"]) / 2, abs=2 * margin
    )


def test_a_file_of_fleets_is_played_in_whole_passes_by_every_opponent(cli, folder):
    (folder / "a=b.txt").write_text(f"{TOP}\n{BOTTOM}\n")
    write({"a.py": FORWARDS + placing("nonsense")})
    words = f"tournament bots random:memory=true --games 8 --json {FLAGS} --hides a=edges"
    result = cli(words, "--hides", "random:memory=true=a=b.txt").json
    assert by_name(result)["random:memory=true"]["mean_against"] == 12.5
    assert result["failures"] == []


BROKEN = {
    "unparsable.py": ("def shoot(view rng)", "not-loaded"),
    "imports.py": ("import no_such_module\n" + FORWARDS, "not-loaded"),
    "raises.py": ("def shoot(view, rng):\n    print('my last words')\n    1 / 0", "raised"),
    "repeats.py": ("class Bot:\n    def __call__(self, view, rng): return 0, 0", "closed-cell"),
    "overlaps.py": (FORWARDS + placing("A1-C1 A1-A2"), "illegal-fleet"),
    "exits": ("#!/bin/sh\necho my last words >&2\nexit 3", "exited"),
}


def test_broken_entrants_lose_and_each_failure_can_be_replayed(cli):
    write({name: text for name, (text, _) in BROKEN.items()}, ["exits"])
    write({"helper.py": "x = 1", "README.md": "", ".hidden.py": FORWARDS})
    result = cli(f"tournament bots random --games 2 --json {FLAGS}").json
    causes = {each["entrant"]: each["cause"] for each in result["failures"]}
    assert causes == {Path(name).stem: cause for name, (_, cause) in BROKEN.items()}
    assert result["left_out"] == ["bots/README.md", "bots/helper.py"]
    rows = by_name(result)
    assert rows.pop("random")["score"] == 1
    assert {(r["score"], r["forfeited"], r["place"]) for r in rows.values()} == {(5 / 12, 12, 2)}
    report = Path(result["report"]).read_text()
    shutil.rmtree("bots")
    for failure in result["failures"]:
        assert failure["games"] == 12
        assert f"\n{failure['replay']}\n" in report
        shown = cli(*shlex.split(failure["replay"])[1:]).out
        assert f"{failure['entrant']} forfeits ({failure['cause']})" in shown
        if failure["entrant"] in ("raises", "exits"):
            assert "my last words" in failure["last_lines"]
            assert "| my last words" in shown


@pytest.mark.parametrize("name", ["raises", "overlaps"])
def test_a_failure_stops_it_on_request(cli, name):
    write({f"{name}.py": BROKEN[f"{name}.py"][0]})
    words = f"tournament bots random --games 2 --on-failure stop {FLAGS}"
    assert f"That was the entrant {name}." in cli(words, status=1).err


def test_one_illegal_fleet_forfeits_one_match_against_each_opponent(cli):
    sometimes = f"def place(rules, rng): return {BOTTOM!r} if rng.random() < 0.5 else 'A1'\n"
    write({"a.py": FORWARDS + sometimes, "b.py": FORWARDS + placing(TOP)})
    result = cli(f"tournament bots --games 20 --seed 0 --json {FLAGS}").json
    a, [failure] = by_name(result)["a"], result["failures"]
    assert 0 < a["forfeited"] == failure["games"] < 20
    assert a["score"] == pytest.approx(1 - a["forfeited"] / 20)
    assert "b wins the match" in cli(*shlex.split(failure["replay"])[1:]).out


@pytest.mark.slow
def test_bots_that_hang_flood_or_dawdle_lose(cli):
    write({"hangs.py": "import time\ndef shoot(view, rng): time.sleep(999)"})
    slow = "import time\ndef shoot(view, rng):\n    time.sleep(0.3)\n    return view.open.argmax()"
    write({"slow.py": slow, "floods": "#!/bin/sh\nexec yes"}, ["floods"])
    words = f"tournament bots random --games 2 --bot-timeout 2 --game-seconds 1 --json {FLAGS}"
    result = cli(words).json
    assert by_name(result)["random"]["score"] == 1
    assert {each["entrant"] for each in result["failures"]} == {"hangs", "slow", "floods"}


def test_names_and_messages_stay_text(cli):
    name, said = "=<b>$x$|`y` \x1b[31m'z", "```\n<script>\x1b[2J"
    write(
        {f"{name}.py": f"def shoot(view, rng):\n    print({said!r})\n    raise OSError({said!r})"}
    )
    done = cli(f"tournament bots random --games 2 --out o {FLAGS}")
    report = Path("o/report.md").read_text()
    assert "\x1b" not in done.out + done.err + report
    outside_fences = re.sub(r"(?ms)^(`{3,})\w+\n.*?^\1$", "", report).partition("\n")[2]
    assert not re.search(r"(?<!\\)[<$`]", outside_fences)
    assert pd.read_csv("o/failures.csv").entrant[0].startswith("'=<b>")
    assert "&lt;b&gt;$x$" in Path("o/cross-table.svg").read_text()
    [command] = re.findall(r"(?m)^simbattle replay .*", report)
    assert "\x1b" not in cli(*shlex.split(command)[1:]).out


def test_the_seed_is_fresh_and_recorded(cli):
    words = f"tournament hunt random --games 50 --json {FLAGS}"
    first, second = cli(words).json, cli(words).json
    assert first["seed"] != second["seed"]
    assert str(first["seed"]) in Path(first["report"]).read_text()
    assert cli(f"{words} --seed {first['seed']} --force").json == first


def test_a_bot_gets_no_seed_that_another_gets_or_that_draws_the_fleets(cli, folder):
    for name in "ab":
        note = NOTE.format(log=str(folder / "seeds"))
        seed = "note(rng.bit_generator.seed_seq.entropy)"
        fire = f"def shoot(view, rng):\n    view.history or {seed}\n    return view.open.argmax()\n"
        write({f"{name}.py": f"{note}{fire}def place(rules, rng): return {seed} or {TOP!r}"})
    result = cli(f"tournament bots --games 4 --json {FLAGS}").json
    seeds = (folder / "seeds").read_text().split()
    assert len({*seeds, str(result["seed"])}) == 17
    result = cli(f"tournament hunt random --games 4 --json {FLAGS}").json
    for path in saved_games(result):
        seed = simbattle.load(path).to_dict()["seed"]
        rules = {name: value for name, value in SMALL.items() if name != "workers"}
        drawn = [simbattle.replay(seed=seed, game=game, **rules) for game in range(4)]
        played = [simbattle.replay(path, game=game) for game in range(4)]
        assert [e.recording.layout for e in drawn] != [e.recording.layout for e in played]


def counting(name, folder, place=True):
    """It notes each game that it starts and each fleet that it places, which come by chance."""
    text = NOTE.format(log=str(folder / "calls")) + "import os\n"
    text += f"def shoot(view, rng):\n    view.history or note('{name}-fires')\n"
    text += "    return view.open.argmax()\n"
    if place:
        text += f"def place(rules, rng):\n    note('{name}-places')\n"
        text += "    return 'A1-C1 {0}3-{0}4'.format('ABCDE'[os.urandom(1)[0] % 5])"
    write({f"{name}.py": text})


def calls(folder):
    counts = pd.Series((folder / "calls").read_text().split()).value_counts().to_dict()
    (folder / "calls").unlink()
    return counts


def test_a_late_entrant_costs_only_its_own_games(cli, folder):
    counting("b", folder)
    counting("c", folder)
    before = cli(f"tournament bots --games 6 --json {FLAGS}").json
    calls(folder)
    counting("a", folder)
    after = cli(f"tournament bots --reuse --json {FLAGS}").json
    assert calls(folder) == {"a-places": 6, "a-fires": 12, "b-fires": 6, "c-fires": 6}
    assert (after["seed"], after["report"]) == (before["seed"], before["report"])
    assert cli(f"tournament bots --reuse --json {FLAGS}").json == after
    assert not (folder / "calls").exists()


def test_another_contest_with_the_same_yardstick_is_not_taken_over(cli):
    first = cli(f"tournament hunt random --games 2 --json {FLAGS}").json
    other = cli(f"tournament hunt stack --games 2 --reuse --json {FLAGS}")
    assert other.json["report"] != first["report"]
    assert "no earlier tournament" in other.err


def test_it_goes_on_after_an_interruption_with_its_seed(cli, folder, monkeypatch):
    counting("a", folder, place=False)
    counting("b", folder, place=False)
    play = Runner.play

    def until_b(runner, runs):
        if runs[0].label == "b":
            raise KeyboardInterrupt
        return play(runner, runs)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Runner, "play", until_b)
        simbattle.tournament("bots", games=6, out=True, **SMALL)
    [file] = folder.glob("results/local/*/tournament.json")
    seed = json.loads(file.read_text())["seed"]
    assert calls(folder) == {"a-fires": 6}
    assert "isn't finished" in cli("replay --entrant a --against b", file.parent, status=2).err
    resumed = cli(f"tournament bots --reuse --json {FLAGS}").json
    assert calls(folder) == {"b-fires": 6}
    whole = simbattle.tournament("bots", games=6, seed=seed, **SMALL).to_dict()
    assert resumed["standings"] == whole["standings"]


def test_an_earlier_tournaments_seed_and_other_files_are_kept(cli, folder):
    words = f"tournament hunt random --games 2 --json {FLAGS} --out"
    seed = cli(words, "o").json["seed"]
    cli(words, "o")
    assert json.loads((folder / "o/tournament.earlier-1.json").read_text())["seed"] == seed
    (folder / "tournament.json").write_text("mine")
    assert "simbattle didn't write it" in cli(words, ".", status=2).err


@pytest.mark.parametrize(
    ("change", "named"), [("--seed 2", "another seed"), ("--repeats", "other rules")]
)
def test_reuse_never_replaces_the_tournament_that_it_was_to_continue(cli, folder, change, named):
    words = f"tournament hunt random --games 2 {FLAGS} --out o"
    cli(f"{words} --seed 1")
    before = (folder / "o/tournament.json").read_bytes()
    assert named in cli(f"{words} --reuse {change}", status=2).err
    assert (folder / "o/tournament.json").read_bytes() == before


def test_a_replaced_tournament_comes_back_as_the_warning_says(cli, folder):
    words = f"tournament hunt random --games 2 --json {FLAGS} --out o"
    first = cli(words).json
    assert "rename that to tournament.json and add --reuse" in cli(words).err
    (folder / "o/tournament.earlier-1.json").replace(folder / "o/tournament.json")
    assert cli(f"{words} --reuse").json == first


def test_functions_by_name_and_an_odd_number_of_matches(folder):
    def forwards(view, rng):
        return view.open.argmax()

    entrants, hides = {"mine": forwards, "theirs": "random"}, {"theirs": [TOP]}
    result = simbattle.tournament(entrants, games=3, hides=hides, **SMALL)
    assert (result.to_dict()["games"], by_name(result.to_dict())["mine"]["mean"]) == (4, 5)
    assert list(result.tables) == ["standings", "pairs"]
    assert result.plot().axes
    assert list(folder.iterdir()) == []


def test_a_function_that_cannot_leave_this_process_is_refused():
    lock = threading.Lock()
    with pytest.raises(InputError, match="Put it in a file"):
        simbattle.tournament([lambda view, rng: lock, "random"], **SMALL)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("hunt", "two or more entrants"),
        ("hunt missing/", "no file or folder missing/"),
        ("hunt bots", "found no entrant in bots"),
        ("hunt hnt", "unknown strategy"),
        ("hunt random --hides edges", "NAME=PLACEMENT"),
        ("hunt random --hides hunts=edges", "Did you mean 'hunt'"),
        ("hunt random --hides hunt=egdes", "no file and no placement"),
        ("hunt random --hides hunt=edges --hides hunt=spread", "more than once"),
        ("hunt random --games 0", "--games must be"),
        ("hunt random --board 2x2", "can't fit"),
    ],
)
def test_bad_input_is_refused_and_makes_no_folder(cli, folder, words, message):
    write({"notes.txt": ""})
    assert message in cli(f"tournament {words}", status=2).err
    assert not (folder / "results").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "two sides"),
        ({"entrant": "hunt", "against": "hunt"}, "two sides"),
        ({"entrant": "hunt", "against": "hard"}, "unknown entrant"),
        ({"entrant": "hunt", "against": "random", "game": 2}, "from 0 to 1"),
        ({"entrant": "hunt", "against": "random", "seed": 2}, "its own rules"),
    ],
)
def test_a_match_that_was_never_played_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        simbattle.replay(simbattle.tournament(["hunt", "random"], games=2, **SMALL), **options)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
def test_workers_and_a_cluster_give_the_same_standings():
    from distributed import Client

    entrants, options = [ROOT / "docs/examples/bots", "hunt"], {"rules": "classic", "games": 20}
    alone = simbattle.tournament(entrants, seed=1, workers=1, **options).to_dict()
    assert [each["entrant"] for each in alone["failures"]] == ["alan"]
    assert simbattle.tournament(entrants, seed=1, workers=2, **options).to_dict() == alone
    with Client(n_workers=1, threads_per_worker=2, dashboard_address=None) as client:
        assert (
            simbattle.tournament(entrants, seed=1, scheduler=client, **options).to_dict() == alone
        )


def test_the_stand_ins_for_illegal_fleets_give_no_other_fleets_away(cli):
    seldom = f"def place(rules, rng): return {TOP!r} if rng.random() < 0.2 else 'A1'\n"
    write({"a.py": FORWARDS + seldom, "b.py": FORWARDS})
    cli(f"tournament bots random --games 20 --seed 1 --out t {FLAGS}")
    saved = Path("t/games").glob("*.parquet")
    fleets = {simbattle.load(path).summary.run.setup.fleets for path in saved}
    one, other = (each.numbers for each in fleets)
    assert (one == other).all(axis=1).sum() <= 2


def test_a_games_budget_ends_a_hang(cli):
    write({"a.py": "import time\ndef shoot(view, rng): time.sleep(999)"})
    result = cli(f"tournament bots random --games 2 --game-seconds 0.1 --json {FLAGS}").json
    assert "used up its 0.1 s" in result["failures"][0]["message"]
