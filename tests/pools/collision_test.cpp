// Particles against planes, spheres, capsules and boxes.
#include <set>

#include "pools/rows.hpp"

namespace billow::test {
namespace {

// From the surface; negative inside.
double distance_to(const Solid& solid, Triple p) {
  const Triple off = p - triple(solid.center);
  if (solid.shape == Shape::plane) return dot(off, triple(solid.axes[1]));
  const auto beyond = [&](int axis) {
    return std::abs(dot(off, triple(solid.axes[axis]))) - solid.half_size[axis];
  };
  return std::hypot(std::max(beyond(0), 0.0), std::max(beyond(1), 0.0), std::max(beyond(2), 0.0)) +
         std::min(std::max({beyond(0), beyond(1), beyond(2)}), 0.0) - solid.radius;
}

TEST_CASE("of 100,000 drops from 20 m, none passes a 1 mm plate and each hits it once") {
  Random random(1);
  ParticlesDef rain = starting(100'000, [&](int) {
    return Row{
        {random.between(-0.99, 0.99), random.between(20, 20.5), random.between(-0.99, 0.99)}};
  });
  rain.max_hits = 100'000;
  rain.bounce = 0;
  for (const TestBackend& backend : backends()) {
    for (const OnHit on_hit : {OnHit::die, OnHit::stick, OnHit::bounce}) {
      INFO(backend.name, ", on_hit ", static_cast<int>(on_hit));
      rain.on_hit = on_hit;
      World world =
          world_on(backend, {rain, ColliderDef{.shape = Shape::box, .size = {2, 0.001F, 2}}});
      run_for(world, 2.2, 30);
      const std::vector<ParticleHit> hits = all_hits(world);
      REQUIRE(hits.size() == 100'000);
      std::vector<bool> seen(hits.size());
      CHECK(most(hits, [&](const ParticleHit& hit) {
              seen.at(hit.particle) = true;
              const float* from = &rain.start.values()[std::size_t{6} * hit.particle];
              const double fall = from[1] - 0.0005;
              return std::max({norm(triple(hit.position) - Triple{from[0], 0.0005, from[2]}),
                               norm(triple(hit.normal) - Triple{0, 1, 0}),
                               std::abs(hit.time - std::sqrt(2 * fall / g)),
                               std::abs(hit.speed - std::sqrt(2 * fall * g)),
                               hit.body == world.bodies()[1].id ? 0.0 : 1.0});
            }) < 5e-4);
      CHECK(std::ranges::count(seen, false) == 0);
      CHECK(std::ranges::is_sorted(hits, {}, &ParticleHit::time));
      CHECK(most(pool_rows(world), [](const Row& row) { return std::abs(row.p.y - 0.0007); }) <
            2e-4);
      CHECK(world.census(world.bodies()[0]).alive == (on_hit == OnHit::die ? 0 : 100'000));
    }
  }
}

TEST_CASE("fast particles hit a solid just when their line does") {
  const std::vector<ColliderDef> solids{
      {.shape = Shape::sphere, .radius = 0.5F},
      {.shape = Shape::capsule,
       .from = {0, -0.3F, -0.2F},
       .to = {0.4F, 0.3F, 0.2F},
       .radius = 0.2F},
      {.shape = Shape::box, .size = {0, 0.8F, 0.6F}, .rotate = {20, 30, 40}},
      {.shape = Shape::box,
       .size = {0.5F, 0.8F, 0.6F},
       .rotate = {20, 30, 40},
       .velocity = {0, 20, 0}}};
  Random random(2);
  ParticlesDef shot = starting(4000, [&](int) {
    return Row{{-2, random.between(-0.7, 0.7), random.between(-0.7, 0.7)}, {300, 0, 0}};
  });
  shot.gravity = {0, 0, 0};
  shot.radius = 0.01F;
  shot.on_hit = OnHit::die;
  for (const TestBackend& backend : backends()) {
    for (const ColliderDef& collider : solids) {
      World world = world_on(backend, {shot, collider});
      const std::vector<Row> before = pool_rows(world);
      world.step(frame_time);
      const std::vector<Row> after = pool_rows(world);
      const Solid solid = solid_of(collider);
      int wrong = 0;
      int hits = 0;
      for (std::size_t i = 0; i < before.size(); ++i) {
        const auto gap_at = [&](double t) {
          return distance_to(solid, before[i].p + (before[i].v - triple(collider.velocity)) * t) -
                 shot.radius;
        };
        // The gap is convex in time.
        double low = 0;
        double high = frame_time;
        for (int step = 0; step < 40; ++step) {
          const double third = (high - low) / 3;
          if (gap_at(low + third) < gap_at(high - third)) {
            high -= third;
          } else {
            low += third;
          }
        }
        const bool right =
            after[i].alive() ? gap_at(low) > 0 : std::abs(gap_at(after[i].age)) < 1e-4;
        wrong += right ? 0 : 1;
        hits += after[i].alive() ? 0 : 1;
      }
      INFO(backend.name, ", shape ", static_cast<int>(collider.shape));
      CHECK(wrong == 0);
      CHECK(hits > 300);
    }
  }
}

TEST_CASE("bounces lose the same at any frame rate, and end at rest") {
  ParticlesDef ball = one_particle({0, 2.1, 0});
  ball.radius = 0.1F;
  ball.bounce = 0.6F;
  ball.max_hits = 100;
  for (const TestBackend& backend : backends()) {
    for (const int rate : frame_rates) {
      INFO(backend.name, ", ", rate, " Hz");
      World world = world_on(backend, {ball, ColliderDef{}});
      run_for(world, 4, rate);
      const std::vector<ParticleHit> hits = all_hits(world);
      REQUIRE(hits.size() > 4);
      CHECK(hits.size() < 12);
      double speed = std::sqrt(2 * g * 2);
      double time = speed / g;
      for (int i = 0; i < 4; ++i) {
        CHECK(std::abs(hits[i].speed - speed) < 1e-3);
        CHECK(std::abs(hits[i].time - time) < 3e-3);
        speed *= 0.6;
        time += 2 * speed / g;
      }
      const Row row = pool_rows(world)[0];
      CHECK(norm(row.p - Triple{0, 0.1, 0}) < 1e-4);
      CHECK(norm(row.v) < 1e-6);
    }
  }
}

TEST_CASE("friction is Coulomb's, on a slope and in a groove") {
  ParticlesDef grain = one_particle({});
  grain.friction = 0.5F;
  for (const TestBackend& backend : backends()) {
    for (const int rate : frame_rates) {
      INFO(backend.name, ", ", rate, " Hz");
      for (const float slope : {25.0F, 35.0F}) {
        World world =
            world_on(backend, {grain, ColliderDef{.rotate = {0, 0, slope}, .friction = 0.5F}});
        run_for(world, 1, rate);
        const double pull =
            g * std::max(std::sin(slope * degrees) - 0.5 * std::cos(slope * degrees), 0.0);
        CHECK(std::abs(norm(pool_rows(world)[0].p) - pull / 2) < 2e-4);
      }
      World groove = world_on(backend, {one_particle({0, 0.01, 0}, {0, 0, 2}),
                                        ColliderDef{.normal = {1, 1, 0}, .friction = 0},
                                        ColliderDef{.normal = {-1, 2, 0}, .friction = 0}});
      run_for(groove, 1, rate);
      CHECK(norm(pool_rows(groove)[0].p - Triple{0, 0, 2}) < 0.005);
    }
  }
}

TEST_CASE("moving solids bat, carry and hold particles") {
  for (const TestBackend& backend : backends()) {
    INFO(backend.name);
    ParticlesDef ball = one_particle({1, 0, 0});
    ball.gravity = {0, 0, 0};
    ball.bounce = 0.5F;
    World bat = world_on(
        backend,
        {ball, ColliderDef{.shape = Shape::box, .size = {0, 1, 1}, .velocity = {100, 0, 0}}});
    bat.step(frame_time, 3);
    CHECK(norm(pool_rows(bat)[0].p - Triple{1 + 150 * 0.04, 0, 0}) < 1e-3);

    ParticlesDef grain = one_particle({0.5, 0, 0});
    grain.friction = 2;
    World turntable = world_on(backend, {grain, ColliderDef{.spin = {0, 45, 0}}});
    run_for(turntable, 2);
    CHECK(norm(pool_rows(turntable)[0].p - Triple{0, 0, -0.5}) < 0.01);

    ParticlesDef burr = one_particle({0, 0.5, 0});
    burr.on_hit = OnHit::stick;
    World rolling = world_on(backend, {burr, ColliderDef{.shape = Shape::sphere,
                                                         .radius = 0.5F,
                                                         .velocity = {1, 0, 0},
                                                         .spin = {0, 0, 90}}});
    run_for(rolling, 2);
    CHECK(norm(pool_rows(rolling)[0].p - Triple{2, -0.5, 0}) < 1e-3);

    // It rests on the floor until the blade comes.
    ParticlesDef dust = one_particle({1, 0, 0});
    dust.bounce = 0;
    World plough = world_on(
        backend, {dust, ColliderDef{},
                  ColliderDef{.shape = Shape::box, .size = {0.001F, 1, 1}, .velocity = {2, 0, 0}}});
    run_for(plough, 1);
    CHECK(norm(pool_rows(plough)[0].p - Triple{2.0005, 0, 0}) < 1e-3);
  }
}

TEST_CASE("no particle ends inside any of many solids, some of which tumble") {
  Random random(4);
  std::vector<BodyDef> defs{ParticlesDef{.dimensions = 3, .capacity = 4000},
                            EmitterDef{.shape = EmitterShape::box,
                                       .position = {0, 3, 0},
                                       .size = {4, 0, 3},
                                       .rate = 2000,
                                       .lifetime = 9},
                            ColliderDef{}};
  for (int i = 0; i < 12; ++i) {
    const int row = i / 4;
    defs.emplace_back(
        ColliderDef{.shape = std::array{Shape::sphere, Shape::capsule, Shape::box}[i % 3],
                    .size = {0.5F, 0.1F, 0.5F},
                    .to = {0.3F, 0, 0},
                    .radius = 0.2F,
                    .translate = {static_cast<float>(i % 4) - 1.5F, 1, static_cast<float>(row) - 1},
                    .spin = {random.between(-200, 200), 0, random.between(-200, 200)}});
  }
  for (const TestBackend& backend : backends()) {
    World world = world_on(backend, defs);
    double deepest = -1;
    for (int look = 0; look < 8; ++look) {
      run_for(world, 0.25);
      const std::vector<Row> rows = living(world);
      for (const Body body : world.bodies().subspan(2))
        deepest = std::max(deepest, most(rows, [solid = world.solid(body)](const Row& row) {
                             return -distance_to(solid, row.p);
                           }));
    }
    CHECK(std::abs(deepest) < 1e-4);
  }
}

TEST_CASE("among hundreds of solids, each drop hits the one below it") {
  Random random(5);
  constexpr int count = 300;
  const auto place = [](int i) {
    const int row = i / 17;
    return Triple{i % 17 - 8.0, 0, row - 8.0};
  };
  ParticlesDef rain =
      starting(count, [&](int i) { return Row{place(i) + Triple{0, 2, 0}, {0, -20, 0}}; });
  rain.on_hit = OnHit::die;
  rain.max_hits = count;
  std::vector<BodyDef> defs{rain, ColliderDef{.point = {0, -9, 0}}};
  for (int i = 0; i < count; ++i) {
    defs.emplace_back(
        ColliderDef{.shape = std::array{Shape::sphere, Shape::capsule, Shape::box}[i % 3],
                    .size = {0.5F, 0.01F, 0.5F},
                    .to = {0.3F, 0, 0},
                    .radius = 0.05F,
                    .rotate = {0, random.between(0, 360), 0},
                    .translate = {float(place(i).x), random.between(-1, 1), float(place(i).z)},
                    .velocity = {0, random.flip() ? 30.0F : 0, 0},
                    .spin = {0, i % 6 == 2 ? 300.0F : 0, 0}});
  }
  for (const TestBackend& backend : backends()) {
    World world = world_on(backend, defs);
    run_for(world, 0.25);
    const std::vector<ParticleHit> hits = all_hits(world);
    CHECK(std::ranges::count_if(hits, [&](const ParticleHit& hit) {
            return hit.body == world.bodies()[2 + hit.particle].id;
          }) == count);
  }
}

TEST_CASE("hits come without waiting, each once, and those beyond max_hits are counted") {
  for (const TestBackend& backend : backends()) {
    World world = world_on(
        backend,
        {ParticlesDef{.dimensions = 3, .capacity = 700, .on_hit = OnHit::die, .max_hits = 600},
         EmitterDef{.position = {0, 0.1F, 0}, .rate = 600, .duration = 1.0F, .speed = 0},
         ColliderDef{}});
    const Body pool = world.bodies()[0];
    std::multiset<std::uint32_t> seen;
    for (int frame = 0; frame < 80; ++frame) {
      world.step(frame_time);
      for (const ParticleHit& hit : world.hits(pool)) seen.insert(hit.particle);
    }
    CHECK(!seen.empty());
    for (const ParticleHit& hit : all_hits(world)) seen.insert(hit.particle);
    CHECK(seen.size() == 600);
    CHECK(std::set(seen.begin(), seen.end()).size() == 600);

    world.burst(world.bodies()[1], 650);
    run_for(world, 0.5);
    CHECK(all_hits(world).size() == 600);
    CHECK(world.census(pool).lost_hits == 50);
  }
}

}  // namespace
}  // namespace billow::test
