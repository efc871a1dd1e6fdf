"""Worker processes that fold, as ViennaRNA holds the GIL.

They are plain child processes: multiprocessing would run a user's script again in each, or fork amid threads.
"""

import subprocess
import sys
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np

from m6aflow.errors import InputError
from m6aflow.features import fold_worker

WINDOWS_AT_ONCE = 16  # few, so that the work spreads evenly and a worker soon notices that its parent is gone


class Folders:
    """At most `count` workers, started when first needed and shared by all threads."""

    def __init__(self, count: int) -> None:
        self._threads = ThreadPoolExecutor(count)
        self._workers: dict[int, subprocess.Popen[bytes]] = {}
        self._lock, self._failure = threading.Lock(), ""

    def states(self, windows: Sequence[bytes]) -> np.ndarray:
        """The state of the site in each window, which is written `index of the site:sequence`."""
        jobs = (windows[first : first + WINDOWS_AT_ONCE] for first in range(0, len(windows), WINDOWS_AT_ONCE))
        return np.frombuffer(b"".join(self._threads.map(self._ask, jobs)), np.uint8) - ord("0")

    def close(self) -> None:
        self._stop("folding was interrupted")
        self._threads.shutdown()
        for worker in self._workers.values():
            with suppress(BrokenPipeError), worker:  # closes its pipes and waits for it
                pass

    def _ask(self, windows: Sequence[bytes]) -> bytes:
        worker = self._own_worker()
        assert worker.stdin and worker.stdout
        with suppress(BrokenPipeError):
            worker.stdin.write(b" ".join(windows) + b"\n")
            worker.stdin.flush()
        if len(answer := worker.stdout.readline().rstrip()) == len(windows):
            return answer
        worker.kill()
        code = worker.wait()
        cause = f"was killed by signal {-code}" if code < 0 else "failed; can Python import RNA (ViennaRNA)?"
        self._stop(f"a folding worker {cause}")
        raise InputError(self._failure)

    def _own_worker(self) -> "subprocess.Popen[bytes]":
        with self._lock:
            if self._failure:
                raise InputError(self._failure)
            if (thread := threading.get_ident()) not in self._workers:
                # In a process group of its own, so that Ctrl-C reaches only the parent, which ends it.
                self._workers[thread] = subprocess.Popen(
                    [sys.executable, "-P", fold_worker.__file__],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    process_group=0,
                )
            return self._workers[thread]

    def _stop(self, reason: str) -> None:
        with self._lock:
            self._failure = self._failure or reason
            for worker in self._workers.values():
                worker.kill()
