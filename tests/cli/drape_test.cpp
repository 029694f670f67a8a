// billow drape, and billow info on a model.
#include <format>

#include "billow/io/scene.hpp"
#include "billow/shapes.hpp"
#include "cli/cloth.hpp"

namespace billow::test {
namespace {

using doctest::Contains;
using nlohmann::json;

// Faces count back from the end, so that several of these make one file.
std::string obj_of(const Mesh& mesh, float scale = 1, float lift = 0) {
  std::string text;
  const Floats& p = mesh.positions;
  for (std::size_t i = 0; i < p.size(); i += 3) {
    text += std::format("v {} {} {}\n", scale * p[i], scale * (p[i + 1] + lift), scale * p[i + 2]);
  }
  for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
    const auto index = std::int64_t{mesh.triangles[i]} - std::ssize(p) / 3;
    text += std::format("{} {}{}", i % 3 == 0 ? "f" : "", index, i % 3 == 2 ? "\n" : "");
  }
  return text;
}

std::string coarse(const char* name, float scale = 1) {
  return obj_of(*builtin_mesh(name, 0), scale);
}

// The scene that drape makes of the arguments, and what it says.
std::pair<io::Scene, std::string> plan(Names arguments) {
  arguments.insert(arguments.begin(), "drape");
  arguments.insert(arguments.end(), {"--frames", "0", "--settle", "0", "--save", "s.toml"});
  const Outcome outcome = run_billow(arguments);
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  return {io::load_scene("s.toml"), outcome.err};
}

const ClothDef& cloth_of(const io::Scene& scene) {
  return std::get<ClothDef>(scene.bodies[0].def);
}

TEST_CASE("drape keeps clothes on a running figure for the length of its clip") {
  const Scratch scratch;
  for (const char* name : {"skirt", "cape", "shirt"}) {
    CAPTURE(std::string(name));
    scratch.write("cloth.obj", coarse(name));
    const Recording run =
        record_command({"drape", "cloth.obj", "--on", "figure", "--clip", "Run", "--set",
                        "collider.fineness=0", "--settle", "1", "--save", "s.toml"});
    CHECK(run.figures["frames"] == 42);
    CHECK(run.warnings.empty());
    const Floats stored = builtin_mesh(name, 0)->positions;
    // Frame 0 is settled, in the clip's first pose.
    CHECK(farthest(run.first, stored) > 0.02);
    CHECK(std::abs(top_of(run.last) - top_of(stored)) < 0.08);
    // The saved scene is the same run.
    if (name == std::string("cape")) CHECK(record("s.toml", "cpu").last == run.last);
  }
}

TEST_CASE("drape lets a loose sheet fall on a statue") {
  const Scratch scratch;
  scratch.write("sheet.obj", obj_of(*mesh_of({.sheet_vertices = {13, 13}}), 1, 1.8F));
  scratch.write("statue.obj", coarse("figure"));
  const Recording run =
      record_command({"drape", "sheet.obj", "--on", "statue.obj", "--frames", "60"});
  CHECK(top_of(run.first) == doctest::Approx(1.8));
  CHECK(std::abs(top_of(run.last) - 1.745) < 0.02);
  // A corner hangs down.
  CHECK(run.last[1] < 1.4);
}

TEST_CASE("a cloth that starts inside its body is counted and warned of") {
  const Scratch scratch;
  scratch.write("sheet.obj", obj_of(*mesh_of({.sheet_vertices = {21, 21}}), 1, 1.2F));
  scratch.write("statue.obj", coarse("figure"));
  const Recording run =
      record_command({"drape", "sheet.obj", "--on", "statue.obj", "--frames", "1"});
  // The trunk's section is 0.05 m², and a vertex has 0.0025.
  CHECK(run.figures["contacts"]["start_sunken"] >= 15);
  CHECK(run.figures["contacts"]["start_sunken"] <= 35);
  CHECK(!run.warnings.empty());
}

TEST_CASE("drape finds the units of a garment, or names the likely scale") {
  const Scratch scratch;
  scratch.write("body.obj", coarse("figure"));
  for (const char* name : {"shirt", "skirt", "cape"}) {
    for (const float unit : {0.01F, 0.001F, 0.0254F}) {
      CAPTURE(std::string(name));
      scratch.write("cloth.obj", coarse(name, 1 / unit));
      const auto [scene, said] = plan({"cloth.obj", "--on", "body.obj"});
      CHECK(cloth_of(scene).scale == unit);
      CHECK(said.c_str() == Contains(std::format("scaled by {}", unit).c_str()));
      CHECK(static_cast<bool>(cloth_of(scene).pin_weights) == (name != std::string("shirt")));
    }
  }
  scratch.write("sheet.obj", obj_of(*mesh_of({.sheet_vertices = {3, 3}}), 100, 3));
  check_failure(run_billow({"drape", "sheet.obj", "--on", "body.obj"}), 2, {"--scale 0.01"});
  CHECK(cloth_of(plan({"sheet.obj", "--on", "body.obj", "--scale", "1"}).first).scale == 1);

  scratch.write("giant.obj", coarse("figure", 100));
  scratch.write("cloth.obj", coarse("skirt", 100));
  check_failure(run_billow({"drape", "cloth.obj", "--on", "giant.obj"}), 2, {"--body-scale 0.01"});
  CHECK(cloth_of(plan({"cloth.obj", "--on", "giant.obj", "--body-scale", "0.01"}).first).scale ==
        0.01F);
}

TEST_CASE("drape's options reach the scene") {
  const Scratch scratch;
  scratch.write("hero.obj", "o Body\n" + coarse("figure") + "o Cape\n" + coarse("cape") + "o 1\n" +
                                coarse("wringer"));
  const io::Scene own = plan({"hero.obj", "--part", "Cape", "--without", "1", "--fabric", "silk",
                              "--floor", "--scale", "2"})
                            .first;
  const auto& body = std::get<ColliderDef>(own.bodies.at(1).def);
  CHECK(body.mesh->triangles.size() == builtin_mesh("figure", 0)->triangles.size());
  CHECK(body.scale == 2);
  CHECK(cloth_of(own).fabric == FabricPreset::silk);
  CHECK(cloth_of(own).worn_by == body.name);
  CHECK(cloth_of(own).pin_weights);
  CHECK(std::get<ColliderDef>(own.bodies.at(2).def).shape == billow::Shape::plane);

  const auto pinned = [](const char* pins) {
    return cloth_of(plan({"hero.obj", "--part", "Cape", "--pins", pins}).first);
  };
  CHECK(pinned("0,5").pins == Indices{0, 5});
  CHECK(!pinned("0,5").pin_weights);
  CHECK(!pinned("none").pin_weights);
  CHECK(pinned("{region={min=[0,0,-1],max=[1,1,1]}}").pin_region == Region{0, 0, -1, 1, 1, 1});

  const json model = json::parse(run_cleanly({"info", "hero.obj", "--json"}));
  CHECK(model["parts"] == json{"1", "Body", "Cape"});
  CHECK(model["high"][1].get<double>() - model["low"][1].get<double>() ==
        doctest::Approx(model["size"][1].get<double>()).epsilon(0.001));
  CHECK(run_cleanly({"info", "hero.obj"}).c_str() == Contains(R"("Cape")"));
}

TEST_CASE("drape refuses bad input by its option, and writes nothing") {
  const Scratch scratch;
  scratch.write("hero.obj", "o Body\n" + coarse("figure") + "o Cape\n" + coarse("cape"));
  const auto refused = [](Names arguments, const Names& words) {
    arguments.insert(arguments.begin(), {"drape", "--out", "out.npy", "--save", "s.toml"});
    check_failure(run_billow(arguments), 2, words);
  };
  refused({"skirt"}, {"--on"});
  refused({"gone.obj", "--on", "figure"}, {"CLOTH: cannot read gone.obj"});
  refused({"skirt", "--on", "gone.glb"}, {"--on: cannot read gone.glb"});
  refused({"skirt", "--on", "figure", "--clip", "Jog"}, {"--clip", R"("Walk", "Run")"});
  refused({"skirt", "--on", "figure", "--joint", "tail"}, {"--joint", R"("hips")"});
  refused({"skirt", "--on", "figure", "--fabric", "satin"}, {"--fabric", R"("silk")"});
  refused({"skirt", "--on", "figure", "--settle", "-1"}, {"--settle"});
  refused({"skirt", "--on", "figure", "--pins", "9999"}, {"--pins", "9999"});
  refused({"skirt", "--on", "figure", "--view"}, {"--view", "--out"});
  refused({"hero.obj", "--on", "./hero.obj"}, {"--part", R"("Body", "Cape")"});
  refused({"hero.obj", "--part", "Hat"}, {"--part", R"("Body", "Cape")"});
  refused({"hero.obj", "--part", "Cape", "--without", "Axe"}, {"--without", R"("Body")"});
  refused({"hero.obj", "--part", "Cape", "--save", "hero.obj"}, {"--save", ".toml"});
  refused({"hero.obj", "--part", "Cape", "--out", "hero.obj"}, {"--out hero.obj"});
  CHECK(scratch.names() == Names{"hero.obj"});
}

}  // namespace
}  // namespace billow::test
