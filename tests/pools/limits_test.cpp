// Threads, vector targets, the device's limits, memory and bad input.
#include <hwy/targets.h>

#include <fstream>

#include "pools/rows.hpp"

#ifdef BILLOW_WEBGPU
#include "gpu/native_device.hpp"
#include "support/limited_device.hpp"
#endif

namespace billow::test {
namespace {

struct Outcome {
  std::vector<float> table;
  std::vector<double> hits;
  bool operator==(const Outcome&) const = default;
};

// A pool that wraps around, with a little of everything.
Outcome fountain(const WorldOptions& options, int frames = 24) {
  World world(
      std::vector<BodyDef>{
          ParticlesDef{.dimensions = 3,
                       .capacity = 30'011,
                       .drag = 0.5F,
                       .wind = {1, 0, 0},
                       .max_hits = 100'000},
          EmitterDef{.position = {0, 0.3F, 0},
                     .rate = 70'000,
                     .burst = 17'000,
                     .cone = 180,
                     .speed = {1, 5}},
          ForceDef{.type = ForceType::turbulence}, ColliderDef{},
          ColliderDef{.shape = Shape::mesh,
                      .mesh = terrain(5, [](double x, double) { return 0.7 + 0.2 * x; })}},
      options);
  world.step(frame_time, frames);
  Outcome outcome{table_of(world, world.bodies()[0]), {}};
  for (const ParticleHit& hit : all_hits(world))
    outcome.hits.insert(outcome.hits.end(), {hit.time, double(hit.particle)});
  return outcome;
}

TEST_CASE("pools have the same bits at any thread count") {
  const Outcome wanted = fountain({.backend = Backend::cpu, .threads = 1});
  CHECK(wanted.hits.size() > 10'000);
  for (const int threads : {2, 7})
    CHECK((fountain({.backend = Backend::cpu, .threads = threads}) == wanted));
}

// Sanitizers keep a shadow of all that is allocated.
#if defined(__linux__) && !defined(__SANITIZE_ADDRESS__)
TEST_CASE("on the CPU, rows and hits that have never been used take no memory") {
  const auto resident_pages = [] {
    long size = 0;
    long resident = 0;
    std::ifstream("/proc/self/statm") >> size >> resident;
    return resident;
  };
  const long before = resident_pages();
  const ParticlesDef pool{.dimensions = 3, .capacity = 20'000'000, .max_hits = max_hit_events};
  World world(std::vector<BodyDef>{pool, EmitterDef{.rate = 60}}, {Backend::cpu, 1});
  world.step(frame_time, 10);
  CHECK(world.census(world.bodies()[0]).alive == 10);
  CHECK(resident_pages() - before < 10'000);
  std::vector<float> last(8, 1);
  world.read(world.bodies()[0], {19'999'999, 1, 0, 8}, last);
  CHECK(last == std::vector<float>(8));
}

TEST_CASE("pools that could not all be filled are refused while they are still empty") {
  World world({Backend::cpu, 1});
  CHECK(fails_with(ErrorKind::out_of_memory, [&] {
    for (int i = 0; i < 10'000; ++i)
      world.add(ParticlesDef{.dimensions = 3, .capacity = 20'000'000});
  }));
}
#endif

TEST_CASE("a pool that starts with no particles in its box has room for births") {
  const std::vector<BodyDef> defs{
      ParticlesDef{.dimensions = 3, .count = 0, .box = {1, 1, 1}},
      EmitterDef{.position = {0.5F, 0.5F, 0.5F}, .rate = 0, .burst = 7}};
  for (const TestBackend& backend : backends()) {
    World world(defs, backend.options);
    world.step(frame_time);
    CHECK(world.census(world.bodies()[0]).alive == 7);
  }
}

TEST_CASE("a step that is refused for one force leaves the other bodies as they were") {
  World world({.backend = Backend::cpu});
  world.add(ParticlesDef{.dimensions = 3, .capacity = 1});
  world.add(EmitterDef{});
  world.add(ForceDef{.particles = "missing"});
  const std::vector<std::byte> before = world.save();
  CHECK(fails_with(ErrorKind::bad_input, [&] { world.step(frame_time); }));
  CHECK((world.save() == before));
}

// The share of the numbers that differ. A bounce that rounding puts in another frame is such.
double share_astray(const std::vector<float>& a, const std::vector<float>& b) {
  std::size_t astray = 0;
  for (std::size_t i = 0; i < a.size(); ++i) astray += std::abs(a[i] - b.at(i)) < 2e-3 ? 0 : 1;
  return static_cast<double>(astray) / static_cast<double>(a.size());
}

TEST_CASE("pools agree on every vector target and back end") {
  const Outcome wanted = fountain({.backend = Backend::cpu});
  for (const TestBackend& backend : backends())
    CHECK(share_astray(fountain(backend.options).table, wanted.table) < 2e-3);
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    CHECK(share_astray(fountain({.backend = Backend::cpu}).table, wanted.table) < 2e-3);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST_CASE("bad particles, emitters and forces are refused by their key") {
  const auto key_of = [](const BodyDef& def) { return rejected_key([&] { validate(def); }); };
  CHECK(key_of(EmitterDef{.rate = -1}) == "rate");
  CHECK(key_of(EmitterDef{.lifetime = -1}) == "lifetime");
  CHECK(key_of(EmitterDef{.lifetime = {2, 1}}) == "lifetime");
  CHECK(key_of(EmitterDef{.direction = {}}) == "direction");
  CHECK(key_of(EmitterDef{.shape = EmitterShape::mesh}) == "mesh");
  CHECK(key_of(ForceDef{.radius = 0}) == "radius");
  CHECK(key_of(ParticlesDef{.dimensions = 4}) == "dimensions");
  CHECK(key_of(ParticlesDef{.dimensions = 3, .gravity = {0, 1}}) == "gravity");
  CHECK(key_of(ParticlesDef{.dimensions = 3, .start = std::vector<float>(4)}) == "start");
  CHECK(key_of(ParticlesDef{.count = 11, .capacity = 10}) == "capacity");
  CHECK(key_of(ParticlesDef{.drag = 1}) == "drag");
  std::vector<BodyDef> flood{ParticlesDef{.dimensions = 3},
                             EmitterDef{.rate = 1e9F, .lifetime = 100}};
  CHECK(rejected_key([&] { fit_capacities(flood); }) == "capacity");

  BodyDef switched = ParticlesDef{};
  set_parameter(switched, "dimensions", 3.0);
  CHECK(switched == BodyDef(ParticlesDef{.dimensions = 3}));

  for (const TestBackend& backend : backends()) {
    World world = world_on(backend, {weightless(10), EmitterDef{.particles = "sparks"}});
    CHECK(rejected_key([&] { world.step(frame_time); }) == "particles");
    CHECK(rejected_key([&] { world.burst(world.bodies()[1], -1); }) == "count");
    CHECK(rejected_key([&] { world.burst(world.bodies()[0], 1); }) == "body");
    world.set(world.bodies()[0], "name", std::string("sparks"));
    world.step(frame_time);
    CHECK(living(world).size() == 10);
  }
}

TEST_CASE("a capacity beyond the machine is refused by its key, and the world goes on") {
  // A machine that has these 64 GB would spend long filling them.
  if (!error_of([] { require_host_memory(std::uint64_t{32} * max_elements); })) return;
  World world({.backend = Backend::cpu});
  const Body pool = world.add(weightless(10));
  const std::optional<Error> error =
      error_of([&] { world.set(pool, "capacity", double{max_elements}); });
  REQUIRE(error);
  CHECK(error->kind() == ErrorKind::out_of_memory);
  CHECK(error->key() == "capacity");
  CHECK(pool_rows(world).size() == 10);
}

#ifdef BILLOW_WEBGPU
WorldOptions limited_to(GpuLimits limits) {
  return {.backend = Backend::gpu, .device = std::make_shared<LimitedDevice>(shared_gpu(), limits)};
}

TEST_CASE("a pool outgrows a binding and a dispatch's dimension with the same bits") {
  const auto run = [](GpuLimits limits, std::size_t parts) {
    World world(std::vector<BodyDef>{weightless(20'001), EmitterDef{.rate = 400'000, .cone = 90}},
                limited_to(limits));
    world.step(frame_time, 5);
    CHECK(world.device_parts(world.bodies()[0]).size() == parts);
    CHECK(world.census(world.bodies()[0]).alive == 20'001);
    return table_of(world, world.bodies()[0]);
  };
  GpuLimits small;
  small.binding_bytes = 100'000;
  small.workgroups_per_dimension = 11;
  CHECK(run(small, 4) == run({}, 1));
}

TEST_CASE("what does not fit on the device is refused by its key") {
  const auto device = std::make_shared<LimitedDevice>(shared_gpu(), GpuLimits{});
  device->largest_buffer = 1'000'000;
  World world({.backend = Backend::gpu, .device = device});
  CHECK(error_of([&] { world.add(weightless(100'000)); }).value().key() == "capacity");
  CHECK(error_of([&] {
          world.add(ParticlesDef{.dimensions = 3, .capacity = 1, .max_hits = max_hit_events});
        })
            .value()
            .key() == "max_hits");
}

TEST_CASE("a particle takes 32 bytes, and 10,000 emitters that come and go leave none behind") {
  const auto& device = dynamic_cast<const gpu::NativeDevice&>(*shared_gpu());
  const std::uint64_t at_first = device.allocated_bytes();
  {
    World world = world_on(backends().back(), {weightless(100'000)});
    CHECK(device.allocated_bytes() - at_first < 32 * 100'000 + 1000);
    const SharedMesh mesh = terrain(3, [](double, double) { return 0; });
    std::uint64_t level = 0;
    for (int round = 0; round < 100; ++round) {
      for (int i = 0; i < 100; ++i)
        world.add(EmitterDef{.shape = EmitterShape::mesh, .mesh = mesh, .rate = 60});
      world.step(frame_time);
      while (world.bodies().size() > 1) world.remove(world.bodies().back());
      if (round == 0) level = device.allocated_bytes();
    }
    CHECK(device.allocated_bytes() == level);
    CHECK(world.census(world.bodies()[0]).born == 10'000);
  }
  CHECK(device.allocated_bytes() == at_first);
}
#endif

}  // namespace
}  // namespace billow::test
