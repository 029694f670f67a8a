import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import billow
from billow import Cloth, Collider, Emitter, Force, Lattice, Mesh, Particles, Scene

TRIANGLE = [[0, 0, 0], [1, 0, 0], [0, 0, 1]]


@pytest.mark.parametrize("kind", [Cloth, Collider, Emitter, Force, Lattice, Particles])
def test_every_key_takes_what_it_gives(kind):
    keys = [key for key, value in vars(kind).items() if isinstance(value, property)]
    assert len(keys) >= 9
    assert kind(**{key: getattr(kind(), key) for key in keys}) == kind()


def test_values_come_back_as_they_were_given():
    cloth = Cloth(pins=np.array([3, 1], np.int8), wind=(0.1, 0, -2), stretch=[10, 20], gusts=0.3)
    assert (cloth.pins, cloth.wind, cloth.stretch) == ((3, 1), (0.1, 0, -2), (10, 20))
    assert cloth.replace(fabric="silk").fabric == "silk"
    assert cloth.fabric == "cotton"
    assert cloth.density is None
    assert 0.05 < cloth.with_fabric_numbers().density < 0.5
    assert Cloth(pins=np.arange(1024) % 1000 == 0).pins == (0, 1000)
    assert eval(repr(cloth)) == cloth
    assert Collider(shape="capsule", from_=(1, 2, 3)).from_ == (1, 2, 3)
    with pytest.raises(AttributeError):
        cloth.wind = (1, 0, 0)


def test_dimensions_count_first_wherever_they_stand():
    particles = Particles(gravity=(0, -1, 0), start=np.ones((2, 6)), dimensions=3)
    assert (particles.gravity, particles.box, particles.elements) == ((0, -1, 0), None, 2)


def test_keys_imply_shapes():
    assert Collider(mesh="figure").shape == "mesh"
    assert Emitter(size=(1, 0, 1)).shape == "box"
    with pytest.raises(TypeError, match="needs a shape"):
        Collider(radius=0.3)


@pytest.mark.parametrize(
    ("make", "error", "cause"),
    [
        (lambda: Cloth(fabrik="silk"), TypeError, 'nearest is "fabric"'),
        (lambda: Cloth(fabric="slik"), ValueError, '"silk"'),
        (lambda: Cloth(fabric=1), TypeError, "fabric"),
        (lambda: Cloth(density="heavy"), TypeError, "density"),
        (lambda: Cloth(density=True), TypeError, "density"),
        (lambda: Cloth(density=-1), ValueError, "density must be"),
        (lambda: Cloth(density=10**400), TypeError, "density"),
        (lambda: Cloth(gusts=None), TypeError, "gusts"),
        (lambda: Cloth(wind=(1, 2)), ValueError, "wind must be 3 numbers"),
        (lambda: Cloth(wind=[1, [2], 3]), ValueError, "wind"),
        (lambda: Cloth(wind=(1j, 0, 0)), TypeError, "wind"),
        (lambda: Cloth(wind=(np.nan, 0, 0)), ValueError, "wind"),
        (lambda: Cloth(self_collision="no"), TypeError, "self_collision"),
        (lambda: Cloth(pins=[5000]), ValueError, "vertex 5000"),
        (lambda: Cloth(pins=[0.5]), ValueError, "pins"),
        (lambda: Cloth(pin_weights=np.ones((32, 32))), ValueError, r"shape \(n, 1\)"),
        (lambda: Cloth(mesh=3), TypeError, "mesh"),
        (lambda: Cloth(mesh="skrit"), ValueError, "skirt"),
        (lambda: Cloth(mesh="missing.obj"), FileNotFoundError, "missing.obj"),
        (lambda: Particles(start=np.ones((4, 6))), ValueError, r"shape \(n, 4\)"),
        (lambda: Mesh(TRIANGLE, [[0, 1, 3]]), ValueError, "3"),
        (lambda: Mesh(TRIANGLE, [[0, 1, -1]]), ValueError, "triangles"),
        (lambda: Mesh(TRIANGLE, [[0, 1, 2**32 + 2]]), ValueError, "triangles"),
        (lambda: Mesh(np.ones((3, 2)), [[0, 1, 2]]), ValueError, "positions"),
        (lambda: Scene.load("missing.toml"), FileNotFoundError, "missing.toml"),
        (lambda: Scene.load("flg"), ValueError, "flag"),
        (lambda: Scene.load("flag", {"cloth.wnd": 1}), ValueError, "wind"),
        (lambda: Scene.parse("[[cloth]]\nscale = 0"), ValueError, ":2: scale"),
        (lambda: Scene([Cloth()], fps=0), ValueError, "fps"),
        (lambda: Scene(["cloth"]), TypeError, "Cloth"),
    ],
)
def test_bad_input_names_its_cause(make, error, cause):
    with pytest.raises(error, match=cause):
        make()


