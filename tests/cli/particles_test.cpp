// 3D particles through the real program.
#include <nlohmann/json.hpp>

#include "billow/io/scene.hpp"
#include "cli/program.hpp"

namespace billow::test {
namespace {

using nlohmann::json;

TEST_CASE("the figures count a pool's births, survivors and hits") {
  const Scratch scratch;
  // They fall 1 m in 0.45 s, so those of the first 0.55 s have landed.
  scratch.write("s.toml", R"(frames = 60
[[particles]]
dimensions = 3
on_hit = "die"
max_hits = 100
[[emitter]]
position = [0, 1, 0]
speed = 0
[[collider]]
plane = {}
)");
  for (const std::string& backend : backend_names()) {
    CAPTURE(backend);
    const json pool = json::parse(run_cleanly({"run", "s.toml", "--backend", backend, "--json"}))
                          .at("particles")
                          .at(0);
    CHECK(std::abs(pool.at("born").get<int>() - 1000) <= 1);
    CHECK(std::abs(pool.at("hits").get<int>() - 548) <= 10);
    CHECK(pool.at("alive").get<int>() + pool.at("hits").get<int>() == pool.at("born"));
    CHECK(pool.at("replaced") == 0);
  }
  const Outcome tight = run_billow({"run", "s.toml", "--set", "particles.capacity=50"});
  CHECK(tight.status == 0);
  CHECK(doctest::String(tight.err.c_str()) == doctest::Contains("capacity is too small"));
}

TEST_CASE("the built-in scenes of 3D particles emit, and have no warnings") {
  const Scratch scratch;
  for (const io::BuiltinScene& scene : io::builtin_scenes()) {
    if (scene.text.find("[[emitter]]") == std::string_view::npos) continue;
    const std::string name(scene.name);
    CAPTURE(name);
    const json figures = json::parse(run_cleanly(
        {"run", name, "--frames", "6", "--json", "--set", "emitter.rate=600", "--out", "out.ply"}));
    const int alive = figures.at("particles").at(0).at("alive");
    CHECK(alive >= 59);
    CHECK(contents("out.ply").find("element vertex " + std::to_string(alive) + '\n') !=
          std::string::npos);
  }
  CHECK(io::element_count(io::load_scene("vortex")) >= 10'000'000);
}

}  // namespace
}  // namespace billow::test
