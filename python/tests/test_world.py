import copy
import gc
import json
import os
import pickle
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import billow
from billow import Cloth, Collider, Emitter, Lattice, Mesh, Particles, Scene, World

SMALL = Cloth(sheet_vertices=(8, 8), self_collision=False)
HANGING = SMALL.replace(pins=[0, 7])


def with_body(definition, backend="cpu"):
    world = World(backend=backend)
    return world, world.add(definition)


def test_text_from_numpy_and_from_file_names():
    world = World(backend="cpu")
    world.save("empty.billow")
    assert World.load(np.array(["empty.billow"])[0]).bodies == []
    with pytest.raises(ValueError, match="surrogate"):
        Cloth(worn_by="\udcff")


def test_free_fall_follows_its_closed_form(backend):
    world, cloth = with_body(SMALL.replace(air=0), backend)
    world.step(frames=30)
    assert world.backend == backend
    assert_allclose(cloth.velocities(), np.tile([0, -9.81 / 2, 0], (64, 1)), atol=1e-3)
    assert_allclose(cloth.positions()[:, 1], -9.81 / 8, rtol=0.02)
    assert_allclose(np.abs(cloth.read("normals")[:, 1]), 1, atol=1e-5)
    assert_array_equal(cloth.read("state", 60, 9)[:, 9], cloth.read("strains")[60:])


def test_a_long_call_gives_the_bits_of_single_frames():
    (one, a), (other, b) = with_body(HANGING), with_body(HANGING)
    one.step(frames=333)
    for _ in range(333):
        other.step()
    assert_array_equal(a.read("state"), b.read("state"))


def test_grab_write_set_and_reset():
    world, cloth = with_body(SMALL)
    start = cloth.positions()
    cloth.grab([0, -1], start[[0, -1]] + [0, 0.01, 0])
    world.step(frames=30)
    assert_allclose(cloth.positions()[[0, -1], 1], 0.01, atol=1e-6)
    cloth.release(slice(None))
    world.step(frames=30)
    assert cloth.positions()[0, 1] < -0.1

    cloth.reset()
    cloth.set(gravity=(0, 0, 0), air=0)
    cloth.write(start.astype(">f8") + 1, velocities=[1, 0, 0])
    world.step(0.1)
    assert_allclose(cloth.positions(), start + np.array([1.1, 1, 1]), atol=1e-4)
    world.reset()
    assert_array_equal(cloth.positions(), start)


def test_a_posed_collider_carries_what_it_wears():
    skin = {"joints": np.zeros((3, 4)), "weights": np.tile([1, 0, 0, 0], (3, 1))}
    hand = Mesh([[0, 0, 0], [1, 0, 0], [0, 0, 1]], [[0, 1, 2]], **skin, joint_names=["palm"])
    world, wearer = with_body(Collider(mesh=hand, name="hand", solid=False))
    cloth = world.add(HANGING.replace(worn_by="hand", joint="palm"))
    start = cloth.positions()
    pose = np.eye(4)
    pose[:3, 3] = 5, 6, 7
    wearer.pose([pose])
    wearer.teleport()
    world.step()
    assert_allclose(wearer.matrices(), [pose])
    assert_allclose(cloth.positions(), start + pose[:3, 3], atol=0.01)


def test_bursts_hit_a_floor():
    world, drops = with_body(Particles(dimensions=3, capacity=100, max_hits=100, on_hit="die"))
    emitter, floor = world.add(Emitter(rate=0, speed=0)), world.add(Collider())
    emitter.burst(10, position=(3, 1, 0))
    world.step(frames=10)
    assert drops.census().alive == np.sum(drops.read("ages") < drops.read("lifetimes")) == 10
    world.step(frames=50)
    hits = drops.hits()
    assert sorted(hits["particle"]) == list(range(10))
    assert set(hits["body"]) == {floor.id}
    assert_allclose(hits["position"], np.tile([3, 0, 0], (10, 1)), atol=1e-3)
    assert_allclose(hits["time"], np.sqrt(2 / 9.81), rtol=0.01)
    assert_allclose(hits["speed"], np.sqrt(2 * 9.81), rtol=0.01)
    assert floor.solid().axes[1] == [0, 1, 0]


def test_reports_and_warnings():
    sheet = SMALL.surface
    doubled = Mesh(sheet.positions, np.vstack([sheet.triangles, sheet.triangles[:, ::-1]]))
    with pytest.warns(UserWarning, match="duplicate") as caught:
        world, cloth = with_body(Cloth(mesh=doubled))
    assert Path(caught[0].filename).name == Path(__file__).name
    assert cloth.report().repairs.duplicate_faces == 98
    assert world.contacts().crossings == 0


