#include <format>
#include <numbers>

#include "io/meshes.hpp"

namespace billow::test {
namespace {

using doctest::Contains;

constexpr const char* plain_obj = R"(v 0 0 0
v 1 0 0
v 1 0.5 0
v 9 9 9
v 0 0.5 0
vt 0 0
vt 1 0
vt 1 1
vt 0.25 1
f 3/3 1/1 2/2
f 1/2 3/3 5/4
)";

TEST_CASE("an OBJ keeps its vertices, their order, and the UVs of its corners") {
  const Scratch scratch;
  const Mesh mesh = *load("a.obj", plain_obj).mesh();
  CHECK(mesh.positions == Floats{0, 0, 0, 1, 0, 0, 1, 0.5, 0, 9, 9, 9, 0, 0.5, 0});
  CHECK(mesh.triangles == Corners{2, 0, 1, 0, 2, 4});
  CHECK(mesh.uvs == Floats{1, 1, 0, 0, 1, 0, 1, 0, 1, 1, 0.25, 1});
  CHECK(load("a.obj", replaced(plain_obj, "1/2 3/3 5/4", "1 3 5")).mesh()->uvs ==
        Floats{1, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0});
  CHECK(load("a.obj", replaced(plain_obj, "vt ", "# ")).mesh()->uvs.empty());
  CHECK(load("a.obj", replaced(plain_obj, "0.25", "nan")).mesh()->uvs[10] == 0);
}

TEST_CASE("an OBJ reads the same however it was saved") {
  const Scratch scratch;
  const Mesh clean = *load("a.obj", plain_obj).mesh();
  const std::string text = plain_obj;
  const std::size_t faces = text.find('f');
  for (const std::string& variant : {
           replaced(text, "\n", "\r\n"),
           replaced(text, "\n", "\r"),
           replaced(text, "\n", "  # größer \\ \n\n  "),
           replaced(text, "\n", "#\n"),
           replaced(text, " ", "\t "),
           replaced(text, " ", " \\\r\n"),
           replaced(text, "0.5", "+.5E0"),
           replaced(text, "v 1 0 0", "v 1 1e-60 0 1"),
           replaced(text, "1/2 3/3 5/4", "-5/-3/1 -3/-2/1 -1/-1/1"),
           "\uFEFF" + text,
           "mtllib gone.mtl\nusemtl x\ns off\nvn nan 0 1\n" + text,
           text.substr(0, text.size() - 1),
           text.substr(faces) + text.substr(0, faces),
       }) {
    CAPTURE(variant);
    CHECK(same(*load("Été 1.OBJ", variant).mesh(), clean));
  }
}

TEST_CASE("a bad OBJ is refused with the line and the cause") {
  const Scratch scratch;
  const auto with = [](const std::string& from, const std::string& to) {
    return loading("a.obj", replaced(plain_obj, from, to));
  };
  CHECK(with("9 9 9", "9 NaN 9") == "a.obj: line 4: a coordinate is NaN");
  CHECK(with("9 9 9", "9 -inf 9") == Contains("vertex 3 has a coordinate that is infinite"));
  CHECK(with("9 9 9", "9 1.#QNAN 9") == Contains(R"(line 4: "1.#QNAN" is not a number)"));
  CHECK(with("0.5", "0,5") == Contains(R"(line 3: "0,5" is not a number; decimals take a point)"));
  CHECK(with("9 9 9", "9 9") == Contains("line 4: a number is missing"));
  CHECK(with("5/4", "6/4") == "a.obj: line 11: index 6 is out of range: the file has 5 `v` lines");
  CHECK(with("5/4", "4294967297/4") == Contains("index 4294967297 is out of range"));
  CHECK(with("5/4", "5/5") == Contains("the file has 4 `vt` lines"));
  CHECK(with("5/4", "-6/4") == Contains("line 11: index -6 is out of range"));
  CHECK(with("5/4", "0/4") == Contains("OBJ counts from 1"));
  CHECK(with("5/4", "5.0") == Contains(R"("5.0" is not an index)"));
  CHECK(with(" 2/2", "") == Contains("line 10: a face needs three corners"));
  CHECK(with(" 5/4\n", "") == "a.obj: line 11: the file is cut off");
  CHECK(with("/4\n", "") == "a.obj: line 11: the file is cut off");
  CHECK(with("f ", "l ") == "a.obj: it has no triangles");
  CHECK(loading("a.obj", "") == "a.obj: it has no triangles");
  CHECK(loading("a.obj", plain_obj + std::string(99, '\0')) == Contains("cut off"));
  CHECK(loading("a.obj", "\xFF\xFEv") == Contains("UTF-16"));
  CHECK(loading("a.fbx", plain_obj) == Contains("must end in .obj, .gltf, .glb or .ply"));
  CHECK(refusal([] { io::MeshFile("gone.obj"); }) == Contains("cannot read gone.obj"));
  fs::resize_file("a.obj", io::max_mesh_file_bytes + 1);
  CHECK(refusal([] { io::MeshFile("a.obj"); }) == Contains("at most 4 GB"));
  check_damage("a.obj", "o a\ng b c\n" + std::string(plain_obj) + "f 1 2 3 4 5\n");
}

TEST_CASE("an OBJ's objects and groups are parts and pins, and its colours are channels") {
  const Scratch scratch;
  const std::string text = R"(o Body
v 0 0 0
v 1 0 0 1 0.5 0
v 0 1 0 0 0 0
f 1 2 3
o Long Cape
v 0 0 1 0.25 0 0
v 7 7 7 1 1 1
v 1 1 1 0.75 0 0
g collar red
f 6 2 4
g hem
f 4 2 3
g hook
p 6 5
)";
  const io::MeshFile whole = load("a.obj", text);
  CHECK(whole.group("Long Cape") == Indices{1, 2, 3, 4, 5});
  for (const char* name : {"collar red", "collar", "red"})
    CHECK(whole.group(name) == Indices{1, 3, 5});
  CHECK(channel(whole, "green") == Floats{0, 0.5, 0, 0, 1, 0});

  const io::MeshFile cape("a.obj", "Long Cape");
  CHECK(cape.mesh()->positions == Floats{1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 1, 1});
  CHECK(cape.mesh()->triangles == Corners{3, 0, 2, 2, 0, 1});
  CHECK(cape.group("hook") == Indices{3});
  CHECK(cape.group("Body") == Indices{0, 1});
  CHECK(channel(cape, "red") == Floats{1, 0, 0.25, 0.75});
  CHECK(same(*cape.select("hem").mesh(), *whole.select("hem").mesh()));
  CHECK(cape.select("hem").group("collar") == Indices{0, 2});
  CHECK(refusal([&] { return cape.select("Body"); }) == Contains(R"(no part "Body")"));
  CHECK(io::MeshFile::of(cape.mesh()).value_or(whole).part() == "Long Cape");
  CHECK(!io::MeshFile::of(std::make_shared<const Mesh>(*cape.mesh())));
  CHECK(io::MeshFile("a.obj", "hem").mesh()->triangles == Corners{2, 0, 1});

  CHECK(loading("a.obj", text, "hook") == R"(a.obj: it has no part "hook"; it has "Body", )"
                                          R"("Long Cape", "collar", "collar red", "hem", "red")");
  CHECK(refusal([&] { return cape.group("Hem"); }) == Contains(R"("hem", "hook")"));
  CHECK(refusal([&] { return cape.channel("alpha"); }) == Contains(R"(it has "blue", "green")"));
}

// A polygon in a plane across `axis`, with UVs that repeat its coordinates.
std::string polygon_obj(const std::vector<Float2>& corners, int axis) {
  std::string text;
  std::string face = "f";
  for (std::size_t i = 0; i < corners.size(); ++i) {
    Float3 p{};
    p[(axis + 1) % 3] = corners[i][0];
    p[(axis + 2) % 3] = corners[i][1];
    text += std::format("v {} {} {}\nvt {} {}\n", p[0], p[1], p[2], corners[i][0], corners[i][1]);
    face += std::format(" {0}/{0}", i + 1);
  }
  return text + face + '\n';
}

// Triangles that all wind as the polygon does, and add up to its area, cover just the polygon.
void check_polygon(const std::vector<Float2>& corners, int axis) {
  double area = 0;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Float2& next = corners[(i + 1) % corners.size()];
    area += (double{corners[i][0]} * next[1] - double{corners[i][1]} * next[0]) / 2;
  }
  const Mesh mesh = *load("a.obj", polygon_obj(corners, axis)).mesh();
  REQUIRE(mesh.triangles.size() == 3 * (corners.size() - 2));
  double sum = 0;
  for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
    CHECK(Float2{mesh.uvs[2 * i], mesh.uvs[2 * i + 1]} == corners[mesh.triangles[i]]);
    if (i % 3 != 0) continue;
    CHECK(area_of(mesh, i / 3)[axis] * area > 0);
    sum += area_of(mesh, i / 3)[axis];
  }
  CHECK(sum == doctest::Approx(area));
}

