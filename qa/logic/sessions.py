"""Ways to reach SWI-Prolog: inside this process, or in one of its own. No other module touches pyswip."""

import atexit
import os
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from queue import SimpleQueue
from typing import Any

from qa.logic import NO_PROLOG, PROLOG
from qa.logic.terms import atom
from worlds.errors import InputError, SetupError

STACKS = 512 * 2**20  # bytes
CONFINED_MEMORY = 1536 * 2**20
GRACE = 2.0  # seconds past its time limit, after which a process that has not stopped is killed


class Session:
    """One Prolog, and what it has loaded."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.loaded: object = None
        self.modules: dict[object, str] = {}

    def reply(self, request: str, seconds: float) -> str:
        raise NotImplementedError


class Embedded(Session):
    """Prolog runs on one thread of its own, so that any thread may ask, and the one that waits still hears Ctrl-C."""

    def __init__(self) -> None:
        super().__init__()
        self._jobs: SimpleQueue[tuple[Callable[[], Any], Future]] = SimpleQueue()
        threading.Thread(target=self._work, name="prolog", daemon=True).start()  # an executor would stop with `main`
        self.prolog = self._submit(self._started).result()

    def _submit(self, job: Callable[[], Any]) -> Future:
        self._jobs.put((job, result := Future[Any]()))
        return result

    def _work(self) -> None:
        while True:
            job, result = self._jobs.get()
            try:
                result.set_result(job())
            except Exception as error:
                result.set_exception(error)

    @staticmethod
    def _started() -> Any:
        arguments, sys.argv = sys.argv, [each.encode(errors="replace").decode() for each in sys.argv]
        try:
            from pyswip import Prolog, core  # which fails on an argument that is not UTF-8
        except Exception as error:  # pyswip's own error class cannot be imported either
            raise SetupError(NO_PROLOG) from error
        finally:
            sys.argv = arguments
        atexit.unregister(core.cleanupProlog)  # it can wait for ever on Prolog's timer
        list(Prolog.query(f"set_prolog_flag(stack_limit,{STACKS}),use_module({atom(str(PROLOG / 'bridge'))},[])"))
        return Prolog

    def run(self, goal: str) -> list[dict[str, Any]]:
        running = self._submit(lambda: list(self.prolog.query(goal, maxresult=1)))
        try:
            return running.result()
        except KeyboardInterrupt:
            self.loaded = None
            while not running.done():
                self._interrupt()
                wait([running], 0.1)
            raise

    def reply(self, request: str, seconds: float) -> str:
        return self.run(f"bridge:reply({request},Json)")[0]["Json"]

    @staticmethod
    def _interrupt() -> None:
        from pyswip import core

        core.PL_thread_attach_engine(None)
        frame, goal = core.PL_open_foreign_frame(), core.PL_new_term_ref()
        core.PL_chars_to_term(b"thread_signal(main, bridge:interrupt)", goal)
        core.PL_call(goal, None)
        core.PL_discard_foreign_frame(frame)


class Separate(Session):
    """A `swipl` process, which is killed if a request outlasts its time."""

    def __init__(self, memory: int | None = None) -> None:
        super().__init__()
        command = [swipl(), "-q", "-f", "none", "--no-packs", f"--stack-limit={STACKS}", "-g", "bridge:serve"]
        command += ["-t", "halt", str(PROLOG / "bridge.pl")]
        if memory:
            command = ["sh", "-c", f'ulimit -c 0; ulimit -v {memory // 1024}; exec "$@"', "sh", *command]
        self._process: Any = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, encoding="utf-8"
        )

    def reply(self, request: str, seconds: float) -> str:
        watchdog = threading.Timer(seconds + GRACE, self._process.kill)
        watchdog.start()
        try:
            with suppress(BrokenPipeError):
                print(f"{request}.", file=self._process.stdin, flush=True)
            line, overdue = self._process.stdout.readline(), watchdog.finished.is_set()
        finally:
            watchdog.cancel()
        if not line and not overdue and self._process.wait() != -9:
            raise InputError("Cannot run the goal: Prolog stopped, perhaps at the memory limit.")
        return line or f'["timeout",{seconds}]'

    def close(self) -> None:
        self._process.kill()
        with suppress(BrokenPipeError):
            self._process.communicate()


def swipl() -> str:
    if not (path := shutil.which("swipl")):
        raise SetupError(NO_PROLOG)
    return path


_confined: ContextVar[Session | None] = ContextVar("confined", default=None)
_own: Session | None = None
_starting = threading.Lock()
_inherited = False  # a forked child holds a copy of its parent's Prolog, which it cannot use


def current() -> Session:
    global _own
    if session := _confined.get():
        return session
    with _starting:
        _own = _own or (Separate() if _inherited else Embedded())
    return _own


def is_confined() -> bool:
    return _confined.get() is not None


@contextmanager
def confined() -> Iterator[None]:
    """Within this, goals run in SWI-Prolog's sandbox, in a process of bounded memory that is then thrown away."""
    if is_confined():
        yield
        return
    token = _confined.set(session := Separate(CONFINED_MEMORY))
    try:
        session.reply("sandbox", 30)
        yield
    finally:
        _confined.reset(token)
        session.close()


def _after_fork() -> None:
    global _own, _starting, _inherited
    _own, _starting, _inherited = None, threading.Lock(), _inherited or _own is not None or _starting.locked()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