def test_a_view_follows_its_body(backend):
    world, cloth = with_body(HANGING, backend)
    view, strains = cloth.view(), cloth.view("strains")
    assert np.shares_memory(view, cloth.view())
    for change in (lambda: world.step(frames=9), lambda: world.settle(0.1), cloth.reset):
        before = view.copy()
        change()
        assert not np.array_equal(view, before)
        assert_array_equal(view, cloth.positions())
        assert_array_equal(strains, cloth.read("strains"))
    with pytest.raises(ValueError, match="read-only"):
        view[0] = 0


@pytest.mark.parametrize("end", ["remove", "resize", "drop"])
def test_a_view_outlives_its_body(end):
    world, cloth = with_body(HANGING)
    world.step(frames=5)
    view, last = cloth.view()[10:], cloth.positions()[10:]
    if end == "drop":
        del world, cloth
    else:
        cloth.remove() if end == "remove" else cloth.set(sheet_vertices=(30, 30))
        world.step()
    gc.collect()
    litter = [np.full(64 * 3, 7, np.float32) for _ in range(1000)]
    assert_array_equal(view, last)
    assert litter


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda w, c: w.step(-1), ValueError, "frame_time"),
        (lambda w, c: w.step(np.nan, 5), ValueError, "frame_time"),
        (lambda w, c: w.step("1"), TypeError, "frame_time"),
        (lambda w, c: w.step(frames=1.5), TypeError, "frames"),
        (lambda w, c: w.step(frames=-1), ValueError, "frames"),
        (lambda w, c: w.step(frames=2**40), ValueError, "frames"),
        (lambda w, c: w.settle(1e6), ValueError, "seconds"),
        (lambda w, c: w.add(Cloth), TypeError, "Cloth"),
        (lambda w, c: w.add(Lattice(cols=44_000, rows=44_000)), MemoryError, "memory"),
        (lambda w, c: w.restore(b"no checkpoint"), ValueError, "checkpoint"),
        (lambda w, c: w.restore(w.checkpoint()[:-9]), ValueError, "checkpoint"),
        (lambda w, c: w.restore("missing.billow"), FileNotFoundError, "missing.billow"),
        (lambda w, c: w.restore(3), TypeError, "checkpoint"),
        (lambda w, c: w.save("no/folder.billow"), FileNotFoundError, "folder"),
        (lambda w, c: w.render((0, 5)), ValueError, "width"),
        (lambda w, c: w.render(style="oil"), ValueError, "style"),
        (lambda w, c: c.set(wind=(9, 0, 0), density=0), ValueError, "density"),
        (lambda w, c: c.read("ages"), ValueError, "normals"),
        (lambda w, c: c.grab([9, 64], (0, 0, 0)), IndexError, "64"),
        (lambda w, c: c.grab([9, 10], [[0, 0, 0], [0, np.inf, 0]]), ValueError, "targets"),
        (lambda w, c: c.grab(9, (0, 0)), ValueError, "targets"),
        (lambda w, c: c.write(np.zeros((65, 3))), ValueError, "64"),
        (lambda w, c: c.write(np.zeros((3, 64))), ValueError, "shape"),
        (lambda w, c: c.burst(1), ValueError, "emitter"),
        (lambda w, c: w.save("."), OSError, "file"),
        (lambda w, c: c.read(0), TypeError, "field must be"),
        (lambda w, c: World(backend="cuda"), ValueError, "backend"),
    ],
)
def test_an_error_names_its_cause_and_changes_nothing(call, error, cause):
    (world, cloth), (untouched, twin) = with_body(HANGING), with_body(HANGING)
    with pytest.raises(error, match=cause):
        call(world, cloth)
    world.step(frames=3)
    untouched.step(frames=3)
    assert_array_equal(cloth.positions(), twin.positions())


def test_a_removed_body_is_stale():
    world, cloth = with_body(SMALL)
    cloth.remove()
    world.add(SMALL)
    for call in (cloth.positions, cloth.view, cloth.remove, lambda: pickle.dumps(cloth)):
        with pytest.raises(billow.StaleBodyError, match="removed"):
            call()
    assert cloth not in world.bodies


