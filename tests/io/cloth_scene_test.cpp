// [[cloth]] and [[collider]].
#include "io/meshes.hpp"
#include "io/scenes.hpp"

namespace billow::test {
namespace {

using doctest::Contains;
using Form = billow::Shape;

constexpr const char* painted_cape = R"(o Cape
v 0 0 0 1 0 0
v 1 0 0 0.6 0 0
v 0 1 0 0.3 0 0
v 1 1 0 0 0 0
f 1 2 3
g hem
f 2 4 3
g hook
p 4
)";

Defs parsed_defs(const std::string& text, const Names& overrides = {}) {
  return defs(parse(text, overrides));
}

ClothDef cloth(const std::string& keys, const Names& overrides = {}) {
  return std::get<ClothDef>(parsed_defs("[[cloth]]\n" + keys, overrides).at(0));
}

Floats weights(const ClothDef& def) {
  return {def.pin_weights.values().begin(), def.pin_weights.values().end()};
}

TEST_CASE("nested keys reach their parameters") {
  CHECK(parsed_defs(R"(
gravity = [0, -1, 0]
wind = [2, 0, 0]
[[cloth]]
sheet = { size = [2, 3], vertices = [4, 5] }
fabric = { like = "silk", density = 0.2, stretch = [1e4, 1e3], air = 0 }
pins = { indices = [0, 3], region = { min = [0, 1, 2], max = [3, 4, 5] }, velocity = [0, 1, 0] }
wind = [0, 0, 0]
self_collision = false
[[collider]]
sphere = { center = [0, 1, 0], radius = 2 }
friction = 0.1
[[collider]]
plane = {}
[[collider]]
box.size = [1, 2, 3]
spin = [0, 90, 0]
[[collider]]
[collider.capsule]
to = [1, 0, 0]
)") == Defs{ClothDef{.sheet_size = {2, 3},
                     .sheet_vertices = {4, 5},
                     .pins = {0, 3},
                     .pin_region = Region{0, 1, 2, 3, 4, 5},
                     .pin_velocity = {0, 1, 0},
                     .self_collision = false,
                     .fabric = FabricPreset::silk,
                     .density = 0.2F,
                     .stretch = WarpWeft(1e4, 1e3),
                     .air = 0,
                     .gravity = {0, -1, 0}},
            ColliderDef{.shape = Form::sphere, .center = {0, 1, 0}, .radius = 2, .friction = 0.1F},
            ColliderDef{}, ColliderDef{.shape = Form::box, .size = {1, 2, 3}, .spin = {0, 90, 0}},
            ColliderDef{.shape = Form::capsule, .to = {1, 0, 0}}});
  for (const std::string name : {"flag-nylon", "flag nylon", "Flag_Nylon"}) {
    CHECK(cloth("fabric = '" + name + "'").fabric == FabricPreset::flag_nylon);
  }
  CHECK(cloth("density = 1\npins = 'none'") == ClothDef{.density = 1});
}

