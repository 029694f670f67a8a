// Meshes that other people made, against the counts and quirks that the corpus lists.
#include <format>
#include <map>

#include "billow/io/scene.hpp"
#include "cli/cloth.hpp"

namespace billow::test {
namespace {

fs::path corpus() {
  return BILLOW_CORPUS;
}

double highest(const Mesh& mesh, std::size_t axis, float sign = 1) {
  float most = -HUGE_VALF;
  for (std::size_t i = axis; i < mesh.positions.size(); i += 3) {
    most = std::max(most, sign * mesh.positions[i]);
  }
  return most;
}

TEST_CASE("every mesh has the vertices and triangles that the corpus lists") {
  const std::string listing = contents(corpus() / "SOURCES.md");
  // The listing counts a mesh once, however many nodes place it.
  const std::map<std::string, std::string> placed{{"SimpleMeshes.gltf", "6 / 2"},
                                                  {"InterpolationTest.gltf", "220 / 110"}};
  int count = 0;
  for (const auto& item : fs::recursive_directory_iterator(corpus())) {
    const std::string name = item.path().filename().string();
    if (std::ranges::count(Names{".obj", ".ply", ".gltf", ".glb"},
                           item.path().extension().string()) == 0) {
      continue;
    }
    CAPTURE(name);
    ++count;
    if (name == "BoxDraco.gltf") {
      CHECK(refusal([&] { return io::MeshFile(item.path()); }) == doctest::Contains("Draco ("));
      continue;
    }
    const SharedMesh mesh = io::MeshFile(item.path()).mesh();
    CHECK_NOTHROW(validate(*mesh));
    const std::string counts =
        std::format("{} / {}", mesh->positions.size() / 3, mesh->triangles.size() / 3);
    CAPTURE(counts);
    CHECK((placed.contains(name)
               ? placed.at(name) == counts
               : listing.find(name + " | " + counts + " |") != std::string::npos));
  }
  CHECK(count >= 36);
}

TEST_CASE("the quirks of the corpus are read rightly") {
  const auto mesh = [](const char* name, const std::string& part = {}) {
    return *io::MeshFile(corpus() / name, part).mesh();
  };
  CHECK(highest(mesh("gltf/SimpleSparseAccessor.gltf"), 1) == 4);
  CHECK(mesh("gltf/mirror/one_face_123_mirror.gltf").triangles == Corners{0, 2, 1});
  CHECK(highest(mesh("gltf/quantized/meshopt-fallback.gltf", "Cube"), 0) ==
        doctest::Approx(1).epsilon(1e-3));
  CHECK(mesh("obj/leading-decimal-dot.obj").positions[1] == -70);
  const Mesh concave = mesh("obj/concave.obj");
  for (std::size_t i = 0; i < 3; ++i) CHECK(area_of(concave, i)[1] > 0);

  const Mesh cape = mesh("characters/Rogue_cape.glb", "Rogue_Cape");
  CHECK(cape.positions.size() == 3 * 56);
  CHECK(cape.triangles.size() == 3 * 84);
  // It hangs from the shoulders of the skinned body, behind it.
  const Mesh body = mesh("characters/Rogue_cape.glb", "Rogue_Body");
  CHECK(std::abs(highest(cape, 1) - highest(body, 1)) < 0.15);
  CHECK(highest(cape, 2, -1) > highest(body, 2, -1));
  // His mesh has z up, and his skeleton stands him on the ground.
  const Mesh man = mesh("characters/CesiumMan.glb");
  CHECK(highest(man, 1) == doctest::Approx(1.5).epsilon(0.02));
  CHECK(std::abs(highest(man, 1, -1)) < 0.03);
}

// A scene of one of the garments, which the other keys follow.
std::string garment(const std::string& name, const std::string& keys) {
  return "[[cloth]]\nmesh = '" + (corpus() / "cloth" / name).string() + "'\n" + keys;
}

TEST_CASE("a dirty apron stays finite and in order, with one summary of its repairs") {
  const Scratch scratch;
  scratch.write("s.toml", garment("dedo_apron_dirty.obj", "pins = [0, 1]"));
  const Floats stored = io::MeshFile(corpus() / "cloth/dedo_apron_dirty.obj").mesh()->positions;
  for (const std::string& backend : backend_names()) {
    CAPTURE(backend);
    const Recording run = record("s.toml", backend, {"--frames", backend == "cpu" ? "600" : "30"});
    REQUIRE(run.warnings.size() == 1);
    CHECK(run.warnings[0].c_str() == doctest::Contains("welded 96 vertices"));
    CHECK(farthest(run.first, stored) < 1e-5);
    CHECK(farthest(run.first, run.last) > 0.01);
  }
}

TEST_CASE("a curved dress without gravity stays as it is") {
  const Scratch scratch;
  scratch.write("s.toml", garment("diffcloth_dress_14k.obj", "gravity = [0, 0, 0]"));
  for (const std::string& backend : backend_names()) {
    CAPTURE(backend);
    const Recording run = record("s.toml", backend, {"--frames", backend == "cpu" ? "600" : "30"});
    const Mesh start{run.first, {}};
    CHECK(farthest(run.first, run.last) < 1e-3 * (highest(start, 1) + highest(start, 1, -1)));
  }
}

TEST_CASE("every garment hangs from its top, the same on both back ends") {
  const Scratch scratch;
  for (const auto& [name, scale] : std::map<std::string, float>{{"sewing_tee.obj", 0.01F},
                                                                {"sewing_skirt.obj", 0.01F},
                                                                {"sewing_trousers.obj", 0.01F},
                                                                {"diffcloth_flag.obj", 0.003F},
                                                                {"diffcloth_dress_14k.obj", 0.03F},
                                                                {"dedo_apron_dirty.obj", 1},
                                                                {"kaykit_banner.glb", 1}}) {
    CAPTURE(name);
    const SharedMesh mesh = io::MeshFile(corpus() / "cloth" / name).mesh();
    const double height = scale * (highest(*mesh, 1) + highest(*mesh, 1, -1));
    const double collar = scale * highest(*mesh, 1) - 0.08 * height;
    const std::string keys = std::format(
        "scale = {}\npins.region = {{ min = [-99, {}, -99], max = [99, 99, 99] }}", scale, collar);
    scratch.write("s.toml", "frames = 4\n" + garment(name, keys + "\nself_collision = false"));
    const Recording cpu = record("s.toml", "cpu");
    const double moved = farthest(cpu.first, cpu.last);
    CHECK(moved > 1e-3);
    // Free fall would be 22 mm, and a hem can whip a little faster.
    CHECK(moved < 0.06);
    CHECK(farthest(cpu.last, record("s.toml", backend_names().back()).last) < 0.05 * moved);
  }
}

TEST_CASE("a cape's pins are on the same frame's bone") {
  const Scratch scratch;
  const std::string file = (corpus() / "characters/Rogue_cape.glb").string();
  for (const std::string& backend : backend_names()) {
    CAPTURE(backend);
    const Recording run = record_command({"drape", file, "--part", "Rogue_Cape", "--clip",
                                          "Running_A", "--every", "1", "--save", "s.toml"},
                                         backend);
    REQUIRE(run.figures["frames"] == 48);
    const auto cape = std::get<ClothDef>(io::load_scene("s.toml").bodies[0].def);
    const std::span<const float> held = cape.pin_weights.values();
    CHECK(std::ranges::count(held, 1.0F) == 7);
    const Rig& rig = *cape.mesh->rig;
    const Clip& clip = *std::ranges::find(rig.clips, "Running_A", &Clip::name);
    const Floats frames = io::read_npy("out.npy").values;
    double pins = 0;
    double others = 0;
    for (std::size_t frame = 0; frame <= 48; ++frame) {
      const Floats bone =
          skinned_positions(*cape.mesh, skin_matrices(rig, &clip, static_cast<double>(frame) / 60));
      for (std::size_t i = 0; i < held.size(); ++i) {
        double& most = held[i] == 1 ? pins : others;
        most = std::max(most, distance(frames, frame * held.size() + i, bone, i));
      }
    }
    CHECK(pins < 1e-5);
    CHECK(others > 0.1);
  }
}

TEST_CASE("a cape does not hook on the hair that sweeps through its pins") {
  const Scratch scratch;
  const std::string file = (corpus() / "characters/Rogue_cape.glb").string();
  record_command({"drape", file, "--part", "Rogue_Cape", "--clip", "Running_A", "--save", "s.toml"},
                 "cpu");
  const io::Scene scene = io::load_scene("s.toml", std::vector<std::string>{"collider.loop=true"});
  for (const std::string& backend : backend_names()) {
    CAPTURE(backend);
    World world =
        io::make_world(scene, {.backend = backend == "cpu" ? Backend::cpu : Backend::gpu});
    Floats strains(element_count(scene.bodies[0].def));
    double sum = 0;
    for (int frame = 0; frame < 120; ++frame) {
      world.step(1.0 / 60);
      world.read(world.bodies()[0], {0, strains.size(), 9, 1}, strains);
      sum += std::ranges::max(strains);
    }
    // Hooked, the worst edge stays 30 to 60% long. With no head at all, it is 4%.
    CHECK(sum / 120 < 0.08);
  }
}

TEST_CASE("garments in centimetres stay on their body with no option") {
  const Scratch scratch;
  for (const std::string name : {"sewing_tee.obj", "sewing_skirt.obj", "sewing_trousers.obj"}) {
    CAPTURE(name);
    const fs::path file = corpus() / "cloth" / name;
    const Recording run = record_command(
        {"drape", file.string(), "--on", (corpus() / "colliders/smpl_female_body.obj").string()});
    CHECK(run.warnings.at(0).c_str() == doctest::Contains("scaled by 0.01"));
    CHECK(std::abs(top_of(run.last) - 0.01 * top_of(io::MeshFile(file).mesh()->positions)) < 0.03);
  }
}

}  // namespace
}  // namespace billow::test
