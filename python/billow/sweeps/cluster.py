"""Hands a ledger's cases to Dask in batches, and takes in what comes back."""

import contextlib
import itertools
import logging
import pickle
import signal
import sys
import time
import uuid
import warnings
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from importlib.machinery import ModuleSpec
from typing import Any, NamedTuple

import dask.config
from distributed import Client, KilledWorker, LocalCluster, as_completed, get_worker
from distributed.client import ClosedClientError
from tqdm import tqdm

from .._arrays import Backend
from ..devices import cpu_info, gpu_info
from ..reports import warn
from .job import Job, Outcome
from .ledger import Ledger, Recipe

# A CPU task of this many element-frames takes about a second, far more than Dask spends on it.
_CPU_WORK = 4_000_000
# A GPU is full at about this many vertices.
_GPU_ELEMENTS = 1_000_000
_MOST_RESULT_BYTES = 128 << 20
# So that the workers end at nearly the same time.
_LEAST_TASKS_A_SLOT = 8
# One is at work on the GPU while the other reads scenes and packs results.
_GPU_WORKERS = 2
_PIECES_AFTER_A_CRASH = 32
_MOST_WARNINGS = 20
# Counting the workers is a round trip, which waits out Dask's timeout if the scheduler is gone.
_SECONDS_BETWEEN_COUNTS = 2

_LOCAL_SETTINGS = {
    # A batch that kills its worker is better split than run again.
    "distributed.scheduler.allowed-failures": 0,
    # Even with no dashboard, each process serves pages that ask for no key.
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    # With no dashboard, Dask's watch on itself would only take 2% of the cores.
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.interval": "500ms",
}


class Options(NamedTuple):
    backend: Backend
    threads: int
    batch_size: int | None
    progress: bool


def progress_bar(title: str, total: int, shown: bool, *, transient: bool = False) -> Any:
    """A log gets a line now and then, in place of a moving bar."""
    watched = sys.stderr.isatty() or "ipykernel" in sys.modules
    pace = {"mininterval": 0.2 if watched else 10, "delay": 2 if transient else 0, "miniters": 1}
    return tqdm(None, title, total, not transient, unit="case", disable=not shown, **pace)


@contextlib.contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Threads that start meanwhile stay so, and pass it on to the processes that they start."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextlib.contextmanager
def _without_the_script() -> Iterator[None]:
    """multiprocessing runs the user's script again in each new process, unless it is a package's
    __main__. The workers need nothing of it, and it may well start this very sweep."""
    main = sys.modules["__main__"]
    before, main.__spec__ = getattr(main, "__spec__", None), ModuleSpec("billow.__main__", None)
    try:
        yield
    finally:
        main.__spec__ = before


@contextlib.contextmanager
def local_client(workers: int) -> Iterator[Client]:
    """Whoever reaches a Dask cluster can run code on it, so this one listens only on loopback, and
    only to holders of a key that is made for it."""
    with contextlib.ExitStack() as stack:
        # For as long as the cluster lives, since it replaces workers that die.
        stack.enter_context(_without_the_script())
        stack.enter_context(dask.config.set(_LOCAL_SETTINGS))
        # A terminal sends Ctrl-C to the workers too, but it is this process that must close them.
        with _deaf_to_ctrl_c():
            cluster = LocalCluster(
                host="127.0.0.1",
                dashboard_address=None,
                # It would still take port 8787, and warn if a user's own cluster has that.
                scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
                security=True,
                n_workers=workers,
                threads_per_worker=1,
                processes=True,
                # The engine refuses what does not fit, while Dask would pause the worker for good.
                memory_limit=0,
                silence_logs=logging.CRITICAL,
            )
            stack.enter_context(cluster)
        yield stack.enter_context(Client(cluster, set_as_default=False))


@contextlib.contextmanager
def _remote_client(address: str) -> Iterator[Client]:
    """One that has lost its scheduler tries to reconnect, and logs a traceback once closed."""
    with contextlib.ExitStack() as stack:
        client = Client(address, set_as_default=False)
        logger = logging.getLogger("distributed.client")

        def is_open(_: logging.LogRecord) -> bool:
            return client.status not in ("closing", "closed")

        logger.addFilter(is_open)
        stack.callback(logger.removeFilter, is_open)
        yield stack.enter_context(client)


