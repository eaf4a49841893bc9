"""Processes that do the jobs. One that passes a limit is ended, and another takes its place."""

import json
import multiprocessing
import os
import sys
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import BrokenExecutor, wait
from importlib import import_module
from pathlib import Path
from typing import Any

from pebble import ProcessExpired, ProcessPool

from symbn import limits
from symbn.asking.asking import guarded
from symbn.errors import SymbnError, TooLarge
from symbn.formats.files import instead_of_disk
from symbn.inference.memory import size_text
from symbn.web import jobs
from symbn.web.jobs.form import Form, failure

_WARM_UP = "symbn.web.warm_up"
_PATIENCE = 0.5
"""Seconds between looks at whether anyone still waits. A shorter job is cheaper to finish."""
_LEEWAY_BYTES = 2**27
"""For the model and the reply, beside the factors of an elimination."""


def _prepare(memory: int) -> None:
    import_module(_WARM_UP)
    if sys.platform == "linux":
        import resource

        in_use = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
        wanted = in_use + memory + _LEEWAY_BYTES
        _, hard = resource.getrlimit(resource.RLIMIT_DATA)
        most = sys.maxsize if hard == resource.RLIM_INFINITY else hard
        resource.setrlimit(resource.RLIMIT_DATA, (min(wanted, most), hard))


def _refusal(error: SymbnError) -> str:
    return json.dumps({"error": failure(error)})


def _do(job: str, body: bytes, memory: int, data: Mapping[str, bytes]) -> str:
    try:
        with guarded(None), instead_of_disk(data):
            reply = json.dumps(jobs.JOBS[job](Form.read(body, memory)))
    except SymbnError as error:
        return _refusal(error)
    if len(reply) > limits.REPLY_BYTES:
        return _refusal(TooLarge("this is too long for a page. Use symbn ask with -o FILE."))
    return reply


class Workers:
    """A job may take `seconds`, and `memory` in bytes. It can read no file but those in `data`."""

    def __init__(self, seconds: float, memory: int, data: Mapping[str, bytes]) -> None:
        self._seconds, self._memory, self._data = seconds, memory, data
        self._lock = threading.Lock()
        self._pool = self._started()

    def _started(self) -> Any:
        # A process with threads must not fork. A fork server has none, and imports symbn once.
        multiprocessing.set_forkserver_preload([__name__, _WARM_UP])
        # Or a file in the user's folder could stand in for a module there.
        os.environ["PYTHONSAFEPATH"] = "1"
        context: Any = multiprocessing.get_context(
            "spawn" if sys.platform == "win32" else "forkserver"
        )
        pool = ProcessPool(limits.WORKBENCH_JOBS, 0, _prepare, [self._memory], context)
        pool.schedule(int)
        return pool

    def run(self, job: str, body: bytes, is_abandoned: Callable[[], bool]) -> str:
        """The reply, as JSON. Work that nobody waits for is stopped."""
        with self._lock:
            # A pool gives up if one of its idle processes is ended from outside.
            if not self._pool.active:
                self.close()
                self._pool = self._started()
            arguments = job, body, self._memory, self._data
            future = self._pool.schedule(_do, arguments, timeout=self._seconds)
        while not wait([future], _PATIENCE).done:
            if is_abandoned() and future.cancel():
                return _refusal(SymbnError("stopped."))
        try:
            return future.result()
        except TimeoutError:
            reason = f"this takes longer than {self._seconds:g} s, so it was stopped."
            option = "--time-limit"
        except (ProcessExpired, BrokenExecutor, MemoryError):
            reason = f"this was stopped, most likely for want of {size_text(self._memory)} or more."
            option = "--max-memory"
        return _refusal(TooLarge(f"{reason} Ask for less, or start symbn serve with {option}."))

    def close(self) -> None:
        self._pool.stop()
        self._pool.join()
