"""Spreads work over local processes or a Dask cluster. Each worker has its own Prolog."""

import os
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from functools import cache
from multiprocessing import parent_process
from typing import Any

from tqdm import tqdm

from worlds.errors import SetupError

MOST_PROCESSES = 6  # each may hold the backbone
WORTH_A_PROCESS = 4.0  # seconds of work
IN_FLIGHT = 64  # tasks on a cluster, which bounds the memory that waits for them
CONNECTION_TIMEOUT = 10  # seconds


def in_parallel(
    work: Callable[[Any], Any],
    items: Iterable[Any],
    title: str,
    *,
    seconds_each: float,
    total: int | None = None,
    scheduler: str | None = None,
    delay: float = 0,
    here: bool = False,
) -> Iterator[Any]:
    """Results in order, under a progress bar that shows after `delay` seconds.

    A small job stays in this process, as does one that must be done `here`.
    """
    total = len(items) if isinstance(items, Sized) else total or 0
    processes = min(os.cpu_count() or 1, MOST_PROCESSES, int(total * seconds_each / WORTH_A_PROCESS))
    if scheduler:
        results = _on_cluster(work, items, scheduler)
    elif processes > 1 and not (here or parent_process()):  # a worker of the user's own could not exit while ours idle
        from joblib import Parallel, delayed

        # joblib replaces a worker that has grown, and loses nothing
        warnings.filterwarnings("ignore", "A worker stopped while")
        results = Parallel(processes, return_as="generator")(delayed(_as_child)(work, item) for item in items)
    else:
        results = map(work, items)
    yield from tqdm(results, title, total, delay=delay) if total else ()


def _as_child(work: Callable[[Any], Any], item: Any) -> Any:
    _end_with_parent()
    return work(item)


@cache
def _end_with_parent() -> None:
    """A parent that is killed cannot stop its workers."""

    def watch(parent: int) -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    if parent_process():
        threading.Thread(target=watch, args=(os.getppid(),), daemon=True).start()


def _on_cluster(work: Callable[[Any], Any], items: Iterable[Any], scheduler: str) -> Iterator[Any]:
    """Dask runs the tasks of a worker that dies on another."""
    from distributed import Client

    try:
        client = Client(scheduler, timeout=CONNECTION_TIMEOUT, set_as_default=False)
    except OSError, ValueError:
        raise SetupError(f"Cannot reach a Dask scheduler at {scheduler}.") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=CONNECTION_TIMEOUT)
        except TimeoutError:
            raise SetupError(
                f"The Dask scheduler at {scheduler} has no workers: start one with `dask worker`."
            ) from None
        waiting: deque[Any] = deque()
        for item in items:
            waiting.append(client.submit(_Task(work, item), pure=False))
            while waiting and (len(waiting) >= IN_FLIGHT or waiting[0].done()):
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


class _Task:
    """Keeps Dask from reading the item as a graph of tasks."""

    def __init__(self, work: Callable[[Any], Any], item: Any) -> None:
        self.work, self.item = work, item

    def __call__(self) -> Any:
        return self.work(self.item)