def work_through(
    ledger: Ledger, scheduler: str | Client | None, workers: int | None, options: Options
) -> None:
    with contextlib.ExitStack() as stack:
        if scheduler is None:
            if options.backend == "auto":
                gpu = gpu_info()
                options = options._replace(backend="gpu" if gpu and not gpu.software else "cpu")
            cores = max(cpu_info().threads // options.threads, 1)
            workers = workers or (_GPU_WORKERS if options.backend == "gpu" else cores)
            client = stack.enter_context(local_client(min(workers, ledger.waiting())))
        elif isinstance(scheduler, str):
            client = stack.enter_context(_remote_client(scheduler))
        else:
            client = scheduler
        if options.progress and not client.nthreads():
            print("The cluster has no workers yet; waiting for one.", file=sys.stderr)
        bar = stack.enter_context(progress_bar("Simulating", ledger.waiting(), options.progress))
        try:
            _Feeder(ledger, client, options, bar).run()
        except (CancelledError, ClosedClientError) as error:
            message = "the scheduler was lost, or dropped the sweep; run it again to go on"
            raise ConnectionError(message) from error


def _task_of(job: Job) -> Callable[[], Outcome]:
    """A worker that cannot unpickle a task dies with no word to the client. So the job travels as
    bytes, in a local function, which is pickled without its module."""
    packed = pickle.dumps(job)

    def run() -> Any:
        # Dask clears this folder, even after a crash.
        return pickle.loads(packed).run(get_worker().local_directory)

    return run


class _Feeder:
    """Keeps a few tasks ahead of the workers, so that no memory grows with the sweep."""

    def __init__(self, ledger: Ledger, client: Client, options: Options, bar: Any) -> None:
        self._ledger, self._client, self._options, self._bar = ledger, client, options, bar
        self._running: dict[Any, list[Recipe]] = {}
        self._completed = as_completed(loop=client.loop)
        self._pieces: deque[list[Recipe]] = deque()
        self._suspects: list[Recipe] = []
        self._warnings: dict[str, None] = {}
        self._failed = self._threads = 0
        self._next_count = 0.0

    def run(self) -> None:
        try:
            batches = self._batches()
            while True:
                for _ in range(3 * self._slots() - len(self._running)):
                    if batch := self._pieces.popleft() if self._pieces else next(batches, None):
                        self._submit(batch)
                if not self._running:
                    break
                self._split(self._take())
            # Dask blames all tasks of a worker that dies, so only a run alone shows guilt.
            for suspect in self._suspects:
                self._submit([suspect])
                if self._take():
                    self._record(Outcome({}, {suspect.key: "it crashed its worker"}, []))
        finally:
            for future in self._running:
                future.release()
        warn(self._warnings)

    def _slots(self) -> int:
        if time.monotonic() >= self._next_count and self._client.status == "running":
            self._threads = int(sum(self._client.nthreads().values()))
            self._next_count = time.monotonic() + _SECONDS_BETWEEN_COUNTS * (self._threads > 0)
        return max(self._threads, 1)

    def _batch_size(self, recipe: Recipe, share: int) -> int:
        if self._options.batch_size:
            return self._options.batch_size
        elements = max(recipe.elements, 1)
        if self._options.backend == "gpu":
            size = min(_GPU_ELEMENTS // elements, share)
        else:
            size = min(_CPU_WORK // (elements * (recipe.frames + 1)), share // _LEAST_TASKS_A_SLOT)
        return max(min(size, _MOST_RESULT_BYTES // (elements * (12 * recipe.samples + 24))), 1)

    def _batches(self) -> Iterator[list[Recipe]]:
        share = -(-self._ledger.waiting() // self._slots())
        for _, family in itertools.groupby(self._ledger.recipes(), lambda recipe: recipe.family):
            members = iter(family)
            for first in members:
                yield [first, *itertools.islice(members, self._batch_size(first, share) - 1)]

    def _submit(self, batch: list[Recipe]) -> None:
        # Each task carries its files, so that none depends on what a lost worker held.
        files = {route: self._ledger.file(route) for route in batch[0].files}
        backend, threads = self._options.backend, self._options.threads
        job = Job(batch, self._ledger.scene_folder, files, backend, threads)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            future = self._client.submit(_task_of(job), key=f"billow-{uuid.uuid4().hex}")
        self._running[future] = batch
        self._completed.add(future)

    def _take(self) -> list[Recipe]:
        """Waits for a task. Gives its cases if they went down with their worker."""
        future = next(self._completed)
        batch = self._running.pop(future)
        try:
            self._record(future.result())
        except KilledWorker:
            return batch
        except ImportError as error:
            raise ImportError(f"a worker cannot import Billow: {error}") from error
        finally:
            future.release()
        return []

    def _split(self, lost: list[Recipe]) -> None:
        if len(lost) == 1:
            self._suspects += lost
        else:
            size = max(len(lost) // _PIECES_AFTER_A_CRASH, 1)
            self._pieces.extend(map(list, itertools.batched(lost, size)))

    def _record(self, outcome: Outcome) -> None:
        for key, result in outcome.results.items():
            self._ledger.finish(key, result)
        for key, error in outcome.errors.items():
            self._ledger.fail(key, error)
            self._failed += 1
            self._bar.set_postfix(failed=self._failed, refresh=False)
        room = _MOST_WARNINGS - len(self._warnings)
        self._warnings.update(dict.fromkeys(outcome.warnings[:room]))
        self._bar.update(len(outcome.results) + len(outcome.errors))
