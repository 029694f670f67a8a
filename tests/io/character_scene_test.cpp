// Mesh colliders, worn cloth and built-in meshes in scenes.
#include "billow/garment.hpp"
#include "billow/shapes.hpp"
#include "io/meshes.hpp"
#include "io/scenes.hpp"

namespace billow::test {
namespace {

using doctest::Contains;

// A cape of two quads behind a body of one triangle, who holds a sword.
constexpr const char* hero = R"(v 0 0 0
v 1 0 0
v 0 2 0
v 5 0 0
v 6 0 0
v 5 1 0
v 0 2 -0.1 1 0 0
v 1 2 -0.1 1 0 0
v 0 1 -0.1 0.5 0 0
v 1 1 -0.1 0.5 0 0
v 0 0 -0.1 0 0 0
v 1 0 -0.1 0 0 0
o Body
f 1 2 3
o Sword
f 4 5 6
o Cape
f 7 9 10 8
f 9 11 12 10
o Lace
f 7 11 12
)";

constexpr const char* cape = "[[cloth]]\nmesh = 'hero.obj'\npart = 'Cape'\n";
constexpr const char* body = "[[collider]]\nmesh = 'hero.obj'\n";

const ClothDef& cloth(const io::Scene& scene, std::size_t index) {
  return std::get<ClothDef>(scene.bodies.at(index).def);
}

const ColliderDef& collider(const io::Scene& scene, std::size_t index) {
  return std::get<ColliderDef>(scene.bodies.at(index).def);
}

Floats numbers(const SharedArray& array) {
  return {array.values().begin(), array.values().end()};
}

TEST_CASE("a mesh collider takes a part, or leaves parts out") {
  const Scratch scratch;
  scratch.write("hero.obj", hero);
  const auto faces = [](const std::string& keys, const Names& overrides = {}) {
    const io::Scene scene = parse(body + keys, overrides);
    CHECK(collider(scene, 0).shape == billow::Shape::mesh);
    return collider(scene, 0).mesh->triangles.size() / 3;
  };
  CHECK(faces("") == 7);
  CHECK(faces("part = 'Cape'") == 4);
  CHECK(faces("without = 'Cape'") == 3);
  CHECK(faces("without = ['Cape', 'Sword']") == 2);
  CHECK(faces("without = []") == 7);
  CHECK(faces("[[collider]]\nplane = {}", {"collider.without=Sword"}) == 6);

  const auto with = [](const std::string& keys) { return parsing(body + keys); };
  CHECK(with("without = ['Axe']") == Contains(R"(3: without: hero.obj: it has no part "Axe"; it)"));
  CHECK(with("without = ['Cape', 1]") == Contains("3: without must be a name in quotes, or a"));
  CHECK(with("sphere = {}") == Contains("3: a collider has one shape"));
  CHECK(with("radius = 1") == "s.toml:3: radius is not a key of a mesh");
  CHECK(with("clip = 'Walk'") == Contains(R"(s.toml:3: clip "Walk")"));
  CHECK(with("fineness = 1") == "s.toml:3: fineness is for a built-in mesh");
}

TEST_CASE("a part of a collider's own file is worn by it without being told") {
  const Scratch scratch;
  scratch.write("hero.obj", hero);
  const std::string placed = std::string(body) + "without = 'Sword'\ntranslate = [3, 0, 0]\n";
  const io::Scene scene = parse(cape + ("detail_part = 'Lace'\n" + placed));
  CHECK(collider(scene, 1).mesh->triangles.size() == 3);
  CHECK(cloth(scene, 0).worn_by == collider(scene, 1).name);
  CHECK(!cloth(scene, 0).worn_by.empty());
  CHECK(cloth(scene, 0).translate == Float3{3, 0, 0});
  CHECK(cloth(scene, 0).detail->triangles.size() == 3);
  CHECK(numbers(cloth(scene, 0).pin_weights) == Floats{1, 1, 0, 0, 0, 0});

  for (const std::string pins : {"pins = [4]\n", "pins = 'none'\n", "pins.edge = 'none'\n"}) {
    const io::Scene told = parse(cape + pins + body);
    CHECK(!cloth(told, 0).pin_weights);
    CHECK(!cloth(parse(io::format_scene(told, {})), 0).pin_weights);
  }
}

TEST_CASE("a crowd from one file shares its meshes, and each wears its own cape") {
  const Scratch scratch;
  scratch.write("hero.obj", hero);
  std::string text;
  for (int i = 0; i < 200; ++i) {
    text += cape + (body + ("translate = [" + std::to_string(i) + ", 0, 0]\n"));
  }
  const io::Scene scene = parse(text);
  for (int i = 1; i < 200; ++i) {
    const ClothDef& worn = cloth(scene, std::size_t{2} * i);
    const ColliderDef& wearer = collider(scene, std::size_t{2} * i + 1);
    CHECK(worn.mesh == cloth(scene, 0).mesh);
    CHECK(worn.pin_weights == cloth(scene, 0).pin_weights);
    CHECK(wearer.mesh == collider(scene, 1).mesh);
    CHECK(worn.worn_by == wearer.name);
    CHECK(worn.translate[0] == static_cast<float>(i));
  }
  CHECK_NOTHROW(io::make_world(scene, {.backend = Backend::cpu}));
}

TEST_CASE("characters are saved as scenes spell them") {
  const Scratch scratch;
  scratch.write("hero.obj", hero);
  scratch.write("fine.obj", hero);
  scratch.write("w.npy", npy_bytes({4}, {0, 0, 1, 1}));
  const std::string text = R"(frames = 180
fps = 60
settle = 1.5

[[cloth]]
mesh = "hero.obj"
part = "Cape"
pins = { edge = "top" }
worn_by = "hero"
max_distance = 0.25
distance_weights = "red"
detail = "fine.obj"
detail_part = "Lace"

[[cloth]]
sheet = { size = [1, 1], vertices = [2, 2] }
max_distance = 1
distance_weights = "w.npy"

[[cloth]]
mesh = "skirt"
fineness = 0
worn_by = "figure"
joint = "hips"
detail = "skirt"

[[collider]]
mesh = "hero.obj"
without = ["Sword", "Cape"]
name = "hero"

[[collider]]
mesh = "figure"
fineness = 0
name = "figure"
clip = "Run"
loop = false
)";
  const io::Scene scene = parse(text);
  CHECK(io::format_scene(scene, {}) == text);
  CHECK(numbers(cloth(scene, 0).distance_weights) == Floats{1, 1, 0.5, 0.5, 0, 0});
  CHECK(numbers(cloth(scene, 1).distance_weights) == Floats{0, 0, 1, 1});
  CHECK(cloth(scene, 2).detail->triangles.size() == 4 * cloth(scene, 2).mesh->triangles.size());
  CHECK(std::ranges::count(io::input_files(scene), fs::absolute("fine.obj")) == 1);
}

