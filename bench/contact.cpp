// Cloth that meets itself and characters, at the fewest substeps that reach equal quality with no
// crossing in any frame.
#include <format>
#include <map>

#include "billow/shapes.hpp"
#include "cloth_trial.hpp"

namespace billow::bench {
namespace {

// The skirt on the walking figure, `count` times, each at its own place and point of the stride.
std::vector<BodyDef> walkers(int count, int fineness) {
  const SharedMesh skirt = builtin_mesh("skirt", fineness);
  const SharedMesh figure = builtin_mesh("figure", fineness);
  std::vector<BodyDef> bodies;
  for (int i = 0; i < count; ++i) {
    const int row = i / 15;
    const Float3 place{2.0F * static_cast<float>(i % 15), 0, 2.0F * static_cast<float>(row)};
    const std::string name = std::to_string(i);
    bodies.emplace_back(ClothDef{.mesh = skirt,
                                 .translate = place,
                                 .pin_region = Region{-1e3, 1.059F, -1e3, 1e3, 2, 1e3},
                                 .worn_by = name,
                                 .wind = {0, 0, -1.3F}});
    bodies.emplace_back(ColliderDef{.shape = Shape::mesh,
                                    .mesh = figure,
                                    .name = name,
                                    .clip = "Walk",
                                    .clip_start = 0.137F * static_cast<float>(i),
                                    .translate = place,
                                    .friction = 0.2F});
  }
  return bodies;
}

void print_contact_heading(const std::string& device) {
  print_heading("Contact, " + device, {"Scene", "Substeps", quality_column, "Billow", "Target"});
}

// Prints the cheapest setting that passes, and then the default.
void measure(const Scene& scene, const std::string& name, std::span<const BodyDef> bodies,
             const WorldOptions& options, int guess, double limit) {
  World world(bodies, options);
  const int chosen = world.report(world.bodies()[0]).substeps;
  const Player player = billow_player(scene, world);
  Entry best = cheapest_passing(player, guess);
  // Counting crossings keeps the other cores busy, so that play is not timed.
  best.plays = {player(best.substeps, Judging::none).frame_ms};
  replay(std::array{&best}, 1);
  const Entry usual(player, default_substeps, Judging::none);
  print_row({name, std::to_string(best.substeps), format_quality(scene, best.quality),
             best.format_time(), limit > 0 ? format_limit(best.timing().ms, limit) : ""});
  print_row({name, std::format("{}, the default", chosen), "", usual.format_time(), ""});
}

void measure_pile(int side, const WorldOptions& options, double limit) {
  const Scene scene(Motion::pile, Meshing::regular, side);
  measure(scene, scene.name(), scene.bodies, options,
          billow_guess(scene.motion, scene.meshing, side), limit);
}

void measure_walkers(int count, int fineness, const WorldOptions& options, double limit) {
  const std::vector<BodyDef> bodies = walkers(count, fineness);
  const Scene scene(std::vector(bodies.begin(), bodies.begin() + 2));
  measure(scene, std::format("{} x skirt of {} vertices", count, element_count(bodies[0])), bodies,
          options, 6 << fineness, limit);
}

void on_cpu() {
  const WorldOptions options{.backend = Backend::cpu, .threads = 1};
  print_contact_heading("one thread, " + cpu_info().vector_target);
  measure_walkers(1, default_fineness, options, 4);
  measure_walkers(10, default_fineness, options, 0);
  for (const int side : {32, 101}) measure_pile(side, options, 0);
}

void on_gpu() {
  const auto device = timed_gpu();
  if (!device) return;
  const WorldOptions options{.backend = Backend::gpu, .device = device};
  print_contact_heading(gpu_info(*device).name);
  if (gpu_info(*device).software) {
    measure_pile(12, options, 0);
    measure_walkers(2, 0, options, 0);
    return;
  }
  for (const auto& [side, limit] : std::map<int, double>{{64, 2}, {128, 4}, {256, 12}})
    measure_pile(side, options, limit);
  measure_walkers(200, default_fineness, options, 16);
}

// A search for the fewest substeps would take minutes, so these are in proportion to the others'.
void large_on_gpu() {
  const auto device = timed_gpu();
  if (!device) return;
  print_contact_heading(gpu_info(*device).name);
  const Scene scene(Motion::pile, Meshing::regular, gpu_info(*device).software ? 16 : 512);
  World world(scene.bodies, {.backend = Backend::gpu, .device = device});
  const Player player = billow_player(scene, world);
  const int substeps = scene.side / 4;
  const Quality quality = player(substeps, Judging::whole_scene).quality;
  print_row({scene.name(), std::to_string(substeps), format_quality(scene, quality),
             Entry(player, substeps, Judging::none).format_time(), ""});
}

const Suite cpu_suite("contact-cpu",
                      "Clothes on characters, and piles, at one and ten times the size", on_cpu);
const Suite gpu_suite("contact-gpu", "Piles, and 200 dressed characters", on_gpu);
const Suite large_suite("contact-gpu-large", "A pile of 512 x 512, which is slow to judge",
                        large_on_gpu, Runs::when_named);

}  // namespace
}  // namespace billow::bench