TEST_CASE("a mistake in a cloth or a collider is reported as the key was written") {
  const auto in_cloth = [](const std::string& keys) { return parsing("[[cloth]]\n" + keys); };
  CHECK(in_cloth("fabric = { density = 0 }") == Contains("s.toml:2: fabric.density must be"));
  CHECK(in_cloth("fabric = 'satin'") == Contains(R"(2: fabric must be "silk" or "cotton")"));
  CHECK(in_cloth("fabric.densty = 1") ==
        R"(s.toml:2: unknown cloth key "fabric.densty"; the nearest is "fabric.density")");
  CHECK(in_cloth("shet = {}") == Contains(R"(the nearest is "sheet")"));
  CHECK(in_cloth("sheet = 3") == Contains("sheet must be a table"));
  CHECK(in_cloth("sheet.vertices = [9999, 9999]") ==
        Contains("2: sheet.vertices must give at most"));
  CHECK(in_cloth("\npins.indices = [1024]") == Contains("3: pins.indices names vertex 1024"));
  CHECK(in_cloth("bend = 1\nfabric.bend = 2") == "s.toml:3: fabric.bend repeats bend (s.toml:2)");
  CHECK(in_cloth("pins.region.min = [0, 0, 0]") == Contains("2: pins.region needs both"));
  CHECK(in_cloth("pins.region = { min = [0, 2, 0], max = [1, 1, 1] }") == Contains("along y"));
  CHECK(in_cloth("pins.threshold = 1") == Contains("2: pins.threshold needs pins.weights"));
  CHECK(in_cloth("pins.group = 'a'") == Contains("2: pins.group names something in a mesh file"));
  CHECK(in_cloth("pins.weights = 'red'") == Contains("2: pins.weights must be a .npy file"));
  CHECK(in_cloth("part = 'a'") == Contains("2: part names something in a mesh file"));
  CHECK(in_cloth("self_collision = 1") == Contains("2: self_collision must be true or false"));
  CHECK(in_cloth("mesh = 'a.obj'\nsheet.size = [1, 1]") ==
        Contains("3: sheet.size is for a sheet"));
  CHECK(in_cloth("\nmesh = 'gone.obj'") == Contains("s.toml:3: mesh: cannot read gone.obj"));
  CHECK(parsing("gravity = 9.8\n[[cloth]]") == Contains("s.toml:1: gravity must be 3 numbers"));
  CHECK(parsing("gravity = 9.8\n[[lattice]]") == Contains("it belongs under [[lattice]]"));

  const auto in_collider = [](const std::string& keys) { return parsing("[[collider]]\n" + keys); };
  CHECK(in_collider("") ==
        "s.toml:1: a collider needs a shape: plane, sphere, capsule, box or mesh");
  CHECK(in_collider("box = {}\nsphere.radius = 1") == Contains("3: a collider has one shape"));
  CHECK(in_collider("box.radius = 1") == Contains(R"(2: unknown collider key "box.radius")"));
  CHECK(in_collider("box = {}\nradius = 1") == "s.toml:3: radius is not a key of a box");
  CHECK(in_collider("sphere.radius = -1") == Contains("2: sphere.radius must be"));
  CHECK(in_collider("plane.normal = [0, 0, 0]") == "s.toml:2: plane.normal must not be zero");
  CHECK(in_collider("mesh = 'a.glb'") == Contains("2: mesh: cannot read a.glb"));
  CHECK(in_collider("shape = 'mesh'") == Contains("1: mesh must be the path of a mesh file"));
  CHECK(in_collider("box = {}\nclip = 'Walk'") == "s.toml:3: clip is not a key of a box");
}

TEST_CASE("keys without effect give one warning") {
  CHECK(parse("wind = [1, 0, 0]\n[[cloth]]\nself_collision = false").warnings.empty());
  CHECK(
      parse("gravity = [0, 1, 0]\n[[lattice]]").warnings ==
      Names{"s.toml:1: gravity has no effect, because the scene has no cloth and no 3D particles"});
}

TEST_CASE("overrides take nested keys") {
  const std::string silk = "fabric = { like = 'silk', air = 0 }";
  CHECK(cloth(silk, {"cloth.fabric=wool"}) == ClothDef{.fabric = FabricPreset::wool});
  CHECK(cloth(silk, {"cloth.fabric.like=wool", "cloth.air=2"}) ==
        ClothDef{.fabric = FabricPreset::wool, .air = 2});
  const ClothDef heavy{.fabric = FabricPreset::silk, .density = 0.3F};
  CHECK(cloth("fabric = 'silk'", {"cloth.fabric.density=0.3"}) == heavy);
  CHECK(cloth("", {"cloth.fabric.density=0.3", "cloth.fabric=silk"}) == heavy);
  CHECK(cloth("", {"cloth.sheet.vertices=[64,64]", "wind=[1,0,0]"}) ==
        ClothDef{.sheet_vertices = {64, 64}, .wind = {1, 0, 0}});

  const std::string two = "[[collider]]\nplane.point = [0, 1, 0]\n[[collider]]\nsphere = {}";
  const ColliderDef plane{.point = {0, 1, 0}};
  const ColliderDef ball{.shape = Form::sphere, .radius = 0.3F};
  CHECK(parsed_defs(two, {"collider.sphere.radius=0.3"}) == Defs{plane, ball});
  CHECK(parsed_defs(two, {"collider.0.sphere={radius=0.3}"}).at(0) == BodyDef(ball));
  CHECK(parsing(two, {"collider.box.size=[1,1,1]"}) == Contains("no collider is a box"));
  CHECK(parsing(two, {"collider.0.sphere.radius=1"}) == Contains("that collider is no sphere"));
}

