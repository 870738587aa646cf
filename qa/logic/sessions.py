"""Ways to reach SWI-Prolog: inside this process, or in one of its own. No other module touches pyswip."""

import atexit
import ctypes
import json
import math
import os
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from queue import SimpleQueue
from subprocess import DEVNULL, PIPE
from typing import Any, NamedTuple

from qa.logic import NO_PROLOG, PROLOG, REINSTALL
from qa.logic.terms import atom
from worlds.errors import SetupError
from worlds.sampling import Draws

STACKS = 512 * 2**20  # bytes
CONFINED_MEMORY = 1536 * 2**20
GRACE = 2.0  # seconds past its time limit, after which a Prolog that has not stopped is given up
WATCH = 0.02  # seconds between looks at a process's memory
STARTING_TIME = 60.0


class Layer(NamedTuple):
    module: str
    replaceable: bool  # it uses a module that has a name of the user's, which another file may take


class LostError(Exception):
    """Prolog had to be given up. It holds the status and the text of a reply."""


def _overdue(seconds: float) -> LostError:
    return LostError("timeout", f"it was stopped at the time limit of {seconds:g} s")


class Session:
    """One Prolog, and what it has loaded. If that one is lost, a process takes its place."""

    def __init__(self, prolog: Embedded | Separate) -> None:
        self.lock = threading.RLock()
        self.prolog = prolog
        self._forget()

    def _forget(self) -> None:
        self.loaded: object = None
        self.layers: dict[object, Layer] = {}
        self.draws: Draws | None = None

    def reply(self, request: str, seconds: float) -> str:
        try:
            return self.prolog.reply(request, seconds)
        except LostError as error:
            self._forget()
            if isinstance(self.prolog, Embedded):
                self.prolog = Separate()
            return json.dumps(error.args)
        except KeyboardInterrupt:
            self._forget()
            raise


class _Job:
    """Work for another thread. A Future would add a tenth to the time of a small goal."""

    def __init__(self, work: Callable[[], Any]) -> None:
        self._work, self._unfinished = work, threading.Lock()
        self._unfinished.acquire()
        self.done, self.result = False, ""
        self.error: Exception | None = None

    def run(self) -> None:
        try:
            self.result = self._work()
        except Exception as error:
            self.error = error
        self.done = True
        self._unfinished.release()

    def wait(self, seconds: float) -> bool:
        self._unfinished.acquire(timeout=min(seconds, threading.TIMEOUT_MAX))
        if self.error:
            raise self.error
        return self.done


class Embedded:
    """Prolog runs on one thread of its own, so that any thread may ask, and the one that waits still hears Ctrl-C.

    It is called below pyswip's `Prolog.query`, which allows one open query a process, and that may be the user's.
    """

    def __init__(self) -> None:
        self._jobs = SimpleQueue[_Job]()
        threading.Thread(target=self._work, name="prolog", daemon=True).start()  # an executor would stop with `main`
        self._jobs.put(starting := _Job(self._start))
        starting.wait(math.inf)

    def _work(self) -> None:
        while True:
            self._jobs.get().run()

    def _start(self) -> None:
        arguments, sys.argv = sys.argv, [each.encode(errors="replace").decode() for each in sys.argv]
        try:
            from pyswip import core  # which fails on an argument that is not UTF-8
        except Exception as error:  # pyswip's own error class cannot be imported either
            raise not_started(f"pyswip cannot load its library, libswipl ({str(error) or repr(error)})") from error
        finally:
            sys.argv = arguments
        atexit.unregister(core.cleanupProlog)  # it can wait for ever on Prolog's timer
        self._core, self._thread = core, core.PL_thread_attach_engine(None)
        if self._thread < 0:
            raise not_started("it was built without threads")
        self._evaluate = core.PL_predicate("pyrun", 2, None)  # pyswip's: it reads a goal and calls it
        self._call(self._evaluate, f"use_module({atom(str(PROLOG / 'start'))}, [])")
        if problem := self._call(core.PL_predicate("start", 2, "start"), str(STACKS)):
            raise not_started(problem)
        self._reply = core.PL_predicate("reply", 2, "bridge")

    def _call(self, predicate: Any, text: str) -> str:
        """The string that a predicate gives for a string."""
        core = self._core
        frame, terms, result = core.PL_open_foreign_frame(), core.PL_new_term_refs(2), ctypes.c_char_p()
        try:
            with core.PL_STRINGS_MARK():  # or each reply would stay in memory
                core.PL_put_chars(terms, core.PL_STRING | core.REP_UTF8, -1, text.encode())
                if not core.PL_call_predicate(None, core.PL_Q_NODEBUG | core.PL_Q_CATCH_EXCEPTION, predicate, terms):
                    return '["error", "it was aborted"]'
                core.PL_get_chars(terms + 1, ctypes.byref(result), core.CVT_STRING | core.REP_UTF8)
                return (result.value or b"").decode(errors="replace")
        finally:
            core.PL_discard_foreign_frame(frame)

    def reply(self, request: str, seconds: float) -> str:
        job = _Job(lambda: self._call(self._reply, request))
        self._jobs.put(job)
        try:
            if not job.wait(seconds + GRACE):  # it is where no signal reaches, such as in a cleanup handler
                raise _overdue(seconds)
        except KeyboardInterrupt:
            self._core.PL_thread_attach_engine(None)
            while not job.done:
                self._call(self._evaluate, f"thread_signal({self._thread}, bridge:interrupt)")
                job.wait(0.1)
            raise
        return job.result


