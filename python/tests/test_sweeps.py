"""Sweeps, on real Dask workers on loopback."""

import csv
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest
from distributed import Client, LocalCluster
from numpy.testing import assert_array_equal

import billow
from billow import sweeps
from billow.sweeps import Choice, LogUniform, Uniform
from billow.sweeps.command import main

SMALL = {"cloth.sheet.vertices": [6, 6], "frames": 10}

# The workers have a working folder of their own, and a thickness of 0.0123 crashes them.
# One of 0.0124 raises an error that nobody expects.
PRELOAD = """
import os
from billow.sweeps.job import Job
os.chdir("/")
def or_crash(self, recipes, *rest, simulate=Job._simulate):
    if any("thickness = 0.0123" in recipe.text for recipe in recipes):
        os.kill(os.getpid(), 9)
    if any("thickness = 0.0124" in recipe.text for recipe in recipes):
        raise RuntimeError("a fault in Billow")
    return simulate(self, recipes, *rest)
Job._simulate = or_crash
"""


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with (
        LocalCluster(
            host="127.0.0.1",
            dashboard_address=None,
            n_workers=2,
            threads_per_worker=1,
            preload=[PRELOAD],
            local_directory=tmp_path_factory.mktemp("workers"),
            scheduler_kwargs={"allowed_failures": 0},
            silence_logs=50,
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def sweep(client):
    def run(scene, vary=None, **options):
        options = {"scheduler": client, "progress": False, "backend": "cpu", **options}
        summary = sweeps.run(scene, "out", vary, **options)
        return summary[1:], pd.read_csv(summary.table)

    return run


def positions(file):
    with np.load(Path("out", file)) as archive:
        return archive["positions"]


def test_batched_cases_hold_what_single_runs_give(sweep, client):
    vary = {
        "cloth.fabric": ["silk", "leather"],
        "collider.sphere.radius": [0.2, 0.25],
        "cloth.rotate": Uniform([0, 0, 0], [5, 90, 0]),
        "cloth.fabric.bend": LogUniform(1e-6, 1e-4),
    }
    address = client.scheduler.address
    counts, table = sweep(
        "drape", vary, seeds=3, overrides=SMALL, every=4, batch_size=4, scheduler=address
    )
    assert counts == (12, 0, 0)
    assert table["cloth.fabric.bend"].between(1e-6, 1e-4).all()
    assert table["cloth.rotate.1"].nunique() == 3
    for _, case in table.iterrows():
        keys = {key: case[key] for key in vary if key in case}
        keys["cloth.rotate"] = [case[f"cloth.rotate.{axis}"] for axis in range(3)]
        scene = billow.Scene.load("drape", SMALL | keys)
        billow.bake(scene, "alone.npy", every=4, backend="cpu")
        with np.load(Path("out", case["file"])) as archive:
            assert_array_equal(archive["positions"], np.load("alone.npy"))
            assert_array_equal(archive["frames"], [0, 4, 8, 10])
            assert_array_equal(archive["triangles"], scene.bodies[0].surface.triangles)


def test_cases_in_contact_do_not_depend_on_their_batch(sweep):
    keys = {"cloth.sheet.vertices": [10, 10], "frames": 40}
    _, table = sweep("pile", {"cloth.fabric": ["silk", "leather"]}, overrides=keys, batch_size=2)
    for fabric, file in zip(table["cloth.fabric"], table["file"], strict=True):
        world = billow.World(
            billow.Scene.load("pile", keys | {"cloth.fabric": fabric}), backend="cpu"
        )
        world.step(frames=40)
        assert_array_equal(positions(file)[-1], world.bodies[0].positions())


def test_the_gpu_takes_a_batch(sweep):
    vary = {"cloth.translate": [[0, 1, 0], [0, 2, 0]]}
    _, table = sweep("drape", vary, overrides=SMALL, backend="gpu", batch_size=2)
    heights = [positions(file)[-1, :, 1].mean() for file in table["file"]]
    assert heights == pytest.approx(np.array([1, 2]) - 9.81 / 6**2 / 2, abs=0.005)


def test_seeds_reach_bodies_that_have_one(sweep):
    keys = {"particles.count": 20, "frames": 2}
    counts, table = sweep("particles", seeds=[0, 7], overrides=keys)
    assert counts == (2, 0, 0)
    billow.bake(billow.Scene.load("particles", keys | {"particles.seed": 8}), "8.npy", every=2)
    assert_array_equal(positions(table["file"][1]), np.load("8.npy"))
    assert not np.array_equal(positions(table["file"][0]), np.load("8.npy"))


def test_a_rerun_reuses_just_what_is_unchanged(sweep, square):
    scene = Path("scenes/a.toml")
    scene.parent.mkdir()
    text = 'frames = 5\n[[cloth]]\nmesh = "../modèles 1/carré.obj"\npins = { group = "top" }\n'
    scene.write_text(text, "utf-8-sig", newline="\r\n")
    wind = {"wind": Uniform([0, 0, 0], [0, 5, 0])}
    assert sweep(scene, {"cloth.scale": [1], **wind}, seeds=2)[0] == (2, 0, 0)
    wider = {"cloth.scale": [0.5, 1.0], **wind}
    assert sweep(scene, wider, seeds=3)[0] == (4, 2, 0)

    scene.write_text("# only a comment is new\n" + text, "utf-8")
    counts, table = sweep(scene, wider, seeds=3)
    assert counts == (0, 6, 0)
    Path("out", table["file"][2]).unlink()
    assert sweep(scene, wider, seeds=3)[0] == (1, 5, 0)
    assert sweep(scene, wider, seeds=3, every=1)[0] == (6, 0, 0)

    scene.write_text(text + "gusts = 0\n", "utf-8")
    assert sweep(scene, wider, seeds=3)[0] == (6, 0, 0)
    square.write_bytes(square.read_bytes().replace(b"v 1.0 0 1.0", b"v 1.1 0 1.0"))
    counts, table = sweep(scene, wider, seeds=3)
    assert counts == (6, 0, 0)
    assert positions(table["file"][5])[0, 24, 0] == pytest.approx(1.1)


def test_workers_need_none_of_the_clients_files(sweep, square, monkeypatch):
    from billow.sweeps import cluster

    Path("a.toml").write_text(f'frames = 1\n[[cloth]]\nmesh = "{square}"\n', "utf-8")
    work_through = cluster.work_through

    def without_files(*arguments):
        shutil.rmtree(square.parent)
        os.remove("a.toml")
        work_through(*arguments)

    monkeypatch.setattr(cluster, "work_through", without_files)
    counts, table = sweep("a.toml")
    assert counts == (1, 0, 0)
    assert positions(table["file"][0]).shape == (2, 25, 3)


def test_failing_cases_are_recorded_and_spare_the_others(sweep):
    # The first is refused with the scene, and the second only when its world is made.
    vary = {"cloth.fabric.density": [0.1, -1, 0.3], "cloth.worn_by": ["", '=1+1,"x"\nÉ']}
    counts, table = sweep("drape", vary, overrides=SMALL, batch_size=8)
    assert counts == (2, 0, 4)
    assert list(table["status"]) == ["done", "failed", "failed", "failed", "done", "failed"]
    assert "density must be" in table["error"][2]
    assert "worn_by" in table["error"][1]
    assert table["cloth.fabric.density"][2] == -1
    assert table["cloth.worn_by"][1] == '\'=1+1,"x" É'
    assert len(os.listdir("out/cases")) == 2


def test_a_case_that_crashes_its_worker_fails_alone(sweep):
    vary = {"cloth.fabric.thickness": [0.001, 0.0123, 0.002, 0.0124]}
    counts, table = sweep("drape", vary, overrides=SMALL, batch_size=4)
    assert counts == (2, 0, 2)
    assert "crashed" in table["error"][1]
    assert table["error"][3] == "a fault in Billow"


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda run: run("drape", {"cloth.bnd": [1, 2]}), ValueError, "bend"),
        (lambda run: run("drape", {"cloth.fabric": "silk"}), TypeError, "list"),
        (lambda run: run("drape", {"frames": []}), ValueError, "no values"),
        (lambda run: run("drape", seeds=5), ValueError, "same result"),
        (lambda run: run("drape", {"frames": range(10**6)}, seeds=99), ValueError, "at most"),
        (lambda run: run("missing.toml"), FileNotFoundError, "missing.toml"),
        (lambda run: run("drape", {"fps": Uniform(2, 1)}), ValueError, "ascend"),
        (lambda run: run("drape", {"fps": LogUniform(0, 1)}), ValueError, "above zero"),
        (lambda run: run("drape", {"fps": Choice([])}), ValueError, "no values"),
    ],
)
def test_a_bad_sweep_is_refused_before_it_writes(sweep, call, error, cause):
    with pytest.raises(error, match=cause):
        call(sweep)
    assert os.listdir() == []


