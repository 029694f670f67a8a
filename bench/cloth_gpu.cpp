// Cloth on the GPU, at the fewest substeps that reach equal quality. Each frame is one call of
// World::step and a wait for its work.
#include <array>
#include <format>
#include <future>
#include <map>

#include "cloth_trial.hpp"
#include "gpu/native_device.hpp"

namespace billow::bench {
namespace {

using Device = std::shared_ptr<gpu::Device>;

// Of a world that is alone on its device.
double bytes_a_vertex(const World& world) {
  std::size_t vertices = 0;
  for (const Body body : world.bodies()) vertices += element_count(world.definition(body));
  const auto& device = dynamic_cast<const gpu::NativeDevice&>(*world.device());
  return static_cast<double>(device.allocated_bytes()) / static_cast<double>(vertices);
}

struct Result {
  int substeps = 0;
  double ms = 0;
  std::vector<std::string> row;  // all but the target
};

Result measure(const Device& device, const Scene& scene, std::span<const BodyDef> bodies,
               int guess) {
  World world(bodies, {.backend = Backend::gpu, .device = device});
  Entry entry = cheapest_passing(billow_player(scene, world), guess);
  replay(std::array{&entry}, 0.5);
  return {entry.substeps,
          entry.timing().ms,
          {scene.name(), std::to_string(entry.substeps), format_quality(scene, entry.quality),
           std::format("{:.0f}", bytes_a_vertex(world)), entry.format_time()}};
}

void sheets(const Device& device, Motion motion, int largest) {
  const std::map<int, double> hang_targets{{64, 0.5}, {128, 1}, {256, 2.5}, {512, 10}};  // ms
  // Large irregular meshes take seconds to make, so they are made while the small ones run.
  std::vector<std::future<Scene>> scenes;
  for (int side = device->info().software ? 16 : 64; side <= largest; side *= 2) {
    for (const Meshing meshing : {Meshing::regular, Meshing::irregular}) {
      scenes.push_back(
          std::async(std::launch::async, [=] { return Scene(motion, meshing, side); }));
    }
  }
  std::map<Meshing, Result> latest;
  for (std::future<Scene>& coming : scenes) {
    const Scene scene = coming.get();
    const int guess = latest.contains(scene.meshing)
                          ? 2 * latest[scene.meshing].substeps
                          : billow_guess(motion, scene.meshing, scene.side);
    Result& result = latest[scene.meshing] = measure(device, scene, scene.bodies, guess);
    std::string target;
    if (scene.meshing == Meshing::irregular) {
      target = format_against_grid(result.ms / latest[Meshing::regular].ms);
    } else if (motion == Motion::hang && hang_targets.contains(scene.side)) {
      target = format_limit(result.ms, hang_targets.at(scene.side));
    }
    result.row.push_back(target);
    print_row(result.row);
  }
}

void crowd(const Device& device, int across) {
  const Scene scene(Motion::hang, Meshing::regular, 32);
  std::vector<BodyDef> bodies;
  ClothDef def = scene.sheet();
  // The first is the one that is judged, and stands farthest from the origin.
  for (int row = across; row > 0; --row) {
    for (int column = across; column > 0; --column) {
      def.translate = {2.0F * column, 0, 2.0F * row};
      bodies.emplace_back(def);
    }
  }
  Result result =
      measure(device, scene, bodies, billow_guess(scene.motion, scene.meshing, scene.side));
  result.row[0] = std::format("{} of {}", bodies.size(), scene.name());
  result.row.push_back(format_limit(result.ms, 2));
  print_row(result.row);
}

void memory(const Device& device, int side) {
  World world(test::hang_scene(Meshing::regular, side),
              {.backend = Backend::gpu, .device = device});
  stepping(world)(1);
  const double bytes = bytes_a_vertex(world);
  print_row({std::format("hang {}", side), "", "", std::format("{:.0f}", bytes), "",
             format_limit(bytes, 400, " bytes")});
}

void cloth() {
  const Device device = timed_gpu();
  if (!device) return;
  const bool small = device->info().software;
  print_heading("Cloth, " + device->info().name,
                {"Scene", "Substeps", quality_column, "Bytes a vertex", "Billow", "Target"});
  sheets(device, Motion::hang, small ? 32 : 512);
  crowd(device, small ? 2 : 64);
  memory(device, small ? 100 : 1000);
  sheets(device, Motion::drape, small ? 16 : 256);
}

const Suite suite("cloth-gpu", "Cloth at equal quality: large sheets, a crowd and memory", cloth);

}  // namespace
}  // namespace billow::bench