class Separate:
    """A `swipl` process, which is killed if a request outlasts its time, or in the sandbox outgrows its memory."""

    def __init__(self, *, sandboxed: bool = False, unwanted: threading.Event | None = None) -> None:
        self.sandboxed = sandboxed
        self.unwanted = unwanted or threading.Event()  # any thread may set it, to end what is running
        self._process: Any = None

    def reply(self, request: str, seconds: float) -> str:
        try:
            if not self._process:
                self._start()
            return self._exchange(request, seconds)
        except BaseException:
            self.close()
            raise

    def _start(self) -> None:
        command = [swipl(), "-q", "-f", "none", "--no-packs", "-g", f"start:serve('{STACKS}')", "-t", "halt"]
        try:
            self._process = subprocess.Popen(
                [*command, PROLOG / "start.pl"], stdin=PIPE, stdout=PIPE, stderr=DEVNULL, encoding="utf-8"
            )
            problem = self._exchange("", STARTING_TIME).strip()
        except (OSError, LostError) as error:
            problem = str(error.args[-1])
        if problem:
            raise not_started(problem)
        if self.sandboxed:
            self._exchange("sandbox", STARTING_TIME)

    def _exchange(self, request: str, seconds: float) -> str:
        done, verdicts = threading.Event(), list[LostError]()
        threading.Thread(target=self._watch, args=(self._process, seconds, done, verdicts), daemon=True).start()
        try:
            with suppress(OSError):
                print(request, file=self._process.stdin, flush=True)
            line = self._process.stdout.readline()
        finally:
            done.set()
        if verdicts or not line.endswith("\n"):
            raise verdicts[0] if verdicts else LostError("error", f"Prolog stopped with status {self._process.wait()}")
        return line

    def _watch(self, process: subprocess.Popen, seconds: float, done: threading.Event, verdicts: list) -> None:
        """Memory is measured from outside, as not every system honours a limit on it."""
        import psutil  # slow to import

        deadline = time.monotonic() + seconds + GRACE
        with suppress(psutil.NoSuchProcess):
            while not verdicts and not done.wait(WATCH):
                if time.monotonic() > deadline:
                    verdicts.append(_overdue(seconds))
                elif self.unwanted.is_set():
                    verdicts.append(LostError("error", "it was stopped"))
                elif self.sandboxed and psutil.Process(process.pid).memory_info().rss > CONFINED_MEMORY:
                    limit = f"{CONFINED_MEMORY / 2**30:g} GB"
                    verdicts.append(LostError("error", f"it was stopped at the memory limit of {limit}"))
        if verdicts:
            process.kill()

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
            with suppress(OSError):
                process.communicate()


def swipl() -> str:
    if not (path := shutil.which("swipl")):
        raise SetupError(NO_PROLOG)
    return path


def not_started(cause: str) -> SetupError:
    return SetupError(f"SWI-Prolog is at {swipl()}, but it cannot start: {' '.join(cause.split())}. {REINSTALL}")


_confined: ContextVar[Session | None] = ContextVar("confined", default=None)
_own: Session | None = None
_starting = threading.Lock()
_inherited = False  # a forked child holds a copy of its parent's Prolog, which it cannot use


def current() -> Session:
    global _own
    if session := _confined.get():
        return session
    with _starting:
        _own = _own or Session(Separate() if _inherited else Embedded())
    return _own


def is_confined() -> bool:
    return _confined.get() is not None


@contextmanager
def confined(unwanted: threading.Event | None = None) -> Iterator[None]:
    """Within this, goals run in SWI-Prolog's sandbox, in a process of bounded memory that is then thrown away."""
    if is_confined():
        yield
        return
    token = _confined.set(Session(process := Separate(sandboxed=True, unwanted=unwanted)))
    try:
        yield
    finally:
        _confined.reset(token)
        process.close()


def _after_fork() -> None:
    global _own, _starting, _inherited
    _own, _starting, _inherited = None, threading.Lock(), _inherited or _own is not None or _starting.locked()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