@pytest.mark.parametrize("dtype", ["f2", "f4", ">f4", "f8", "g", "i1", ">i8", "u2", "?"])
def test_any_dtype_and_layout(dtype):
    wide = np.repeat(np.array(TRIANGLE, dtype), 2, axis=1)
    for positions in (np.asfortranarray(wide[:, ::2]), wide[:, ::2], wide[::-1][::-1, 1::2]):
        assert_array_equal(Mesh(positions, np.array([[0.0, 1, 2]])).positions, TRIANGLE)


def test_mesh_files(square):
    mesh = Mesh.load(square)
    assert mesh.parts() == ["rest", "top"]
    assert_array_equal(mesh.group("top"), range(10))
    assert_array_equal(mesh.channel("red"), np.arange(25) < 5)
    assert len(Mesh.load(str(square), without="top").positions) == 20
    assert Cloth(mesh=square).elements == 25
    assert not mesh.positions.flags.writeable
    assert Cloth(mesh=square).mesh.select("top").parts() == ["top"]
    with pytest.raises(ValueError, match="from a file"):
        Mesh.builtin("cape").parts()


def test_a_pickle_shares_a_mesh_as_its_definitions_did():
    patch = Mesh(TRIANGLE, [[0, 1, 2]])
    first, second = pickle.loads(pickle.dumps([Cloth(mesh=patch), Cloth(mesh=patch, scale=2)]))
    assert first.mesh == second.mesh


def test_pins_take_the_top_edge():
    upright = Cloth(sheet_vertices=(4, 3), rotate=(90, 0, 0), pins="top")
    assert upright.pins == (0, 1, 2, 3)
    assert upright.replace(sheet_vertices=(2, 2), rotate=(-90, 0, 0), pins="top").pins == (2, 3)
    with pytest.raises(ValueError, match="lies level"):
        Cloth(pins="top")


def test_a_drape_chooses_as_the_command_does():
    coarse = {"cloth.fineness": 0, "collider.fineness": 0}
    scene = Scene.drape("skirt", on="figure", clip="Run", settle=0.5, overrides=coarse)
    skirt, figure = scene.bodies
    assert (scene.frames, scene.settle, skirt.worn_by) == (42, 0.5, figure.name)
    waist = Cloth(mesh=skirt.mesh, pins="top").pins
    assert_array_equal(np.flatnonzero(skirt.pin_weights), waist)
    assert Scene.drape("skirt", "figure", pins=[0, 5], overrides=coarse).bodies[0].pins == (0, 5)


def test_a_scene_of_loaded_meshes_is_saved_as_it_is(square):
    mesh = Mesh.load(square)
    Scene([Cloth(mesh=mesh.select("top")), Collider(mesh=mesh.select("rest"))]).save("a.toml")
    loose = Scene.load("a.toml").bodies[0]
    assert (loose.elements, loose.worn_by, loose.pin_weights) == (10, "", None)


def test_scenes_load_change_and_save(square):
    scene = Scene.load("hang", {"frames": np.int64(7), "cloth.mesh": square, "cloth.pins": (0, 4)})
    scene.save("saved.toml")
    again = Scene.load(Path("saved.toml"))
    assert (again.frames, again.bodies[0].pins, again.bodies[0].elements) == (7, (0, 4), 25)
    assert "flag" in Scene.builtin_names()
    with pytest.warns(UserWarning, match="no effect"):
        billow.World(Scene.parse("wind = [1, 0, 0]\n[[lattice]]"), backend="cpu")


def test_definitions_pickle_with_their_rigs():
    bodies = [Cloth(), Particles(dimensions=3, drag=1), Collider(mesh="wringer", clip="Twist")]
    scene = pickle.loads(pickle.dumps(Scene(bodies, frames=3)))
    assert scene.bodies[:2] == bodies[:2]
    assert_allclose(
        scene.bodies[2].mesh.skin_matrices("Twist", 1), bodies[2].mesh.skin_matrices("Twist", 1)
    )


def test_a_type_checker_knows_the_keys(tmp_path):
    Path("user.py").write_text(
        "import billow\n"
        "body = billow.World().add(billow.Cloth(fabric='silk', wind=(1, 0, 0)))\n"
        "gusts: float = body.definition.gusts\n"
        "billow.Cloth(fabric='slik')\n"
        "body.set(radius=1)\n"
    )
    cache = Path(__file__).parents[2] / "build/mypy-user"
    command = [sys.executable, "-m", "mypy", "--strict", "--cache-dir", cache, "user.py"]
    lines = subprocess.run(command, capture_output=True, text=True).stdout.splitlines()
    assert {line.split(":")[1] for line in lines if "error:" in line} == {"4", "5"}, lines
