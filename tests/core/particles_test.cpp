#include "core/particle_cases.hpp"
#include "support/backends.hpp"

namespace billow::test {
namespace {

TEST_CASE("every particle is stepped, with spare lanes and past one dispatch dimension") {
  for (const TestBackend& backend : backends()) {
    INFO(backend.name);
    for (const int count : {0, 1, 42, 63, 65, 257, 4'194'241}) {
      check_particle_count(backend.options, count);
    }
  }
}

TEST_CASE("particles match the reference as parameters change over the panel's ranges") {
  for (const TestBackend& backend : backends()) {
    INFO(backend.name);
    Random random(4);
    World world(backend.options);
    ParticlesDef def{.count = 777};
    const Body body = world.add(def);
    for (int trial = 0; trial < 150; ++trial) {
      def.box = {random.between(300, 2000), random.between(300, 2000)};
      def.gravity = {random.on_panel(def, "gravity"), random.on_panel(def, "gravity")};
      def.pointer.reset();
      if (trial % 4 != 0)
        def.pointer = {random.between(0, def.box[0]), random.between(0, def.box[1])};
      def.repulsion_radius = random.on_panel(def, "repulsion_radius");
      def.repulsion_strength = random.on_panel(def, "repulsion_strength");
      def.max_speed = random.on_panel(def, "max_speed");
      def.damping = random.on_panel(def, "damping");
      world.update(body, def);
      // Some frames are longer than the 0.05 s that they are cut to.
      REQUIRE(count_strays(world, body, random.between(0.001, 0.08)) == 0);
    }
  }
}

TEST_CASE("the push is right and finite however near the pointer is") {
  std::vector<float> start;
  for (const float r : {0.0F, 1e-27F, 1e-20F, 1e-12F, 1e-9F, 1e-6F, 1e-3F, 1.0F}) {
    start.insert(start.end(), {0.6F * r, 0.8F * r, 0, 0});
  }
  for (const TestBackend& backend : backends()) {
    INFO(backend.name);
    World world(backend.options);
    ParticlesDef def{.pointer = Float2{0, 0}, .start = start};
    CHECK(count_strays(world, world.add(def), frame_time) == 0);
    std::vector<float> tiny;
    for (int exponent = -149; exponent < 0; ++exponent) {
      tiny.insert(tiny.end(), {std::ldexp(1.0F, exponent), 0, 0, 0});
    }
    def.start = tiny;
    def.repulsion_strength = def.max_speed = def.repulsion_radius = 1e9F;
    const Body extreme = world.add(def);
    world.step(1, 3);
    CHECK(all_finite(state_of(world, extreme)));
  }
}

TEST_CASE("particles start evenly spread, from their seed") {
  World world({.backend = Backend::cpu});
  const auto start = [&](std::uint32_t seed) {
    return state_of(world,
                    world.add(ParticlesDef{.count = 40'000, .box = {400, 100}, .seed = seed}));
  };
  const std::vector<float> state = start(7);
  // Halving the range of each column makes 16 cells, which expect 2500 ± 48 particles each.
  std::array<int, 16> cells{};
  for (std::size_t i = 0; i < state.size(); i += 4) {
    const std::array share{state[i] / 400, state[i + 1] / 100, state[i + 2] / 4 + 0.5F,
                           state[i + 3] / 4 + 0.5F};
    REQUIRE((std::ranges::min(share) >= 0 && std::ranges::max(share) <= 1));
    int cell = 0;
    for (const float value : share) cell = 2 * cell + (value < 0.5F ? 0 : 1);
    ++cells[cell];
  }
  CHECK(std::ranges::min(cells) > 2300);
  CHECK(std::ranges::max(cells) < 2700);
  CHECK(start(7) == state);
  CHECK(start(8) != state);
}

TEST_CASE("a new count keeps the particles that remain") {
  for (const TestBackend& backend : backends()) {
    INFO(backend.name);
    World world(backend.options);
    const Body body = world.add(ParticlesDef{.count = 100});
    for (const int count : {1000, 900, 950, 10, 0, 65}) {
      world.step(frame_time, 3);
      std::vector<float> before = state_of(world, body);
      world.set(body, "count", static_cast<double>(count));
      World fresh({.backend = Backend::cpu});
      std::vector<float> expected = state_of(fresh, fresh.add(ParticlesDef{.count = count}));
      std::copy_n(before.begin(), std::min(before.size(), expected.size()), expected.begin());
      CHECK(state_of(world, body) == expected);
      CHECK(count_strays(world, body, frame_time) == 0);
    }
  }
}

}  // namespace
}  // namespace billow::test