def test_somebody_elses_index_is_kept(sweep):
    Path("out").mkdir()
    Path("out/index.csv").write_text("name,price\n")
    with pytest.raises(FileExistsError, match=r"index\.csv"):
        sweep("drape")
    assert Path("out/index.csv").read_text() == "name,price\n"


def test_the_commands_ranges(client, capsys):
    arguments = ["drape", "--out", "out", "--scheduler", client.scheduler.address, "--quiet"]
    arguments += ["--set", "cloth.sheet.vertices=[4,4]", "--set", "frames=1", "--seeds", "5:7"]
    arguments += ["--draw", "cloth.fabric=silk,flag nylon", "--draw", "cloth.gusts=.1:.2"]
    arguments += ["--vary", "cloth.bend=log:1e-6:1e-4:3", "--vary", "wind=[0,0,0],[-1,0,2]"]
    assert main([*arguments, "--set", "cloth.scale=1"]) == 0
    table = pd.read_csv("out/index.csv")
    assert list(table["seed"]) == [5, 6] * 6
    assert list(table["cloth.bend"][::4]) == [1e-6, 1e-5, 1e-4]
    assert list(table["wind.0"][:4]) == [0, 0, -1, -1]
    assert table["cloth.gusts"].between(0.1, 0.2).all()
    assert main([*arguments, "--vary", "cloth.scale=1,0"]) == 1
    assert "12 already done, 12 failed" in capsys.readouterr().out
    assert main([*arguments, "--set", "colour=red"]) == 2


