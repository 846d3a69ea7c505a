"""Turning runs into games, by playing just those that aren't at hand."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext

from simbattle.bots.interface import Bot
from simbattle.errors import InputError, counted
from simbattle.runs.batches import Stretch
from simbattle.runs.execution import progress, trial
from simbattle.runs.execution.workers import Workers
from simbattle.runs.games import Games
from simbattle.runs.setup import Run, Setup
from simbattle.runs.storage.growing import GamesInMemory, GrowingGames
from simbattle.runs.storage.store import Store
from simbattle.runs.tally import Tally
from simbattle.waits import ticking

Play = Callable[[Run], Games]
_log = logging.getLogger(__name__)


class Runner:
    """Plays no game twice, however many runs ask for it. Without a store it writes nothing."""

    def __init__(
        self, workers: Workers, store: Store | None = None, progress: bool = False
    ) -> None:
        self.workers, self._store, self._progress = workers, store, progress
        self._growing: dict[Setup, GrowingGames] = {}
        self._given: dict[Setup, Games] = {}
        self._checked: set[Setup] = set()
        self._tried: set[Bot] = set()
        self._reused: set[str] = set()
        self._asked: dict[Setup, int] = {}
        self._tallies: dict[Setup, Tally] = {}

    def adopt(self, games: Games) -> None:
        """Start from these games wherever their setup is asked for."""
        self._given[games.run.setup] = games
        self._checked.add(games.run.setup)

    def check(self, runs: Iterable[Run]) -> None:
        """Refuse what can't be played."""
        new = {run.setup: run for run in runs if run.setup not in self._checked}
        store = self._store
        self.workers.check(s for s, run in new.items() if not (store and store.has_played(run)))
        self._checked.update(new)

    def _prepare(self, runs: Sequence[Run]) -> None:
        """Refuse, before any game is played, what couldn't be played or saved."""
        self.check(runs)
        for run in runs:
            if run.setup not in self._growing:
                self._growing[run.setup] = self._start_growing(run)

    def _start_growing(self, run: Run) -> GrowingGames:
        given = self._given.get(run.setup)
        if not self._store or (given and given.run.games >= run.games):
            return GamesInMemory(given)
        return self._store.games_of(run, given.source.path if given else None)

    def play(self, runs: Sequence[Run]) -> list[Games]:
        self._prepare(runs)
        longest = {run.setup: run for run in sorted(runs, key=lambda run: run.games)}
        for setup in dict.fromkeys(run.setup for run in runs):
            if longest[setup].games > self._asked.get(setup, 0):
                with self.growing([longest[setup]]) as play:
                    play(longest[setup])
        return list(map(self._games, runs))

    @contextmanager
    def growing(self, runs: Sequence[Run]) -> Iterator[Play]:
        """Yields a function that gives any number of these runs' games, and then saves them."""
        self._prepare(runs)
        setups = dict.fromkeys(run.setup for run in runs)
        with ExitStack() as stack:
            # Always in one order, so that two processes can't each wait for the other.
            for setup in sorted(setups, key=lambda setup: setup.key):
                stack.enter_context(self._growing[setup].opened())
            yield self._grown
        for setup in setups:
            held, asked = self._growing[setup], self._asked.get(setup, 0)
            if held.path and held.games_on_file > asked:
                size = counted(held.games_on_file, "game")
                _log.info("%s holds %s; only the first %s count.", held.path, size, f"{asked:,}")

    def counted_off(self, runs: Sequence[Run], title: str) -> Iterable[Run]:
        """For playing many short runs in turn, with one more bar for them all."""
        return progress.counted_off(runs, title) if self._progress else runs

    def _grown(self, run: Run) -> Games:
        setup, held = run.setup, self._growing[run.setup]
        gaps = held.missing(run.games)
        at_hand = run.games - sum(map(len, gaps))
        self._refuse_saved_forfeits(run, held)
        if setup not in self._asked and at_hand:
            self._tell_of_reuse(run, held, at_hand)
        self._asked[setup] = max(run.games, self._asked.get(setup, 0))
        if gaps:
            stretches = self._played(run, gaps)
            if self._progress:
                stretches = progress.shown(
                    stretches, run, at_hand, lambda: self.workers.seconds_left
                )
            with ticking() if self._progress else nullcontext():
                held.extend(self._tallied(setup, stretches), run.games)
        if len(gaps) > 1 or (gaps and gaps[0].stop < run.games):  # games beyond a gap have joined
            self._refuse_saved_forfeits(run, held)
        return self._games(run)

    def _refuse_saved_forfeits(self, run: Run, held: GrowingGames) -> None:
        """Played now, they would have stopped the run."""
        bot, reuses = run.setup.bot, self._store and self._store.reuse
        if not (reuses and held.games) or bot.terms.forfeits or bot.traits.fixed:
            return
        if run.setup in self._given:
            return
        tally = Games(run, held).first(held.games).tally
        if tally.forfeited:
            raise InputError(
                f"the saved games of {run.label} include {counted(tally.forfeited, 'forfeit')}, "
                f"the first being game {tally.failures[0].first.game}. To count them, add "
                '`on_failure="forfeit"`; to play again, leave out `reuse=True`.'
            )

    def _played(self, run: Run, gaps: Sequence[range]) -> Iterator[Stretch]:
        setup, longest = run.setup, max(gaps, key=len)
        stretches = self.workers.stretches(setup, gaps, setup.bot.traits.slow)
        if setup.bot not in self._tried and trial.is_due(setup.bot, len(longest)):
            self._tried.add(setup.bot)
            # First, so that what the bot saves as it ends is from the run, and not from the trial.
            if tried := self.workers.try_out(setup, longest):
                stretches = trial.judged(stretches, run, tried)
        yield from stretches

    def _tallied(self, setup: Setup, stretches: Iterable[Stretch]) -> Iterator[Stretch]:
        """So that games which were played just now needn't be read back."""
        self._tallies.setdefault(setup, Tally.of(setup))
        for stretch in stretches:
            self._tallies[setup] = self._tallies[setup].with_more(stretch.batch)
            yield stretch

    def _games(self, run: Run) -> Games:
        held, tally = self._growing[run.setup], self._tallies.get(run.setup)
        is_whole = tally and tally.histogram.games == run.games == held.games
        return Games(run, held, tally if is_whole else None)

    def _tell_of_reuse(self, run: Run, held: GrowingGames, games: int) -> None:
        if games < run.games or (held.path and not held.path.exists()):
            _log.info("Going on from %s of %s.", counted(games, "finished game"), run)
            return
        is_news = len(self._growing) == 1 or not run.setup.bot.traits.fixed
        if is_news and run.label not in self._reused:
            self._reused.add(run.label)
            _log.info("Reusing the saved games of %s.", run.label)
