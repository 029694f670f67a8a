"""Python's benchmarks. All but `sweep` need only the package and NumPy."""

import argparse
import statistics
import tempfile
import time
import timeit
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import billow

# The "hang" sheet, at the fewest substeps that reach equal quality (docs/benchmarks.md).
HANG = billow.Cloth(
    pins=[0, 31],
    density=0.2,
    stretch=1e5,
    shear=1e4,
    bend=1e-6,
    damping=0.3,
    air=0,
    self_collision=False,
    substeps=5,
)
COTTON = billow.Cloth(pins=[0, 31])
# The free corners, the middle of their edge and the middle of the sheet.
WATCHED = np.array([992, 1023, 1008, 528])


def heading(title: str, *columns: str) -> None:
    print(f"\n### {title}\n\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}")


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def verdict(target: str, met: bool) -> str:
    return target if met else f"{target}, MISSED"


def calls(_: argparse.Namespace) -> None:
    """Whole calls on a tiny world, so what Python adds to the engine's work is less."""
    heading("A call from Python, on the CPU", "Call", "µs, with the engine's work", "Target")
    particle = billow.World([billow.Particles(count=1)], backend="cpu")
    batch = billow.Batch(billow.Cloth(sheet_vertices=(2, 2), substeps=1), 1, backend="cpu")
    cloth = billow.World(backend="cpu").add(billow.Cloth(sheet_vertices=(2, 2)))
    timed: list[tuple[str, Callable[[], object], int | None]] = [
        ("step, empty world", billow.World(backend="cpu").step, 5),
        ("step, one particle", particle.step, 5),
        ("positions, 4 vertices", cloth.positions, None),
        ("grab", lambda: cloth.grab(0, (0, 0, 0)), None),
        ("set", lambda: cloth.set(wind=(1, 0, 0)), None),
        ("Batch.positions, 4 vertices", batch.positions, None),
    ]
    for name, call, limit in timed:
        took = min(timeit.repeat(call, number=5000, repeat=7)) / 5000 * 1e6
        row(name, f"{took:.2f}", verdict(f"under {limit}", took < limit) if limit else "")


def strains(batch: billow.Batch) -> str:
    """The mean and the 99th percentile, along rows and columns."""
    grids = batch.positions(worlds=slice(64)).reshape(-1, 32, 32, 3)
    lengths = [np.linalg.norm(np.diff(grids, axis=axis), axis=-1).ravel() for axis in (1, 2)]
    strain = np.abs(np.concatenate(lengths) * 31 - 1)
    return f"{strain.mean():.2%}, {np.percentile(strain, 99):.2%}"


def drive(batch: billow.Batch, frames: int, wait: bool) -> list[float]:
    """Mean seconds to set, step and read. Each world's pins circle in a phase of their own."""
    batch.reset()
    start = batch.positions([0, 31])
    phases = np.random.default_rng(1).uniform(0, 2 * np.pi, (len(batch), 2, 1))
    totals = np.zeros(3)
    for frame in range(frames):
        reach = 0.05 * min(frame / 60, 1)
        way = np.sin(phases + frame / 20 + np.array([0, 0, np.pi / 2])) * [0, reach, reach]
        targets = (start + way).astype(np.float32)
        times = [time.perf_counter()]
        batch.grab([0, 31], targets)
        times.append(time.perf_counter())
        batch.step()
        if wait:
            batch.finish()
        times.append(time.perf_counter())
        batch.positions(WATCHED)
        times.append(time.perf_counter())
        totals += np.diff(times)
    assert np.allclose(batch.positions([0, 31]), targets, atol=1e-5), "the pins did not follow"
    return list(totals / frames)


