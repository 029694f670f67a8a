#include <doctest/doctest.h>

#include <limits>

#include "support/backends.hpp"
#include "support/checks.hpp"

namespace billow::test {
namespace {

constexpr float nan = std::numeric_limits<float>::quiet_NaN();

std::vector<BodyDef> one_of_each() {
  return {ParticlesDef{.count = 333, .pointer = Float2{900, 600}},
          LatticeDef{.cols = 21, .rows = 18, .wind = 9}};
}

std::vector<std::vector<float>> states_of(World& world) {
  std::vector<std::vector<float>> states;
  for (const Body body : world.bodies()) states.push_back(state_of(world, body));
  return states;
}

TEST_CASE("many frames in a call, and a run after a reset, give the bits of single steps") {
  for (const TestBackend& backend : backends()) {
    INFO(backend.name);
    World world(one_of_each(), backend.options);
    const auto start = states_of(world);
    for (int frame = 0; frame < 35; ++frame) world.step(frame_time);
    const auto stepped = states_of(world);
    CHECK(stepped != start);

    world.grab(world.bodies()[1], 200, {1, 2, 3});
    world.step(frame_time);
    world.reset();
    CHECK(states_of(world) == start);
    world.step(frame_time, 35);
    CHECK(states_of(world) == stepped);
    world.step(0);
    CHECK(states_of(world) == stepped);
  }
}

TEST_CASE("any slice of the state can be read, and any rows written") {
  for (const TestBackend& backend : backends()) {
    Random random(5);
    World world(one_of_each(), backend.options);
    for (const Body body : world.bodies()) {
      const int width = 2 * dimensions(world.definition(body));
      std::vector<float> expected = state_of(world, body);
      for (int trial = 0; trial < 20; ++trial) {
        std::vector<float> rows(width * random.whole(0, 100));
        for (float& number : rows) number = random.between(-5, 5);
        const int first = random.whole(0, 200);
        world.write(body, first, rows);
        std::ranges::copy(rows, expected.begin() + first * width);

        Slice slice{std::size_t(random.whole(0, 200)), std::size_t(random.whole(0, 100)),
                    random.whole(0, width - 1)};
        slice.columns = random.whole(1, width - slice.first_column);
        std::vector<float> wanted;
        for (std::size_t row = slice.first; row < slice.first + slice.count; ++row) {
          const float* from = &expected[row * width + slice.first_column];
          wanted.insert(wanted.end(), from, from + slice.columns);
        }
        std::vector<float> got(wanted.size());
        world.read(body, slice, got);
        REQUIRE(got == wanted);
      }
    }
  }
}

TEST_CASE("handles notice removal and other worlds") {
  World world(one_of_each(), {.backend = Backend::cpu});
  World other(one_of_each(), {.backend = Backend::cpu});
  const Body removed = world.bodies()[0];
  const Body kept = world.bodies()[1];
  world.remove(removed);
  world.add(ParticlesDef{});
  for (const Body stale : {removed, other.bodies()[0], Body{}}) {
    CHECK(fails_with(ErrorKind::stale_handle, [&] { world.reset(stale); }));
  }
  CHECK(kind_name(world.definition(kept)) == "lattice");
}

TEST_CASE("bad calls name their key and change nothing") {
  for (const TestBackend& backend : backends()) {
    World world(one_of_each(), backend.options);
    const Body particles = world.bodies()[0];
    const Body lattice = world.bodies()[1];
    world.step(frame_time);
    const auto before = states_of(world);
    std::vector<float> six(6);

    CHECK(rejected_key([&] { world.step(-1); }) == "frame_time");
    CHECK(rejected_key([&] { world.step(nan); }) == "frame_time");
    CHECK(rejected_key([&] { world.step(frame_time, -1); }) == "frames");
    CHECK(rejected_key([&] { world.grab(lattice, 21 * 18, {}); }) == "element");
    CHECK(rejected_key([&] { world.grab(lattice, 0, {0, nan, 0}); }) == "target");
    CHECK(rejected_key([&] { world.grab(particles, 0, {}); }) == "body");
    CHECK(rejected_key([&] { world.read(lattice, {377, 2, 0, 3}, six); }) == "slice");
    CHECK(rejected_key([&] { world.read(lattice, {0, 2, 4, 3}, six); }) == "slice");
    CHECK(rejected_key([&] { world.read(lattice, {0, 3, 0, 3}, six); }) == "out");
    CHECK(rejected_key([&] { world.write(particles, 0, six); }) == "rows");
    CHECK(rejected_key([&] { world.write(lattice, 378, six); }) == "rows");
    CHECK(rejected_key([&] { world.set(lattice, "stiffness", 1.5); }) == "stiffness");
    CHECK(rejected_key([&] { world.set(lattice, "cols", 2.5); }) == "cols");
    CHECK(rejected_key([&] { world.set(lattice, "pins", std::vector{378.0}); }) == "pins");
    CHECK(rejected_key([&] { world.set(particles, "box", 3.0); }) == "box");
    CHECK(rejected_key([&] { world.add(LatticeDef{.gravity = nan}); }) == "gravity");
    CHECK(rejected_key([&] { world.add(LatticeDef{.start = six}); }) == "start");
    CHECK(rejected_key([&] { world.add(LatticeDef{.cols = 65'536, .rows = 65'536}); }) == "cols");
    CHECK(rejected_key([&] { world.add(ParticlesDef{.count = {-1, true}}); }) == "count");
    CHECK(rejected_key([&] {
            world.add(ParticlesDef{.start = std::vector{0.F, 0.F, nan, 0.F}});
          }) == "start");

    CHECK(states_of(world) == before);
    CHECK(world.definition(lattice) == one_of_each()[1]);
  }
  CHECK(rejected_key([] { const World world({.threads = -1}); }) == "threads");
}

TEST_CASE("every parameter reads back as it was set, and a misspelling gets the nearest name") {
  for (const BodyDef& original : default_definitions()) {
    BodyDef copy = original;
    for (const Parameter& parameter : parameters(original)) {
      set_parameter(copy, parameter.name, get_parameter(original, parameter.name));
    }
    CHECK(copy == original);
  }
  BodyDef def = LatticeDef{};
  set_parameter(def, "floor", -2.0);
  set_parameter(def, "pins", std::string("top-row"));
  CHECK(def == BodyDef(LatticeDef{.pins = PinPattern::top_row, .floor = -2.0F}));
  CHECK_THROWS_WITH(set_parameter(def, "stifness", 1.0), doctest::Contains("\"stiffness\""));
}

TEST_CASE("auto takes the CPU for small bodies, and a GPU for large ones only if it is real") {
  World small;
  small.add(LatticeDef{.cols = 8, .rows = 8});
  CHECK(small.backend() == Backend::cpu);

  World large({.threads = 1});
  large.add(LatticeDef{.cols = 400, .rows = 400});
  const bool has_hardware = open_gpu({.allow_software = false}) != nullptr;
  CHECK(large.backend() == (has_hardware ? Backend::gpu : Backend::cpu));
#ifndef BILLOW_WEBGPU
  CHECK(fails_with(ErrorKind::no_device, [] { const World world({.backend = Backend::gpu}); }));
#endif
}

}  // namespace
}  // namespace billow::test