TEST_CASE("an unknown name in a scene lists those that exist") {
  const std::string figure = "[[collider]]\nmesh = 'figure'\nfineness = 0\nname = 'Ann'\n";
  const auto making = [&](const std::string& keys) {
    return refusal([&] {
      io::make_world(parse("[[cloth]]\n" + keys + '\n' + figure), {.backend = Backend::cpu});
    });
  };
  CHECK(parsing(figure + "clip = 'Jog'") == Contains(R"(: "Walk", "Run")"));
  CHECK(parsing("[[cloth]]\nmesh = 'skrit'") == Contains("built-in mesh (figure, skirt,"));
  CHECK(making("worn_by = 'Bob'") == Contains("s.toml:2: worn_by"));
  CHECK(making("worn_by = 'Bob'") == Contains(R"("Ann")"));
  CHECK(making("worn_by = 'Ann'\njoint = 'tail'") == Contains("s.toml:3: joint"));
  CHECK(making("worn_by = 'Ann'\njoint = 'tail'") == Contains(R"("hips", "spine")"));
}

TEST_CASE("the top edge is a waistband, a collar or a sheet's highest row") {
  for (const auto& [name, height] : {std::pair{"skirt", 1.059F}, {"cape", 1.484F}}) {
    const SharedMesh mesh = builtin_mesh(name, 1);
    Indices above;
    for (std::size_t i = 0; i < mesh->positions.size() / 3; ++i) {
      if (mesh->positions[3 * i + 1] > height) above.push_back(static_cast<int>(i));
    }
    const Outline outline = outline_of({.mesh = mesh});
    CAPTURE(std::string(name));
    CHECK(std::ranges::includes(outline.top_edge, above));
    // A collar goes on over the shoulder for as long as that is about level.
    CHECK(outline.top_edge.size() <= above.size() + (height > 1.4 ? 4 : 0));
    CHECK(!outline.shoulders);
  }
  CHECK(outline_of({.mesh = builtin_mesh("shirt", 1)}).shoulders);
  CHECK(outline_of({.sheet_vertices = {3, 3}, .rotate = {90, 0, 0}}).top_edge == Indices{0, 1, 2});
  CHECK(outline_of({.sheet_vertices = {3, 3}, .rotate = {-60, 0, 0}}).top_edge == Indices{6, 7, 8});
  CHECK(parsing("[[cloth]]\npins.edge = 'top'") == Contains("2: pins.edge: the cloth lies level"));
}

TEST_CASE("a world is settled before its first frame") {
  const std::string flap =
      "[[cloth]]\nsheet = { size = [0.2, 0.2], vertices = [3, 3] }\npins = [0, 1, 2]\n"
      "fabric = { damping = 20 }";
  const auto hem = [&](const std::string& settle) {
    World world = io::make_world(parse(flap, {settle}), {.backend = Backend::cpu});
    return world.positions(world.bodies()[0])[3 * 7 + 1];
  };
  CHECK(hem("settle=0") == 0);
  CHECK(parse(flap).settle == 0);
  const std::string worn = "\nworn_by = 'a'\n[[collider]]\nmesh = 'wringer'\nname = 'a'\n";
  CHECK(parse(flap + worn).settle == 0);
  CHECK(parse(flap + worn + "clip = 'Twist'").settle == 2);
  CHECK(std::abs(hem("settle=3") + 0.2) < 0.01);
}

}  // namespace
}  // namespace billow::test
