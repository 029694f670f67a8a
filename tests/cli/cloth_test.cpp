#include "cli/cloth.hpp"

#include <format>

#include "billow/io/scene.hpp"
#include "io/gltf.hpp"

namespace billow::test {
namespace {

using doctest::Contains;
using nlohmann::json;

// A curved strip whose warp runs across it.
Mesh curved_strip() {
  Mesh mesh = *mesh_of({.sheet_size = {0.5, 0.5}, .sheet_vertices = {7, 7}});
  for (std::size_t i = 0; i < mesh.positions.size() / 3; ++i) {
    mesh.positions[3 * i + 1] = mesh.positions[3 * i] * (mesh.positions[3 * i] + 0.1F);
    std::swap(mesh.uvs[2 * i], mesh.uvs[2 * i + 1]);
  }
  return mesh;
}

std::string obj_of(const Mesh& mesh) {
  std::string text;
  for (std::size_t i = 0; i < mesh.positions.size() / 3; ++i) {
    const float* p = &mesh.positions[3 * i];
    text += std::format("v {} {} {}\n", p[0], p[1], p[2]);
    if (!mesh.uvs.empty()) text += std::format("vt {} {}\n", mesh.uvs[2 * i], mesh.uvs[2 * i + 1]);
  }
  for (std::size_t i = 0; i < mesh.triangles.size(); i += 3) {
    const std::uint32_t* t = &mesh.triangles[i];
    text += std::format("f {0}/{0} {1}/{1} {2}/{2}\n", t[0] + 1, t[1] + 1, t[2] + 1);
  }
  return text;
}

// Every corner is a vertex of its own, stored mirrored under a node that mirrors it back.
std::string split_glb_of(const Mesh& mesh) {
  Floats positions;
  Floats uvs;
  Corners indices;
  for (std::uint32_t i = 0; i < mesh.triangles.size(); ++i) {
    const std::size_t vertex = mesh.triangles[i];
    const float* p = &mesh.positions[3 * vertex];
    positions.insert(positions.end(), {-p[0], p[1], p[2]});
    uvs.insert(uvs.end(), {mesh.uvs[2 * vertex], 1 - mesh.uvs[2 * vertex + 1]});
    indices.push_back(i - i % 3 + (3 - i % 3) % 3);
  }
  Gltf gltf(positions);
  gltf.primitive()["attributes"]["TEXCOORD_0"] = gltf.add(uvs, "VEC2");
  gltf.primitive()["indices"] = gltf.add(indices, "SCALAR");
  gltf.json["nodes"][0]["scale"] = {-1, 1, 1};
  return gltf.glb();
}

TEST_CASE("one shape as OBJ, and as a split and mirrored glTF, hangs the same") {
  const Scratch scratch;
  Mesh mesh = curved_strip();
  scratch.write("a.obj", obj_of(mesh));
  scratch.write("a.glb", split_glb_of(mesh));
  mesh.uvs.clear();
  scratch.write("bare.obj", obj_of(mesh));
  scratch.write("s.toml", R"(frames = 30
[[cloth]]
mesh = "a.obj"
pins.region = { min = [-1, -1, -1], max = [1, 1, -0.24] }
fabric = { stretch = [10, 200], shear = 5 }
)");
  for (const std::string& backend : backend_names()) {
    CAPTURE(backend);
    // Seams are welded before either back end sees them, and contact's shaders are slow to compile.
    const std::string contact = std::format("cloth.self_collision={}", backend == "cpu");
    const auto hang = [&](const std::string& file) {
      return record("s.toml", backend, {"--set", "cloth.mesh=" + file, "--set", contact});
    };
    const Recording obj = hang("a.obj");
    const Recording glb = hang("a.glb");
    CHECK(obj.warnings.empty());
    // Its seams are no fault of the file's.
    CHECK(glb.warnings.empty());
    CHECK(farthest(obj.first, mesh.positions) < 1e-6);
    CHECK(farthest(obj.first, obj.last) > 0.2);
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
      CHECK(distance(glb.last, i, obj.last, mesh.triangles[i]) < 1e-4);
    }
    // The UVs set the grain, so the same shape without them stretches otherwise.
    CHECK(farthest(obj.last, hang("bare.obj").last) > 5e-3);
  }
}

TEST_CASE("a cloth in the wrong units gets one warning that names the scale") {
  const Scratch scratch;
  scratch.write("a.obj", "v 0 0 0\nv 50 0 0\nv 0 70 0\nf 1 2 3\n");
  const std::string cloth = "[[cloth]]\nmesh = 'a.obj'\n";
  scratch.write("s.toml", "frames = 0\n" + cloth + cloth + "[[collider]]\nsphere = {}");
  const Names tall = record("s.toml", "cpu").warnings;
  REQUIRE(tall.size() == 1);
  CHECK(tall[0].c_str() == Contains("s.toml:2: a.obj: the cloth is "));
  CHECK(tall[0].c_str() == Contains("set scale = 0.01 (2 cloths in all)"));
  CHECK(record("s.toml", "cpu", {"--set", "cloth.scale=0.01"}).warnings.empty());
  const Names far =
      record("s.toml", "cpu", {"--set", "cloth.scale=0.01", "--set", "cloth.translate=[0,100,0]"})
          .warnings;
  REQUIRE(far.size() == 1);
  CHECK(far[0].c_str() == Contains("from the nearest collider"));
}

TEST_CASE("the figures have each cloth, and the output has no rows for colliders") {
  const Scratch scratch;
  scratch.write("s.toml", R"(frames = 1
[[collider]]
plane.point = [0, -1, 0]
[[cloth]]
sheet.vertices = [3, 2]
fabric = { stretch = [20, 10], bend = 2e-6 }
substeps = 7
)");
  const json figures = record("s.toml", "cpu").figures;
  CHECK(figures.at("cloths") == json::parse(R"([{"body": 1, "vertices": 6, "substeps": 7,
                                                 "stretch": [20, 10], "bend": 2e-6}])"));
  CHECK(io::read_npy("out.npy").shape == Shape{2, 6, 3});
  CHECK(run_cleanly({"info"}).c_str() == Contains("flag-nylon"));
  CHECK(json::parse(run_cleanly({"info", "--json"})).at("fabrics").size() == 7);
}