def test_checkpoints_continue_bit_for_bit(backend):
    world, cloth = with_body(HANGING.replace(wind=(0, 0, 3)), backend)
    world.frame_time = 1 / 50
    world.step(frames=10)
    world.save("état 1.billow")
    saved, pickled, view = world.checkpoint(), pickle.dumps((world, cloth)), cloth.view()
    world.step(frames=10)
    expected = cloth.positions()
    for checkpoint in (saved, bytearray(saved), "état 1.billow", Path("état 1.billow")):
        world.restore(checkpoint)
        assert not np.array_equal(view, expected)
        world.step(frames=10)
        assert_array_equal(view, expected)

    twin, its_cloth = pickle.loads(pickled)
    twin.step(frames=10)
    assert_array_equal(its_cloth.positions(), expected)
    other = World.load(saved, backend="cpu")
    other.step(1 / 50, 10)
    assert_allclose(other.bodies[0].positions(), expected, atol=2e-3)
    assert copy.deepcopy(World()).bodies == []


def test_a_bake_holds_what_stepping_gives(square):
    scene = Scene([Cloth(mesh=square, pins=[0, 4])], frames=25, settle=0.1)
    billow.bake(scene, "run.npy", every=10, backend="cpu")
    world = World(scene, backend="cpu")
    world.step(frames=25)
    assert np.load("run.npy").shape == (4, 25, 3)
    assert_array_equal(np.load("run.npy")[-1], world.bodies[0].positions())

    billow.bake(scene, "run.GLB")
    data = Path("run.GLB").read_bytes()
    document = json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])
    assert len(document["meshes"][0]["primitives"][0]["targets"]) >= 25

    from_file = Scene.load("hang", {"cloth.mesh": square, "cloth.pins": []})
    for path, cause in ((square, "reads this file"), ("run.txt", r"\.npy")):
        with pytest.raises(ValueError, match=cause):
            billow.bake(from_file, path)
    assert sorted(os.listdir()) == ["modèles 1", "run.GLB", "run.npy"]


def test_a_bake_of_a_loaded_mesh_has_its_materials(square):
    square.write_text("mtllib a.mtl\nusemtl tartan\n" + square.read_text("utf-8-sig"))
    square.with_name("a.mtl").write_text("newmtl tartan\nKd 1 0 0\n")
    billow.bake(Scene([Cloth(mesh=Mesh.load(square, part="rest"))], frames=0), "a.glb")
    assert b'"name":"tartan"' in Path("a.glb").read_bytes()


def test_particles_get_room_for_the_emitters_that_come_with_them():
    world = World([Particles(dimensions=3), Emitter(rate=1e6, lifetime=(1, 1))], backend="cpu")
    assert 1e6 <= world.bodies[0].definition.capacity < 1.2e6


def test_a_view_follows_its_wearer():
    world = World([Collider(shape="sphere", name="ball"), HANGING.replace(worn_by="ball")])
    ball, cloth = world.bodies
    view, before = cloth.view(), cloth.positions()
    ball.set(translate=(9, 0, 0))
    ball.teleport()
    assert_allclose(view, before + np.array([9, 0, 0]), atol=1e-5)


def test_pictures():
    world, _ = with_body(SMALL.replace(fabric="flag-nylon", rotate=(90, 0, 0)))
    red, green, _ = world.render((160, 90), yaw=0, pitch=0).astype(int).transpose(2, 0, 1)
    rows, columns = np.nonzero(red > 2 * green + 20)
    # A square, seen from the front and in the middle.
    assert np.ptp(rows) == pytest.approx(np.ptp(columns), abs=2)
    assert np.ptp(rows) > 45
    assert columns.mean() == pytest.approx(79.5, abs=1)

    far = world.render((160, 90), yaw=0, pitch=0, zoom=0.5)
    billow.bake(Scene([world.bodies[0].definition], 0), "a.png", size=(16, 9), yaw=0, zoom=0.5)
    assert struct.unpack_from(">II", Path("a.png").read_bytes(), 16) == (16, 9)
    assert np.sum(far[..., 0] > 2.0 * far[..., 1] + 20) == pytest.approx(len(rows) / 4, rel=0.15)

    png = world._repr_png_()
    assert struct.unpack_from(">II", png, 16) == (800, 600)
    at, pixels = 8, b""
    while at < len(png):
        size, name = struct.unpack_from(">I4s", png, at)
        pixels += png[at + 8 : at + 8 + size] * (name == b"IDAT")
        at += size + 12
    assert len(zlib.decompress(pixels)) == 600 * (1 + 800 * 3)
