"""Fixtures that several test files share."""

import multiprocessing
import signal
from concurrent.futures import ProcessPoolExecutor

import pytest


@pytest.fixture(scope="session", autouse=True)
def ctrl_c_interrupts():
    """A shell's background job starts with SIGINT ignored, and the tests of Ctrl-C would hang."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def process_pool():
    """Fresh interpreters, which get everything by pickling."""
    with ProcessPoolExecutor(2, mp_context=multiprocessing.get_context("spawn")) as pool:
        yield pool


@pytest.fixture(scope="session")
def dask_executor(tmp_path_factory):
    """A real cluster of two worker processes, on loopback."""
    distributed = pytest.importorskip("distributed")
    loopback = "127.0.0.1:0"  # even with no dashboard, the scheduler serves HTTP
    cluster = distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": loopback},
        worker_dashboard_address=None,
        local_directory=str(tmp_path_factory.mktemp("dask")),
    )
    with cluster, distributed.Client(cluster) as client:
        # Its hook in the garbage collector would swallow the signals of later tests.
        distributed.gc.disable_gc_diagnosis(force=True)
        yield client.get_executor(pure=False)


@pytest.fixture(params=["process_pool", "dask_executor"])
def executor(request):
    """Each kind of executor in turn."""
    return request.getfixturevalue(request.param)
