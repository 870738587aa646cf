"""A real Dask scheduler and two workers, on loopback."""

import os
import shutil
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from distributed import Client, LocalCluster

from qa import MultiworldError, index, parallel, search
from qa.experiments.generation.rooms import blurred, generated_room
from qa.experiments.tables import everyday
from qa.parallel import in_parallel


def hits(folder, **options):
    return [(os.path.basename(hit.image), hit.probability) for hit in search(folder, "a lamp on a table", **options)]


def test_the_cluster_gives_the_local_result_though_a_worker_is_killed(tmp_path, monkeypatch):
    monkeypatch.setattr(everyday, "ROOMS", 6)
    for seed in range(300):
        blurred(generated_room(seed), seed).save(tmp_path / "local" / f"{seed}.json")
    shutil.copytree(tmp_path / "local", tmp_path / "remote")
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster, set_as_default=False) as client, ThreadPoolExecutor(1) as background:
        address, (victim, pid) = cluster.scheduler_address, client.run(os.getpid).popitem()
        indexing = background.submit(index, tmp_path / "remote", scheduler=address)
        while client.run(lambda dask_worker: dask_worker.state.executed_count, workers=[victim])[victim] < 3:
            assert not indexing.done()
            time.sleep(0.005)
        os.kill(pid, signal.SIGKILL)
        assert not indexing.done()
        assert indexing.result().added == 300
        assert hits(tmp_path / "remote", scheduler=address) == hits(tmp_path / "local") != []
        assert everyday.everyday_table([], address) == everyday.everyday_table([], None)


def test_local_processes_keep_the_order():
    results = list(in_parallel(lambda number: (number, os.getpid()), range(20), "", seconds_each=60))
    assert [number for number, _ in results] == list(range(20))
    assert os.cpu_count() == 1 or os.getpid() not in {pid for _, pid in results}


def test_an_unreachable_scheduler(monkeypatch):
    monkeypatch.setattr("qa.parallel.CONNECTION_TIMEOUT", 0.3)
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with pytest.raises(MultiworldError, match="Cannot reach a Dask scheduler"):
            list(in_parallel(str, [1], "", seconds_each=1, scheduler=f"tcp://127.0.0.1:{unheard.getsockname()[1]}"))


def test_a_scheduler_with_no_workers_says_so(monkeypatch):
    monkeypatch.setattr(parallel, "CONNECTION_TIMEOUT", 2)
    with LocalCluster(n_workers=0, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None) as idle:
        work = parallel.in_parallel(abs, [1], "Working", seconds_each=0, scheduler=idle.scheduler_address)
        with pytest.raises(MultiworldError, match="no workers"):
            list(work)
