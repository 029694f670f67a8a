// The time from a mesh in memory to a cloth that can step.
#include <algorithm>
#include <array>
#include <chrono>
#include <format>

#include "cloth_trial.hpp"

namespace billow::bench {
namespace {

double seconds_to_add(const BodyDef& def) {
  World world({.backend = Backend::cpu});
  const auto start = std::chrono::steady_clock::now();
  world.add(def);
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void prepare() {
  print_heading("World::add of a million vertices on the CPU, in seconds, best of three",
                {"Mesh", "Billow", "Target"});
  for (const Meshing meshing : {Meshing::regular, Meshing::irregular}) {
    auto def = std::get<ClothDef>(test::hang_scene(meshing, 1000)[0]);
    def.mesh = mesh_of(def);
    std::array<double, 3> seconds{};
    for (double& time : seconds) time = seconds_to_add(def);
    std::ranges::sort(seconds);
    print_row({test::name_of(meshing), format_timing({seconds[0], seconds[1] / seconds[0] - 1}),
               format_limit(seconds[0], 3)});
  }
}

const Suite suite("cloth-prepare", "Preparing a cloth of a million vertices", prepare);

}  // namespace
}  // namespace billow::bench
