"""One client's work in a worker process."""

import threading

from simbattle.errors import RunError
from simbattle.runs.execution.chunks import Chunk, ChunkPlayer, Played

ENDING_SECONDS = 8.0
"""The longest wait for a worker's bots to end, which is more than they are given."""


class Job:
    """It has a player for each of the worker's threads."""

    def __init__(self) -> None:
        self._players: dict[int, ChunkPlayer] = {}
        self._busy: set[int] = set()
        self._has_ended, self._change = False, threading.Condition()

    def play(self, chunk: Chunk) -> Played:
        thread = threading.get_ident()
        with self._change:
            if self._has_ended:  # a chunk that was waiting mustn't start the bot again
                raise RunError("the run was stopped.")
            player = self._players.setdefault(thread, ChunkPlayer())
            if not chunk.setup.bot.traits.fixed:
                self._busy.add(thread)
        try:
            return player.play(chunk)
        finally:
            with self._change:
                self._busy.discard(thread)
                self._change.notify_all()

    def end(self) -> None:
        """Returns when its bots have ended. Their seconds of grace run side by side."""
        with self._change:
            self._has_ended = True
        closing = [threading.Thread(target=each.close) for each in self._players.values()]
        for thread in closing:
            thread.start()
        for thread in closing:
            thread.join()
        with self._change:  # a bot that is still starting is ended by its own thread
            self._change.wait_for(lambda: not self._busy, ENDING_SECONDS)
