#include "core/lattice_cases.hpp"
#include "support/backends.hpp"

namespace billow::test {
namespace {

TEST_CASE("lattices of tiny, odd and tile-edge sizes match the reference") {
  for (const TestBackend& backend : backends()) {
    INFO(backend.name);
    Random random(1);
    for (const auto& [cols, rows] : std::initializer_list<std::pair<int, int>>{
             {1, 1},   {1, 7},   {7, 1},   {2, 3},   {3, 2},   {4, 4},   {5, 5},  {12, 12},
             {15, 17}, {16, 16}, {17, 15}, {31, 9},  {32, 33}, {33, 32}, {47, 6}, {48, 49},
             {55, 61}, {56, 62}, {57, 63}, {64, 65}, {113, 8}, {121, 5}, {3, 130}}) {
      check_lattice(backend.options, random_lattice(random, cols, rows), frame_time);
    }
  }
}

TEST_CASE("lattices match the reference over the panel's ranges") {
  for (const TestBackend& backend : backends()) {
    INFO(backend.name);
    Random random(2);
    for (int trial = 0; trial < 40; ++trial) {
      LatticeDef def = random_lattice(random, random.whole(12, 24), random.whole(12, 24));
      def.substeps = random.flip() ? random.whole(1, 5) : random.whole(1, 32);
      def.sweeps = def.substeps > 5 || random.flip() ? random.whole(1, 3) : random.whole(1, 16);
      // Some frames are longer than the 1/30 s that they are cut to.
      check_lattice(backend.options, def, random.between(0.004, 0.05));
    }
  }
}

TEST_CASE("a lone node falls as the closed form says") {
  for (const TestBackend& backend : backends()) {
    World world(backend.options);
    const Body body =
        world.add(LatticeDef{.cols = 1, .rows = 1, .pins = PinPattern::none, .damping = 1});
    world.step(frame_time, 10);
    // Semi-implicit Euler falls g h² n (n + 1) / 2 in n substeps.
    const double h = frame_time / 8;
    CHECK(world.positions(body)[1] == doctest::Approx(-9.8 * h * h * 80 * 81 / 2).epsilon(1e-4));
  }
}

TEST_CASE("the wind keeps its phase in far columns") {
  for (const TestBackend& backend : backends()) {
    World world(backend.options);
    const LatticeDef def{.cols = 20'000,
                         .rows = 1,
                         .pins = PinPattern::none,
                         .gravity = 0,
                         .stiffness = 0,
                         .wind = 40,
                         .substeps = 1};
    const Body body = world.add(def);
    Reference reference(def, world.positions(body));
    step_both(world, reference, frame_time, 1);
    CHECK(largest_difference(world.velocities(body), flatten(reference.v)) < 1e-3);
  }
}

TEST_CASE("a lattice starts on its grid with a seeded ripple") {
  World world({.backend = Backend::cpu});
  const auto start = [&](std::uint32_t seed) {
    return world.positions(
        world.add(LatticeDef{.cols = 30, .rows = 20, .spacing = 2, .seed = seed}));
  };
  const std::vector<float> p = start(1);
  std::vector<float> ripple;
  for (int node = 0; node < 600; ++node) {
    REQUIRE(p[3 * node] == 2 * (node % 30) - 29);
    REQUIRE(p[3 * node + 1] == 19 - 2 * (node / 30));
    ripple.push_back(p[3 * node + 2]);
  }
  CHECK(std::ranges::min(ripple) == doctest::Approx(-0.6).epsilon(0.01));
  CHECK(std::ranges::max(ripple) == doctest::Approx(0.6).epsilon(0.01));
  CHECK(start(1) == p);
  CHECK(start(2) != p);
  CHECK(spring_count(LatticeDef{.cols = 3, .rows = 2}) == 7 + 4 + 2);
}

TEST_CASE("a grabbed node sits at its target, and falls from rest when released") {
  for (const TestBackend& backend : backends()) {
    INFO(backend.name);
    const LatticeDef def{.cols = 13, .rows = 40, .floor = -3.0F};
    World world(backend.options);
    const Body body = world.add(def);
    Reference reference(def, world.positions(body));
    const auto grab = [&](std::size_t node, Float3 target) {
      world.grab(body, node, target);
      reference.locked[node] = 1;
      reference.p[node] = {target[0], target[1], target[2]};
    };
    step_both(world, reference, frame_time, 1);
    grab(0, {-0.8F, 2.4F, 0.1F});
    grab(519, {0.7F, -3.2F, 0.2F});

    const std::vector<float> before = state_of(world, body);
    world.step(0);
    CHECK(state_of(world, body) == before);

    step_both(world, reference, frame_time, 1);
    grab(519, {0.75F, -3.1F, 0.3F});
    step_both(world, reference, frame_time, 1);
    const std::vector<float> held = state_of(world, body);
    CHECK(std::vector(held.end() - 6, held.end()) ==
          std::vector<float>{0.75F, -3.1F, 0.3F, 0, 0, 0});

    world.release(body, 0);
    world.release(body, 519);
    reference.lock_pins();
    step_both(world, reference, frame_time, 1);
    CHECK(largest_difference(world.positions(body), flatten(reference.p)) < lattice_tolerance);
    CHECK(world.positions(body)[1] == 2.4F);  // still pinned, where it was left
  }
}

TEST_CASE("lattice parameters change between steps without a restart") {
  for (const TestBackend& backend : backends()) {
    INFO(backend.name);
    Random random(3);
    World world(backend.options);
    const LatticeDef first = random_lattice(random, 19, 14);
    const Body body = world.add(first);
    Reference reference(first, world.positions(body));
    for (int change = 0; change < 4; ++change) {
      reference.def = random_lattice(random, 19, 14);
      reference.def.seed = first.seed;
      reference.def.substeps = 2 + change;
      reference.lock_pins();
      world.update(body, reference.def);
      step_both(world, reference, frame_time, 1);
      CHECK(largest_difference(world.positions(body), flatten(reference.p)) < lattice_tolerance);
    }
  }
}

TEST_CASE("uneven frames do not fling a lattice apart") {
  std::vector<std::vector<double>> rhythms{{30, 90},  {30, 120},          {30, 500},
                                           {30, 1e6}, {240, 120, 60, 30}, {30, 240, 240, 240}};
  std::vector<double>& ramp = rhythms.emplace_back();
  for (int frame = 120; frame > 0; --frame) ramp.push_back(30 * std::pow(1.02, frame));
  for (const LatticeDef& def : {
           LatticeDef{.cols = 16, .rows = 16, .wind = 10},
           LatticeDef{.cols = 16, .rows = 16, .substeps = 2},
       }) {
    for (std::size_t rhythm = 0; rhythm < rhythms.size(); ++rhythm) {
      INFO(def.substeps, " substeps, rhythm ", rhythm);
      World world({Backend::cpu, 1});
      const Body body = world.add(def);
      for (std::size_t bar = 0; bar * rhythms[rhythm].size() < 1000; ++bar) {
        for (const double rate : rhythms[rhythm]) world.step(1 / rate);
      }
      const std::vector<float> positions = world.positions(body);
      CHECK(largest_difference(positions, std::vector<float>(positions.size())) < 15);
    }
  }
}

TEST_CASE("a frame that is far longer than the last starts with a share of each velocity") {
  for (const TestBackend& backend : backends()) {
    World world(backend.options);
    const Body node = world.add(
        LatticeDef{.cols = 1, .rows = 1, .pins = PinPattern::none, .gravity = 10, .damping = 1});
    world.step(0.002);
    world.step(0.032);
    CHECK(world.velocities(node)[1] == doctest::Approx(-0.02 * 5 / 16 - 0.32).epsilon(1e-4));
    // Jitter and a hitch follow the formula.
    world.reset();
    for (int frame = 0; frame < 40; ++frame) world.step(frame % 2 == 0 ? 0.019 : 0.014);
    for (int frame = 0; frame < 10; ++frame) world.step(0.007);
    world.step(0.03);
    CHECK(world.velocities(node)[1] == doctest::Approx(-7.6).epsilon(2e-3));
  }
}

TEST_CASE("a lattice stays finite at the ends of what is accepted") {
  for (const TestBackend& backend : backends()) {
    for (const LatticeDef& def : {
             LatticeDef{.cols = 9, .rows = 9, .start = std::vector<float>(243, 1.0F)},
             LatticeDef{.cols = 9,
                        .rows = 9,
                        .spacing = 1e4F,
                        .gravity = 1e6F,
                        .stiffness = 1,
                        .damping = 1,
                        .mass = 1e-3F,
                        .wind = 1e6F,
                        .substeps = 1},
             LatticeDef{.cols = 9, .rows = 9, .spacing = 1e-6F, .floor = 1e9F},
         }) {
      World world(backend.options);
      const Body body = world.add(def);
      world.step(1e-9);
      world.step(1, 50);
      CHECK(all_finite(state_of(world, body)));
    }
  }
}

}  // namespace
}  // namespace billow::test