TEST_CASE("the back of a two-sided quad is cut along its front's diagonal") {
  const Scratch scratch;
  const std::string quad = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";
  CHECK(load("a.obj", quad + quad + "f 1 2 3 4\nf 8 7 6 5\n").mesh()->triangles ==
        Corners{0, 1, 2, 0, 2, 3, 4, 7, 6, 4, 6, 5});
}

TEST_CASE("polygons are cut into triangles that stay inside them") {
  const Scratch scratch;
  // A dart, a square with corners along its sides, a comb, and a square bridged to its hole.
  for (std::vector<Float2> corners : std::vector<std::vector<Float2>>{
           {{0, 0}, {2, 1}, {0, 2}, {1, 1}},
           {{0, 0}, {1, 0}, {2, 0}, {2, 1}, {2, 2}, {1, 2}, {0, 2}, {0, 1}},
           {{0, 0}, {5, 0}, {5, 3}, {4, 3}, {4, 1}, {3, 1}, {3, 3}, {2, 3}, {2, 1}, {0, 1}},
           {{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}}}) {
    for (std::size_t start = 0; start < corners.size(); ++start) {
      CAPTURE(corners.size());
      CAPTURE(start);
      check_polygon(corners, static_cast<int>(start % 3));
      std::ranges::rotate(corners, corners.begin() + 1);
    }
  }
  std::mt19937 random(1);
  for (int trial = 0; trial < 100; ++trial) {
    std::vector<Float2> star(4 + trial % 30);
    for (std::size_t i = 0; i < star.size(); ++i) {
      const double angle = (trial % 2 == 0 ? 2 : -2) * std::numbers::pi * i / star.size();
      const double radius = std::uniform_real_distribution(0.1, 1.0)(random);
      star[i] = {static_cast<float>(radius * std::cos(angle)),
                 static_cast<float>(radius * std::sin(angle))};
    }
    CAPTURE(trial);
    check_polygon(star, trial % 3);
  }
  CHECK(loading("a.obj", polygon_obj(std::vector<Float2>(io::max_polygon_corners + 1), 0)) ==
        Contains("more than 4096 corners"));
}

}  // namespace
}  // namespace billow::test