def batches(options: argparse.Namespace, name: str, cloth: billow.Cloth, target: bool) -> None:
    gpu = billow.gpu_info()
    real_gpu = gpu is not None and not gpu.software
    count = options.worlds or (4096 if real_gpu else 64)
    began = time.perf_counter()
    batch = billow.Batch(cloth, count, backend="gpu" if real_gpu else "cpu")
    batch.finish()
    made = time.perf_counter() - began
    columns = "Making, s", "Set, ms", "Step, ms", "Read, ms", "Frame, ms", "World-frames a second"
    heading(f"{count} worlds of {name}, {batch.device_name}", *columns, "Strain", "Target")
    drive(batch, 5, wait=False)
    # The parts come from a run of their own, as telling them apart takes one more wait.
    parts = drive(batch, options.frames, wait=True)
    frame = statistics.median(sum(drive(batch, options.frames, wait=False)) for _ in range(3))
    rate = count / frame
    goal = verdict("1,000,000 on an H100", rate >= 1e6) if target and real_gpu else ""
    milliseconds = (f"{seconds * 1e3:.3f}" for seconds in [*parts, frame])
    row(f"{made:.2f}", *milliseconds, f"{rate:,.0f}", strains(batch), goal)


class SweepTimes(NamedTuple):
    """Seconds: of the whole run, and then of processor time for each case."""

    wall: float
    working: float
    planning: float
    passing: float


def sweep(_options: argparse.Namespace) -> None:
    from distributed import Client

    from billow import sweeps
    from billow.sweeps.cluster import local_client

    vary = {"cloth.rotate": sweeps.Uniform([0, 0, 0], [10, 360, 10])}
    small = {"cloth.sheet.vertices": [32, 32]}

    def timed(client: Client, cases: int, frames: int, size: int | None) -> SweepTimes:
        def clocks() -> NDArray[np.float64]:
            workers = sum(client.run(time.process_time).values())
            return np.array([time.perf_counter(), time.process_time(), workers])

        with tempfile.TemporaryDirectory() as out:
            marks = [clocks()]
            for _ in range(2):
                summary = sweeps.run(
                    "drape",
                    out,
                    vary,
                    seeds=cases,
                    overrides={**small, "frames": frames},
                    scheduler=client,
                    backend="cpu",
                    batch_size=size,
                    progress=False,
                )
                marks.append(clocks())
                assert summary.failed == 0
        (wall, own, workers), (_, planning, _) = np.diff(marks, axis=0)
        return SweepTimes(wall, workers / cases, planning / cases, (own - planning) / cases)

    heading("A sweep of 512 drapes of 32²", "Workers", "Start, s", "Run, s", "Speed-up", "Target")
    runs = []
    for workers in (1, 2):
        began = time.perf_counter()
        with local_client(workers) as client:
            started = time.perf_counter() - began
            timed(client, 16, 1, 1)
            runs.append(timed(client, 512, 120, None))
            gain = runs[0].wall / runs[-1].wall
            goal = verdict("1.8x", gain >= 1.8) if workers == 2 else ""
            row(workers, f"{started:.1f}", f"{runs[-1].wall:.2f}", f"{gain:.2f}x", goal)
            if workers == 2:
                # With no frames, all that is left is the cost of cases and of tasks.
                single, many = timed(client, 1024, 0, 1), timed(client, 1024, 0, 64)

    heading("The processor time of a sweep", "For", "Where", "ms")
    task = (single.passing - many.passing) / (1 - 1 / 64)
    row("Simulating a drape", "worker", f"{runs[0].working * 1e3:.1f}")
    row("Planning and indexing a case", "client", f"{many.planning * 1e3:.2f}")
    row("Sending a case and writing its file", "client", f"{(many.passing - task / 64) * 1e3:.2f}")
    row("A task", "client and scheduler", f"{task * 1e3:.2f}")


SUITES = {
    "calls": calls,
    "hang": lambda options: batches(options, "hang 32", HANG, target=True),
    "cotton": lambda options: batches(options, "self-colliding cotton 32", COTTON, target=False),
    "sweep": sweep,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="./dev bench python", description=__doc__)
    parser.add_argument("suites", nargs="*", choices=list(SUITES), help="all by default")
    parser.add_argument("--worlds", type=int, help="4096 on a GPU, and 64 without one")
    parser.add_argument("--frames", type=int, default=180)
    arguments = parser.parse_args()
    for suite in arguments.suites or SUITES:
        SUITES[suite](arguments)