TEST_CASE("cloths share a file's mesh, and take pins from it") {
  const Scratch scratch;
  scratch.write("in/a.obj", painted_cape);
  scratch.write("in/w.NPY", npy_bytes({4}, {0, 0.9F, 0, 0}));
  const Defs three = parsed_defs(
      "[[cloth]]\nmesh = 'in/a.obj'\n[[cloth]]\nmesh = 'in/../in/a.obj'\n"
      "[[cloth]]\nmesh = 'in/a.obj'\npart = 'hem'");
  CHECK(three[0] == three[1]);
  CHECK(element_count(three[2]) == 3);
  CHECK(element_count(cloth("sheet.size = [2, 2]", {"cloth.mesh=in/a.obj"})) == 4);

  const std::string mesh = "mesh = 'in/a.obj'\n";
  CHECK(weights(cloth(mesh + "pins.group = 'hem'")) == Floats{0, 1, 1, 1});
  CHECK(weights(cloth(mesh + "pins.weights = 'red'")) == Floats{1, 0.6F, 0.3F, 0});
  CHECK(weights(cloth(mesh + "pins = { weights = 'red', threshold = 0.3 }")) == Floats{1, 1, 1, 0});
  CHECK(weights(cloth(mesh + "pins = { weights = 'in/w.NPY', group = 'hook' }")) ==
        Floats{0, 1, 0, 1});

  const auto with = [&](const std::string& keys) { return parsing("[[cloth]]\n" + mesh + keys); };
  CHECK(with("part = 'x'") == Contains(R"(3: part: in/a.obj: it has no part "x"; it has "Cape")"));
  CHECK(with("pins.group = 'x'") == Contains(R"(3: pins.group: in/a.obj: it has no group "x")"));
  CHECK(with("pins.weights = 'x'") == Contains("3: pins.weights: in/a.obj: it has no painted"));
  CHECK(with("part = 'hem'\npins = { weights = 'in/w.NPY', threshold = 0.1 }") ==
        "s.toml:4: pins.weights has 4 numbers, but the cloth has 3 vertices");
}

TEST_CASE("cloths and colliders are saved as scenes spell them") {
  const Scratch scratch;
  scratch.write("in/a.obj", painted_cape);
  scratch.write("in/w.npy", npy_bytes({4, 1}, {0, 1, 0, 0}));
  const std::string text = R"(frames = 180
fps = 60
settle = 0

[[cloth]]
mesh = "in/a.obj"
part = "Cape"
scale = 0.01
pins = { indices = [0], group = "hook", weights = "red", threshold = 0.9 }
self_collision = false
fabric = { like = "flag-nylon", stretch = [10, 20] }

[[cloth]]
sheet = { size = [1, 1], vertices = [2, 2] }
pins = { region = { min = [0, 0.1, 0], max = [1, 1, 1] }, weights = "in/w.npy" }
fabric = "silk"
wind = [1, 0, 0]

[[collider]]
capsule = { from = [0, 0, 0], to = [0, 1, 0], radius = 0.1 }
velocity = [0, 0, 1]
)";
  io::Scene scene = parse(text);
  CHECK(io::format_scene(scene, {}) == text);
  io::save_scene(scene, "in/s.toml");
  const std::vector<fs::path> files = io::input_files(io::load_scene("in/s.toml"));
  REQUIRE(files.size() == 3);
  CHECK(fs::equivalent(files[1], "in/a.obj"));
  CHECK(fs::equivalent(files[2], "in/w.npy"));

  set_parameter(scene.bodies[0].def, "mesh", mesh_of({}));
  set_parameter(scene.bodies[0].def, "pin_weights", {});
  CHECK(refusal([&] { io::format_scene(scene, {}); }) == Contains("mesh did not come from a file"));
}

}  // namespace
}  // namespace billow::test
