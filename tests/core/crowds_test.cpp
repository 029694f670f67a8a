// Worlds skip the bodies that a call does not concern. That must never show.
#include <doctest/doctest.h>

#include "characters/post.hpp"
#include "support/backends.hpp"
#include "support/idle_device.hpp"

namespace billow::test {
namespace {

ClothDef scrap(int i) {
  return {.sheet_size = {0.2F, 0.2F},
          .sheet_vertices = {4, 4},
          .translate = {0.5F * i, 0, 0},
          .pins = i % 2 == 0 ? Indices{0, 3} : Indices{},
          .self_collision = false};
}

// Does one of the things that a cloth that is left alone must notice.
void meddle(World& world, int seed) {
  Random random(seed);
  const Body cloth = world.bodies()[random.whole(1, 2)];
  const std::vector<double> vector{random.whole(0, 1) * 0.3, 0, 0};
  const std::array<std::function<void()>, 12> deeds{
      [&] { world.grab(cloth, random.whole(0, 1), {0, random.between(0, 0.2), 0}); },
      [&] { world.release(cloth, random.whole(0, 1)); },
      [&] { world.set(cloth, "wind", vector); },
      [&] { world.set(cloth, "pin_velocity", vector); },
      [&] { world.set(cloth, "pin_offset", vector); },
      [&] { world.set(cloth, "self_collision", random.whole(0, 2) == 0); },
      [&] { world.set(world.bodies()[0], "solid", random.whole(0, 2) == 0); },
      [&] { world.write(cloth, 0, std::array<float, 6>{0, 0.1F}); },
      [&] { world.reset(cloth); },
      [&] { world.teleport(cloth); },
      [&] { world.settle(0.05); },
      [&] { world.step(frame_time / 2); }};
  deeds[random.whole(0, deeds.size() - 1)]();
}

TEST_CASE("a cloth that is left alone moves as one that is updated before every frame") {
  const std::vector<BodyDef> defs{post(""), scrap(2), scrap(3)};
  World alone(defs, {Backend::cpu, 1});
  World updated(defs, {Backend::cpu, 1});
  for (int turn = 0; turn < 200; ++turn) {
    for (World* world : {&alone, &updated}) meddle(*world, turn);
    for (int frame = 0; frame < 4; ++frame) {
      for (const Body body : updated.bodies()) updated.update(body, updated.definition(body));
      for (World* world : {&alone, &updated}) world->step(frame_time);
    }
    for (std::size_t i = 1; i < defs.size(); ++i) {
      CAPTURE(turn);
      REQUIRE(state_of(alone, alone.bodies()[i]) == state_of(updated, updated.bodies()[i]));
    }
  }
}

TEST_CASE("a report follows the other cloths of its space") {
  World world({Backend::cpu, 1});
  const Body asked = world.add(ClothDef{.sheet_vertices = {4, 4}, .substeps = 3});
  const auto substeps = [&] { return world.report(asked).substeps; };
  world.add(ClothDef{.sheet_vertices = {4, 4}, .space = 1, .substeps = 20});
  CHECK(substeps() == 3);
  const Body other = world.add(ClothDef{.sheet_vertices = {4, 4}, .substeps = 5});
  CHECK(substeps() == 5);
  world.set(other, "self_collision", false);
  CHECK(substeps() == 3);
  const Body obstacle = world.add(post(""));
  CHECK(substeps() == 3);
  world.set(obstacle, "solid", true);
  CHECK(substeps() == 5);
  world.remove(other);
  CHECK(substeps() == 3);
}

TEST_CASE("a cloth passes to the collider that is left with its wearer's name") {
  ColliderDef far = post("");
  far.translate = {0, 0, 0.01F};
  far.velocity = {60, 0, 0};
  for (const bool renames : {false, true}) {
    World world(std::vector<BodyDef>{cape(), post("")}, {Backend::cpu, 1});
    world.add(far);
    CHECK(rejected_key([&] { world.step(frame_time); }) == "worn_by");
    renames ? world.set(world.bodies()[1], "name", std::string("other"))
            : world.remove(world.bodies()[1]);
    world.step(frame_time);
    CHECK(world.positions(world.bodies()[0])[0] == doctest::Approx(0.7));
  }
}

TEST_CASE("like cloths in the rain ask no more of a GPU than a few do") {
  const auto counts_for = [](int cloths) {
    std::vector<BodyDef> defs{ParticlesDef{.dimensions = 3}, EmitterDef{}};
    for (int i = 0; i < cloths; ++i) defs.emplace_back(scrap(2 * i));
    const auto device = std::make_shared<IdleDevice>();
    World world(defs, {.backend = Backend::gpu, .device = device});
    world.step(frame_time, 3);
    device->counts = {};
    world.step(frame_time);
    return device->counts;
  };
  CHECK(counts_for(10).commands > 0);
  CHECK(counts_for(1000) == counts_for(10));
}

}  // namespace
}  // namespace billow::test
