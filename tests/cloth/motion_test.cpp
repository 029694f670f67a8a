// Damping, air, pins, grabs and colliders.
#include <doctest/doctest.h>

#include "cloth/experiments.hpp"
#include "support/backends.hpp"
#include "support/checks.hpp"

namespace billow::test {
namespace {

ClothDef small_sheet() {
  ClothDef def = make_sheet(Meshing::irregular, {0.5F, 0.5F}, {9, 9});
  def.air = 0;
  return def;
}

double lowest(const std::vector<float>& positions, int axis = 1) {
  double low = HUGE_VAL;
  for (std::size_t i = axis; i < positions.size(); i += 3)
    low = std::min<double>(low, positions[i]);
  return low;
}

// Gives each vertex the velocity `field(x, y, z)`.
template <class Field>
void set_velocities(World& world, Body body, Field field) {
  std::vector<float> state = state_of(world, body);
  for (std::size_t i = 0; i < state.size(); i += 6) {
    std::ranges::copy(field(state[i], state[i + 1], state[i + 2]), &state[i + 3]);
  }
  world.write(body, 0, state);
}

Float3 position_of(World& world, Body body, std::size_t vertex) {
  Float3 p{};
  world.read(body, {vertex, 1, 0, 3}, p);
  return p;
}

double distance(Float3 a, Float3 b) {
  return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

TEST_CASE("damping spares free fall and spin, and slows everything else at its rate") {
  for (const TestBackend& backend : backends()) {
    INFO(backend.name);
    World world(backend.options);
    ClothDef def = small_sheet();
    def.damping = 3;
    def.self_collision = false;
    const Body spinning = world.add(def);
    set_velocities(world, spinning, [](float x, float, float z) { return Float3{1 + z, 0, -x}; });
    def.gravity = {};
    def.bend = 0;
    def.pins = {0};
    const Body swinging = world.add(def);
    set_velocities(world, swinging,
                   [](float, float, float z) { return Float3{0, 0.1F * (z + 0.25F), 0}; });
    world.step(frame_time, 60);

    const std::vector<float> v = world.velocities(spinning);
    CHECK((v[1] + v[241]) / 2 == doctest::Approx(-9.81).epsilon(1e-3));
    CHECK((v[0] + v[240]) / 2 == doctest::Approx(1).epsilon(1e-2));
    // Opposite corners of a sheet that turns at 1 rad/s differ by its diagonal each second.
    CHECK(std::hypot(v[0] - v[240], v[2] - v[242]) ==
          doctest::Approx(std::sqrt(0.5)).epsilon(0.01));
    CHECK(world.velocities(swinging)[241] ==
          doctest::Approx(0.05 * std::exp(-3.0)).epsilon(0.05).scale(0));
  }
}

TEST_CASE("a sheet falls at the terminal speed of a flat plate, and a slanted one is lifted") {
  for (const TestBackend& backend : backends()) {
    World world(backend.options);
    ClothDef def = small_sheet();
    def.air = 1.2F;
    def.density = 0.2F;
    def.self_collision = false;
    const Body falling = world.add(def);
    def.gravity = {};
    def.wind = {0, 0, 2};
    def.gusts = 0;
    def.rotate = {30, 0, 0};
    const Body slanted = world.add(def);
    world.step(0.001);
    // Pressure of ½ ρ C U² sin 30° along the normal, whose upward part is cos 30°.
    CHECK(centroid(world.velocities(slanted))[1] ==
          doctest::Approx(0.001 * 0.6 * 1.2 * 4 * 0.5 * 0.866 / 0.2).epsilon(0.05).scale(0));
    world.step(frame_time, 45);
    CHECK(centroid(world.velocities(falling))[1] ==
          doctest::Approx(-std::sqrt(0.2 * 9.81 / (0.6 * 1.2))).epsilon(0.01));
  }
}

TEST_CASE("pins come from indices, regions and weights, and move with their keys") {
  for (const TestBackend& backend : backends()) {
    World world(backend.options);
    ClothDef def = small_sheet();
    def.translate = {1, 2, 3};
    def.pins = {0};
    def.pin_region = Region{1.2F, 0, 2.7F, 2, 5, 2.75F};
    std::vector<float> weights(81, 0.4F);
    weights[4] = 0.5F;
    def.pin_weights = weights;
    const Body body = world.add(def);
    const std::vector<float> start = world.positions(body);
    CHECK(largest_difference(start, start_positions(def)) < 1e-6);
    world.step(frame_time, 20);
    const std::vector<float> hung = world.positions(body);
    for (std::size_t v = 0; v < 81; ++v) {
      CHECK((std::abs(hung[3 * v + 1] - start[3 * v + 1]) < 1e-6) == (v == 0 || v == 4 || v == 8));
    }

    world.set(body, "pin_velocity", std::vector{0.0, 0.6, 0.0});
    world.set(body, "pin_offset", std::vector{0.1, 0.0, 0.0});
    for (int frame = 1; frame <= 10; ++frame) {
      world.set(body, "pin_rotation", std::vector{0.0, 9.0 * frame, 0.0});
      world.step(frame_time);
    }
    CHECK(distance(position_of(world, body, 8), {1.1F, 2.1F, 2.5F}) < 1e-5);

    def.pin_region = Region{5, 5, 5, 6, 6, 6};
    CHECK(rejected_key([&] { world.add(def); }) == "pin_region");
  }
}

TEST_CASE("a grabbed vertex reaches its target in a frame, carries the cloth and lets go") {
  for (const TestBackend& backend : backends()) {
    World world(backend.options);
    ClothDef def = small_sheet();
    def.damping = 6;
    const Body body = world.add(def);
    world.grab(body, 80, {0.26F, 0.02F, 0.25F});
    world.step(frame_time);
    CHECK(distance(position_of(world, body, 80), {0.26F, 0.02F, 0.25F}) < 1e-5);
    world.step(frame_time, 90);
    CHECK(lowest(world.positions(body)) ==
          doctest::Approx(0.02 - std::sqrt(0.5)).epsilon(0.06).scale(0));
    world.release(body, 80);
    world.step(frame_time, 30);
    CHECK(position_of(world, body, 80)[1] < -1);
  }
}

TEST_CASE("cloth far from the origin, or carried there, behaves as it does at the origin") {
  for (const TestBackend& backend : backends()) {
    const auto drape = [&](float x) {
      World world(backend.options);
      ClothDef def = small_sheet();
      def.translate = {x, x + 0.25F, 0};
      const Body body = world.add(def);
      world.add(ColliderDef{.shape = Shape::sphere, .radius = 0.125F, .translate = {x, x, 0}});
      world.step(frame_time, 20);
      std::vector<float> p = world.positions(body);
      for (std::size_t i = 0; i < p.size(); ++i) p[i] -= i % 3 == 2 ? 0 : x;
      return p;
    };
    // float32 steps by 0.06 mm at 1 km.
    CHECK(largest_difference(drape(1000), drape(0)) < 1e-4);

    World world(backend.options);
    ClothDef def = small_sheet();
    def.gravity = {};
    const Body body = world.add(def);
    const std::vector<float> start = world.positions(body);
    set_velocities(world, body, [](float, float, float) { return Float3{0, 0, 60}; });
    world.step(0.1, 20);
    std::vector<float> flown = world.positions(body);
    for (std::size_t i = 2; i < flown.size(); i += 3) flown[i] -= 120;
    CHECK(largest_difference(flown, start) < 2e-3);
  }
}

TEST_CASE("an unloaded cloth stays at rest") {
  for (const TestBackend& backend : backends()) {
    World world(backend.options);
    const Body body =
        world.add(ClothDef{.sheet_vertices = {12, 12}, .rotate = {30, 40, 0}, .gravity = {}});
    const std::vector<float> start = world.positions(body);
    world.step(frame_time, backend.name == "cpu" ? 600 : 120);
    CHECK(largest_difference(world.positions(body), start) < 1e-4);
  }
}

TEST_CASE("fast cloth cannot pass through thin or fast colliders") {
  const std::vector<ColliderDef> colliders{
      {.shape = Shape::plane, .point = {0, -1, 0}},
      {.shape = Shape::box, .center = {0, -1, 0}, .size = {4, 0.001F, 4}},
      {.shape = Shape::box, .size = {0.001F, 4, 4}, .rotate = {0, 0, 90}, .translate = {0, -1, 0}},
      {.shape = Shape::sphere, .center = {0, -11, 0}, .radius = 10},
      {.shape = Shape::capsule, .from = {-3, -11, 0}, .to = {3, -11, 0}, .radius = 10},
  };
  for (const TestBackend& backend : backends()) {
    for (ColliderDef collider : colliders) {
      INFO(backend.name, ", shape ", static_cast<int>(collider.shape));
      ClothDef def = small_sheet();
      def.substeps = 2;
      def.thickness = 0.02F;
      World thrown(backend.options);
      const Body cloth = thrown.add(def);
      thrown.add(collider);
      set_velocities(thrown, cloth, [](float, float, float) { return Float3{0, -200, 0}; });
      thrown.step(frame_time, 10);
      CHECK(position_of(thrown, cloth, 4)[1] == doctest::Approx(-0.99).epsilon(0.004));

      // One rises by its velocity, and the other is moved there between two steps.
      for (const bool by_velocity : {true, false}) {
        World struck(backend.options);
        const Body hit = struck.add(def);
        ColliderDef moving = collider;
        if (by_velocity) moving.velocity = {0, 120, 0};
        const Body bat = struck.add(moving);
        if (!by_velocity)
          struck.set(bat, "translate", std::vector{0.0, collider.translate[1] + 2.0, 0.0});
        struck.step(frame_time);
        CHECK(lowest(struck.positions(hit)) > 0.99);
        CHECK(struck.solid(bat).center[1] == doctest::Approx(solid_of(collider).center[1] + 2));
      }
    }
  }
}

TEST_CASE("rails and boards thinner than the mesh's spacing carry the cloth") {
  for (const TestBackend& backend : backends()) {
    for (const ColliderDef& thin : {
             ColliderDef{
                 .shape = Shape::capsule, .from = {0, 0, -1}, .to = {0, 0, 1}, .radius = 0.002F},
             ColliderDef{.shape = Shape::box, .size = {0.002F, 0.002F, 2}},
             ColliderDef{.shape = Shape::box, .center = {0, -1, 0}, .size = {0.002F, 2, 2}},
         }) {
      World world(backend.options);
      const Body cloth = world.add(ClothDef{.sheet_vertices = {16, 16}, .translate = {0, 0.1F, 0}});
      world.add(thin);
      world.step(frame_time, 60);
      CHECK(lowest(world.positions(cloth)) > -0.6);
    }
  }
}

TEST_CASE("colliders that the cloth is far from change nothing") {
  // More than one makes the CPU pass over those that it has found to be out of reach.
  const ClothDef sheet{
      .sheet_vertices = {17, 17}, .translate = {0, 0.4F, 0}, .self_collision = false};
  for (const float speed : {0.0F, 3.0F, 40.0F}) {
    INFO(speed, " m/s");
    const ColliderDef ball{
        .shape = Shape::sphere, .center = {0, -speed / 4, 0}, .velocity = {0, speed, 0}};
    World alone(std::vector<BodyDef>{sheet, ball}, {.backend = Backend::cpu});
    std::vector<BodyDef> crowd(72, ColliderDef{.shape = Shape::box, .center = {9, 0, 0}});
    crowd[0] = sheet;
    crowd[70] = ball;
    World among(crowd, {.backend = Backend::cpu});
    alone.step(frame_time, 30);
    among.step(frame_time, 30);
    CHECK(among.positions(among.bodies()[0]) == alone.positions(alone.bodies()[0]));
    CHECK(centroid(alone.positions(alone.bodies()[0]))[1] > -0.2);
  }
}

TEST_CASE("a capsule whose end moves does not spin about its axis") {
  World world({.backend = Backend::cpu});
  const Body limb = world.add(ColliderDef{.shape = Shape::capsule, .to = {0.01F, -1, 0}});
  const Float3 side = world.solid(limb).axes[0];
  for (int frame = 1; frame <= 20; ++frame) {
    world.set(limb, "to", std::vector{0.01 * std::cos(frame), -1.0, 0.01 * std::sin(frame)});
    world.step(frame_time);
    REQUIRE(distance(world.solid(limb).axes[0], side) < 0.03);
  }
}

TEST_CASE("friction carries cloth round on a turntable") {
  for (const TestBackend& backend : backends()) {
    World world(backend.options);
    ClothDef def = small_sheet();
    def.thickness = 0;
    const Body cloth = world.add(def);
    world.add(ColliderDef{
        .shape = Shape::box, .center = {0, -0.5F, 0}, .spin = {0, 90, 0}, .friction = 10});
    world.step(frame_time, 60);
    CHECK(distance(position_of(world, cloth, 8), {-0.25F, 0, -0.25F}) < 0.015);
  }
}

TEST_CASE("cloth that starts inside a collider comes out calmly") {
  for (const TestBackend& backend : backends()) {
    World world(backend.options);
    const Body cloth = world.add(small_sheet());
    world.add(ColliderDef{.shape = Shape::box, .center = {0, -0.4F, 0}});
    for (int frame = 0; frame < 15; ++frame) {
      world.step(frame_time);
      REQUIRE(largest_speed(world, cloth) < 0.1);
    }
    CHECK(lowest(world.positions(cloth)) == doctest::Approx(0.101).epsilon(1e-4));
  }
}

TEST_CASE("no accepted setting gives NaN") {
#ifdef __SANITIZE_ADDRESS__
  constexpr int cpu_trials = 300;
#else
  constexpr int cpu_trials = 1500;
#endif
  for (const TestBackend& backend : backends()) {
    Random random(12);
    const auto randomize = [&](BodyDef& def) {
      for (const Parameter& parameter : parameters(def)) {
        const auto extreme = [&] {
          return random.flip() ? parameter.range.low : parameter.range.high;
        };
        if (random.whole(0, 2) != 0 || parameter.name == "pin_region") continue;
        if (parameter.type == ParameterType::number || parameter.type == ParameterType::warp_weft) {
          set_parameter(def, parameter.name, extreme());
        } else if (parameter.type == ParameterType::numbers) {
          std::vector<double> numbers(parameter.columns);
          std::ranges::generate(numbers, extreme);
          set_parameter(def, parameter.name, numbers);
        }
      }
    };
    int accepted = 0;
    for (int trial = 0; trial < (backend.name == "cpu" ? cpu_trials : 60); ++trial) {
      ClothDef cloth{.sheet_vertices = {4, 3}, .pins = random.flip() ? Indices{0, 3} : Indices{}};
      if (backend.name == "gpu" || random.whole(0, 9) != 0) cloth.substeps = random.whole(1, 12);
      std::vector<BodyDef> defs{cloth, ColliderDef{.shape = static_cast<Shape>(trial % 4)}};
      for (BodyDef& def : defs) randomize(def);
      std::optional<World> world;
      if (fails_with(ErrorKind::bad_input, [&] { world.emplace(defs, backend.options); })) continue;
      ++accepted;
      for (const double time : {frame_time, 1e-5, 10.0, 1e-12}) world->step(time, 2);
      std::vector<float> table(120);
      world->read(world->bodies()[0], {0, 12, 0, 10}, table);
      INFO(backend.name, ", trial ", trial);
      CHECK(all_finite(table));
    }
    CHECK(accepted > 30);
  }
}

}  // namespace
}  // namespace billow::test
