"""A bot's process, started again whenever it has gone."""

from collections.abc import Callable

from simbattle.errors import RunError
from simbattle.user_bots.processes.bot_process import BotProcess

_GRACE_AFTER_FORFEIT = 0.25


class Host:
    def __init__(
        self,
        start: Callable[[], BotProcess],
        make_ready: Callable[[BotProcess], None] = lambda _: None,
        restarts: bool = False,
    ) -> None:
        """One that `restarts` gets a new process after any failure, and not only after a crash."""
        self._start, self._make_ready, self._restarts = start, make_ready, restarts
        self._closed = False
        self._launch()

    def _launch(self) -> None:
        self._process = self._start()
        try:
            self.check_open()
            self._make_ready(self._process)
        except BaseException:
            self._process.stop()
            self.check_open()
            raise

    def running(self) -> BotProcess:
        self.check_open()
        if self._process.is_gone:
            self._process.stop()
            self._launch()
        return self._process

    def check_open(self) -> None:
        if self._closed:
            self._process.stop()
            raise RunError("the run was stopped.")

    def after_failure(self) -> str:
        last_lines = self._process.errors.last_lines()
        if self._restarts:
            self.drop()
        return last_lines

    def drop(self) -> None:
        """End its process, since what that says can no longer be trusted."""
        self._process.stop(_GRACE_AFTER_FORFEIT)

    def close(self) -> None:
        """Safe from another thread."""
        self._closed = True
        self._process.stop()
