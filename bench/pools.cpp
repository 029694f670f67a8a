// Particles that are born, fly, collide and die.
#include <cmath>
#include <format>

#include "gpu/queue.hpp"
#include "harness.hpp"

namespace billow::bench {
namespace {

constexpr float lifetime = 2;  // s
constexpr int particle_bytes = 32;

// Emits `count` particles in a lifetime, so that the pool is full of the living.
std::vector<BodyDef> fountain(int count) {
  return {ParticlesDef{.dimensions = 3, .capacity = count, .drag = 0.3F, .bounce = 0.5F},
          EmitterDef{.position = {0, 0.2F, 0},
                     .rate = static_cast<float>(count) / lifetime,
                     .cone = 20,
                     .speed = {6, 9},
                     .lifetime = lifetime}};
}

std::vector<BodyDef> fountain_among_solids(int count) {
  std::vector<BodyDef> defs = fountain(count);
  defs.insert(defs.end(),
              {ForceDef{.strength = 3, .position = {1, 2, 0}}, ColliderDef{},
               ColliderDef{.shape = Shape::sphere, .center = {1.2F, 1, 0}, .radius = 0.5F},
               ColliderDef{.shape = Shape::box, .center = {-1.2F, 0.5F, 0}}});
  return defs;
}

// Rain from `height` on 10 x 10 m of hills, which have 50,244 triangles. Every drop lands on them.
std::vector<BodyDef> rain_on_hills(int count, float height, OnHit on_hit, Float3 spin = {}) {
  Mesh hills = *mesh_of({.sheet_size = {10, 10}, .sheet_vertices = {160, 159}});
  for (std::size_t at = 0; at < hills.positions.size(); at += 3)
    hills.positions[at + 1] =
        std::sin(1.3F * hills.positions[at]) * std::cos(hills.positions[at + 2]);
  return {
      ParticlesDef{.dimensions = 3, .capacity = count, .on_hit = on_hit},
      EmitterDef{.shape = EmitterShape::box,
                 .position = {0, height, 0},
                 .size = {7, 0, 7},
                 .rate = static_cast<float>(count) / lifetime,
                 .speed = 0,
                 .lifetime = lifetime},
      ColliderDef{
          .shape = Shape::mesh, .mesh = std::make_shared<Mesh>(std::move(hills)), .spin = spin}};
}

struct Scene {
  const char* name;
  std::vector<BodyDef> bodies;
  bool has_target = false;
};

std::vector<Scene> fountains(int count) {
  return {{"Emission and drag", fountain(count)},
          {"With an attractor and three solids", fountain_among_solids(count), true}};
}

std::vector<Scene> showers(int count) {
  return {{"Bouncing, after 1.4 s of fall", rain_on_hills(count, 10, OnHit::bounce), true},
          {"The same on a turning mesh", rain_on_hills(count, 10, OnHit::bounce, {0, 20, 0})},
          {"Dying, after 1.9 s", rain_on_hills(count, 17.5F, OnHit::die)},
          {"Mostly sliding, after 0.5 s", rain_on_hills(count, 1.2F, OnHit::bounce)}};
}

World filled(const Scene& scene, const WorldOptions& options) {
  World world(scene.bodies, options);
  world.step(frame_time, static_cast<int>(lifetime / frame_time) + 5);
  world.finish();
  return world;
}

std::string alive_in(World& world) {
  return std::to_string(world.census(world.bodies()[0]).alive);
}

// Reads and writes back as many bytes as `count` particles have.
class Ceiling {
 public:
  Ceiling(gpu::Device& device, std::uint64_t count) : device_(device) {
    const gpu::PipelineId pipeline = device.pipeline(R"(
      @group(0) @binding(0) var<storage, read_write> rows: array<vec4f>;
      @compute @workgroup_size(256)
      fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
        let index = id.y * groups.x * 256 + id.x;
        if (index < arrayLength(&rows)) { rows[index] += f32(index); }
      })");
    const GpuLimits& limits = device.info().limits;
    for (std::uint64_t left = count * particle_bytes / 16; left > 0;) {
      const std::uint64_t rows = std::min({left, count, limits.binding_bytes / 16});
      left -= rows;
      const BufferId buffer = buffers_.emplace_back(gpu::make_buffer(device, rows * 16)).id();
      bindings_.push_back(gpu::make_bindings(device, pipeline, {{buffer, rows * 16}}));
      frame_.push_back(gpu::dispatch_over(limits, pipeline, bindings_.back().id(), rows, 256));
    }
  }

  [[nodiscard]] Work stepping() const {
    return [this](int repeats) {
      while (repeats-- > 0) device_.submit(frame_);
      device_.finish();
    };
  }

 private:
  gpu::Device& device_;
  std::vector<gpu::Buffer> buffers_;
  std::vector<gpu::Bindings> bindings_;
  std::vector<gpu::Command> frame_;
};

void on_gpu() {
  const std::shared_ptr<gpu::Device> device = timed_gpu();
  if (!device) return;
  const WorldOptions options{.backend = Backend::gpu, .device = device};
  const bool small = device->info().software;
  const int many = small ? 100'000 : 100'000'000;
  print_heading("Fountains, " + device->info().name,
                {"Scene", "Alive", "Read and write", "Billow", "Share of ceiling"});
  const Ceiling ceiling(*device, many);
  for (const Scene& scene : fountains(many)) {
    World world = filled(scene, options);
    const std::vector<Timing> times = race({ceiling.stepping(), stepping(world)});
    print_row({scene.name, alive_in(world), format_timing(times[0]), format_timing(times[1]),
               format_ratio(times[0].ms / times[1].ms, scene.has_target && !small ? 0.8 : 0)});
  }
  print_heading("Rain on 50,244 triangles, " + device->info().name,
                {"Scene", "Alive", "Billow", "4 ms over that"});
  for (const Scene& scene : showers(many / 10)) {
    World world = filled(scene, options);
    const Timing time = race({stepping(world)})[0];
    print_row({scene.name, alive_in(world), format_timing(time),
               format_ratio(4 / time.ms, scene.has_target && !small ? 1 : 0)});
  }
}

void on_cpu() {
  print_heading("Pools, one thread of " + cpu_info().vector_target,
                {"Scene", "Alive", "Billow", "ns a row"});
  for (const std::vector<Scene>& scenes : {fountains(1'000'000), showers(20'000)}) {
    for (const Scene& scene : scenes) {
      World world = filled(scene, {.backend = Backend::cpu, .threads = 1});
      const Timing time = race({stepping(world)})[0];
      print_row({scene.name, alive_in(world), format_timing(time),
                 std::format("{:.1f}",
                             time.ms * 1e6 / static_cast<double>(element_count(scene.bodies[0])))});
    }
  }
}

const Suite gpu_suite("pools-gpu", "100 million particles in a fountain, and 10 million on a mesh",
                      on_gpu);
const Suite cpu_suite("pools-cpu", "The same scenes, smaller, on one thread", on_cpu,
                      Runs::when_named);

}  // namespace
}  // namespace billow::bench