TEST_CASE("a bad mesh or fabric is bad input") {
  const Scratch scratch;
  scratch.write("s.toml", "[[cloth]]\nmesh = 'a.obj'\n");
  const std::string good = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
  for (const auto& [text, cause] : {std::pair{replaced(good, " 3\n", ""), "cut off"},
                                    {replaced(good, "3", "4"), "out of range"},
                                    {replaced(good, "v 1", "v nan"), "NaN"},
                                    {replaced(good, "f", "#"), "no triangles"}}) {
    scratch.write("a.obj", text);
    check_failure(run_billow({"run", "s.toml"}), 2, {"s.toml:2", "a.obj", cause});
  }
  scratch.write("a.obj", good);
  check_failure(run_billow({"run", "s.toml", "--set", "cloth.fabric.density=0"}), 2,
                {"fabric.density must be"});
}

TEST_CASE("the built-in cloth scenes move, and have no warnings") {
  const Scratch scratch;
  for (const io::BuiltinScene& scene : io::builtin_scenes()) {
    if (scene.text.find("[[cloth]]") == std::string_view::npos) continue;
    // Their dead rows are NaN; particles_test.cpp runs those.
    if (scene.text.find("[[particles]]") != std::string_view::npos) continue;
    const std::string name(scene.name);
    CAPTURE(name);
    const Recording run = record(name, "cpu", {"--frames", "6"});
    CHECK(run.warnings.empty());
    CHECK(farthest(run.first, run.last) > 1e-3);
    CHECK(farthest(run.first, run.last) < 0.5);
  }
}

}  // namespace
}  // namespace billow::test
