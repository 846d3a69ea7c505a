"""What a tournament costs: its shots per CPU second, against those of `run` with one entrant.

From the repository's root: python experiments/tournament_speed.py [ENTRANTS [MATCHES [BOT.py]]]
"""

import resource
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

_EXAMPLE = Path(__file__).parents[1] / "docs/examples/bots/ada.py"
_SHARED = ["--rules", "classic", "--seed", "0", "--workers", "1", "--quiet"]


def shots_per_second(folder: Path, out: str, *words: object) -> float:
    """Of the whole command, from its start to its report, and of every process that it starts."""

    def seconds() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    began = seconds()
    command = [sys.executable, "-m", "simbattle", *map(str, words), "--out", out, *_SHARED]
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    took = seconds() - began
    files = (folder / Path(out).parts[0]).rglob("*.parquet")
    return sum(int(pd.read_parquet(file).shots.sum()) for file in files) / took


def main(entrants: str = "20", matches: str = "200", bot: str = str(_EXAMPLE)) -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "bots").mkdir()
        for number in range(int(entrants)):
            shutil.copy(bot, folder / f"bots/{number}.py")
        run = "run", "bots/0.py:shoot", "--no-adjust"
        shots_per_second(folder, "compiling/games.parquet", *run, "--games", 20)
        alone = shots_per_second(folder, "alone/games.parquet", *run, "--games", 20_000)
        together = shots_per_second(folder, "together", "tournament", "bots", "--games", matches)
    print(f"run: {alone:,.0f}; tournament: {together:,.0f}; ratio: {together / alone:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