def test_a_lost_scheduler_ends_the_command_with_one_line():
    script = (
        "import time, distributed\n"
        "cluster = distributed.LocalCluster(0, host='127.0.0.1', protocol='tcp',\n"
        "    dashboard_address=None, scheduler_kwargs={'dashboard_address': '127.0.0.1:0'})\n"
        "print(cluster.scheduler_address, flush=True)\n"
        "while not cluster.scheduler.tasks: time.sleep(0.05)\n"
        "import os; os.kill(os.getpid(), 9)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as scheduler:
        try:
            address = scheduler.stdout.readline().decode().strip()
            command = [sys.executable, "-m", "billow.sweeps", "drape", "--out", "out", "--quiet"]
            ended = subprocess.run([*command, "--scheduler", address], capture_output=True)
        finally:
            scheduler.kill()
    assert ended.returncode == 1
    (message,) = ended.stderr.splitlines()
    assert b"scheduler was lost" in message


def test_the_command_outlives_a_killed_worker_and_goes_on_after_ctrl_c():
    command = [sys.executable, "-m", "billow.sweeps", "drape", "--out", "out", "--workers", "2"]
    command += ["--backend", "cpu", "--set", "cloth.sheet.vertices=[24,24]", "--batch-size", "2"]
    command += ["--draw", "cloth.rotate=[0,0,0]:[9,90,9]", "--seeds"]

    def wait_for_files(count):
        deadline = time.monotonic() + 120
        while len(list(Path("out/cases").glob("[!.]*"))) < count:
            assert child.poll() is None
            assert time.monotonic() < deadline
            time.sleep(0.02)

    def statuses():
        with open("out/index.csv", encoding="utf-8-sig", newline="") as table:
            return [case["status"] for case in csv.DictReader(table)]

    with subprocess.Popen(
        [*command, "2000"],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # A job in the background would otherwise ignore it.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        try:
            wait_for_files(2)
            processes = [psutil.Process(child.pid), *psutil.Process(child.pid).children(True)]
            addresses = {c.laddr for each in processes for c in each.net_connections("inet")}
            assert {address.ip for address in addresses} == {"127.0.0.1"}
            assert 8787 not in {address.port for address in addresses}
            workers = [each for each in processes[1:] if each.net_connections("inet")]
            assert len(workers) == 2
            workers[0].kill()
            wait_for_files(60)
            # As a terminal does, to the workers too.
            os.killpg(child.pid, signal.SIGINT)
            messages = child.communicate(timeout=60)[1]
        finally:
            child.kill()
    assert child.returncode == 130
    assert "/2000" in messages
    assert "Traceback" not in messages
    assert set(statuses()) == {"done", "pending"}

    done = statuses().count("done")
    finished = subprocess.run([*command, str(done + 20)], capture_output=True, text=True)
    assert f"20 simulated, {done} already done, 0 failed" in finished.stdout
    assert len(os.listdir("out/cases")) == done + 20
