#include <cmath>

#include "cli/program.hpp"

namespace billow::test {
namespace {

TEST_CASE("every back end ends where the original programs did") {
  const Scratch scratch;
  int scenes = 0;
  for (const auto& item : fs::directory_iterator(BILLOW_TESTS_FOLDER "/conformance")) {
    const fs::path& scene = item.path();
    if (scene.extension() != ".toml") continue;
    ++scenes;
    const auto expected = io::read_npy(fs::path(scene).replace_extension("expected.npy"));
    const std::size_t elements = expected.shape.at(0);
    const std::size_t axes = expected.shape.at(1);
    const auto start = io::read_npy(fs::path(scene).replace_extension("start.npy"));
    const double tolerance = scene.stem().string().starts_with("particles") ? 0.05 : 0.002;

    for (const std::string& backend : backend_names()) {
      INFO(scene.filename().string(), " on the ", backend);
      run_cleanly({"run", scene, "--backend", backend, "--every", "1000", "--out", "out.npy"});
      const io::NpyArray out = io::read_npy("out.npy");
      REQUIRE(out.shape == Shape{2, elements, axes});
      std::size_t moved_at_start = 0;
      std::size_t astray = 0;
      for (std::size_t i = 0; i < elements; ++i) {
        double distance = 0;
        for (std::size_t axis = 0; axis < axes; ++axis) {
          const std::size_t at = i * axes + axis;
          if (out.values[at] != start.values[i * start.shape[1] + axis]) ++moved_at_start;
          distance = std::hypot(distance, out.values[elements * axes + at] - expected.values[at]);
        }
        if (!(distance <= tolerance)) ++astray;
      }
      CHECK(moved_at_start == 0);
      CHECK(astray == 0);
    }
  }
  CHECK(scenes >= 5);
}

}  // namespace
}  // namespace billow::test
