// The lattice and the particles on the GPU, beside the literal shaders.
#include <algorithm>
#include <cmath>
#include <format>
#include <stdexcept>

#include "gpu/engine.hpp"
#include "gpu/native_device.hpp"
#include "literal.hpp"

namespace billow::bench {
namespace {

// Frames in one call of World::step, as when nothing is drawn between them.
constexpr int batch = 16;

std::uint64_t allocated_bytes(const gpu::Device& device) {
  return dynamic_cast<const gpu::NativeDevice&>(device).allocated_bytes();
}

std::string bytes_each(const gpu::Device& device, const BodyDef& def) {
  return std::format("{:.1f}", static_cast<double>(allocated_bytes(device)) /
                                   static_cast<double>(element_count(def)));
}

// A baseline that did other work would make the ratio meaningless.
void require_agreement(World& world, const Baseline& baseline, double tolerance) {
  constexpr int frames = 5;
  stepping(world)(frames);
  baseline.stepping()(frames);
  const Body body = world.bodies()[0];
  const int width = dimensions(world.definition(body));
  const std::vector<float> theirs = baseline.ends();
  std::vector<float> ours(width);
  for (const std::size_t end : {0, 1}) {
    world.read(body, {end * (element_count(world.definition(body)) - 1), 1, 0, width}, ours);
    for (int axis = 0; axis < width; ++axis) {
      if (!(std::abs(ours[axis] - theirs[4 * end + axis]) <= tolerance)) {
        throw std::runtime_error("the baseline and the engine disagree");
      }
    }
  }
}

void lattice() {
  const std::shared_ptr<gpu::Device> device = timed_gpu();
  if (!device) return;
  print_heading("Lattice, " + device->info().name,
                {"Nodes", "Literal", "Billow", "Speed-up", "With wind",
                 std::format("{} frames a call", batch), "Bytes a node"});
  for (const auto& [cols, rows] : std::initializer_list<std::pair<int, int>>{{56, 56},
                                                                             {128, 128},
                                                                             {256, 256},
                                                                             {384, 384},
                                                                             {512, 512},
                                                                             {701, 333},
                                                                             {768, 768},
                                                                             {1024, 1024},
                                                                             {2048, 2048},
                                                                             {4096, 4096}}) {
    if (device->info().software && cols > 128) break;
    LatticeDef def{.cols = cols, .rows = rows};
    World world({.backend = Backend::gpu, .device = device});
    const Body body = world.add(def);
    const std::string bytes = bytes_each(*device, def);
    const Baseline literal = Baseline::lattice(*device, def, world.positions(body));
    require_agreement(world, literal, 0.01);
    // Wind changes the constants every frame, which costs an upload.
    def.wind = 12;
    World windy({.backend = Backend::gpu, .device = device});
    windy.add(def);
    std::vector<Timing> times =
        race({literal.stepping(), stepping(world), stepping(windy), stepping(world, batch)});
    times[3].ms /= batch;
    const double target = cols == 4096 ? 3.5 : cols <= 1024 ? 3 : 0;
    print_row({std::format("{} x {}", cols, rows), format_timing(times[0]), format_timing(times[1]),
               format_ratio(times[0].ms / times[1].ms, target), format_timing(times[2]),
               format_timing(times[3]), bytes});
  }
}

void particles() {
  const std::shared_ptr<gpu::Device> device = timed_gpu();
  if (!device) return;
  print_heading("Particles, " + device->info().name,
                {"Particles", "Literal", "Read and write", "Billow", "Share of ceiling",
                 std::format("{} steps a call", batch), "Speed-up", "Bytes each"});
  for (const int count : {10'000, 1'000'000, 100'000'000}) {
    if (device->info().software && count > 10'000) break;
    const ParticlesDef def{.count = count, .pointer = Float2{960, 700}};
    World world({.backend = Backend::gpu, .device = device});
    const Body body = world.add(def);
    const std::string bytes = bytes_each(*device, def);
    world.step(frame_time, 100);
    std::vector<float> rows(std::size_t{4} * count);
    world.read(body, {0, element_count(def), 0, 4}, rows);
    const Baseline literal = Baseline::particles(*device, def, rows);
    const Baseline narrow = Baseline::ceiling(*device, rows, 128);
    const Baseline wide = Baseline::ceiling(*device, rows, 256);
    require_agreement(world, literal, 0.05);
    std::vector<Timing> times = race({literal.stepping(), narrow.stepping(), wide.stepping(),
                                      stepping(world), stepping(world, batch)});
    times[4].ms /= batch;
    const Timing ceiling = std::ranges::min({times[0], times[1], times[2]}, {}, &Timing::ms);
    const bool has_target = count == 100'000'000;
    print_row({std::to_string(count), format_timing(times[0]), format_timing(ceiling),
               format_timing(times[3]),
               format_ratio(ceiling.ms / times[3].ms, has_target ? 0.95 : 0),
               format_timing(times[4]), format_ratio(times[0].ms / times[4].ms, has_target ? 4 : 0),
               bytes});
  }
}

// Milliseconds a frame under a schedule.
double time_schedule(gpu::Queue& queue, int size, const gpu::LatticeSchedule& schedule,
                     std::span<const float> state) {
  const auto solver = gpu::make_lattice(queue, size, size, schedule);
  solver->write(0, state);
  const physics::LatticeStep<float> constants{0.002F, 0.02F, 0,     0,     -1e9F,
                                              0.9F,   475,   0.12F, 0.17F, 0.24F};
  return race({[&](int repeats) {
                while (repeats-- > 0) {
                  solver->step(constants, 8, 2);
                  queue.flush();
                }
                queue.device().finish();
              }},
              8)[0]
      .ms;
}

// What gpu::choose_schedule is fitted to.
void schedules() {
  const std::shared_ptr<gpu::Device> device = timed_gpu();
  if (!device) return;
  gpu::Queue queue(device);
  print_heading("Lattice schedules, " + device->info().name, {"Nodes", "The fastest, in order"});
  for (const int size : {56, 128, 256, 384, 512, 768, 1024, 2048, 4096}) {
    World start({.backend = Backend::cpu});
    std::vector<float> state(std::size_t{6} * size * size);
    start.read(start.add(LatticeDef{.cols = size, .rows = size}), {0, state.size() / 6, 0, 6},
               state);
    std::vector<std::pair<double, std::string>> results;
    const auto attempt = [&](const gpu::LatticeSchedule& s) {
      results.emplace_back(
          time_schedule(queue, size, s, state),
          std::format("depth {} {} {}x{}/{}", s.depth, s.tile_rows > 0 ? "tiles" : "strips",
                      s.width, s.tile_rows + s.strip_rows, s.stack));
    };
    const gpu::LatticeSchedule chosen = gpu::choose_schedule(device->info(), size, size);
    attempt(chosen);
    for (int stack = 1; stack <= 6 && chosen.tile_rows > 0; ++stack) {
      const int stacks = gpu::divide_up(chosen.tile_rows, stack);
      if (stacks * chosen.width > 1024 || stacks * stack > 62) continue;
      attempt({.depth = 4, .width = chosen.width, .tile_rows = stacks * stack, .stack = stack});
    }
    for (const int depth : {2, 3, 4}) {
      for (int rows = std::max(size / 256, 1) * 4; rows <= std::max(size / 16, 8); rows *= 2) {
        attempt({.depth = depth, .strip_rows = rows + 2});
      }
    }
    std::string fastest = std::format("{:.4f} as chosen; ", results[0].first);
    std::ranges::sort(results);
    for (const auto& [ms, name] : std::span(results).first(5)) {
      fastest += std::format("{:.4f} {}; ", ms, name);
    }
    print_row({std::format("{}²", size), fastest});
  }
}

const Suite lattice_suite("lattice-gpu", "The lattice beside the literal shaders", lattice);
const Suite particles_suite("particles-gpu", "Particles beside the literal shader and the ceiling",
                            particles);
const Suite schedules_suite("lattice-schedules", "Tile and strip shapes, for tuning", schedules,
                            Runs::when_named);

}  // namespace
}  // namespace billow::bench
