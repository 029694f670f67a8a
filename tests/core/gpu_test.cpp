// What is particular to the GPU back end: schedules, limits and failures.
#include <wgpu.h>

#include <numbers>

#include "core/lattice_cases.hpp"
#include "core/particle_cases.hpp"
#include "gpu/abort_guard.hpp"
#include "gpu/engine.hpp"
#include "gpu/native_device.hpp"
#include "support/backends.hpp"
#include "support/limited_device.hpp"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

namespace billow::test {
namespace {

WorldOptions on(std::shared_ptr<gpu::Device> device) {
  return {.backend = Backend::gpu, .device = std::move(device)};
}

// Posing as hardware gets the schedules that a real GPU would.
WorldOptions with_limits(GpuLimits limits) {
  return on(std::make_shared<LimitedDevice>(shared_gpu(), limits));
}

TEST_CASE("each lattice schedule matches the reference across its edges") {
  struct Case {
    gpu::LatticeSchedule schedule;
    int substeps, sweeps;
  };
  gpu::Queue queue(shared_gpu());
  Random random(8);
  for (const auto& [schedule, substeps, sweeps] : std::initializer_list<Case>{
           {{.depth = 4, .width = 32, .tile_rows = 20, .stack = 1}, 3, 3},
           {{.depth = 4, .width = 32, .tile_rows = 27, .stack = 3}, 8, 2},
           {{.depth = 4, .width = 32, .tile_rows = 20, .stack = 2}, 1, 1},
           {{.depth = 2, .width = 32, .strip_rows = 14}, 8, 2},
           {{.depth = 3, .width = 32, .strip_rows = 12}, 6, 1},
       }) {
    for (int trial = 0; trial < 8; ++trial) {
      LatticeDef def{.cols = random.whole(1, 51),
                     .rows = random.whole(1, 70),
                     .floor = -2.0F,
                     .substeps = substeps,
                     .sweeps = sweeps};
      INFO("depth ", schedule.depth, ", tile rows ", schedule.tile_rows, ", ", def.cols, " x ",
           def.rows);
      World start({.backend = Backend::cpu});
      const Body body = start.add(def);
      Reference reference(def, start.positions(body));
      const auto solver = gpu::make_lattice(queue, def.cols, def.rows, schedule);
      solver->write(0, state_of(start, body));
      for (std::size_t node = 0; node < reference.p.size(); ++node) {
        reference.locked[node] = static_cast<char>(random.whole(0, 9) == 0);
        solver->lock(node, reference.locked[node] != 0);
      }
      const auto h = static_cast<float>(frame_time / substeps);
      solver->step({h, def.gravity * h, 0, 0, *def.floor, def.stiffness, def.damping / h,
                    def.spacing, def.spacing * std::numbers::sqrt2_v<float>, 2 * def.spacing},
                   substeps, sweeps);
      reference.step(frame_time);
      std::vector<float> positions(3 * reference.p.size());
      solver->read({0, reference.p.size(), 0, 3}, positions.data());
      queue.device().finish();
      CHECK(largest_difference(positions, flatten(reference.p)) < lattice_tolerance);
    }
  }
}

TEST_CASE("the chosen schedule fits the device at every size") {
  Random random(9);
  for (const GpuLimits limits :
       {GpuLimits{}, GpuLimits{.workgroup_bytes = 49'152, .workgroup_invocations = 1024}}) {
    for (int trial = 0; trial < 2000; ++trial) {
      const auto cols = static_cast<int>(std::exp2(random.between(0, 16)));
      const auto rows = static_cast<int>(std::exp2(random.between(0, 16)));
      const gpu::LatticeSchedule s = gpu::choose_schedule({.limits = limits}, cols, rows);
      if (s.tile_rows > 0) {
        REQUIRE((s.tile_rows % s.stack == 0 && s.tile_rows > 4 * s.depth));
        REQUIRE(s.width * s.tile_rows / s.stack <= limits.workgroup_invocations);
        REQUIRE(s.tile_rows * (12 * s.width + 16) <= limits.workgroup_bytes);
      } else {
        REQUIRE((s.strip_rows % 2 == 0 && s.strip_rows > 0));
        REQUIRE(32 * s.depth * s.width <= limits.workgroup_bytes);
      }
    }
  }
}

TEST_CASE("a device held to the default limits runs small and large bodies") {
  const auto device =
      std::make_shared<LimitedDevice>(open_gpu({.default_limits = true}), GpuLimits{});
  Random random(10);
  check_lattice(on(device), random_lattice(random, 56, 56), frame_time);
  LatticeDef wide = random_lattice(random, 2200, 30);
  wide.substeps = 2;
  check_lattice(on(device), wide, frame_time);
  // One more than a binding holds.
  check_particle_count(on(device), 8'388'609);
}

TEST_CASE("bodies larger than a binding give the same bits as whole ones") {
  Random random(11);
  for (const BodyDef& def : {BodyDef(random_lattice(random, 40, 151)),
                             BodyDef(ParticlesDef{.count = 9001, .pointer = Float2{900, 500}})}) {
    World whole({&def, 1}, with_limits({}));
    World split({&def, 1}, with_limits({.binding_bytes = 32'768, .workgroups_per_dimension = 3}));
    for (World* world : {&whole, &split}) {
      const Body body = world->bodies()[0];
      world->step(frame_time, 2);
      if (std::holds_alternative<LatticeDef>(def)) {
        for (int y = 0; y < 151; y += 5) world->grab(body, 40 * y, {-2.4F, 9 - 0.12F * y, 0});
      } else {
        world->set(body, "count", 3000.0);
        world->set(body, "count", 7000.0);
      }
      world->step(frame_time, 2);
    }
    CHECK(whole.device_parts(whole.bodies()[0]).size() == 1);
    CHECK(split.device_parts(split.bodies()[0]).size() >= 4);
    CHECK(state_of(split, split.bodies()[0]) == state_of(whole, whole.bodies()[0]));
  }
}

TEST_CASE("removed bodies give their memory back") {
  const auto& device = dynamic_cast<const gpu::NativeDevice&>(*shared_gpu());
  World world(on(shared_gpu()));
  // The first cloth leaves the table of colliders, which lasts as long as the world.
  world.remove(world.add(ClothDef{}));
  const std::uint64_t before = device.allocated_bytes();
  for (const BodyDef& def : default_definitions()) {
    // These two need a pool.
    if (std::holds_alternative<EmitterDef>(def) || std::holds_alternative<ForceDef>(def)) continue;
    const Body body = world.add(def);
    CHECK((device.allocated_bytes() > before || element_count(def) == 0));
    world.step(frame_time);
    for (const Parameter& parameter : parameters(def)) {
      if (parameter.name == "seed" || parameter.name == "scale")
        world.set(body, parameter.name, 2.0);
    }
    world.remove(body);
  }
  world.finish();
  CHECK(device.allocated_bytes() == before);
}

TEST_CASE("a body that does not fit is refused, and the world goes on") {
  const auto device = std::make_shared<LimitedDevice>(shared_gpu(), GpuLimits{});
  device->largest_buffer = 1'000'000;
  World world(on(device));
  const Body body = world.add(ParticlesDef{.count = 1000});
  const std::optional<Error> error = error_of([&] { world.set(body, "count", 100'000.0); });
  REQUIRE(error);
  CHECK(error->kind() == ErrorKind::out_of_memory);
  CHECK(error->key() == "count");
  CHECK(count_strays(world, body, frame_time) == 0);

  World automatic({.threads = 1, .device = device});
  automatic.add(ParticlesDef{.count = 1'000'000});
  CHECK(automatic.backend() == Backend::cpu);
}

// After an abort wgpu-native frees nothing more on this thread, so this test comes last.
TEST_CASE("a validation error or a lost device comes back as an error") {
#ifdef __SANITIZE_ADDRESS__
  const __lsan::ScopedDisabler leaks_are_expected;
#endif
  const std::shared_ptr<gpu::NativeDevice> device = gpu::NativeDevice::open({});
  World world(on(device));
  const Body body = world.add(ParticlesDef{});
  world.step(frame_time);
  const BufferId buffer = world.device_parts(body)[0].head;

  SUBCASE("a shader that does not compile") {
    CHECK(fails_with(ErrorKind::device, [&] { device->pipeline("fn main( {"); }));
  }
  SUBCASE("a copy past the end of a buffer") {
    const gpu::Command copy = gpu::Command::copy(buffer, 0, buffer, 1 << 30, 16);
    CHECK(fails_with(ErrorKind::device, [&] { device->submit({&copy, 1}); }));
  }
  SUBCASE("a fault that shows only on submission, where wgpu-native aborts") {
    const BILLOW_WGPU(CommandEncoder)
        encoder(wgpuDeviceCreateCommandEncoder(device->handle(), nullptr));
    wgpuCommandEncoderClearBuffer(encoder.get(), device->buffer(buffer), 0, 16);
    const BILLOW_WGPU(CommandBuffer) commands(wgpuCommandEncoderFinish(encoder.get(), nullptr));
    wgpuBufferDestroy(device->buffer(buffer));
    WGPUCommandBuffer raw = commands.get();
    CHECK(!gpu::survives([&] { wgpuQueueSubmit(device->queue(), 1, &raw); }));
  }
  SUBCASE("a lost device") {
    wgpuDeviceDestroy(device->handle());
  }

  CHECK(fails_with(ErrorKind::device, [&] {
    world.step(frame_time);
    world.finish();
  }));
  CHECK(fails_with(ErrorKind::device, [&] { static_cast<void>(world.positions(body)); }));
  CHECK(fails_with(ErrorKind::device, [&] { world.add(LatticeDef{}); }));
}

}  // namespace
}  // namespace billow::test
