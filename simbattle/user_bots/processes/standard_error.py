"""What a bot writes to standard error: passed on or not, and its end kept for a failure."""

import os
import secrets
import threading
from contextlib import suppress

LAST_LINES, _LAST_BYTES = 10, 2000
_READ_BYTES = 1 << 20  # all that a pipe can hold, so that no read splits a mark
_WAIT_SECONDS = 2.0


class StandardError:
    def __init__(self, is_shown: bool) -> None:
        self.our_end, self.its_end = os.pipe()
        self._is_shown, self._end, self._is_closed = is_shown, b"", False
        # We write this to the same pipe. Once it is read, so is all that the bot wrote before.
        self._mark = secrets.token_bytes(16)
        self._caught_up, self._asking = threading.Event(), threading.Lock()
        threading.Thread(target=self._read, daemon=True).start()

    def last_lines(self) -> str:
        """Since this was last asked."""
        with self._asking:
            if not self._is_closed:
                self._catch_up()
            end, self._end = self._end, b""
        return "\n".join(end.decode(errors="replace").strip("\r\n").splitlines()[-LAST_LINES:])

    def close(self) -> None:
        with self._asking:
            self._catch_up()
            self._is_closed = True
            os.close(self.its_end)

    def _catch_up(self) -> None:
        self._caught_up.clear()
        os.write(self.its_end, self._mark)
        self._caught_up.wait(_WAIT_SECONDS)

    def _read(self) -> None:
        while read := os.read(self.our_end, _READ_BYTES):
            written = read.replace(self._mark, b"")
            self._end = (self._end + written[-_LAST_BYTES:])[-_LAST_BYTES:]
            if self._is_shown:
                with suppress(OSError), open(2, "wb", closefd=False) as ours:
                    ours.write(written)
            if len(written) < len(read):
                self._caught_up.set()
        os.close(self.our_end)
